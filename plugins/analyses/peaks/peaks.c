/* The analysis that joins sysMon, TLP and markers. It finds the peaks of the core's load, says what
 * caused each, and gives the core's figures for each marker event.
 *
 * The logs of a run come in any order, so all three are held back in spools until the end. */
#include "explanation.h"
#include "findings.h"
#include "span_metrics.h"

#include <ctype.h>
#include <math.h>

/* Shorter overloads are noise, even if they recur. */
#define SHORTEST_BURST_NS 2e6

enum content { NOTHING, SAMPLES, THREAD_SAMPLES, SPANS };

/* A table that may be taken, and where it has what is needed. */
struct taken_table {
    enum content content;
    struct metric_columns metrics; /* of SAMPLES */
    struct work_columns work;      /* of THREAD_SAMPLES and SPANS */
};

struct analysis {
    struct taken_table tables[DC_MAX_TABLES]; /* by their index */
    struct load load;
    struct work work[LOG_KINDS];
    struct peak_table peaks; /* has no table while no capture tells the core's usage */
    struct dc_table *span_metrics;
    bool has_sysmon;
};

/* A merged run numbers tables that share a name and nothing else, as in samples_2. */
static bool is_named(const struct dc_table *table, const char *name)
{
    size_t length = strlen(name);
    const char *rest = strncmp(table->name, name, length) == 0 ? table->name + length : NULL;
    return rest && (!rest[0] || (rest[0] == '_' && isdigit((unsigned char)rest[1])));
}

static bool has_role(const struct dc_table *table, enum dc_role role)
{
    return table->role_column[role][DC_TIME] != DC_NO_COLUMN;
}

static struct taken_table recognise(const struct dc_table *table)
{
    struct taken_table taken = {NOTHING};
    if (is_named(table, "samples") || is_named(table, "island_samples")) {
        taken.content = find_metric_columns(&taken.metrics, table) ? SAMPLES : NOTHING;
    } else if (is_named(table, "thread_samples") && has_role(table, DC_LANE)) {
        taken.work.cycles = dc_column_named(table, "cycles");
        taken.content = taken.work.cycles != DC_NO_COLUMN ? THREAD_SAMPLES : NOTHING;
    } else if (is_named(table, "spans") && has_role(table, DC_LANE) && has_role(table, DC_LABEL)) {
        taken.work = (struct work_columns){
            dc_column_named(table, "event_id"), dc_column_named(table, "self_time_s"),
            dc_column_named(table, "self_cycles"), dc_column_named(table, "self_packets")};
        taken.content = taken.work.event_id != DC_NO_COLUMN ? SPANS : NOTHING;
    }
    return taken;
}

static enum content learn_of(struct dc_host *host, const struct dc_table *table)
{
    struct analysis *self = host->state;
    self->tables[table->index] = recognise(table);
    enum content content = self->tables[table->index].content;
    self->has_sysmon |= content == SAMPLES;
    if (content == SAMPLES && dc_column_named(table, "dsp_usage_percent") != DC_NO_COLUMN)
        peak_table_declare(&self->peaks, host);
    return content;
}

/* A merged run knows all its tables from the start. A single log has none yet, and if it is not of
 * sysMon, none of its rows are ever taken. */
static void start(struct dc_host *host)
{
    struct analysis *self = host->state;
    const struct dc_overview *overview = host->rows->overview;
    self->load.host = host;
    self->work[TLP] = self->work[MARKERS] = (struct work){host, .time_ns = DC_NO_INTERVAL};
    if (!host->option(host, "usage_percent").as.u)
        host->fail(host, "peaks.usage_percent must be at least 1");
    bool has_spans = false;
    for (size_t index = 0; index < overview->table_count; index++)
        has_spans |= learn_of(host, overview->tables[index]) == SPANS;
    if (host->lists_tables)
        peak_table_declare(&self->peaks, host);
    if (host->lists_tables || (has_spans && self->has_sysmon))
        self->span_metrics = declare_span_metrics(host);
}

static bool are_peaks_wanted(struct dc_host *host, const struct analysis *self)
{
    return self->peaks.table &&
           (host->wanted(host, self->peaks.table) || host->wanted(host, dc_declare_findings(host)));
}

static bool open_table(struct dc_host *host, const struct dc_table *table)
{
    struct analysis *self = host->state;
    enum content content = learn_of(host, table);
    return content != NOTHING &&
           (are_peaks_wanted(host, self) ||
            (content != THREAD_SAMPLES && host->wanted(host, self->span_metrics)));
}

