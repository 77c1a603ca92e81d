/* Firmware for qemu-hexagon that opens a new log again and again, with ever more markers in the
 * buffer before the same spans. So their first use, and the flushes, fall at every place. */
#include "../../examples/workload/qemu.h"

#include <diagconv/marker_scope.h>

#ifndef BY_HAND
#define BY_HAND false
#endif
#ifndef LOOKUP_PACKETS
#define LOOKUP_PACKETS 300 /* as if finding the thread asked the RTOS */
#endif

static struct dcm_thread the_thread;

static struct dcm_thread *current_thread(void)
{
#if LOOKUP_PACKETS
    RUN_PACKETS(LOOKUP_PACKETS);
#endif
    return &the_thread;
}

__attribute__((noinline)) static void run_spans(struct dcm_thread *thread)
{
    dcm_start(thread, 1);
    {
        DCM_SCOPE("outer");
        RUN_PACKETS(500);
        {
            DCM_SCOPE("inner");
            RUN_PACKETS(300);
            dcm_start(thread, 2);
            RUN_PACKETS(200);
            dcm_end(thread, 2);
        }
        DCM_INSTANT("level", 7);
        DCM_FLOW_START("flow", 1);
        DCM_FLOW_END("flow", 1);
    }
    dcm_end(thread, 1);
    __asm__ volatile("");
}

__attribute__((noinline)) static void whole_function(void)
{
    DCM_FUNCTION();
    RUN_PACKETS(100);
}

void run_firmware(void)
{
    static uint64_t buffer[DCM_MIN_BYTES / sizeof(uint64_t)];
    static struct dcm_setup setup = {buffer, sizeof buffer, .flushes_by_hand = BY_HAND};
    static struct dcm_hexagon firmware = {write_to_standard_output};
    whole_function(); /* which logs nothing yet */
    for (; setup.run_id < 30; setup.run_id++) {
        if (!dcm_hexagon_open(&the_thread, &firmware, &setup) ||
            !dcm_open_scopes(&the_thread, current_thread))
            exit_with(1);
        for (uint32_t filler = 0; filler < setup.run_id; filler++)
            dcm_instant(&the_thread, 3, 0);
        for (int round = 0; round < 2; round++) {
            run_spans(&the_thread);
            dcm_flush(&the_thread);
            whole_function();
        }
        if (!dcm_close(&the_thread))
            exit_with(1);
    }
    exit_with(0);
}
