#include "summary.h"

#include "metric_table.h"

#include <math.h>
#include <stdlib.h>

static const struct dc_column metric_columns[] = {
    DC_SCOPE_COLUMNS,
    {"metric", DC_TEXT, .text_form = DC_KEYWORDS, .description = "The name of the metric.",
     .is_key = true},
    {"average", DC_REAL, .decimals = DC_METRIC_DECIMALS,
     .description = "Its formula, applied to the sums of the samples: sleep is left out.",
     .is_headline = true},
    {"min", DC_REAL, .decimals = DC_METRIC_DECIMALS, .description = "Its least value in a sample.",
     .roll_up = DC_ROLL_LEAST},
    {"max", DC_REAL, .decimals = DC_METRIC_DECIMALS,
     .description = "Its greatest value in a sample.", .roll_up = DC_ROLL_GREATEST,
     .is_headline = true},
    {"unit", DC_TEXT, .description = "The unit of those three."},
    {"watched_s", DC_SECONDS, .unit = "s",
     .description = "For how long all its events were watched at once."},
    {"basis", DC_TEXT,
     .description = "measured, or estimated if its events were not always watched together."},
    {"description", DC_TEXT, .description = "What the metric means."},
    {"average_with_sleep", DC_REAL, .decimals = DC_METRIC_DECIMALS,
     .description = "Its average over the elapsed time, in which sleep counts as no work.",
     .is_headline = true},
};

/* The rows of metric_summary that are of the whole run, as `compare` lists them. */
static const struct dc_column run_columns[] = {
    {"metric", DC_TEXT, .text_form = DC_KEYWORDS, .description = "The name of the metric.",
     .is_key = true},
    {"average", DC_REAL, .description = "Its average over the elapsed time, with sleep.",
     .title = "average with sleep", .gate = DC_GATED},
    {"min", DC_REAL, .description = "Its least value in a sample."},
    {"max", DC_REAL, .description = "Its greatest value in a sample."},
    {"elapsed_s", DC_SECONDS, .unit = "s", .description = "For a rate, the time that it is over."},
    {"longest_elapsed_s", DC_SECONDS, .unit = "s",
     .description = "The same with the sleep that may follow the last sample. Empty if any may."},
    {"unit", DC_TEXT, .description = "The unit of the metric."},
};

/* A shorter capture may be of a single burst, so its sleeps say nothing of the one after it. */
#define SHORTEST_STEADY_US 1e6

enum {
    METRIC_COLUMN = 3,
    MIN_COLUMN = 5,
    MAX_COLUMN,
    UNIT_COLUMN,
    WITH_SLEEP_COLUMN = DC_COUNT(metric_columns) - 1
};

struct metric_tables {
    struct dc_table *all, *of_run;
};

static const struct dc_column event_columns[] = {
    DC_SCOPE_COLUMNS,
    {"event", DC_CODE, .description = "The number of the PMU event.", .is_key = true},
    {"event_name", DC_TEXT, .description = "Its name on this core.", .is_key = true},
    {"count", DC_UINT, .description = "How often it occurred while it was watched.",
     .roll_up = DC_ROLL_SUM},
    {"watched_s", DC_SECONDS, .unit = "s", .description = "For how long it was watched.",
     .roll_up = DC_ROLL_SUM},
};

/* A split sample is not of its STIDs: its halves are. */
static void sort_into_scopes(struct dc_row_set *scopes, const struct dc_samples *samples,
                             size_t row)
{
    const uint64_t stid = samples->fields[DC_STID_FIELDS][row];
    if (stid && stid == samples->fields[DC_STID_FIELDS + 1][row])
        dc_add_row_if(true, &scopes[FIRST_STID_SCOPE + stid], row);
    if (samples->fields[DC_TRAITS_FIELD][row] & DC_IS_HALF)
        return;
    dc_add_row_if(true, &scopes[RUN_SCOPE], row);
    dc_add_row_if(true, &scopes[FIRST_MODE_SCOPE + samples->fields[DC_ISLAND_FIELD][row]], row);
    for (uint32_t markers = markers_of(samples, row); markers; markers &= markers - 1)
        dc_add_row_if(true, &scopes[FIRST_MARKER_SCOPE + __builtin_ctz(markers)], row);
}

