/* What firmware with no C library needs under qemu-hexagon. */
#ifndef QEMU_H
#define QEMU_H

#include <diagconv/marker_hexagon.h>

enum { WRITE = 64, EXIT = 93 };

/* Where the program starts. */
void run_firmware(void);

static inline long call_system(long number, long first, long second, long third)
{
    register long r6 __asm__("r6") = number;
    register long r0 __asm__("r0") = first;
    register long r1 __asm__("r1") = second;
    register long r2 __asm__("r2") = third;
    __asm__ volatile("trap0(#1)" : "+r"(r0) : "r"(r6), "r"(r1), "r"(r2) : "memory");
    return r0;
}

static inline bool write_to_standard_output(void *context, const void *record, size_t length)
{
    (void)context;
    return call_system(WRITE, 1, (long)record, (long)length) == (long)length;
}

static inline void exit_with(long status)
{
    call_system(EXIT, status, 0, 0);
}

/* One packet sets the loop up, and each round is one more. */
#define RUN_PACKETS(count)                                                                         \
    __asm__ volatile("{ loop0(1f, #%0) }\n1: { nop }:endloop0" : : "i"((count)-1) : "lc0", "sa0")

#endif
