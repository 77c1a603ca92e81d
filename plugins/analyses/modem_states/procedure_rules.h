/* The procedures, and which messages start and end them. */
#ifndef MODEM_PROCEDURE_RULES_H
#define MODEM_PROCEDURE_RULES_H

#include "observation.h"

enum procedure_kind {
    NO_PROCEDURE,
    RRC_SETUP,
    RRC_RESUME,
    RRC_REESTABLISHMENT,
    HANDOVER,
    SCG_ADDITION,
    ATTACH, /* this and those after it are of NAS */
    TRACKING_AREA_UPDATE,
    SERVICE_REQUEST,
    EXTENDED_SERVICE_REQUEST,
    CONTROL_PLANE_SERVICE_REQUEST,
    DETACH,
    REGISTRATION,
    DEREGISTRATION,
    AUTHENTICATION,
    PDN_CONNECTIVITY, /* this and those after it are of sessions, and run side by side */
    DEDICATED_BEARER,
    PDU_SESSION,
    PROCEDURE_KINDS,
};

static inline bool is_of_nas(enum procedure_kind kind)
{
    return kind >= ATTACH;
}

static inline bool is_of_session(enum procedure_kind kind)
{
    return kind >= PDN_CONNECTIVITY;
}

static inline bool is_service_request(enum procedure_kind kind)
{
    return kind >= SERVICE_REQUEST && kind <= CONTROL_PLANE_SERVICE_REQUEST;
}

const char *procedure_name(enum procedure_kind kind);
/* The same in words, for a sentence. */
const char *procedure_title(enum procedure_kind kind);
/* No answer comes later than this. */
uint64_t patience_ns(enum procedure_kind kind, bool is_nb_iot);

enum effect {
    STARTS,
    ANSWERS,  /* the network agrees, and the phone has still to confirm */
    SUCCEEDS, /* the message belongs to this procedure alone, so it counts without its request */
    SUFFICES, /* the message has other uses too, and ends the procedure only if that is open */
    REJECTS,  /* this too counts without its request */
    DECLINES, /* the phone does not go along with the network's request */
    REFUSES,  /* it rejects whichever procedure of mobility management is open */
};

struct rule {
    struct dc_cell message;
    enum effect effect;
    enum procedure_kind kind;
    const char *cause; /* if not NULL, the rule holds only for a message with this cause */
};

/* The next rule for the message, after `previous` or from the start if that is NULL. */
const struct rule *next_rule(const struct message *message, const struct rule *previous);

#endif
