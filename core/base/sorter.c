#include "sorter.h"

#include "hash.h"
#include "plugin_support.h"
#include "spool.h"

#include <stdlib.h>

enum { WORD = sizeof(uint64_t), BLOCK_RECORDS = 256, RECENT_LANE_BITS = 8 };
enum { MOST_WAITING_BYTES = 2 << 20, MOST_OPEN_BYTES = 6 << 20 };

/* Its records also share the first word of their keys. */
struct lane {
    uint64_t first_word, number;
    size_t count, capacity;
    char *records;
};

/* In the spool, its first record follows. Then each further one has the first `bytes` of each word
 * that varies, and then comes room to read a word past the end. */
struct block {
    uint32_t records_left, varying_count;
    struct {
        uint8_t offset, bytes;
    } varying[DC_MOST_RECORD_WORDS];
};

struct open_block {
    size_t size;
    const char *packed;
    struct block block;
    uint64_t record[];
};

/* All open blocks have the same first word, so the heap holds the other two. */
struct heap_entry {
    uint64_t second_word;
    struct open_block *open; /* between them, as reading both at once stalls the processor */
    uint64_t third_word;
};

struct dc_sorter {
    struct dc_host *host;
    size_t record_bytes;
    struct dc_map lanes;
    struct lane *recent_lanes[1 << RECENT_LANE_BITS];
    size_t waiting_bytes; /* in the lanes */
    struct dc_spool *blocks;
    struct dc_spool *singles; /* the rest of a replay in which too many blocks were open */
    struct dc_item upcoming;  /* the next block to open; it has no data after the last */
    struct heap_entry *heap;
    size_t open_count, heap_capacity, open_bytes;
    bool is_top_spent;
};

static uint64_t word_at(const void *bytes)
{
    uint64_t word = 0;
    return *(uint64_t *)memcpy(&word, bytes, WORD);
}

/* A word whose first `count` bytes in memory are all ones. */
static uint64_t first_bytes(size_t count)
{
    static const uint8_t ones[2 * WORD] = {255, 255, 255, 255, 255, 255, 255, 255};
    return word_at(ones + WORD - count);
}

struct dc_sorter *dc_sorter_open(struct dc_host *host, size_t record_bytes)
{
    struct dc_sorter *self = dc_checked(host, calloc(1, sizeof *self));
    if (self)
        *self = (struct dc_sorter){host, record_bytes, .blocks = host->spool_open(host)};
    return self;
}

/* ---- Adding ---- */

static void append_block(struct dc_spool *spool, const char *records, size_t count, size_t size)
{
    uint64_t differences[DC_MOST_RECORD_WORDS] = {0};
    const char *end = records + count * size;
    for (const char *record = records + size; record < end; record += size) {
        for (size_t word = 0; word < size / WORD; word++)
            differences[word] |= word_at(record + word * WORD) ^ word_at(records + word * WORD);
    }
    struct block block = {(uint32_t)count - 1};
    for (size_t word = 0; word < size / WORD; word++) {
        block.varying[block.varying_count].offset = (uint8_t)(word * WORD);
        while (differences[word] & ~first_bytes(block.varying[block.varying_count].bytes))
            block.varying[block.varying_count].bytes++;
        block.varying_count += differences[word] != 0;
    }
    char packed[sizeof block + (size_t)BLOCK_RECORDS * DC_MOST_RECORD_WORDS * WORD + WORD];
    char *out = mempcpy(mempcpy(packed, &block, sizeof block), records, size);
    for (const char *record = records + size; record < end; record += size) {
        for (size_t each = 0; each < block.varying_count; each++)
            out = (char *)memcpy(out, record + block.varying[each].offset, WORD) +
                  block.varying[each].bytes;
    }
    memset(out, 0, WORD);
    dc_spool_append(spool, (const void *)records, packed, (size_t)(out - packed) + WORD);
}

static void empty_lanes(struct dc_sorter *self, struct dc_spool *into)
{
    for (struct lane *lane = NULL; (lane = dc_map_next(&self->lanes, lane));) {
        if (lane->count && into)
            append_block(into, lane->records, lane->count, self->record_bytes);
        free(lane->records);
    }
    dc_map_clear(&self->lanes);
    memset(self->recent_lanes, 0, sizeof self->recent_lanes);
    self->waiting_bytes = 0;
}

/* Returns NULL on failure. */
__attribute__((noinline)) static struct lane *lane_with_room(struct dc_sorter *self,
                                                             uint64_t first_word, uint64_t number)
{
    if (self->waiting_bytes + self->lanes.bytes > MOST_WAITING_BYTES)
        empty_lanes(self, self->blocks);
    const uint64_t key[] = {first_word, number};
    struct lane *lane = dc_map_value(self->host, &self->lanes, key, sizeof key, sizeof *lane);
    if (!lane || lane->count < lane->capacity)
        return lane;
    if (lane->count == BLOCK_RECORDS) {
        append_block(self->blocks, lane->records, lane->count, self->record_bytes);
        lane->count = 0;
        return lane;
    }
    size_t capacity = lane->capacity ? 2 * lane->capacity : 1;
    char *records = dc_checked(self->host, realloc(lane->records, capacity * self->record_bytes));
    if (!records)
        return NULL;
    self->waiting_bytes += (capacity - lane->capacity) * self->record_bytes;
    *lane = (struct lane){first_word, number, lane->count, capacity, records};
    return lane;
}

