/* The workload as Hexagon firmware with no C library. It runs under qemu-hexagon, and writes its
 * log to standard output where real firmware would hand it to DIAG. */
#include "qemu.h"
#include "workload.h"

static struct dcm_thread only_thread;

static struct dcm_thread *current_thread(void)
{
    return &only_thread;
}

/* Work of a known length, whose net_packets must be just that: alone, and nested. */
__attribute__((noinline)) static void run_known_loops(void)
{
    {
        DCM_SCOPE("loop of 500");
        RUN_PACKETS(500);
    }
    {
        DCM_SCOPE("loop of 1000");
        RUN_PACKETS(1000);
    }
    DCM_SCOPE("loop of 1000");
    RUN_PACKETS(500);
    DCM_SCOPE("loop of 500");
    RUN_PACKETS(500);
}

void run_firmware(void)
{
    static uint64_t buffer[1024];
    static const struct dcm_setup setup = {buffer, sizeof buffer, .thread_id = 1, .run_id = 1};
    static struct dcm_hexagon firmware = {write_to_standard_output};
    bool is_open = dcm_hexagon_open(&only_thread, &firmware, &setup) &&
                   dcm_open_scopes(&only_thread, current_thread);
    dcm_name_thread(&only_thread, "audio");
    run_workload(6, NULL);
    run_known_loops();
    exit_with(!is_open || !dcm_close(&only_thread));
}
