/* What a merged run says about each of its logs. */
#ifndef DC_MERGED_LOG_H
#define DC_MERGED_LOG_H

#include "problems.h"

struct dc_log_part {
    char *name;
    uint64_t offset; /* of its first byte in the whole log, which is what problems count from */
    bool follows_gap;
    uint64_t header_bytes; /* at its start, which are left out of the whole log */
};

struct dc_merged_log {
    char *name;    /* that of its first part */
    char *failure; /* why it is left out, or NULL. The rest is then empty */
    const char *format, *clock;
    uint64_t bytes;
    int64_t start_ns; /* on the run's clock */
    struct dc_interval
        time_ns; /* the same; stamps that are out of order may lie before its start */
    struct dc_problems problems;
    struct dc_log_part *parts;
    size_t part_count;
};

#endif
