#include "sorter.h"

#include "hash.h"
#include "plugin_support.h"
#include "spool.h"

#include <endian.h>
#include <stdlib.h>

enum { WORD = sizeof(uint64_t), BLOCK_RECORDS = 256, RECENT_LANE_BITS = 8 };
enum { SLICE_RECORDS = 32, FEW_OPEN_BLOCKS = 128, SHORT_SLICE_RECORDS = 3 };
enum { MOST_WAITING_BYTES = 2 << 20, MOST_OPEN_BYTES = 6 << 20 };

/* A word of a record, whatever fields its owner keeps there. */
typedef uint64_t __attribute__((may_alias)) any_word;

/* Its records also share the first word of their keys. */
struct lane {
    uint64_t first_word, number;
    size_t count, capacity;
    uint64_t *records;
};

/* In the spool, its first record follows. Then comes a column for each word that varies, with its
 * step from record to record in `bytes` bytes, the lowest first. The first step is 0. */
struct block {
    uint32_t record_count, varying_count;
    struct {
        uint8_t word, bytes;
    } varying[DC_MOST_RECORD_WORDS];
};

/* It is unpacked a slice at a time, and only the words that vary are written anew. */
struct open_block {
    size_t size;
    const struct block *block; /* a copy, behind the slice */
    size_t slice_capacity, unpacked_count;
    const uint64_t *record, *slice_end; /* the first is the next to be merged */
    uint64_t slice[];
};

/* All open blocks have the same first word, so the heap is ordered by the other two. */
struct heap_entry {
    uint64_t second_word;
    struct open_block *open;
};

struct dc_sorter {
    struct dc_host *host;
    size_t record_bytes;
    struct dc_map lanes;
    struct lane *recent_lanes[1 << RECENT_LANE_BITS];
    size_t waiting_bytes; /* in the lanes */
    struct dc_spool *blocks;
    struct dc_spool *sink, *source; /* both are `blocks`, unless a replay has had to regroup */
    struct dc_item upcoming;        /* the next block to open; it has no data after the last */
    struct heap_entry *heap;
    size_t open_count, heap_capacity, open_bytes;
    const void *merged[2 * SLICE_RECORDS]; /* the next records, which still lie in their slices */
    size_t merged_count, given_count;
};

struct dc_sorter *dc_sorter_open(struct dc_host *host, size_t record_bytes)
{
    struct dc_sorter *self = dc_checked(host, calloc(1, sizeof *self));
    if (self) {
        *self = (struct dc_sorter){host, record_bytes};
        self->source = self->sink = self->blocks = host->spool_open(host);
    }
    return self;
}

/* ---- Adding ---- */

/* For each word, gives a number that has as many bits as its widest step needs, with its sign. */
static void find_step_bits(const uint64_t *records, size_t count, size_t words, uint64_t *bits)
{
    typedef uint64_t two_words __attribute__((vector_size(2 * WORD)));
    for (size_t word = 0; word < words; word += 2) {
        const size_t first = word + 1 < words ? word : word - 1;
        two_words found = {0};
        two_words previous;
        memcpy(&previous, records + first, sizeof previous);
#pragma GCC unroll 4
        for (size_t index = 1; index < count; index++) {
            two_words now;
            memcpy(&now, records + index * words + first, sizeof now);
            found |= (now - previous) ^ (now - previous) << 1;
            previous = now;
        }
        memcpy(bits + first, &found, sizeof found);
    }
}

static void append_block(struct dc_spool *spool, const uint64_t *records, size_t count, size_t size)
{
    const size_t words = size / WORD;
    uint64_t step_bits[DC_MOST_RECORD_WORDS];
    find_step_bits(records, count, words, step_bits);
    struct block block = {(uint32_t)count};
    char packed[sizeof block + (BLOCK_RECORDS + 1) * sizeof step_bits + WORD];
    char *out = mempcpy(packed + sizeof block, records, size);
    for (size_t word = 0; word < words; word++) {
        if (!step_bits[word])
            continue;
        const size_t bytes = WORD - (size_t)__builtin_clzll(step_bits[word]) / 8;
        block.varying[block.varying_count].word = (uint8_t)word;
        block.varying[block.varying_count++].bytes = (uint8_t)bytes;
        const any_word *value = records + word;
        uint64_t previous = *value;
#pragma GCC unroll 4
        for (size_t index = 0; index < count; index++, value += words, out += bytes) {
            const uint64_t step = htole64(*value - previous);
            previous = *value;
            memcpy(out, &step, WORD);
        }
    }
    memcpy(packed, &block, sizeof block);
    dc_spool_append(spool, (const void *)records, packed, (size_t)(out - packed));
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
        empty_lanes(self, self->sink);
    const uint64_t key[] = {first_word, number};
    struct lane *lane = dc_map_value(self->host, &self->lanes, key, sizeof key, sizeof *lane);
    if (!lane || lane->count < lane->capacity)
        return lane;
    if (lane->count == BLOCK_RECORDS) {
        append_block(self->sink, lane->records, lane->count, self->record_bytes);
        lane->count = 0;
        return lane;
    }
    size_t capacity = lane->capacity ? 2 * lane->capacity : 1;
    uint64_t *records =
        dc_checked(self->host, realloc(lane->records, capacity * self->record_bytes));
    if (!records)
        return NULL;
    self->waiting_bytes += (capacity - lane->capacity) * self->record_bytes;
    *lane = (struct lane){first_word, number, lane->count, capacity, records};
    return lane;
}

