/* The tables throughput and throughput_summary. */
#ifndef MEASUREMENTS_THROUGHPUT_H
#define MEASUREMENTS_THROUGHPUT_H

#include "seconds.h"

struct throughput {
    struct dc_host *host;
    struct dc_table *table, *summary; /* NULL until they are declared */
    struct throughput_total {
        uint64_t bytes, checked_blocks, failed_blocks, rows;
        uint64_t rated_bytes; /* of the rows that have a rate */
        int64_t active_ns;    /* the same */
        double best_mbps;
    } totals[TECHNOLOGIES][DIRECTIONS][LAYERS];
};

/* Returns whether anybody wants the tables. */
bool declare_throughput(struct throughput *throughput, struct dc_host *host);
void emit_throughput(struct throughput *throughput, const struct seconds *seconds,
                     const struct second *second);
void emit_throughput_summary(const struct throughput *throughput);

#endif
