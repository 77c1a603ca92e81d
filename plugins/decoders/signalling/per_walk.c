#include "per_walk.h"

#include "cursor.h"

enum { MOST_DEPTH = 64 }; /* the description goes about 30 deep */

enum progress { GOING, STOPPED, FAILED };

/* Once it is not GOING, it has no bits left: every read gives 0 and every loop ends. */
struct walk {
    const uint8_t *bytes;
    size_t last_word; /* the offset of the last 8 bytes */
    size_t at, end;   /* in bits */
    enum progress progress;
    unsigned depth;
    struct fields *found;
};

static void end_walk(struct walk *walk, enum progress progress)
{
    if (walk->progress == GOING)
        walk->progress = progress;
    walk->end = walk->at;
}

/* Returns whether the walk goes on. */
static bool require(struct walk *walk, bool condition)
{
    if (!condition)
        end_walk(walk, FAILED);
    return walk->progress == GOING;
}

static bool skip(struct walk *walk, size_t width)
{
    if (width > walk->end - walk->at)
        return require(walk, false);
    walk->at += width;
    return true;
}

/* Up to 56 bits. */
static inline uint64_t read_bits(struct walk *walk, unsigned width)
{
    const size_t at = walk->at;
    if (!skip(walk, width))
        return 0;
    size_t byte = at / 8 < walk->last_word ? at / 8 : walk->last_word;
    uint64_t word = __builtin_bswap64(dc_u64_at(walk->bytes + byte)) << (at - 8 * byte) % 64;
    return word >> 1 >> (63 - width);
}

static inline uint32_t read_index(struct walk *walk, const struct per_type *type)
{
    uint64_t index = read_bits(walk, type->width);
    return require(walk, index < type->range) ? (uint32_t)index : 0;
}

/* A 0 and 7 bits, or 10 and 14 bits. No RRC message is long enough for the form with fragments. */
static size_t read_length(struct walk *walk)
{
    if (!read_bits(walk, 1))
        return read_bits(walk, 7);
    require(walk, !read_bits(walk, 1));
    return read_bits(walk, 14);
}

/* The number of an extension: a 0 and 6 bits. No RRC type has more than 64 extensions. */
static uint32_t read_small_number(struct walk *walk)
{
    require(walk, !read_bits(walk, 1));
    return (uint32_t)read_bits(walk, 6);
}

static const struct per_type *nth(const struct per_type *type, uint32_t index)
{
    for (; type && index; index--)
        type = type->next;
    return type;
}

static inline void note(struct walk *walk, const struct per_type *type, int64_t value,
                        const char *word)
{
    struct fields *found = walk->found;
    if (!type->field || !require(walk, found->end - found->first < MOST_FIELDS))
        return;
    *found->end++ = (struct field){type->field, value, word};
    found->absent &= ~(1ULL << type->field);
}

static void walk_structure(struct walk *walk, const struct per_type *type);

/* NOLINTBEGIN(misc-no-recursion): types nest, and MOST_DEPTH bounds that. */

/* Most values are plain, and are read without a call. */
__attribute__((always_inline)) static inline void walk_type(struct walk *walk,
                                                            const struct per_type *type)
{
    if (type->kind == PER_BITS && !type->field) {
        skip(walk, type->width);
    } else if (type->kind == PER_NUMBER) {
        note(walk, type, (int64_t)read_index(walk, type) + type->least, NULL);
    } else if (require(walk, walk->depth < MOST_DEPTH)) {
        walk->depth++;
        walk_structure(walk, type);
        walk->depth--;
    }
}

/* A value behind its length. `content` is NULL if it is only passed over. */
__attribute__((noinline)) static void
walk_contained(struct walk *walk, const struct per_type *content, size_t unit_width)
{
    size_t width = read_length(walk) * unit_width;
    struct walk inner = *walk;
    if (!skip(walk, width) || !content)
        return;
    inner.end = walk->at;
    walk_type(&inner, content);
    require(walk, inner.progress != FAILED);
}

__attribute__((noinline)) static void walk_additions(struct walk *walk,
                                                     const struct per_type *addition)
{
    uint32_t count = read_small_number(walk) + 1;
    struct walk presence = *walk;
    for (skip(walk, count); count && walk->progress == GOING; count--) {
        if (read_bits(&presence, 1))
            walk_contained(walk, addition, 8);
        addition = addition ? addition->next : NULL;
    }
}

static void walk_sequence(struct walk *walk, const struct per_type *type)
{
    bool is_extended = read_bits(walk, type->is_extensible);
    uint64_t presence = read_bits(walk, type->width);
    unsigned left = type->width;
    for (const struct per_type *member = type->members; member && walk->progress == GOING;
         member = member->next) {
        if (!member->is_optional || presence >> --left & 1)
            walk_type(walk, member);
    }
    if (is_extended)
        walk_additions(walk, type->extensions);
}

static void walk_choice(struct walk *walk, const struct per_type *type)
{
    if (read_bits(walk, type->is_extensible))
        walk_contained(walk, nth(type->extensions, read_small_number(walk)), 8);
    else
        walk_type(walk, nth(type->members, read_index(walk, type)));
}

static void walk_enumeration(struct walk *walk, const struct per_type *type)
{
    const struct per_type *value = read_bits(walk, type->is_extensible)
                                       ? nth(type->extensions, read_small_number(walk))
                                       : nth(type->members, read_index(walk, type));
    note(walk, type, 0, value ? value->word : NULL);
}

static void walk_structure(struct walk *walk, const struct per_type *type)
{
    if (type->kind > PER_WORD)
        note(walk, type, 0, NULL);
    if (type->kind == PER_SEQUENCE) {
        walk_sequence(walk, type);
    } else if (type->kind == PER_REFERENCE) {
        walk_type(walk, type->members);
    } else if (type->kind == PER_CHOICE) {
        walk_choice(walk, type);
    } else if (type->kind == PER_LIST) {
        for (uint32_t count = read_index(walk, type) + (uint32_t)type->least; count; count--)
            walk_type(walk, type->members);
    } else if (type->kind == PER_BITS) {
        note(walk, type, (int64_t)read_bits(walk, type->width), NULL);
    } else if (type->kind == PER_ENUMERATION) {
        walk_enumeration(walk, type);
    } else if (type->kind == PER_STRING) {
        walk_contained(walk, type->members, type->width);
    } else {
        end_walk(walk, STOPPED);
    }
}
/* NOLINTEND(misc-no-recursion) */

bool walk_per(const struct per_type *type, struct dc_bytes message, size_t first_bit,
              struct fields *found)
{
    struct field *end_before = found->end;
    uint8_t word[sizeof(uint64_t)] = {0}; /* for a message that is shorter */
    struct walk walk = {word, .end = 8 * message.length, .found = found};
    if (message.length >= sizeof word) {
        walk.bytes = message.data;
        walk.last_word = message.length - sizeof word;
    } else {
        for (size_t at = 0; at < message.length; at++)
            word[at] = message.data[at];
    }
    skip(&walk, first_bit);
    walk_type(&walk, type);
    if (walk.progress == FAILED)
        found->end = end_before;
    return walk.progress != FAILED;
}
