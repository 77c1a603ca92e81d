/* cost diagconv|barectf|posix COUNT writes that many markers. The first two have the same stand-ins
 * for a clock and counters, and throw full buffers away; the third is the whole POSIX port. */
#include "barectf.h"

#include <diagconv/marker_posix.h>
#include <stdlib.h>
#include <string.h>

static uint64_t buffer[8192];
static uint64_t now, buffers_written;

__attribute__((noinline)) static uint64_t read_ticks(void *context)
{
    (void)context;
    return ++now;
}

__attribute__((noinline)) static void read_counters(void *context, uint64_t *values)
{
    (void)context;
    values[0] = values[1] = now;
}

static bool count_record(void *context, uint8_t *record, size_t length)
{
    (void)context, (void)record, (void)length;
    return ++buffers_written;
}

static void mark(struct dcm_thread *thread, long count)
{
    for (long index = 0; index < count; index += 2) {
        dcm_start(thread, 1);
        dcm_end(thread, 1);
    }
}

static void run_ours(long count)
{
    const struct dcm_port port = {
        read_counters, read_ticks, count_record, NULL, NULL, 1000, DCM_PACKETS | DCM_CYCLES, 64};
    const struct dcm_setup setup = {buffer, sizeof buffer, .max_record_bytes = UINT16_MAX};
    struct dcm_thread thread;
    dcm_open(&thread, &port, &setup);
    mark(&thread, count);
}

static int is_never_full(void *context)
{
    (void)context;
    return 0;
}

static void open_packet(void *context)
{
    barectf_default_open_packet(context);
}

static void close_packet(void *context)
{
    barectf_default_close_packet(context);
    buffers_written++;
}

static void run_peer(long count)
{
    const struct barectf_platform_callbacks callbacks = {read_ticks, is_never_full, open_packet,
                                                         close_packet};
    struct barectf_default_ctx context;
    barectf_init(&context, (uint8_t *)buffer, sizeof buffer, callbacks, &context);
    open_packet(&context);
    for (long index = 0; index < count; index++) {
        uint64_t counters[2];
        read_counters(NULL, counters);
        barectf_default_trace_marker(&context, 1, (uint8_t)(1 + index % 2), 0, 0, counters[0],
                                     counters[1]);
    }
}

int main(int count, char **arguments)
{
    if (count != 3)
        return 2;
    long markers = atol(arguments[2]);
    if (strcmp(arguments[1], "posix") == 0) {
        dcm_posix_open(&(struct dcm_posix_options){getenv("MARKER_PREFIX")});
        mark(dcm_posix_thread(), markers);
        return !dcm_posix_thread() || !dcm_posix_close();
    }
    (strcmp(arguments[1], "barectf") == 0 ? run_peer : run_ours)(markers);
    /* Each marker takes at least 32 bytes. */
    return buffers_written * sizeof buffer < (uint64_t)markers * 32;
}
