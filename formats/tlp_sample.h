/* A sample of the thread-level profiler. There is no file header, and no count of entries: they
 * go on to the next opcode.
 *
 *   sample  u32 opcode, u64 timestamp at 19.2 MHz, u32 processor cycles since the sample before,
 *           u32 core clock in kHz, 4 bytes of unknown meaning, entries
 *   entry   u32 thread id, char[16] name (a), u64 cycles, u64 packets, u32 process (b),
 *           u32 priority (a)
 *
 * (a) is not in unnamed samples, and (b) only in those with processes. Cycles and packets are the
 * thread's running totals.
 */
#ifndef DC_TLP_SAMPLE_H
#define DC_TLP_SAMPLE_H

#include "cursor.h"

#define DC_TLP_NAMED 0xDEADBEEBU
#define DC_TLP_WITH_PROCESSES 0xDEADBEEAU
#define DC_TLP_UNNAMED 0xDEADBEEEU
/* No opcode: the code of a record with further entries of a sample that is too long for one. */
#define DC_TLP_MORE_ENTRIES 0U

enum { DC_TLP_HEAD_BYTES = 24, DC_TLP_NAME_BYTES = 16, DC_TLP_MOST_THREADS = 1 << 16 };

/* 0 if the word is no opcode. */
static inline size_t dc_tlp_entry_bytes(uint32_t opcode)
{
    if (opcode == DC_TLP_UNNAMED)
        return 20;
    if (opcode == DC_TLP_NAMED)
        return 40;
    return opcode == DC_TLP_WITH_PROCESSES ? 44 : 0;
}

struct dc_tlp_head {
    uint64_t timestamp;
    uint32_t pcycles, clock_khz;
};

/* From after the opcode. */
static inline void dc_read_tlp_head(struct dc_cursor *in, struct dc_tlp_head *head)
{
    head->timestamp = dc_read_u64(in);
    head->pcycles = dc_read_u32(in);
    head->clock_khz = dc_read_u32(in);
    dc_take(in, 4);
}

struct dc_tlp_entry {
    uint32_t thread, process, priority;
    struct dc_fixed_text name;
    uint64_t cycles, packets;
};

/* Returns false if the entry is cut short. */
static inline bool dc_read_tlp_entry(struct dc_cursor *in, uint32_t opcode,
                                     struct dc_tlp_entry *entry)
{
    bool is_named = opcode != DC_TLP_UNNAMED;
    entry->thread = dc_read_u32(in);
    entry->name = dc_read_fixed_text(in, is_named ? DC_TLP_NAME_BYTES : 0);
    entry->cycles = dc_read_u64(in);
    entry->packets = dc_read_u64(in);
    entry->process = opcode == DC_TLP_WITH_PROCESSES ? dc_read_u32(in) : 0;
    entry->priority = is_named ? dc_read_u32(in) : 0;
    return dc_cursor_ok(in);
}

#endif
