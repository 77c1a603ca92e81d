#include "hvx_invokes.h"

#include "spelling.h"

/* All but the first are rates in millions, which seconds make totals. */
static const char *const sources[HVX_TOTALS] = {
    "period_ms", "effective_clock_mhz", "mpps",
    "hvx_mpps",  "axi_read_128_mbps",   "axi_write_128_mbps"};
enum { PERIOD, HVX_PACKETS = 3 };

void hvx_invokes_open(struct hvx_invokes *invokes, struct dc_error *error, const char *folder,
                      struct sample_block *block)
{
    for (int index = 0; index < HVX_TOTALS; index++)
        invokes->sources[index] = column_named(block, sources[index]);
    invokes->timestamps = column_named(block, "timestamp");
    invokes->durations = column_named(block, "duration_s");
    if (invokes->sources[HVX_PACKETS] != &block->nothing)
        invokes->writer = dc_writer_create(error, folder, "hvx_invokes.csv");
    if (invokes->writer)
        dc_write_text(invokes->writer,
                      "HVX start time, HVX end time, total active time(ms), total pcycles(Mcycles),"
                      "total Mpackets, HVX Mpackets, Total DDR read(MB), Total DDR write(MB)\n");
}

static void end_run(struct hvx_invokes *invokes)
{
    char *out = dc_writer_room(invokes->writer, (size_t)(HVX_TOTALS + 2) * SPELLED_BYTES);
    out = stpcpy(put_clock(out, invokes->first_ticks, false), ", ");
    out = stpcpy(put_clock(out, invokes->last_ticks, false), ", ");
    for (int index = 0; index < HVX_TOTALS; index++) {
        out = dc_put_real(out, invokes->totals[index], 2);
        *out++ = index + 1 < HVX_TOTALS ? ',' : '\n';
        invokes->totals[index] = 0;
    }
    invokes->writer->end = out;
}

void hvx_invokes_add(struct hvx_invokes *invokes, const struct sample_block *block)
{
    for (size_t row = 0; invokes->writer && row < block->count; row++) {
        const bool was_running = invokes->is_running;
        invokes->is_running =
            dc_has_row(&block->trusted, row) && number_at(invokes->sources[HVX_PACKETS], row) > 1;
        if (was_running && !invokes->is_running)
            end_run(invokes);
        if (!invokes->is_running)
            continue;
        invokes->last_ticks = invokes->timestamps->values[row];
        if (!was_running)
            invokes->first_ticks = invokes->last_ticks;
        const double seconds = number_at(invokes->durations, row);
        invokes->totals[PERIOD] += number_at(invokes->sources[PERIOD], row);
        for (int index = PERIOD + 1; index < HVX_TOTALS; index++)
            invokes->totals[index] += seconds * number_at(invokes->sources[index], row);
    }
}
