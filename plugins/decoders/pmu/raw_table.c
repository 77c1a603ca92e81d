#include "raw_table.h"

#include "sample_columns.h"

static const struct dc_column columns[] = {
    DC_SAMPLE_COLUMNS,
    DC_COUNTER_COLUMNS,
    DC_CLOCK_COLUMNS,
    {"period_ms", DC_UINT, .unit = "ms", .description = "The sampling period that was asked for."},
    {"guest_heap_kb", DC_UINT, .unit = "KB",
     .description = "The total that the guest OS reports for its heap."},
    {"guest_heap_max_kb", DC_UINT, .unit = "KB",
     .description = "The maximum that the guest OS reports for its heap."},
    {"audio_heap_kb", DC_UINT, .unit = "KB",
     .description = "The total that the audio process reports for its heap."},
    {"audio_heap_max_kb", DC_UINT, .unit = "KB",
     .description = "The maximum that the audio process reports for its heap."},
    {"sensors_heap_kb", DC_UINT, .unit = "KB",
     .description = "The total that the sensors process reports for its heap."},
    {"sensors_heap_max_kb", DC_UINT, .unit = "KB",
     .description = "The maximum that the sensors process reports for its heap."},
    {"bus_transactions", DC_UINT,
     .description = "The transactions that the bus latency counter saw."},
    {"bus_latency_cycles", DC_UINT, .unit = "cycles",
     .description = "The cycles that those transactions took."},
    {"dcvs_state", DC_CODE, .description = "The state of dynamic clock and voltage scaling."},
    {"lpmla_jobs", DC_UINT,
     .description = "The jobs of the low-power machine learning accelerator."},
    {"lpmla_compute_cycles", DC_UINT, .unit = "cycles",
     .description = "The cycles in which that accelerator computed."},
    {"lpmla_job_done_cycles", DC_UINT, .unit = "cycles",
     .description = "The cycles until its jobs were done."},
    {"lpmla_dma_read_waits", DC_UINT, .description = "Its waits for DMA reads."},
    DC_STATUS_COLUMN,
    DC_SAMPLE_OFFSET_COLUMN,
};
_Static_assert(DC_COUNT(columns) == DC_OFFSET_FIELD + 1, "each column is a field of the samples");

struct dc_table *raw_table_declare(struct dc_host *host)
{
    static const struct dc_schema schema = DC_SCHEMA_WITH(
        "raw_samples", DC_SAMPLES, columns,
        .description = "The counts and clocks of one sampling period, as they were recorded.");
    return host->declare(host, &schema);
}
