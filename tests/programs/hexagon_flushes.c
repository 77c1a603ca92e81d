/* Firmware for qemu-hexagon, whose small buffer fills at every place in a pattern of known spans:
 * event 1 is 1000 packets, and holds event 2 of 500, an instant, and at times a flush. */
#include "../../examples/workload/qemu.h"

static void read_stalls(void *context, uint64_t *values)
{
    values[0] = ++*(uint32_t *)context;
}

static uint32_t read_clock(void *context)
{
    (void)context;
    return 940800;
}

__attribute__((noinline)) static void run_spans(struct dcm_thread *thread)
{
    dcm_start(thread, 1);
    RUN_PACKETS(500);
    dcm_start(thread, 2);
    RUN_PACKETS(500);
    dcm_end(thread, 2);
    dcm_instant(thread, 3, 7);
    dcm_end(thread, 1);
    __asm__ volatile("");
}

__attribute__((noinline)) static void run_span_around_flush(struct dcm_thread *thread)
{
    dcm_start(thread, 1);
    RUN_PACKETS(500);
    dcm_flush(thread);
    RUN_PACKETS(500);
    dcm_end(thread, 1);
    __asm__ volatile("");
}

void run_firmware(void)
{
    static uint32_t stalls;
    static uint64_t buffer[DCM_MIN_BYTES / sizeof(uint64_t)];
    static const struct dcm_setup setup = {buffer, sizeof buffer};
    static struct dcm_hexagon firmware = {write_to_standard_output, read_clock, read_stalls,
                                          DCM_STALL_CYCLES, &stalls};
    static struct dcm_thread thread;
    bool is_open = dcm_hexagon_open(&thread, &firmware, &setup);
    for (int round = 0; round < 50; round++)
        run_spans(&thread);
    for (int round = 0; round < 5; round++)
        run_span_around_flush(&thread);
    exit_with(!is_open || !dcm_close(&thread));
}
