/* The logs that the rows of one kind came from. Two that overlap in time are of different cores,
 * and then nothing says which of them a thread ran on. */
#ifndef SOURCES_H
#define SOURCES_H

#include "plugin_support.h"
#include "row.h"

struct source {
    struct dc_cell name; /* empty without --merge */
    uint64_t number;
    int64_t first_seen_ns; /* sorts logs that do not overlap, even before their ranges are known */
    struct dc_interval time_ns;
    uint32_t watched; /* of sysMon: a bit for each term that some sample has */
};

struct sources {
    struct dc_map by_name;
    struct source *latest;
};

/* The log of this name, which now covers this time. NULL on failure. */
struct source *source_of(struct sources *sources, struct dc_host *host, struct dc_cell name,
                         struct dc_interval time_ns);
bool sources_overlap(const struct sources *sources, struct dc_host *host);

/* Where a row starts and ends. It has no length if one of its ends is unknown. */
static inline struct dc_interval time_of_row(struct dc_row row)
{
    struct dc_extent time = dc_row_extent(row.table, row.cells, DC_TIME);
    return time.start.present && time.end.present
               ? (struct dc_interval){time.start.as.i, time.end.as.i}
               : (struct dc_interval){0, 0};
}

static inline bool is_ok(struct dc_cell status)
{
    return status.length == strlen("ok") && memcmp(status.as.text, "ok", strlen("ok")) == 0;
}

static inline bool is_trusted(struct dc_row row)
{
    return is_ok(dc_role_cell(row.table, row.cells, DC_STATUS, DC_TIME));
}

/* These two turn a time into a word of a spool's key and back, so that negative ones sort first. */
static inline uint64_t key_of_time(int64_t time_ns)
{
    return (uint64_t)time_ns ^ 1ULL << 63;
}

static inline int64_t time_of_key(uint64_t word)
{
    return (int64_t)(word ^ 1ULL << 63);
}

/* As a double, since the difference of two times of a damaged log may not fit their type. */
static inline double ns_between(int64_t from, int64_t to)
{
    return (double)((uint64_t)to - (uint64_t)from);
}

#endif