static void take_batch(struct dc_host *host, const struct dc_row_batch *batch)
{
    struct analysis *self = host->state;
    struct dc_cell cells[DC_MAX_COLUMNS];
    for (size_t index = 0; index < batch->part_count; index++) {
        const struct dc_columns *part = batch->parts[index];
        const struct taken_table *taken = &self->tables[part->table->index];
        if (taken->content == SAMPLES)
            load_add(&self->load, &taken->metrics, part);
        for (size_t number = 0; taken->content != SAMPLES && number < part->row_count; number++) {
            const struct dc_row row = {part->table, dc_read_row(cells, part, number)};
            if (taken->content == THREAD_SAMPLES)
                work_add_thread_sample(&self->work[TLP], row, taken->work);
            else
                work_add_span(&self->work[MARKERS], row, taken->work);
        }
    }
}

static void leave_out(struct work *work)
{
    work->host->spool_close(work->stints);
    work->stints = NULL;
}

/* No capture says which core a thread ran on, so a run of several cores gets no blame by guess. */
static void leave_out_what_is_unclear(struct dc_host *host, struct analysis *self)
{
    bool has_work = self->work[TLP].stints || self->work[MARKERS].stints;
    if (has_work && sources_overlap(&self->load.captures, host)) {
        leave_out(&self->work[TLP]);
        leave_out(&self->work[MARKERS]);
        dc_emit_finding(host,
                        (struct dc_finding){"Threads and events are not matched with the load",
                                            DC_FINDING_NOTE, 1},
                        "Several sysMon captures overlap in time, so they are of different cores. "
                        "Merge only the logs of one core.");
    } else if (sources_overlap(&self->work[TLP].logs, host)) {
        leave_out(&self->work[TLP]);
        dc_emit_finding(
            host, (struct dc_finding){"Threads are not matched with the load", DC_FINDING_NOTE, 1},
            "Several TLP captures overlap in time, so they are of different cores. "
            "Merge only the logs of one core.");
    }
}

static void emit_peaks(struct dc_host *host, struct analysis *self)
{
    double shortest_ns = 1e6 * (double)host->option(host, "shortest_ms").as.u;
    struct dc_spool *overloads = host->spool_open(host);
    struct recurrence recurrence = {host, shortest_ns, usual_stint_ns(&self->work[TLP]),
                                    host->spool_open(host)};
    search_overloads(&self->load, (double)host->option(host, "usage_percent").as.u,
                     fmin(shortest_ns, SHORTEST_BURST_NS), overloads);
    match_threads(&self->work[TLP], &self->work[MARKERS]);
    explain_overloads(&self->load, overloads, self->work, &recurrence);
    recurrence_end(&recurrence, &self->peaks);
    host->spool_close(overloads);
    host->spool_close(recurrence.peaks);
    peak_table_emit(&self->peaks, dc_map_count(&self->load.captures.by_name) > 1);
    if (self->load.unknown_ns > 0)
        dc_emit_finding(host, (struct dc_finding){"A peak may be missing", DC_FINDING_NOTE, 1},
                        "The core clock is unknown for %.3f s of samples, and so is the usage.",
                        self->load.unknown_ns / 1e9);
}

static void finish(struct dc_host *host)
{
    struct analysis *self = host->state;
    if (!self->load.samples)
        return;
    leave_out_what_is_unclear(host, self);
    if (are_peaks_wanted(host, self))
        emit_peaks(host, self);
    if (self->work[MARKERS].is_past_limit || self->work[TLP].is_past_limit)
        dc_emit_finding(host,
                        (struct dc_finding){"Not all threads and events are matched with the load",
                                            DC_FINDING_NOTE, 1},
                        "The run passes a limit: %d events, %d threads, or 131072 open spans.",
                        MOST_EVENTS, MOST_THREADS);
    if (host->wanted(host, self->span_metrics) && !self->work[MARKERS].is_past_limit)
        emit_span_metrics(self->span_metrics, &self->load, &self->work[MARKERS]);
}

static void release(struct dc_host *host)
{
    struct analysis *self = host->state;
    if (!self->load.host)
        return;
    host->spool_close(self->peaks.rows);
    work_free(&self->work[TLP]);
    work_free(&self->work[MARKERS]);
    load_free(&self->load);
}

static const struct dc_option options[] = {
    {"usage_percent", "the usage of the core clock from which load is a peak", "85", 100},
    {"shortest_ms", "the length of the shortest peak", "10", UINT32_MAX},
    {NULL},
};

DC_PLUGIN(.name = "peaks", .version = DC_VERSION, .is_reusable = true, .kind = DC_ANALYSIS,
          .takes_whole_run = true,
          .description = "finds the peaks of the load, and their causes, threads and events",
          .options = options, .state_size = sizeof(struct analysis), .start = start,
          .open_table = open_table, .take_batch = take_batch, .finish = finish, .release = release);
