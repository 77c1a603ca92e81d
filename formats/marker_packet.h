/* The marker packet, version 1: the payload of a log record, with entries of one thread.
 *
 *   0   "PMRK"                     20  u32  markers dropped since the thread's previous packet
 *   4   u8   version               24  u8   counter mask: bit 0 packets, 1 cycles,
 *   5   u8   1 markers, 2 names             2 instructions, 3 stall cycles, 4-7 the user's
 *   6   u16  number of entries     25  u8   width of the counters: 32 or 64
 *   8   u32  thread id             26  u16  packets that one marker call costs
 *   12  u32  sequence number       28  u32  run id
 *   16  u32  ticks a second        32       entries
 *
 * Marker entry: u32 event id, u8 type (1 start, 2 end, 3 instant, 4 flow start, 5 flow end),
 *               3 zero bytes, u64 ticks, u32 core clock in kHz, u32 value, a u64 for each bit of
 *               the mask
 * Name entry:   u32 id, u8 what (1 event, 2 thread), u8 length, UTF-8
 * Site entry:   u32 line, u8 what (3 of a scope, 4 of an instant or a flow), u8 length, the event's
 *               name, u8 length, the source file. It stands among the names.
 *
 * The sequence number counts the thread's earlier packets. A name holds for all of its run, also
 * for the markers that come before it. A core clock of 0 is unknown.
 *
 * A packet of kind 3 opens its run: there may now be markers that are not written yet. One of kind
 * 4 closes it: this file lacks none of them. These two are zero but for "PMRK", the version, the
 * kind and the run. A run that is never opened, as in firmware, need not be closed.
 *
 * The id of an event that is marked by name is a 40-bit hash of that name, with bit 40 set. Its
 * markers have bit 7 of the type set. In place of the zero bytes they have bits 32-39 of the id,
 * and as a u16 the packets that the call spent on finding its thread, beyond the header's figure.
 */
#ifndef DC_MARKER_PACKET_H
#define DC_MARKER_PACKET_H

#include "cursor.h"

enum {
    DC_MARKER_MAGIC = 'P' | 'M' << 8 | 'R' << 16 | 'K' << 24,
    DC_MARKER_VERSION = 1,
    DC_MARKER_COUNTERS = 8,
    DC_MARKER_ENTRY_HEAD_BYTES = 24,
};
/* Where the fields stand that a writer changes in a finished packet. */
enum {
    DC_MARKER_KIND_OFFSET = 5,
    DC_MARKER_ENTRIES_OFFSET = 6,
    DC_MARKER_THREAD_OFFSET = 8,
    DC_MARKER_SEQUENCE_OFFSET = 12,
    DC_MARKER_DROPPED_OFFSET = 20,
    DC_MARKER_MASK_OFFSET = 24,
    DC_MARKER_RUN_OFFSET = 28,
    DC_MARKER_HEADER_BYTES = 32,
    DC_FIRST_WHAT_OFFSET = 36, /* in a packet of names */
};
enum { DC_PACKET_OF_MARKERS = 1, DC_PACKET_OF_NAMES, DC_OPENING_PACKET, DC_CLOSING_PACKET };
enum { DC_ENTRY_START = 1, DC_ENTRY_END, DC_ENTRY_INSTANT, DC_ENTRY_FLOW_START, DC_ENTRY_FLOW_END };
enum { DC_ENTRY_BY_NAME = 0x80, DC_NAME_HASH_BITS = 40, DC_MOST_NAME_BYTES = 255 };
enum { DC_NAME_OF_EVENT = 1, DC_NAME_OF_THREAD, DC_SITE_OF_SCOPE, DC_SITE_OF_OTHER_MARKER };

struct dc_marker_header {
    uint32_t magic;
    uint8_t version, kind;
    uint16_t entries;
    uint32_t thread, sequence, ticks_per_second, dropped;
    uint8_t counter_mask, counter_bits;
    uint16_t call_packets;
    uint32_t run;
};