static bool is_less_in_lane(const struct dc_key *key, const uint64_t *record)
{
    return key->word[1] != record[1] ? key->word[1] < record[1] : key->word[2] < record[2];
}

/* Makes room for a key that belongs before the last record of the lane. */
__attribute__((noinline)) static void *insert(const struct lane *lane, uint64_t *end, size_t words,
                                              struct dc_key key)
{
    uint64_t *place = end - words;
    while (place > lane->records && is_less_in_lane(&key, place - words))
        place -= words;
    memmove(place + words, place, (size_t)(end - place) * WORD);
    return place;
}

void *dc_sorter_add_rising(struct dc_sorter *self, uint64_t lane_number, const struct dc_key *key,
                           size_t *count)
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
    const size_t words = self->record_bytes / WORD;
    uint64_t *end = lane->records + lane->count * words;
    const bool is_in_order = !lane->count || !is_less_in_lane(key, end - words);
    const size_t room = is_in_order ? lane->capacity - lane->count : 1;
    *count = *count > 1 && *count > room ? room : *count;
    lane->count += *count;
    return is_in_order ? end : insert(lane, end, words, *key);
}

/* ---- Replaying ---- */

static bool is_before(const struct heap_entry *a, const struct heap_entry *b)
{
    return __builtin_expect(a->second_word == b->second_word, false)
               ? a->open->record[2] < b->open->record[2]
               : a->second_word < b->second_word;
}

static void take_upcoming(struct dc_sorter *self)
{
    if (!dc_spool_next(self->source, &self->upcoming))
        self->upcoming.data = NULL;
}

static void unpack_slice(struct open_block *open, size_t words)
{
    const struct block *block = open->block;
    const size_t left = block->record_count - open->unpacked_count;
    const size_t count = left < open->slice_capacity ? left : open->slice_capacity;
    const any_word *latest = open->slice_end - words;
    const char *column = (const char *)(block + 1) + words * WORD;
    for (size_t each = 0; each < block->varying_count; each++) {
        const size_t bytes = block->varying[each].bytes;
        /* A step is read as the top of a word, so that shifting it down extends its sign. */
        const char *in = column + (open->unpacked_count + 1) * bytes - WORD;
        any_word *out = open->slice + block->varying[each].word;
        uint64_t value = latest[block->varying[each].word];
#pragma GCC unroll 4
        for (size_t index = 0; index < count; index++, in += bytes, out += words) {
            uint64_t step = 0;
            memcpy(&step, in, WORD);
            *out = value += (uint64_t)((int64_t)le64toh(step) >> 8 * (WORD - bytes));
        }
        column += block->record_count * bytes;
    }
    open->unpacked_count += count;
    open->record = open->slice;
    open->slice_end = open->slice + count * words;
}

/* Returns NULL on failure. */
static struct open_block *open_block(struct dc_sorter *self, const struct dc_item *item)
{
    const struct block *block = item->data;
    const size_t words = self->record_bytes / WORD;
    const size_t most = self->open_count < FEW_OPEN_BLOCKS ? SLICE_RECORDS : SHORT_SLICE_RECORDS;
    const size_t count = block->record_count < most ? block->record_count : most;
    const size_t size = sizeof(struct open_block) + count * self->record_bytes + item->length;
    struct open_block *open = dc_checked(self->host, malloc(size));
    if (!open)
        return NULL;
    uint64_t *end = open->slice + count * words;
    *open = (struct open_block){size, memcpy(end, block, item->length), count, .slice_end = end};
    for (uint64_t *record = open->slice; record < end; record += words)
        memcpy(record, block + 1, self->record_bytes);
    unpack_slice(open, words);
    return open;
}

static void open_upcoming(struct dc_sorter *self)
{
    const struct dc_item *item = &self->upcoming;
    if (self->open_count == self->heap_capacity) {
        size_t capacity = 2 * self->heap_capacity + 16;
        void *heap = dc_checked(self->host, realloc(self->heap, capacity * sizeof *self->heap));
        self->heap = heap ? heap : self->heap;
        self->heap_capacity = heap ? capacity : self->heap_capacity;
    }
    struct open_block *open =
        self->open_count < self->heap_capacity ? open_block(self, item) : NULL;
    if (open) {
        const struct heap_entry entry = {open->slice[1], open};
        size_t at = self->open_count++;
        for (; at && is_before(&entry, &self->heap[(at - 1) / 2]); at = (at - 1) / 2)
            self->heap[at] = self->heap[(at - 1) / 2];
        self->heap[at] = entry;
        self->open_bytes += open->size;
    }
    take_upcoming(self);
}

