/* The analysis that joins sysMon, TLP and markers. It finds the peaks of the core's load, says what
 * caused each, and gives the core's figures for each marker event.
 *
 * The logs of a run come in any order, so all three are held back in spools until the end. */
#include "findings.h"
#include "peak_table.h"
#include "span_metrics.h"

#include <ctype.h>

enum content { NOTHING, SAMPLES, THREAD_SAMPLES, SPANS };

/* A table that may be taken, and where it has what is needed. */
struct taken_table {
    enum content content;
    struct metric_columns metrics; /* of SAMPLES */
    int column;                    /* the cycles of THREAD_SAMPLES, or the event ids of SPANS */
};

struct analysis {
    struct taken_table tables[DC_MAX_TABLES]; /* by their index */
    struct load load;
    struct work threads, spans;
    struct shares of_threads, of_spans;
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
    struct taken_table taken = {NOTHING, .column = DC_NO_COLUMN};
    if (is_named(table, "samples") || is_named(table, "island_samples")) {
        taken.content = find_metric_columns(&taken.metrics, table) ? SAMPLES : NOTHING;
    } else if (is_named(table, "thread_samples") && has_role(table, DC_LANE)) {
        taken.column = dc_column_named(table, "cycles");
        taken.content = taken.column != DC_NO_COLUMN ? THREAD_SAMPLES : NOTHING;
    } else if (is_named(table, "spans") && has_role(table, DC_LANE) && has_role(table, DC_LABEL)) {
        taken.column = dc_column_named(table, "event_id");
        taken.content = taken.column != DC_NO_COLUMN ? SPANS : NOTHING;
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
    self->load.host = self->threads.host = self->spans.host = host;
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

static void take_rows(struct dc_host *host, const struct dc_row *rows, size_t count)
{
    struct analysis *self = host->state;
    for (const struct dc_row *row = rows; row < rows + count; row++) {
        const struct taken_table *taken = &self->tables[row->table->index];
        if (taken->content == SAMPLES)
            load_add(&self->load, &taken->metrics, *row);
        else if (taken->content == THREAD_SAMPLES)
            work_add_thread_sample(&self->threads, *row, taken->column);
        else
            work_add_span(&self->spans, *row, taken->column);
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
    bool has_work = self->threads.stints || self->spans.stints;
    if (has_work && sources_overlap(&self->load.captures, host)) {
        leave_out(&self->threads);
        leave_out(&self->spans);
        dc_emit_finding(host,
                        (struct dc_finding){"Threads and events are not matched with the load",
                                            DC_FINDING_NOTE, 1},
                        "Several sysMon captures overlap in time, so they are of different cores. "
                        "Merge only the logs of one core.");
    } else if (sources_overlap(&self->threads.logs, host)) {
        leave_out(&self->threads);
        dc_emit_finding(
            host, (struct dc_finding){"Threads are not matched with the load", DC_FINDING_NOTE, 1},
            "Several TLP captures overlap in time, so they are of different cores. "
            "Merge only the logs of one core.");
    }
}

static void take_peak(void *context, const struct peak *peak)
{
    struct analysis *self = context;
    shares_tally(&self->of_threads, peak->time_ns);
    shares_tally(&self->of_spans, peak->time_ns);
    peak_table_add(&self->peaks, peak, culprits_of(&self->of_threads, &self->of_spans));
}

static void emit_peaks(struct dc_host *host, struct analysis *self)
{
    const struct search_order order = {(double)host->option(host, "usage_percent").as.u,
                                       1e6 * (double)host->option(host, "shortest_ms").as.u,
                                       take_peak, self};
    shares_open(&self->of_threads, &self->threads);
    shares_open(&self->of_spans, &self->spans);
    search_peaks(&self->load, &order);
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
    if (self->spans.is_past_limit || self->threads.is_past_limit)
        dc_emit_finding(host,
                        (struct dc_finding){"Not all threads and events are matched with the load",
                                            DC_FINDING_NOTE, 1},
                        "The run passes a limit: %d events, %d threads, or 131072 open spans.",
                        MOST_EVENTS, MOST_THREADS);
    if (host->wanted(host, self->span_metrics) && !self->spans.is_past_limit)
        emit_span_metrics(self->span_metrics, &self->load, &self->spans);
}

static void release(struct dc_host *host)
{
    struct analysis *self = host->state;
    if (!self->load.host)
        return;
    host->spool_close(self->peaks.rows);
    shares_free(&self->of_threads);
    shares_free(&self->of_spans);
    work_free(&self->threads);
    work_free(&self->spans);
    load_free(&self->load);
}

static const struct dc_option options[] = {
    {"usage_percent", "the usage of the core clock from which load is a peak", "85", 100},
    {"shortest_ms", "the length of the shortest peak", "10", UINT32_MAX},
    {NULL},
};

DC_PLUGIN(.name = "peaks", .version = DC_VERSION, .kind = DC_ANALYSIS, .takes_whole_run = true,
          .description = "finds the peaks of the load, and their causes, threads and events",
          .options = options, .state_size = sizeof(struct analysis), .start = start,
          .open_table = open_table, .take_rows = take_rows, .finish = finish, .release = release);
