/* sysMon and TLP captures built field by field, without the product's own code. */
#ifndef PROFILES_H
#define PROFILES_H

#include "bytes.h"

/* The timestamp this many milliseconds after 1:00:00. */
#define MS(ms) ((3600000ULL + (ms)) * 19200)

enum { ADSP = 0, CDSP = 3 };

struct bytes sysmon_header(uint8_t core, uint32_t subsystem);
void put_words(struct bytes *capture, const uint32_t *words, size_t count);
#define PUT_WORDS(capture, ...)                                                                    \
    put_words(capture, (const uint32_t[]){__VA_ARGS__}, DC_COUNT(((const uint32_t[]){__VA_ARGS__})))
#define HALVES(timestamp) (uint32_t)(timestamp), (uint32_t)((timestamp) >> 32)
void put_core_clock(struct bytes *capture, uint64_t ms, uint32_t mhz);

/* It covers start_ms to end_ms. */
struct sample {
    uint64_t start_ms, end_ms;
    uint32_t pcycles;
    uint16_t events[8];
    uint32_t counts[8];
    uint32_t markers, flags;
    uint8_t stids[2];
};

void put_sample(struct bytes *capture, struct sample sample);
void put_island_setup(struct bytes *capture, struct sample sample); /* at its start */
void put_island_sample(struct bytes *capture, struct sample sample);
#define SAMPLE(...) ((struct sample){__VA_ARGS__})
/* A V68 CDSP capture of `count` samples of 1 ms, each with 1000 cycles and 500 packets. */
struct bytes plain_capture(uint64_t count);

#define NAMED 0xDEADBEEBU
#define WITH_PROCESSES 0xDEADBEEAU
#define UNNAMED 0xDEADBEEEU

struct entry {
    uint32_t thread;
    uint64_t cycles, packets;
    const char *name;
    uint32_t process;
};

/* At 500 MHz, with 20,000,000 cycles of the core, and priority 7. */
void put_tlp(struct bytes *capture, uint32_t opcode, uint64_t ms, const struct entry *entries,
             size_t count);
#define PUT_TLP(capture, opcode, ms, ...)                                                          \
    put_tlp(capture, opcode, ms, (const struct entry[]){__VA_ARGS__},                              \
            DC_COUNT(((const struct entry[]){__VA_ARGS__})))

#endif