static inline void replace_top(struct heap_entry *heap, size_t count, struct heap_entry moving)
{
    size_t at = 0;
    for (size_t child = 1; child < count; at = child, child = 2 * at + 1) {
        if (child + 1 < count)
            child += is_before(&heap[child + 1], &heap[child]);
        if (!is_before(&heap[child], &moving))
            break;
        heap[at] = heap[child];
    }
    heap[at] = moving;
}

/* If the first block has given all of its slice, this unpacks the next one or closes the block. */
static void renew_top(struct dc_sorter *self)
{
    struct open_block *open = self->open_count ? self->heap->open : NULL;
    if (!open || open->record != open->slice_end)
        return;
    if (open->unpacked_count < open->block->record_count) {
        unpack_slice(open, self->record_bytes / WORD);
        replace_top(self->heap, self->open_count, (struct heap_entry){open->slice[1], open});
    } else {
        self->open_bytes -= open->size;
        self->open_count--;
        replace_top(self->heap, self->open_count, self->heap[self->open_count]);
        free(open);
    }
}

/* Merges the open blocks until a slice ends, or a record's key comes after `limit`. */
static size_t merge(struct dc_sorter *self, struct dc_key limit)
{
    struct heap_entry *const heap = self->heap;
    const size_t open_count = self->open_count;
    const size_t words = self->record_bytes / WORD;
    /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): a closed block has left the heap */
    const uint64_t first_word = heap->open->record[0];
    const uint64_t safe_second_word = limit.word[0] > first_word ? UINT64_MAX : limit.word[1];
    size_t count = 0;
    do {
        struct open_block *open = heap->open;
        self->merged[count++] = open->record;
        open->record += words;
        if (open->record == open->slice_end)
            break;
        replace_top(heap, open_count, (struct heap_entry){open->record[1], open});
    } while (count < DC_COUNT(self->merged) &&
             (heap->second_word < safe_second_word ||
              !dc_key_less(&limit, (const void *)heap->open->record)));
    return count;
}

static const struct dc_key last_key = {{UINT64_MAX, UINT64_MAX, UINT64_MAX}};

static void read_from(struct dc_sorter *self, struct dc_spool *source)
{
    if (self->source != self->blocks)
        dc_spool_close(self->source);
    dc_spool_replay(self->source = source);
    take_upcoming(self);
}

/* Merges what is left of the replay into new blocks, as many at a time as may be open. Of those
 * that come from one such group, only one is ever open. */
static void regroup(struct dc_sorter *self)
{
    self->sink = self->host->spool_open(self->host);
    while (self->open_count || self->upcoming.data) {
        const uint64_t first_word =
            self->open_count ? self->heap->open->record[0] : self->upcoming.key.word[0];
        while (self->upcoming.data && self->upcoming.key.word[0] == first_word &&
               self->open_bytes <= MOST_OPEN_BYTES)
            open_upcoming(self);
        for (; self->open_count; renew_top(self)) {
            for (size_t index = 0, count = merge(self, last_key); index < count; index++) {
                void *copy = dc_sorter_add(self, 0, self->merged[index]);
                if (copy)
                    memcpy(copy, self->merged[index], self->record_bytes);
            }
        }
        empty_lanes(self, self->sink);
    }
    read_from(self, self->sink);
}

static void end_replay(struct dc_sorter *self)
{
    while (self->open_count)
        free(self->heap[--self->open_count].open);
    self->open_bytes = self->merged_count = self->given_count = 0;
}

void dc_sorter_replay(struct dc_sorter *self)
{
    if (!self)
        return;
    end_replay(self);
    empty_lanes(self, self->sink);
    read_from(self, self->blocks);
}

static bool is_upcoming_due(const struct dc_sorter *self)
{
    if (!self->upcoming.data || !self->open_count)
        return self->upcoming.data != NULL;
    /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): a closed block has left the heap */
    return dc_key_less(&self->upcoming.key, (const void *)self->heap->open->record);
}

__attribute__((noinline)) static void merge_further(struct dc_sorter *self)
{
    renew_top(self);
    while (is_upcoming_due(self)) {
        open_upcoming(self);
        if (self->open_bytes > MOST_OPEN_BYTES)
            regroup(self);
    }
    self->merged_count =
        self->open_count ? merge(self, self->upcoming.data ? self->upcoming.key : last_key) : 0;
    self->given_count = 0;
}

size_t dc_sorter_next_some(struct dc_sorter *self, const void *const **records)
{
    if (!self)
        return 0;
    merge_further(self);
    *records = self->merged;
    return self->merged_count;
}

const void *dc_sorter_next(struct dc_sorter *self)
{
    if (self && self->given_count == self->merged_count)
        merge_further(self);
    return self && self->merged_count ? self->merged[self->given_count++] : NULL;
}

void dc_sorter_close(struct dc_sorter *self)
{
    if (!self)
        return;
    end_replay(self);
    empty_lanes(self, NULL);
    if (self->source != self->blocks)
        dc_spool_close(self->source);
    dc_spool_close(self->blocks);
    free(self->heap);
    free(self);
}
