/* Remembers what one SIM has lately measured and reported, to tell why it was handed over and how
 * the signal stood when a link broke. */
#ifndef MODEM_RADIO_LINK_H
#define MODEM_RADIO_LINK_H

#include "observation.h"

/* A level is NAN if it is not known. */
struct handover {
    struct cell source, target;
    char event[DC_EVENT_BYTES]; /* this and the levels are from the latest report of the target */
    float source_rsrp_dbm, target_rsrp_dbm;
};

struct link_failure {
    struct moment at;
    enum technology technology;
    bool is_of_leg;
    uint32_t subscription;
    char cause[32];
    struct dc_cell_address cell;      /* that failed */
    float rsrp_dbm;                   /* as the phone last reported it */
    float measured_rsrp_dbm;          /* as it last measured it */
    struct dc_cell_address neighbour; /* the strongest in the last report that lists one */
    float neighbour_rsrp_dbm;
    struct cell target; /* of the handover that failed, or none */
    struct cell asked;  /* to re-establish the link, or none */
};

/* A neighbour in a report. */
struct sighting {
    struct moment at;
    uint64_t report; /* the report's number, from 1 */
    struct cell serving;
    struct dc_cell_address neighbour; /* of the same technology; its ARFCN may be unknown */
    float serving_rsrp_dbm, rsrp_dbm;
    char event[DC_EVENT_BYTES];
};

enum { KEPT_SIGHTINGS = 128 };

struct radio_link {
    struct cell cell;                          /* of the connection's latest message, or none */
    bool is_leaving_technology;                /* that message was a command to do so */
    struct handover handover;                  /* the connection's latest */
    struct sighting sightings[KEPT_SIGHTINGS]; /* of the connection, as a ring */
    uint64_t sighting_count, report_count;
    uint64_t reports_before_handover;
    /* The latest serving cell of each technology, and the one before it. */
    struct measured_cell {
        struct moment at;
        struct cell cell;
        float rsrp_dbm;
    } measured[NR + 1][2];
    struct measured_cell reported[NR + 1]; /* the serving cell of the latest report */
};

void note_serving_level(struct radio_link *self, struct cell cell, float rsrp_dbm,
                        struct moment now);
/* The RSRP of a cell that served the phone within the last seconds, or NAN. */
float level_of(const struct radio_link *self, struct cell cell, struct moment now);
/* Takes the reports of an NR leg too, and `pscell` is the leg's cell. Returns whether the message
 * tells of a failure, and then fills in `failure`. */
bool follow_radio_link(struct radio_link *self, const struct message *message, bool is_of_leg,
                       struct cell pscell, struct link_failure *failure);
/* For the end of a connection, and for damage to the log. */
void forget_radio_link(struct radio_link *self);

#endif
