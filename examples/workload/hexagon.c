/* The workload as Hexagon firmware with no C library. It runs under qemu-hexagon, and writes its
 * log to standard output where real firmware would hand it to DIAG. */
#include "workload.h"

#include <diagconv/marker_hexagon.h>

#ifndef BUFFER_BYTES
#define BUFFER_BYTES 8192
#endif

enum { WRITE = 64, EXIT = 93, LOOP_500 = FIRST_FREE_EVENT, LOOP_1000 };

static long call_system(long number, long first, long second, long third)
{
    register long r6 __asm__("r6") = number;
    register long r0 __asm__("r0") = first;
    register long r1 __asm__("r1") = second;
    register long r2 __asm__("r2") = third;
    __asm__ volatile("trap0(#1)" : "+r"(r0) : "r"(r6), "r"(r1), "r"(r2) : "memory");
    return r0;
}

static bool submit(void *context, const void *record, size_t length)
{
    (void)context;
    return call_system(WRITE, 1, (long)record, (long)length) == (long)length;
}

/* One packet sets the loop up, and each round is one more. */
#define RUN_PACKETS(count)                                                                         \
    __asm__ volatile("{ loop0(1f, #%0) }\n1: { nop }:endloop0" : : "i"((count)-1) : "lc0", "sa0")

/* Work of a known length, whose net_packets must be just that: alone, and nested. */
__attribute__((noinline)) static void run_known_loops(struct dcm_thread *thread)
{
    dcm_start(thread, LOOP_500);
    RUN_PACKETS(500);
    dcm_end(thread, LOOP_500);

    dcm_start(thread, LOOP_1000);
    RUN_PACKETS(1000);
    dcm_end(thread, LOOP_1000);

    dcm_start(thread, LOOP_1000);
    RUN_PACKETS(500);
    dcm_start(thread, LOOP_500);
    RUN_PACKETS(500);
    dcm_end(thread, LOOP_500);
    dcm_end(thread, LOOP_1000);
    __asm__ volatile(""); /* a tail call would run its packets inside the span */
}

void run_firmware(void);

void run_firmware(void)
{
    static uint64_t buffer[BUFFER_BYTES / sizeof(uint64_t)];
    static const struct dcm_setup setup = {buffer, sizeof buffer, .thread_id = 1, .run_id = 1};
    static struct dcm_hexagon firmware = {submit};
    static struct dcm_thread thread;
    bool is_open = dcm_hexagon_open(&thread, &firmware, &setup);
    run_workload(&thread, 6);
    dcm_name_event(&thread, LOOP_500, "loop of 500");
    dcm_name_event(&thread, LOOP_1000, "loop of 1000");
    run_known_loops(&thread);
    call_system(EXIT, !is_open || !dcm_close(&thread), 0, 0);
}
