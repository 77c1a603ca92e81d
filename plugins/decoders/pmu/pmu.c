/* Decodes sysMon captures: the counts of the performance monitoring unit, the metrics that follow
 * from them, and their summaries. */
#include "diagnosis.h"
#include "metric_table.h"
#include "overview.h"
#include "raw_table.h"
#include "summary.h"
#include "votes.h"

static const struct dc_problem unknown_core = {
    "unknown_core", "the core is not known, so only raw counts and the metrics common to all cores "
                    "are given; --metrics can describe it"};
static const struct dc_problem missing_header = {
    "missing_header", "without a header the core is unknown, so only raw counts and the metrics "
                      "common to all cores are given"};
static const struct dc_problem assumed_core = {
    "assumed_core", "the core is later than V68, and is assumed to count the same events",
    .harmless = true};
static const struct dc_problem assumed_v79 = {
    "assumed_core",
    "V79 is assumed to count the events of V68, but in 128-byte mode it counts each HVX packet "
    "twice, so hvx_mpps may be double",
    .harmless = true};
static const struct dc_problem other_header = {
    "other_header", "a later header names another core; all is decoded by the first"};

struct pmu {
    struct dc_capture capture;
    uint64_t header_offset;
    struct overview overview;
    struct votes votes;
    struct stids stids;
    struct dc_samples samples;
    bool has_split_samples;

    struct dc_catalog catalog;
    struct dc_meter meter; /* also of the events that only island samples have */
    struct regions regions;
    struct summary summary;
    struct dc_table *raw_table;
    struct dc_metric_table metric_table, split_table;
};

static void start(struct dc_host *host)
{
    struct pmu *pmu = host->state;
    host->claim(host, 0, UINT32_MAX);
    pmu->samples.spool = host->spool_open(host);
    votes_open(&pmu->votes, host);
    stids_open(&pmu->stids, host);
}

static void check_header(struct dc_host *host, const struct dc_record *record)
{
    struct pmu *pmu = host->state;
    const struct dc_sysmon_header *first = &pmu->capture.header;
    struct dc_sysmon_header header;
    dc_read_sysmon_header(dc_cursor_over(record->payload, record->length), &header);
    if (!pmu->capture.has_header)
        pmu->header_offset = record->offset;
    else if (header.architecture != first->architecture || header.subsystem != first->subsystem)
        host->report(host, &other_header, record->offset, 1, 0);
}

static void decode(struct dc_host *host, const struct dc_record *record)
{
    struct pmu *pmu = host->state;
    struct dc_pmu_sample sample;
    enum dc_sysmon_kind kind = dc_sysmon_shape_of(record->code).kind;
    if (kind == DC_SYSMON_HEADER)
        check_header(host, record);
    if (kind == DC_SYSMON_THREADS)
        stids_take_thread_table(&pmu->stids, host, record);
    if (!dc_capture_take(&pmu->capture, record, &sample)) {
        votes_take(&pmu->votes, host, record, &pmu->capture.clocks);
        return;
    }
    dc_samples_add(&pmu->samples, &sample);
    if (sample.status != DC_SAMPLE_OK) {
        dc_report_sample(host, sample.status, record->offset);
        return;
    }
    overview_add(&pmu->overview, &sample);
    pmu->has_split_samples |= dc_is_split(&sample);
    pmu->summary.is_by_mode |= dc_is_in_island(&sample);
}

static struct dc_row_set rows_to_sum_up(struct dc_host *host, const struct dc_samples *samples)
{
    struct dc_row_set rows = dc_samples_with(samples, DC_IS_TRUSTED);
    for (size_t row = 0; dc_has_window(host) && row < samples->count; row++) {
        const struct dc_sample_extent time = dc_time_of_sample(samples, row);
        if (!dc_is_in_window(host, time.start_ns, time.end_ns))
            dc_remove_row(&rows, row);
    }
    return rows;
}

/* The SDK's files rely on the order in which these tables get the rows of a block. */
static void take_block(struct dc_host *host, struct pmu *pmu)
{
    const struct dc_samples *samples = &pmu->samples;
    dc_meter_measure(&pmu->meter, samples);
    /* Rows outside the window are emitted too, as analyses get them. */
    const struct dc_row_set ordinary = dc_samples_with(samples, DC_IS_ORDINARY);
    dc_emit_block(host, pmu->raw_table, samples->arrays, ordinary);
    dc_metric_table_emit(&pmu->metric_table, host, samples, ordinary);
    if (pmu->has_split_samples)
        dc_metric_table_emit(&pmu->split_table, host, samples,
                             dc_samples_with(samples, DC_IS_HALF));
    regions_add(&pmu->regions, samples, &pmu->meter);
    summary_add(&pmu->summary, samples, rows_to_sum_up(host, samples));
}

static void open_tables(struct dc_host *host, struct pmu *pmu)
{
    overview_emit(&pmu->overview, host, &pmu->capture, &pmu->catalog);
    pmu->raw_table = raw_table_declare(host);
    dc_metric_table_declare(&pmu->metric_table, host, "samples",
                            "The metrics of the core in one sampling period.", &pmu->meter,
                            pmu->overview.variables);
    if (pmu->has_split_samples)
        dc_metric_table_declare(
            &pmu->split_table, host, "split_samples",
            "The metrics of one half of a sample whose counters watched two STIDs.", &pmu->meter,
            pmu->overview.variables);
    regions_open(&pmu->regions, host, &pmu->capture, &pmu->meter);
    pmu->summary =
        (struct summary){host, &pmu->meter, &pmu->catalog, &pmu->stids, pmu->summary.is_by_mode};
}

static void finish(struct dc_host *host)
{
    struct pmu *pmu = host->state;
    dc_catalog_load(&pmu->catalog, host, &pmu->capture.header);
    if (!pmu->catalog.knows_core)
        host->report(host, pmu->capture.has_header ? &unknown_core : &missing_header,
                     pmu->header_offset, 1, 0);
    if (pmu->catalog.is_assumed)
        host->report(host, pmu->catalog.core == 0x79 ? &assumed_v79 : &assumed_core,
                     pmu->header_offset, 1, 0);
    bool variables[DC_VARIABLES];
    for (size_t index = 0; index < DC_VARIABLES; index++)
        variables[index] = pmu->overview.variables[index] || pmu->overview.island_variables[index];
    if (!dc_meter_open(&pmu->meter, &pmu->catalog, variables))
        return;
    open_tables(host, pmu);
    for (dc_samples_replay(&pmu->samples); dc_samples_next(&pmu->samples);)
        take_block(host, pmu);
    regions_end_all(&pmu->regions);
    summary_emit(&pmu->summary);
    emit_findings(&pmu->summary);
}

static void release(struct dc_host *host)
{
    struct pmu *pmu = host->state;
    host->spool_close(pmu->samples.spool);
    dc_meter_free(&pmu->meter);
    dc_map_clear(&pmu->stids.listed);
    dc_catalog_free(&pmu->catalog);
    summary_free(&pmu->summary);
}

static const struct dc_option options[] = {DC_METRICS_OPTION, {NULL}};

DC_PLUGIN(.name = "pmu", .version = DC_VERSION, .is_reusable = true,
          .description = "turns sysMon's counts into metrics, summaries and spans",
          .family = "sysmon", .options = options, .state_size = sizeof(struct pmu), .start = start,
          .decode = decode, .finish = finish, .release = release);