void summary_add(struct summary *summary, const struct dc_samples *samples, struct dc_row_set rows)
{
    struct dc_row_set scopes[SCOPES] = {{{0}}};
    uint64_t numbers[DC_BLOCK_ROWS];
    for (size_t row = 0; row < samples->count; row++) {
        if (!dc_has_row(&rows, row))
            continue;
        numbers[row] = summary->samples += !(samples->fields[DC_TRAITS_FIELD][row] & DC_IS_HALF);
        sort_into_scopes(scopes, samples, row);
    }
    if (!summary->is_by_mode)
        scopes[FIRST_MODE_SCOPE] = dc_first_rows(0);
    for (size_t scope = 0; scope < SCOPES; scope++) {
        if (!dc_has_any_row(scopes[scope]))
            continue;
        if (!summary->tallies[scope])
            summary->tallies[scope] = tally_create(summary->host, summary->meter);
        if (summary->tallies[scope])
            tally_add(summary->tallies[scope], summary->meter, samples, scopes[scope], numbers);
    }
}

static struct dc_scope_key key_of(const struct summary *summary, uint32_t scope)
{
    if (scope >= FIRST_STID_SCOPE)
        return (struct dc_scope_key){dc_text("stid"), dc_uint(scope - FIRST_STID_SCOPE),
                                     dc_text(summary->stids->names[scope - FIRST_STID_SCOPE])};
    if (scope >= FIRST_MARKER_SCOPE)
        return (struct dc_scope_key){
            dc_text("marker"), dc_uint(scope - FIRST_MARKER_SCOPE),
            summary->host->user_name(summary->host, scope - FIRST_MARKER_SCOPE)};
    if (scope >= FIRST_MODE_SCOPE)
        return (struct dc_scope_key){dc_text("mode"), dc_uint(scope - FIRST_MODE_SCOPE),
                                     dc_text(scope == FIRST_MODE_SCOPE ? "normal" : "island")};
    return (struct dc_scope_key){dc_text("run")};
}

double summary_usage_with_sleep(const struct summary *summary)
{
    const struct tally *run = summary->tallies[RUN_SCOPE];
    size_t usage = dc_meter_find(summary->meter, "dsp_usage_percent");
    if (!run || usage == summary->meter->count)
        return NAN;
    return tally_average(run, summary->meter, usage).with_sleep;
}

static void emit_metric(const struct summary *summary, const struct metric_tables *tables,
                        uint32_t scope, const struct dc_cell *row, bool is_rate)
{
    struct dc_host *host = summary->host;
    const struct tally *tally = summary->tallies[scope];
    double elapsed_us = tally->time.sampled_us + tally->time.sleep_us;
    host->emit(host, tables->all, row);
    if (scope == RUN_SCOPE)
        host->emit(
            host, tables->of_run,
            (const struct dc_cell[]){row[METRIC_COLUMN], row[WITH_SLEEP_COLUMN], row[MIN_COLUMN],
                                     row[MAX_COLUMN], dc_microseconds_if(is_rate, elapsed_us),
                                     dc_microseconds_if(is_rate && elapsed_us >= SHORTEST_STEADY_US,
                                                        elapsed_us + tally->longest_sleep_us),
                                     row[UNIT_COLUMN]});
}

/* No sample has this metric, since sleep lies between samples. */
static void emit_usage_with_sleep(const struct summary *summary, const struct metric_tables *tables)
{
    static const char name[] = "dsp_usage_of_run_percent";
    const struct dc_time_spent *time = &summary->tallies[RUN_SCOPE]->time;
    const struct dc_cell empty = {0};
    const struct dc_cell row[DC_COUNT(metric_columns)] = {
        dc_text("run"),
        empty,
        empty,
        dc_text(name),
        dc_real_if(true, summary_usage_with_sleep(summary)),
        empty,
        empty,
        dc_text("%"),
        dc_microseconds_if(true, time->sampled_us + time->sleep_us),
        dc_text("measured"),
        dc_text("Share of the core clock that was used over the whole run, sleep included"),
        dc_real_if(true, summary_usage_with_sleep(summary)),
    };
    /* A user's metric keeps its name. */
    if (dc_meter_find(summary->meter, name) == summary->meter->count)
        emit_metric(summary, tables, RUN_SCOPE, row, true);
}

