/* What the analysis learns from one row of another plugin's table. */
#ifndef MODEM_OBSERVATION_H
#define MODEM_OBSERVATION_H

#include "message_feed.h"
#include "moment.h"
#include "row.h"

enum technology { NO_TECHNOLOGY, LTE, NR, UMTS, GSM, CDMA };

static inline const char *technology_name(enum technology technology)
{
    static const char *const names[] = {NULL, "lte", "nr", "umts", "gsm", "cdma"};
    return names[technology];
}

enum { MOST_SIMS = 4 };

/* From 0. A packet that names no subscription is of the first. */
static inline size_t sim_of(uint64_t subscription)
{
    return subscription ? subscription - 1 : 0;
}

struct cell {
    enum technology technology;
    bool is_identified; /* false if only the technology is known */
    uint32_t pci, arfcn;
    uint32_t subscription; /* of the SIM that saw it; it does not tell cells apart */
};

static inline bool is_same_cell(struct cell a, struct cell b)
{
    return a.technology == b.technology && a.is_identified == b.is_identified && a.pci == b.pci &&
           a.arfcn == b.arfcn;
}

static inline struct cell cell_at(struct cell like, enum technology technology,
                                  struct dc_cell_address address)
{
    if (address.arfcn == DC_NO_NUMBER || address.pci == DC_NO_NUMBER)
        return (struct cell){technology, .subscription = like.subscription};
    return (struct cell){technology, true, (uint32_t)address.pci, (uint32_t)address.arfcn,
                         like.subscription};
}

static inline struct dc_cell_address address_of(struct cell cell)
{
    return cell.is_identified ? (struct dc_cell_address){(int32_t)cell.arfcn, (int32_t)cell.pci}
                              : (struct dc_cell_address){DC_NO_NUMBER, DC_NO_NUMBER};
}

static inline struct dc_cell number_or_empty(int32_t number)
{
    return dc_uint_if(number != DC_NO_NUMBER, (uint64_t)number);
}

/* What a message's channel shows of the phone. Broadcast channels show nothing, as a phone also
 * reads them from cells that it only considers. */
enum channel_use {
    PAGED,  /* it stays on that cell, and the message changes nothing */
    CAMPED, /* it stays on that cell */
    CONNECTED_DOWNLINK,
    CONNECTED_UPLINK,
    NAS,
    FALLBACK, /* it has service there, and may be on LTE at the same time */
};

struct message {
    struct moment at;
    struct cell cell;
    enum channel_use use;
    bool is_nb_iot, is_downlink;
    struct dc_cell name; /* without an ending such as -r13 */
    struct dc_cell cause;
    const struct dc_message_contents *contents;
};

static inline bool is_same_text(struct dc_cell a, struct dc_cell b)
{
    return a.length == b.length && (!a.length || memcmp(a.as.text, b.as.text, a.length) == 0);
}

static inline void copy_text(char *out, size_t size, struct dc_cell text)
{
    text = text.present ? dc_text_within(text, size - 1) : dc_text("");
    *(char *)mempcpy(out, text.as.text, text.length) = '\0';
}

static inline struct dc_cell text_or_empty(const char *text)
{
    return dc_text(text[0] ? text : NULL);
}

#define IS_NAMED(message, literal) is_same_text((message)->name, (struct dc_cell)TEXT(literal))

/* This type of detach is only from the services of 2G and 3G. */
static inline bool leaves_lte_attached(const struct message *detach)
{
    return dc_cell_is(detach->cause, "IMSI detach");
}

/* The numbers are the modem's own. */
static inline bool leaves_technology(const struct message *message)
{
    static const struct dc_cell from_lte = TEXT("mobilityFromEUTRACommand");
    static const struct dc_cell from_nr = TEXT("mobilityFromNRCommand");
    return is_same_text(message->name, from_lte) || is_same_text(message->name, from_nr);
}

enum emm_state {
    EMM_NULL,
    EMM_DEREGISTERED,
    EMM_ATTACHING,
    EMM_REGISTERED,
    EMM_UPDATING,
    EMM_REQUESTING_SERVICE,
    EMM_DETACHING,
};

struct emm_status {
    uint32_t state, substate;
};

#endif