struct dc_marker_entry {
    uint64_t event;
    uint8_t type; /* without DC_ENTRY_BY_NAME */
    uint16_t lookup_packets;
    uint32_t reserved;
    uint64_t ticks;
    uint32_t clock_khz, value;
};

struct dc_name_entry {
    uint32_t id; /* of a site, its line */
    uint8_t what, length, file_length;
    const char *text, *file;
};

/* The hash is 64-bit FNV-1a, with its upper bits folded onto the lower 40. */
static inline uint64_t dc_event_id_of_name(const char *name, size_t length)
{
    uint64_t hash = 0xCBF29CE484222325;
    for (size_t at = 0; at < length; at++)
        /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): `length` is right */
        hash = (hash ^ (uint8_t)name[at]) * 0x100000001B3;
    uint64_t named_bit = 1ULL << DC_NAME_HASH_BITS;
    return named_bit | ((hash ^ hash >> DC_NAME_HASH_BITS) & (named_bit - 1));
}

/* Sets the fields that stand in the first 8 bytes of a marker entry. */
static inline void dc_unpack_event_word(uint64_t word, struct dc_marker_entry *entry)
{
    entry->event = (uint32_t)word;
    entry->type = (uint8_t)(word >> 32);
    entry->lookup_packets = 0;
    entry->reserved = (uint32_t)(word >> 40);
    if (entry->type & DC_ENTRY_BY_NAME) {
        entry->event |= 1ULL << DC_NAME_HASH_BITS | (uint64_t)(uint8_t)(word >> 40) << 32;
        entry->type ^= DC_ENTRY_BY_NAME;
        entry->lookup_packets = (uint16_t)(word >> 48);
        entry->reserved = 0;
    }
}

static inline bool dc_is_site(const struct dc_name_entry *entry)
{
    return entry->what == DC_SITE_OF_SCOPE || entry->what == DC_SITE_OF_OTHER_MARKER;
}

static inline bool dc_opens_or_closes(const struct dc_marker_header *header)
{
    return header->kind == DC_OPENING_PACKET || header->kind == DC_CLOSING_PACKET;
}

static inline size_t dc_marker_entry_bytes(unsigned counter_mask)
{
    return DC_MARKER_ENTRY_HEAD_BYTES + sizeof(uint64_t) * (size_t)__builtin_popcount(counter_mask);
}

/* All but its counters, which follow. */
static inline struct dc_marker_entry dc_marker_entry_at(const uint8_t *bytes)
{
    struct dc_marker_entry entry;
    dc_unpack_event_word(dc_u64_at(bytes), &entry);
    entry.ticks = dc_u64_at(bytes + 8);
    entry.clock_khz = dc_u32_at(bytes + 16);
    entry.value = dc_u32_at(bytes + 20);
    return entry;
}

/* Each returns false if the bytes are cut short. */

static inline bool dc_read_marker_header(struct dc_cursor *in, struct dc_marker_header *header)
{
    header->magic = dc_read_u32(in);
    header->version = dc_read_u8(in);
    header->kind = dc_read_u8(in);
    header->entries = dc_read_u16(in);
    header->thread = dc_read_u32(in);
    header->sequence = dc_read_u32(in);
    header->ticks_per_second = dc_read_u32(in);
    header->dropped = dc_read_u32(in);
    header->counter_mask = dc_read_u8(in);
    header->counter_bits = dc_read_u8(in);
    header->call_packets = dc_read_u16(in);
    header->run = dc_read_u32(in);
    return dc_cursor_ok(in);
}

static inline bool dc_read_name_entry(struct dc_cursor *in, struct dc_name_entry *entry)
{
    entry->id = dc_read_u32(in);
    entry->what = dc_read_u8(in);
    entry->length = dc_read_u8(in);
    entry->text = (const char *)dc_take(in, entry->length);
    entry->file_length = dc_is_site(entry) ? dc_read_u8(in) : 0;
    entry->file = (const char *)dc_take(in, entry->file_length);
    return dc_cursor_ok(in);
}

#endif
