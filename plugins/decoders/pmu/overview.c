#include "overview.h"

#include "meter.h"

#include <stdio.h>

static const char *const chips[] = {
    [79] = "SDM845",  [81] = "SDM830",  [85] = "SDM670",  [86] = "SM8150",  [87] = "SCX8180",
    [89] = "SDM632",  [90] = "QCS405",  [91] = "SDM439",  [92] = "SM6150",  [93] = "SM8250",
    [95] = "QSC639x", [96] = "SM7150",  [100] = "SM6125", [101] = "SM7250", [102] = "IPQ60xx",
    [103] = "SM6250", [105] = "SM8350",
};
static const char *const variants[] = {"A", "B", [3] = "C", "G", [8] = "E", [10] = "D", [13] = "N"};
static const char *const subsystems[] = {"ADSP", [2] = "SDSP", "CDSP", "NPU-Q6", "MDSP"};
static const uint16_t l2_sizes_kb[16] = {
    [1] = 128, [2] = 256, [4] = 512, [6] = 768, [8] = 1024, [10] = 1536, [12] = 2048};
static const struct {
    enum dc_sample_flag flag;
    const char *name;
} extras[] = {
    {DC_HAS_AUDIO_HEAP, " audio_heap"},
    {DC_HAS_SENSORS_HEAP, " sensors_heap"},
    {DC_HAS_BUS_LATENCY, " bus_latency"},
    {DC_HAS_DCVS_STATE, " dcvs_state"},
    {DC_HAS_LPMLA, " lpmla"},
    {DC_IS_IN_ISLAND, " island"},
};

#define NAME_IN(names, index) dc_text((index) < DC_COUNT(names) ? (names)[index] : NULL)

void overview_add(struct overview *overview, const struct dc_pmu_sample *sample)
{
    const uint16_t *events = sample->reading.events;
    dc_note_variables(sample->is_short_form ? overview->island_variables : overview->variables,
                      sample);
    if (sample->is_short_form)
        return;
    if (!overview->samples++)
        memcpy(overview->first_events, events, sizeof overview->first_events);
    overview->events_rotate |=
        memcmp(overview->first_events, events, sizeof overview->first_events) != 0;
    overview->uses_eight_counters |= events[4] || events[5] || events[6] || events[7];
    overview->flags |= sample->reading.flags;
}

static const char *mode_of(const struct overview *overview)
{
    if (overview->samples < 2)
        return NULL;
    return overview->events_rotate ? "default" : "user";
}

static void emit_capture(const struct overview *overview, struct dc_host *host,
                         const struct dc_capture *capture)
{
    static const struct dc_column columns[] = {
        {"chip_id", DC_UINT, .description = "The number of the chip."},
        {"chip", DC_TEXT, .description = "The name of the chip, if it is known.",
         .is_headline = true},
        {"subsystem", DC_TEXT, .description = "Which of the chip's DSPs was profiled.",
         .is_headline = true},
        {"core", DC_TEXT, .description = "The version of the Hexagon architecture.",
         .is_headline = true},
        {"variant", DC_TEXT, .description = "The variant of that core."},
        {"l2_and_tcm_kb", DC_UINT, .unit = "KB",
         .description = "The size of the L2 cache and the tightly coupled memory together."},
        {"mode", DC_TEXT,
         .description = "default if the events rotate from sample to sample, else user.",
         .is_headline = true},
        {"counters", DC_UINT, .description = "How many counters were in use."},
        {"extras", DC_TEXT, .text_form = DC_KEYWORDS,
         .description = "The optional readings that the samples hold."},
    };
    static const struct dc_schema schema =
        DC_SCHEMA_WITH("capture", DC_SUMMARY, columns,
                       .description = "The chip and the core that were profiled, and how.");
    const struct dc_sysmon_header *header = &capture->header;
    char core[sizeof "vFF"];
    snprintf(core, sizeof core, "v%02X", header->architecture);
    char listed[128] = " ";
    char *end = listed;
    for (size_t index = 0; index < DC_COUNT(extras); index++)
        end = overview->flags & extras[index].flag ? stpcpy(end, extras[index].name) : end;

    struct dc_cell row[DC_COUNT(columns)] = {
        dc_uint(header->chip),
        NAME_IN(chips, header->chip),
        NAME_IN(subsystems, header->subsystem),
        dc_text(core),
        NAME_IN(variants, header->variant),
        dc_uint_if(l2_sizes_kb[header->l2_size] != 0, l2_sizes_kb[header->l2_size]),
        dc_text(mode_of(overview)),
        dc_uint_if(overview->samples != 0, overview->uses_eight_counters ? 8 : 4),
        dc_text(listed + 1),
    };
    const size_t from_header = 6;
    if (!capture->has_header)
        memset(row, 0, from_header * sizeof *row);
    host->emit(host, host->declare(host, &schema), row);
}

static void emit_events(const struct overview *overview, struct dc_host *host,
                        const struct dc_catalog *catalog)
{
    static const struct dc_column columns[] = {
        {"event", DC_CODE, .description = "The number of the event."},
        {"name", DC_TEXT, .description = "Its name on this core."},
        {"unit", DC_TEXT, .description = "What it counts."},
        {"description", DC_TEXT, .description = "What it means."},
    };
    static const struct dc_schema schema = DC_SCHEMA_WITH(
        "events", DC_SUMMARY, columns, .description = "A PMU event that the capture watched.");
    struct dc_table *table = host->declare(host, &schema);
    for (size_t event = 0; event < DC_PMU_EVENTS; event++) {
        const struct dc_definition *is = &catalog->events[event];
        if (overview->variables[event] || overview->island_variables[event])
            host->emit(host, table,
                       (const struct dc_cell[]){dc_uint(event), dc_text(is->name),
                                                dc_text(is->unit), dc_text(is->description)});
    }
}

static void emit_metrics(const struct overview *overview, struct dc_host *host,
                         const struct dc_catalog *catalog)
{
    static const struct dc_column columns[] = {
        {"metric", DC_TEXT, .text_form = DC_KEYWORDS,
         .description = "The name of the metric, and of its column in the samples."},
        {"in_samples", DC_UINT,
         .description = "1 if the capture watched the events that it needs."},
        {"unit", DC_TEXT, .description = "The unit of its values."},
        {"formula", DC_TEXT, .description = "How it follows from the counts."},
        {"description", DC_TEXT, .description = "What it means."},
    };
    static const struct dc_schema schema = DC_SCHEMA_WITH(
        "metrics", DC_SUMMARY, columns, .description = "A metric that is defined for this core.");
    struct dc_table *table = host->declare(host, &schema);
    for (size_t index = 0; index < catalog->metric_count; index++) {
        const struct dc_metric *metric = catalog->metrics[index];
        const struct dc_cell row[DC_COUNT(columns)] = {
            dc_text(metric->is.name),
            dc_uint(dc_formula_is_served(&metric->formula, overview->variables)),
            dc_text(metric->is.unit),
            dc_text(metric->formula_text),
            dc_text(metric->is.description),
        };
        host->emit(host, table, row);
    }
}

void overview_emit(const struct overview *overview, struct dc_host *host,
                   const struct dc_capture *capture, const struct dc_catalog *catalog)
{
    emit_capture(overview, host, capture);
    emit_events(overview, host, catalog);
    emit_metrics(overview, host, catalog);
}