static void emit_metrics(const struct summary *summary, const struct metric_tables *tables,
                         uint32_t scope)
{
    const struct tally *tally = summary->tallies[scope];
    struct dc_scope_key key = key_of(summary, scope);
    for (size_t index = 0; tally && index < summary->meter->count; index++) {
        const struct dc_definition *is = &summary->meter->metrics[index]->is;
        const struct metric_tally *metric = &tally->metrics[index];
        struct average average = tally_average(tally, summary->meter, index);
        const struct dc_cell row[DC_COUNT(metric_columns)] = {
            key.scope,
            key.id,
            key.name,
            dc_text(is->name),
            dc_real_if(true, average.value),
            dc_real_if(true, metric->least),
            dc_real_if(true, metric->most),
            dc_text(is->unit),
            dc_microseconds_if(!average.is_estimated, metric->us),
            dc_text(average.is_estimated ? "estimated" : "measured"),
            dc_text(is->description),
            dc_real_if(true, average.with_sleep),
        };
        if (isnan(average.value))
            continue;
        emit_metric(summary, tables, scope, row, average.is_rate);
        if (scope == RUN_SCOPE && strcmp(is->name, "dsp_usage_percent") == 0)
            emit_usage_with_sleep(summary, tables);
    }
}

static void emit_events(const struct summary *summary, struct dc_table *table, uint32_t scope)
{
    const struct tally *tally = summary->tallies[scope];
    struct dc_scope_key key = key_of(summary, scope);
    for (size_t event = 0; tally && event < DC_PMU_EVENTS; event++) {
        const struct variable_tally *variable = &tally->variables[event];
        const struct dc_cell row[DC_COUNT(event_columns)] = {
            key.scope,
            key.id,
            key.name,
            dc_uint(event),
            dc_text(summary->catalog->events[event].name),
            dc_uint(variable->count),
            dc_microseconds_if(true, variable->us),
        };
        if (variable->samples)
            summary->host->emit(summary->host, table, row);
    }
}

void summary_emit(const struct summary *summary)
{
    static const struct dc_schema metrics =
        DC_SCHEMA_WITH("metric_summary", DC_SUMMARY, metric_columns,
                       .description = "One metric while the core is awake, and with sleep.");
    static const struct dc_schema events = DC_SCHEMA_WITH(
        "event_summary", DC_SUMMARY, event_columns,
        .description = "The count of one PMU event over the whole run, or over a part of it.");
    static const struct dc_schema of_run = DC_SCHEMA_WITH(
        "run_metrics", DC_SUMMARY, run_columns, .description = "One metric over the whole run.",
        .is_internal = true, .yields_name = true);
    struct dc_host *host = summary->host;
    struct dc_table *table = dc_time_summary_declare(host, NULL);
    for (uint32_t scope = 0; scope < SCOPES; scope++) {
        if (summary->tallies[scope])
            dc_time_spent_emit(&summary->tallies[scope]->time, host, table, key_of(summary, scope));
    }
    struct metric_tables tables = {host->declare(host, &metrics)};
    tables.of_run = host->declare(host, &of_run);
    for (uint32_t scope = 0; scope < SCOPES; scope++)
        emit_metrics(summary, &tables, scope);
    table = host->declare(host, &events);
    for (uint32_t scope = 0; scope < SCOPES; scope++)
        emit_events(summary, table, scope);
}

void summary_free(struct summary *summary)
{
    for (size_t scope = 0; scope < SCOPES; scope++)
        free(summary->tallies[scope]);
}
