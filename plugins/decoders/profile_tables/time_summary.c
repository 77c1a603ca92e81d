#include "time_summary.h"

static const struct dc_column columns[] = {
    DC_SCOPE_COLUMNS,
    {"samples", DC_UINT, .description = "How many samples are summed up.", .roll_up = DC_ROLL_SUM},
    {"duration_s", DC_SECONDS, .unit = "s",
     .description = "Their time, with the sleep between them.", .roll_up = DC_ROLL_SUM,
     .is_headline = true},
    {"active_s", DC_SECONDS, .unit = "s",
     .description = "The time in which the core ran: its cycles over its clock.",
     .roll_up = DC_ROLL_SUM, .worse = DC_HIGHER_IS_WORSE, .is_headline = true},
    {"idle_s", DC_SECONDS, .unit = "s",
     .description = "The time in which the core was awake and did not run.", .roll_up = DC_ROLL_SUM,
     .is_headline = true},
    {"sleep_s", DC_SECONDS, .unit = "s",
     .description = "The time between samples, in which the core slept.", .roll_up = DC_ROLL_SUM,
     .is_headline = true},
    {"pcycles", DC_UINT, .title = "active cycles", .unit = "cycles",
     .description = "The cycles in which the core ran.", .roll_up = DC_ROLL_SUM,
     .worse = DC_HIGHER_IS_WORSE},
};

struct dc_cell dc_microseconds_if(bool present, double us)
{
    bool fits = present && us >= 0 && us < 9e15;
    return dc_uint_if(fits, fits ? (uint64_t)(int64_t)(us * 1000 + 0.5) : 0);
}

void dc_time_spent_add(struct dc_time_spent *time, double us, uint64_t pcycles, uint32_t clock_khz)
{
    time->samples++;
    time->pcycles += pcycles;
    time->sampled_us += us;
    if (!clock_khz)
        return;
    /* The clock may have risen within the sample, but it cannot be active for longer than that. */
    double active_us = (double)pcycles * 1000 / clock_khz;
    active_us = active_us < us ? active_us : us;
    time->knows_clock = true;
    time->active_us += active_us;
    time->idle_us += us - active_us;
}

struct dc_table *dc_time_summary_declare(struct dc_host *host, const char *merged_name)
{
    const struct dc_schema schema =
        DC_SCHEMA_WITH("time_summary", DC_SUMMARY, columns,
                       .description = "How the core spent the whole run, or a part of it.",
                       .merged_name = merged_name);
    return host->declare(host, &schema);
}

void dc_time_spent_emit(const struct dc_time_spent *time, struct dc_host *host,
                        struct dc_table *table, struct dc_scope_key key)
{
    const struct dc_cell row[DC_COUNT(columns)] = {
        key.scope,
        key.id,
        key.name,
        dc_uint(time->samples),
        dc_microseconds_if(true, time->sampled_us + time->sleep_us),
        dc_microseconds_if(time->knows_clock, time->active_us),
        dc_microseconds_if(time->knows_clock, time->idle_us),
        dc_microseconds_if(time->knows_sleep, time->sleep_us),
        dc_uint(time->pcycles),
    };
    host->emit(host, table, row);
}
