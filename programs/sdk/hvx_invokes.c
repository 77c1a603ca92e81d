#include "hvx_invokes.h"

#include "spelling.h"

/* The first is from the raw row. The others are rates in millions, which seconds make totals. */
static const char *const sources[HVX_TOTALS] = {
    "period_ms", "effective_clock_mhz", "mpps",
    "hvx_mpps",  "axi_read_128_mbps",   "axi_write_128_mbps"};
enum { PERIOD, HVX_PACKETS = 3 };

void hvx_invokes_open(struct hvx_invokes *invokes, struct dc_error *error, const char *folder,
                      const struct sample_tables *tables)
{
    for (int index = 0; index < HVX_TOTALS; index++)
        invokes->columns[index] =
            dc_column_named(index == PERIOD ? tables->raw : tables->metrics, sources[index]);
    invokes->timestamp_column = dc_column_named(tables->raw, "timestamp");
    invokes->duration_column = dc_column_named(tables->raw, "duration_s");
    if (invokes->columns[HVX_PACKETS] != DC_NO_COLUMN)
        invokes->writer = dc_writer_create(error, folder, "hvx_invokes.csv");
    if (invokes->writer)
        dc_write_text(invokes->writer,
                      "HVX start time, HVX end time, total active time(ms), total pcycles(Mcycles),"
                      "total Mpackets, HVX Mpackets, Total DDR read(MB), Total DDR write(MB)\n");
}

static void end_run(struct hvx_invokes *invokes)
{
    write_clock(invokes->writer, "", invokes->first_ticks, false);
    write_clock(invokes->writer, ", ", invokes->last_ticks, false);
    for (int index = 0; index < HVX_TOTALS; index++) {
        write_decimal(invokes->writer, index ? "," : ", ", invokes->totals[index], 2);
        invokes->totals[index] = 0;
    }
    dc_write_char(invokes->writer, '\n');
}

void hvx_invokes_interrupt(struct hvx_invokes *invokes)
{
    if (invokes->is_running)
        end_run(invokes);
    invokes->is_running = false;
}

void hvx_invokes_add(struct hvx_invokes *invokes, const struct sample *sample)
{
    bool was_running = invokes->is_running;
    invokes->is_running =
        invokes->writer && number_at(sample->metrics, invokes->columns[HVX_PACKETS]) > 1;
    if (was_running && !invokes->is_running)
        end_run(invokes);
    if (!invokes->is_running)
        return;
    invokes->last_ticks = (uint64_t)number_at(sample->raw, invokes->timestamp_column);
    if (!was_running)
        invokes->first_ticks = invokes->last_ticks;
    double seconds = number_at(sample->raw, invokes->duration_column);
    invokes->totals[PERIOD] += number_at(sample->raw, invokes->columns[PERIOD]);
    for (int index = PERIOD + 1; index < HVX_TOTALS; index++)
        invokes->totals[index] += seconds * number_at(sample->metrics, invokes->columns[index]);
}
