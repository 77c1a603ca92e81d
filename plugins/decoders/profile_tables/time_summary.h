/* The table `time_summary`: how the core spent the time of some samples. */
#ifndef DC_TIME_SUMMARY_H
#define DC_TIME_SUMMARY_H

#include <diagconv/plugin.h>

/* The first columns of each summary, which say what its samples have in common. */
/* clang-format off */
#define DC_SCOPE_COLUMNS \
    {"scope", DC_TEXT, .text_form = DC_KEYWORDS, .is_key = true, \
     .description = "Which samples are summed up: those of the run, or of a mode, marker or stid."}, \
    {"id", DC_UINT, .is_key = true, .description = "The number of that mode, marker or STID."}, \
    {"name", DC_TEXT, .is_key = true, .description = "Its name, if it has one."}
/* clang-format on */

struct dc_scope_key {
    struct dc_cell scope, id, name;
};

struct dc_time_spent {
    uint64_t samples, pcycles;
    double sampled_us, active_us, idle_us, sleep_us;
    bool knows_clock, knows_sleep;
};

/* `clock_khz` is 0 if unknown. */
void dc_time_spent_add(struct dc_time_spent *time, double us, uint64_t pcycles, uint32_t clock_khz);
/* `merged_name` may be NULL. */
struct dc_table *dc_time_summary_declare(struct dc_host *host, const char *merged_name);
void dc_time_spent_emit(const struct dc_time_spent *time, struct dc_host *host,
                        struct dc_table *table, struct dc_scope_key key);

/* A cell of DC_SECONDS. */
struct dc_cell dc_microseconds_if(bool present, double us);

#endif
