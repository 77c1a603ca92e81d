/* Hexagon code that has no DIAG, such as a FastRPC library: it checks a budget with a meter, and
 * collects its log in memory. It runs under qemu-hexagon, where standard output stands for the
 * buffer that goes back to the host. With diagconv installed under $prefix:
 *
 *     clang --target=hexagon-unknown-linux-musl -mv66 -O2 -G0 -ffreestanding -nostdlib -static \
 *         -fuse-ld=lld -Wl,--entry=run_firmware -DDCM_HEXAGON_QEMU -I "$prefix/include" \
 *         $(find "$prefix/share/diagconv/marker" -name '*.c') no_diag_hexagon.c -o firmware
 *     qemu-hexagon firmware >run.dlf
 *     diagconv table run.dlf span_summary
 */
#include "qemu.h"

#include <diagconv/marker_memory.h>

enum { FILTER = 1, BUDGET_PACKETS = 1000 };

static uint8_t log_bytes[1 << 16];
static struct dcm_memory_log memory_log = {log_bytes, sizeof log_bytes};
static struct dcm_hexagon firmware = {dcm_submit_to_memory, .context = &memory_log};

__attribute__((noinline)) static void filter(void)
{
    RUN_PACKETS(900);
}

static bool is_within_budget(void)
{
    struct dcm_meter meter;
    struct dcm_cost cost;
    dcm_hexagon_meter_open(&meter, NULL);
    dcm_meter_start(&meter);
    filter();
    dcm_meter_read(&meter, &cost);
    return cost.packets <= BUDGET_PACKETS;
}

static bool run_marked(void)
{
    static uint64_t buffer[1024];
    static const struct dcm_setup setup = {buffer, sizeof buffer, .thread_id = 1, .run_id = 1};
    static struct dcm_thread thread;
    bool is_open = dcm_hexagon_open(&thread, &firmware, &setup);
    dcm_name_event(&thread, FILTER, "filter");
    for (int frame = 0; frame < 10; frame++) {
        dcm_start(&thread, FILTER);
        filter();
        dcm_end(&thread, FILTER);
    }
    return is_open && dcm_close(&thread);
}

void run_firmware(void)
{
    bool is_well = is_within_budget() && run_marked() &&
                   write_to_standard_output(NULL, log_bytes, memory_log.length);
    exit_with(!is_well);
}
