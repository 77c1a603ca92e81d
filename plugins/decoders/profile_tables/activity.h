/* The table `activity`: stretches of consecutive samples in which something was going on. */
#ifndef DC_ACTIVITY_H
#define DC_ACTIVITY_H

#include "plugin_support.h"

/* Where a sample lies: in time, and in the packets and cycles that the core has run so far. */
struct dc_sample_extent {
    int64_t start_ns, end_ns;
    uint64_t start_packets, end_packets, start_cycles, end_cycles;
};

/* Samples in a row during which one thing goes on. */
struct dc_episode {
    struct dc_sample_extent place;
    uint64_t samples; /* 0 while nothing is going on */
    double active_us; /* of a thread; NaN if that is unknown */
};

struct dc_activity {
    struct dc_host *host;
    struct dc_table *table;
    bool has_packets, has_cycles;
};

/* `merged_name` may be NULL. */
void dc_activity_open(struct dc_activity *activity, struct dc_host *host, const char *merged_name,
                      bool has_packets, bool has_cycles);
/* A sample whose time is unknown changes nothing. */
void dc_episode_extend(struct dc_episode *episode, const struct dc_sample_extent *sample);
/* Emits the episode, if there is one, and leaves it empty. */
void dc_episode_end(struct dc_episode *episode, const struct dc_activity *activity,
                    const char *kind, struct dc_cell id, struct dc_cell label);

#endif
