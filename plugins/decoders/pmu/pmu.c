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
    struct dc_spool *records; /* held back, as the columns depend on the events of all samples */
    uint64_t record_count;
    bool has_split_samples;

    struct dc_catalog catalog;
    struct dc_meter meter;         /* for the ordinary samples, which `samples` shows */
    struct dc_meter summary_meter; /* for island samples too */
    struct regions regions;
    struct summary summary;
    struct dc_table *raw_table, *metric_table, *split_table;
};

static void start(struct dc_host *host)
{
    struct pmu *pmu = host->state;
    host->claim(host, 0, UINT32_MAX);
    pmu->records = host->spool_open(host);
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
    enum dc_sysmon_kind kind = dc_sysmon_shape_of(record->code).kind;
    if (kind == DC_SYSMON_HEADER)
        check_header(host, record);
    if (kind == DC_SYSMON_THREADS)
        stids_take_thread_table(&pmu->stids, host, record);
    /* As they came, which is less than half the size of a decoded sample. */
    uint64_t code_and_doubt = record->code | (uint64_t)record->suspect << 32;
    const struct dc_key key = {{pmu->record_count++, code_and_doubt, (uint64_t)record->time_ns}};
    host->spool_append(pmu->records, &key, record->payload, record->length);
    struct dc_pmu_sample sample;
    if (!dc_capture_take(&pmu->capture, record, &sample)) {
        votes_take(&pmu->votes, host, record, &pmu->capture.clocks);
        return;
    }
    if (sample.status != DC_SAMPLE_OK) {
        dc_report_sample(host, sample.status, record->offset);
        return;
    }
    overview_add(&pmu->overview, &sample);
    pmu->has_split_samples |= is_split(&sample);
    pmu->summary.is_by_mode |= dc_is_in_island(&sample);
}

static void take_half(struct dc_host *host, struct pmu *pmu, const struct dc_pmu_sample *sample,
                      int which)
{
    struct dc_pmu_sample half;
    if (!take_half_of(&half, sample, which))
        return;
    dc_meter_measure(&pmu->meter, &half);
    dc_metric_table_emit(host, pmu->split_table, &pmu->meter, &half);
    dc_meter_measure(&pmu->summary_meter, &half);
    summary_add_to_stid(&pmu->summary, &half);
}

static void take_sample(struct dc_host *host, struct pmu *pmu, const struct dc_pmu_sample *sample)
{
    dc_meter_measure(&pmu->summary_meter, sample);
    bool is_trusted = sample->status == DC_SAMPLE_OK;
    if (is_trusted)
        regions_add(&pmu->regions, sample, &pmu->summary_meter);
    /* Rows outside the window are emitted too, as analyses get them. */
    bool is_summed_up =
        is_trusted && dc_is_in_window(host, sample->place.start_ns, sample->place.end_ns);
    if (is_summed_up)
        summary_add(&pmu->summary, sample);
    if (sample->is_short_form)
        return;
    raw_table_emit(host, pmu->raw_table, sample);
    /* Mostly island samples add no event, and then one meter has the values of both. */
    bool are_alike = pmu->meter.count == pmu->summary_meter.count;
    if (!are_alike)
        dc_meter_measure(&pmu->meter, sample);
    dc_metric_table_emit(host, pmu->metric_table, are_alike ? &pmu->summary_meter : &pmu->meter,
                         sample);
    for (int half = 0; half < 2 && is_summed_up && is_split(sample); half++)
        take_half(host, pmu, sample, half);
}

static void take_samples(struct dc_host *host, struct pmu *pmu)
{
    struct dc_capture capture = {0};
    host->spool_replay(pmu->records);
    for (struct dc_item item; host->spool_next(pmu->records, &item);) {
        const struct dc_record record = {.code = (uint32_t)item.key.word[1],
                                         .time_ns = (int64_t)item.key.word[2],
                                         .payload = item.data,
                                         .length = item.length,
                                         .suspect = item.key.word[1] >> 32};
        struct dc_pmu_sample sample;
        if (dc_capture_take(&capture, &record, &sample))
            take_sample(host, pmu, &sample);
    }
}

static void open_tables(struct dc_host *host, struct pmu *pmu)
{
    dc_meter_open(&pmu->meter, &pmu->catalog, pmu->overview.variables);
    dc_meter_open(&pmu->summary_meter, &pmu->catalog, pmu->overview.all_variables);
    pmu->raw_table = raw_table_declare(host);
    pmu->metric_table = dc_metric_table_declare(
        host, "samples", "The metrics of the core in one sampling period.", &pmu->meter);
    if (pmu->has_split_samples)
        pmu->split_table = dc_metric_table_declare(
            host, "split_samples",
            "The metrics of one half of a sample whose counters watched two STIDs.", &pmu->meter);
    regions_open(&pmu->regions, host, &pmu->capture, &pmu->summary_meter);
    pmu->summary = (struct summary){host, &pmu->summary_meter, &pmu->catalog, &pmu->stids,
                                    pmu->summary.is_by_mode};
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
    overview_emit(&pmu->overview, host, &pmu->capture, &pmu->catalog);
    open_tables(host, pmu);
    take_samples(host, pmu);
    regions_end_all(&pmu->regions);
    summary_emit(&pmu->summary);
    emit_findings(&pmu->summary);
}

static void release(struct dc_host *host)
{
    struct pmu *pmu = host->state;
    host->spool_close(pmu->records);
    dc_map_clear(&pmu->stids.listed);
    dc_catalog_free(&pmu->catalog);
    summary_free(&pmu->summary);
}

static const struct dc_option options[] = {DC_METRICS_OPTION, {NULL}};

DC_PLUGIN(.name = "pmu", .version = DC_VERSION, .is_reusable = true,
          .description = "turns sysMon's counts into metrics, summaries and spans",
          .family = "sysmon", .options = options, .state_size = sizeof(struct pmu), .start = start,
          .decode = decode, .finish = finish, .release = release);
