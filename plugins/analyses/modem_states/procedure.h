/* One exchange with the network, and its outcome. */
#ifndef MODEM_PROCEDURE_H
#define MODEM_PROCEDURE_H

#include "procedure_rules.h"
#include "radio_link.h"

enum outcome {
    OPEN,
    SUCCESS,
    REJECTED,
    NO_ANSWER,
    FAILED,  /* the network agreed, but the phone did not get there */
    ABORTED, /* another procedure took over before an answer was due, or it was never sent */
    NO_END,  /* the log ends first */
    UNKNOWN, /* the log lacks the packet that would tell */
    GAP,     /* the answer may lie where the log is damaged or silent */
    OUTCOMES,
};

const char *outcome_name(enum outcome outcome);

static inline bool is_failure(enum outcome outcome)
{
    return outcome == REJECTED || outcome == NO_ANSWER || outcome == FAILED;
}

enum { CAUSE_BYTES = 160 };

struct procedure {
    enum procedure_kind kind;
    enum technology technology;
    enum outcome outcome;
    uint32_t subscription;
    struct cell cell; /* on which it began */
    uint64_t order;   /* among the procedures of all SIMs */
    struct moment start;
    struct moment end; /* the latest that the log shows of it */
    bool has_request;  /* false if the log holds only the answer */
    bool has_duration; /* true if a message ended it */
    bool is_answered;
    bool is_given_up;    /* the phone has moved on; if its EMM state shows that, at `end` */
    bool is_passed;      /* the connection went on, though the log lacks the last message */
    bool is_cut_off;     /* of NAS: the connection that carried its request has ended */
    bool was_registered; /* it is an attach, though nothing has ended the one before */
    int16_t id;          /* of a session's procedure: its transaction, or its bearer */
    bool is_of_network;  /* the network made the request */
    bool is_inner;       /* its request travelled inside another message */
    bool is_sent;        /* of NAS: the phone has sent something on a connection since */
    bool is_carried;     /* of NAS: an RRC message has carried its request, so `cell` is final */
    bool is_in_doubt;    /* the log was damaged while it waited for its answer */
    float rsrp_dbm;      /* of its cell as it began, or NAN */
    struct handover handover;
    char trigger[CAUSE_BYTES], cause[CAUSE_BYTES]; /* last, as the spool holds only what is used */
};

static inline struct moment first_moment_of(const struct procedure *procedure)
{
    return procedure->has_request ? procedure->start : procedure->end;
}

/* It never lies before the start, so that the procedure can be drawn. */
static inline struct moment last_moment_of(const struct procedure *procedure)
{
    bool is_reversed =
        is_timed(procedure->end) && procedure->end.time_ns < procedure->start.time_ns;
    return is_reversed ? last_shown(procedure->start, procedure->end) : procedure->end;
}

/* In nanoseconds, or DC_NO_TIME. */
static inline int64_t duration_of(const struct procedure *procedure)
{
    return procedure->has_duration ? duration_ns(procedure->start, procedure->end) : DC_NO_TIME;
}

#endif
