/* DIAG logs built field by field, without the product's own code. */
#ifndef LOGS_H
#define LOGS_H

#include "bytes.h"

/* The timestamp this many 1.25 ms steps after 2025-03-04T12:00:00, which is day 16494. */
#define STAMP(steps) (((16494ULL * 86400 + 43200) * 800 + (steps)) << 16)

struct bytes record(uint16_t code, uint64_t stamp, struct bytes payload);
/* `count` records of 20 bytes and code 0xB0C0, a second apart from STAMP(0) on. */
struct bytes plain_records(size_t count);
struct bytes log_packet(struct bytes records);
struct bytes frame(struct bytes packet);

enum { START = 1, END = 2, INSTANT = 3, FLUSH = -1 };

struct marker {
    int event, type;
    uint64_t ticks, packets, cycles, instructions, stall_cycles;
};

/* Left at zero, the last three mean 1000 ticks a second, packets and cycles, and 64 bits. */
struct marker_packet {
    uint32_t run, thread, sequence, dropped;
    uint16_t call_packets;
    uint32_t ticks_per_second;
    uint8_t counter_mask, counter_bits;
};

void put_markers(struct bytes *log, struct marker_packet packet, const struct marker *markers,
                 size_t count);
#define PUT_MARKERS(log, packet, ...)                                                              \
    put_markers(log, packet, (const struct marker[]){__VA_ARGS__},                                 \
                DC_COUNT(((const struct marker[]){__VA_ARGS__})))
#define PACKET(...) ((struct marker_packet){__VA_ARGS__})

enum { EVENT_NAME = 1, THREAD_NAME = 2 };
void put_name(struct bytes *log, struct marker_packet packet, uint8_t what, uint32_t id,
              const char *name);

#endif
