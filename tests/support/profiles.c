#include "profiles.h"

void put_words(struct bytes *capture, const uint32_t *words, size_t count)
{
    for (size_t index = 0; index < count; index++)
        put_number(capture, words[index], 4);
}

struct bytes sysmon_header(uint8_t core, uint32_t subsystem)
{
    struct bytes capture = {0};
    PUT_WORDS(&capture, 0xDEFFCEFF, 105, 0, 0x8300U | core, subsystem);
    return capture;
}

void put_core_clock(struct bytes *capture, uint64_t ms, uint32_t mhz)
{
    PUT_WORDS(capture, 0xDEAD2000, HALVES(MS(ms)), mhz * 1000);
    put_zeros(capture, 48);
}

static void put_events(struct bytes *capture, const struct sample *sample)
{
    unsigned high_bits = 0;
    for (unsigned counter = 0; counter < 8; counter++) {
        put_number(capture, sample->events[counter], 1);
        high_bits |= (unsigned)sample->events[counter] >> 8 << 2 * counter;
    }
    put_number(capture, high_bits, 2);
    put(capture, sample->stids, 2);
}

void put_sample(struct bytes *capture, struct sample sample)
{
    uint32_t ms = (uint32_t)(sample.end_ms - sample.start_ms);
    PUT_WORDS(capture, 0xDEAD1000 | sample.flags, sample.markers, ms, HALVES(MS(sample.end_ms)),
              ms * 19200);
    put_events(capture, &sample);
    put_words(capture, sample.counts, 8);
    PUT_WORDS(capture, sample.pcycles, 1024 << 16 | 2048);
}

void put_island_setup(struct bytes *capture, struct sample sample)
{
    PUT_WORDS(capture, 0xDEAD5101);
    put_events(capture, &sample);
    put_number(capture, MS(sample.start_ms), 8);
}

void put_island_sample(struct bytes *capture, struct sample sample)
{
    PUT_WORDS(capture, 0xDEAD5001, HALVES(MS(sample.end_ms)));
    put_words(capture, sample.counts, 8);
    PUT_WORDS(capture, sample.pcycles);
}

struct bytes plain_capture(uint64_t count)
{
    struct bytes capture = sysmon_header(0x68, CDSP);
    for (uint64_t ms = 0; ms < count; ms++)
        put_sample(&capture, SAMPLE(ms, ms + 1, 1000, {0x03}, {500}));
    return capture;
}

void put_tlp(struct bytes *capture, uint32_t opcode, uint64_t ms, const struct entry *entries,
             size_t count)
{
    PUT_WORDS(capture, opcode, HALVES(MS(ms)), 20000000, 500000, 0);
    for (const struct entry *entry = entries; entry < entries + count; entry++) {
        put_number(capture, entry->thread, 4);
        if (opcode != UNNAMED) {
            put(capture, entry->name, strlen(entry->name));
            put_zeros(capture, 16 - strlen(entry->name));
        }
        put_number(capture, entry->cycles, 8);
        put_number(capture, entry->packets, 8);
        put_number(capture, entry->process, opcode == WITH_PROCESSES ? 4 : 0);
        put_number(capture, 7, opcode == UNNAMED ? 0 : 4);
    }
}