void *dc_sorter_add(struct dc_sorter *self, uint64_t lane_number, const struct dc_key *key)
{
    if (!self)
        return NULL;
    size_t slot = dc_slot_of(key->word[0] + (lane_number << 20), RECENT_LANE_BITS);
    struct lane *lane = self->recent_lanes[slot];
    if (!lane || lane->first_word != key->word[0] || lane->number != lane_number ||
        lane->count == lane->capacity)
        lane = self->recent_lanes[slot] = lane_with_room(self, key->word[0], lane_number);
    if (!lane)
        return NULL;
    const size_t size = self->record_bytes;
    char *end = lane->records + lane->count++ * size;
    char *place = end;
    while (place > lane->records && dc_key_less(key, (const void *)(place - size)))
        place -= size;
    if (place < end)
        memmove(place + size, place, (size_t)(end - place));
    return place;
}

/* ---- Replaying ---- */

static bool is_before(const struct heap_entry *a, const struct heap_entry *b)
{
    return (a->second_word < b->second_word) |
           ((a->second_word == b->second_word) & (a->third_word < b->third_word));
}

static void take_upcoming(struct dc_sorter *self)
{
    if (!dc_spool_next(self->singles ? self->singles : self->blocks, &self->upcoming))
        self->upcoming.data = NULL;
}

static void open_upcoming(struct dc_sorter *self)
{
    const struct dc_item *item = &self->upcoming;
    size_t size = offsetof(struct open_block, block) + item->length;
    if (self->open_count == self->heap_capacity) {
        size_t capacity = 2 * self->heap_capacity + 16;
        void *heap = dc_checked(self->host, realloc(self->heap, capacity * sizeof *self->heap));
        self->heap = heap ? heap : self->heap;
        self->heap_capacity = heap ? capacity : self->heap_capacity;
    }
    struct open_block *open =
        self->open_count < self->heap_capacity ? dc_checked(self->host, malloc(size)) : NULL;
    if (open) {
        *open = (struct open_block){size, (char *)open->record + self->record_bytes};
        memcpy((char *)open + offsetof(struct open_block, block), item->data, item->length);
        const struct heap_entry entry = {item->key.word[1], open, item->key.word[2]};
        size_t at = self->open_count++;
        for (; at && is_before(&entry, &self->heap[(at - 1) / 2]); at = (at - 1) / 2)
            self->heap[at] = self->heap[(at - 1) / 2];
        self->heap[at] = entry;
        self->open_bytes += size;
    }
    take_upcoming(self);
}

/* Moves the first block on to its next record, or closes it. */
__attribute__((always_inline)) static inline void advance_top(struct dc_sorter *self)
{
    struct heap_entry *heap = self->heap;
    struct heap_entry moving = heap[0];
    struct open_block *open = moving.open;
    if (open->block.records_left--) {
        const char *packed = open->packed;
        for (size_t each = 0, count = open->block.varying_count; each < count; each++) {
            char *place = (char *)open->record + open->block.varying[each].offset;
            size_t bytes = open->block.varying[each].bytes;
            uint64_t word = word_at(place);
            word ^= (word ^ word_at(packed)) & first_bytes(bytes);
            memcpy(place, &word, WORD);
            packed += bytes;
        }
        open->packed = packed;
        moving = (struct heap_entry){open->record[1], open, open->record[2]};
    } else {
        self->open_bytes -= open->size;
        moving = heap[--self->open_count];
        free(open);
    }
    size_t at = 0;
    for (size_t child = 1, count = self->open_count; child < count; child = 2 * at + 1) {
        child += child + 1 < count && is_before(&heap[child + 1], &heap[child]);
        if (!is_before(&heap[child], &moving))
            break;
        heap[at] = heap[child];
        at = child;
    }
    heap[at] = moving;
}

/* A block of one record is closed as soon as it is due, so that few of those are ever open. */
__attribute__((noinline)) static void split_into_singles(struct dc_sorter *self)
{
    struct dc_spool *singles = self->host->spool_open(self->host);
    while (self->open_count || self->upcoming.data) {
        if (!self->open_count)
            open_upcoming(self);
        for (; self->open_count; advance_top(self))
            append_block(singles, (const char *)self->heap->open->record, 1, self->record_bytes);
    }
    dc_spool_replay(self->singles = singles);
    take_upcoming(self);
}

static void end_replay(struct dc_sorter *self)
{
    while (self->open_count)
        free(self->heap[--self->open_count].open);
    dc_spool_close(self->singles);
    self->singles = NULL;
    self->open_bytes = 0;
    self->is_top_spent = false;
}

void dc_sorter_replay(struct dc_sorter *self)
{
    if (!self)
        return;
    end_replay(self);
    empty_lanes(self, self->blocks);
    dc_spool_replay(self->blocks);
    take_upcoming(self);
}

const void *dc_sorter_next(struct dc_sorter *self)
{
    if (!self)
        return NULL;
    if (self->is_top_spent)
        advance_top(self);
    while (self->upcoming.data &&
           (!self->open_count ||
            dc_key_less(&self->upcoming.key, (const void *)self->heap->open->record))) {
        open_upcoming(self);
        if (self->open_bytes > MOST_OPEN_BYTES)
            split_into_singles(self);
    }
    self->is_top_spent = self->open_count;
    return self->open_count ? self->heap->open->record : NULL;
}

void dc_sorter_close(struct dc_sorter *self)
{
    if (!self)
        return;
    end_replay(self);
    empty_lanes(self, NULL);
    dc_spool_close(self->blocks);
    free(self->heap);
    free(self);
}
