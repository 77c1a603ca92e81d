/* Adds up what the radio's tables say of each whole second of time_s, for each SIM and technology.
 * The table `throughput` and the findings on a slow link are both read off these totals. */
#ifndef MEASUREMENTS_SECONDS_H
#define MEASUREMENTS_SECONDS_H

#include "groups.h"
#include "source.h"

enum { NANOSECONDS = 1000000000, SECOND_SOURCES = 9, SIM_SLOTS = 64 };

enum technology { LTE, NR, TECHNOLOGIES };
enum direction { DOWNLINK, UPLINK, DIRECTIONS };
enum layer { PHY, MAC, RLC, LAYERS };

/* Each is the mean of some values. The share of rows with a flag is the mean of that flag. */
enum level {
    RSRP_DBM,
    SNR_DB,
    CQI,
    TX_POWER_DBM,
    AT_FULL_POWER, /* of uplink transmissions */
    IS_PADDED,     /* of uplink blocks */
    UPLINK_DATA,   /* the bytes of those, less the padding */
    T310_RUNS,     /* of the judgements of the link */
    T310_EXPIRES,
    /* These two have a level for each direction and layer, over the blocks of the modem's own data.
     */
    NEW_BYTES,
    IS_REPEAT = NEW_BYTES + DIRECTIONS * LAYERS, /* it failed its CRC, or is a retransmission */
    LEVELS = IS_REPEAT + DIRECTIONS * LAYERS,
};

#define BYTES_OF(direction, layer) (NEW_BYTES + (direction)*LAYERS + (layer))
#define REPEATS_OF(direction, layer) (IS_REPEAT + (direction)*LAYERS + (layer))

struct mean {
    double sum, count;
};

struct second {
    struct dc_key key; /* the biased second, the SIM, and the technology */
    struct dc_cell utc;
    uint64_t subscription; /* as the log gives it, or 0 */
    struct mean levels[LEVELS];
    bool may_use_nr; /* the log shows 5G for this SIM; set once all rows are in */
};

struct seconds {
    struct groups groups;
    struct source sources[SECOND_SOURCES];
    struct second *latest;    /* most rows are of the same second as the row before */
    bool shows_nr[SIM_SLOTS]; /* by a block, a measurement or a message */
    /* The first and the last biased second in which a layer logged data, or zeros. */
    struct coverage {
        uint64_t first, last;
    } coverage[SIM_SLOTS][TECHNOLOGIES][DIRECTIONS][LAYERS];
};

enum source_use { NO_USE, FOR_LEVELS, FOR_TRAFFIC };

enum source_use open_for_seconds(struct seconds *seconds, const struct dc_table *table);
/* Passes over a row of any table that `open_for_seconds` had no use for. */
void add_to_second(struct seconds *seconds, struct source_row row);
void merge_seconds(void *total, const void *more);

/* It makes a signed second sort as an unsigned word. */
#define SECOND_BIAS (1ULL << 63)

static inline int64_t start_ns_of(const struct second *second)
{
    return (int64_t)((second->key.word[0] - SECOND_BIAS) * NANOSECONDS);
}

/* From 0. A packet that names no SIM is of the first. */
static inline uint64_t sim_of(const struct second *second)
{
    return second->key.word[1];
}

static inline enum technology technology_of(const struct second *second)
{
    return (enum technology)second->key.word[2];
}

#endif
