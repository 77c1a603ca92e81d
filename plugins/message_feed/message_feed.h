/* The internal table `modem_messages`: what the decoder `signalling` has read in each message, for
 * the analysis modem_states. It has some columns of the table `signalling`, and the struct
 * dc_message_contents as bytes. A message inside another has a row of its own here. */
#ifndef DC_MESSAGE_FEED_H
#define DC_MESSAGE_FEED_H

#include <diagconv/plugin.h>

enum { DC_NO_NUMBER = -1, DC_MOST_LEVELS = 40, DC_EVENT_BYTES = sizeof "periodical" };

/* A text whose length is known, so that tables of names can be searched quickly. */
#define TEXT(literal)                                                                              \
    {                                                                                              \
        .as.text = (literal), sizeof(literal) - 1, true                                            \
    }

/* Either number may be DC_NO_NUMBER. */
struct dc_cell_address {
    int32_t arfcn, pci;
};

/* One cell of a measurement report. A level that the report lacks is NAN. */
struct dc_level {
    bool is_nr, is_serving;
    uint8_t carrier; /* of a serving cell: 0 for the primary one */
    struct dc_cell_address cell;
    float rsrp_dbm, rsrq_db, sinr_db;
};

/* What a reconfiguration does to the NR leg of an LTE connection. */
enum dc_leg_change { DC_LEG_UNTOUCHED, DC_LEG_ADJUSTED, DC_LEG_SYNCED, DC_LEG_RELEASED };

struct dc_message_contents {
    bool is_unreadable; /* it has fields that we want, but does not parse */
    bool is_inner;      /* a session's message that travels inside another NAS message */
    enum dc_leg_change leg;
    struct dc_cell_address target; /* of a handover */
    struct dc_cell_address pscell; /* with DC_LEG_SYNCED */
    int32_t failed_pci;            /* of a re-establishment request */
    /* Of a session's message, or DC_NO_NUMBER. In 5G the bearer is the PDU session. */
    int16_t bearer, linked_bearer, transaction, qci;
    char event[DC_EVENT_BYTES]; /* that a report is about; empty if its measId is not known */
    uint32_t level_count;
    struct dc_level levels[DC_MOST_LEVELS]; /* the table holds only those that are used */
};

static inline void dc_clear_contents(struct dc_message_contents *contents)
{
    memset(contents, 0, offsetof(struct dc_message_contents, levels));
    contents->target = contents->pscell = (struct dc_cell_address){DC_NO_NUMBER, DC_NO_NUMBER};
    contents->failed_pci = DC_NO_NUMBER;
    contents->bearer = contents->linked_bearer = DC_NO_NUMBER;
    contents->transaction = contents->qci = DC_NO_NUMBER;
}

static inline struct dc_cell dc_contents_cell(const struct dc_message_contents *contents)
{
    return dc_data(contents, offsetof(struct dc_message_contents, levels) +
                                 contents->level_count * sizeof *contents->levels);
}

/* An empty cell gives contents with nothing in them. */
static inline void dc_read_contents(struct dc_message_contents *contents, struct dc_cell cell)
{
    dc_clear_contents(contents);
    if (cell.present && cell.length <= sizeof *contents)
        memcpy(contents, cell.as.text, cell.length);
}

/* The same for this one field. */
static inline enum dc_leg_change dc_leg_change_in(struct dc_cell cell)
{
    enum dc_leg_change leg = DC_LEG_UNTOUCHED;
    if (cell.length >= offsetof(struct dc_message_contents, levels))
        memcpy(&leg, cell.as.text + offsetof(struct dc_message_contents, leg), sizeof leg);
    return leg;
}

#endif
