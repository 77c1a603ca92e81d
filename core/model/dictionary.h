/* The texts or the bytes of one column in a batch. Each distinct text is made printable and stored
 * once, so that those who take the batch also quote it or look it up only once. */
#ifndef DC_DICTIONARY_H
#define DC_DICTIONARY_H

#include "error.h"
#include "hash.h"

#include <diagconv/columns.h>

enum { DC_GUESS_BITS = 7 };

struct dc_dictionary {
    /* The caller provides these two: one offset more than it will add entries, and for text a
     * zeroed hash table with at least twice as many slots. A slot holds an index plus 1. */
    uint32_t *offsets;
    uint16_t *slots;
    size_t slot_mask;

    uint16_t guesses[1 << DC_GUESS_BITS]; /* as slots, but by the address of a text */
    size_t count;
    char *data; /* for the caller to free */
    size_t capacity;
};

/* These two return the index of the entry, or 0 on failure. Bytes are not compared, as they seldom
 * repeat. */
size_t dc_dictionary_add_text(struct dc_dictionary *self, struct dc_error *error, const char *text,
                              size_t length);
size_t dc_dictionary_add_bytes(struct dc_dictionary *self, struct dc_error *error,
                               const char *bytes, size_t length);

/* Most texts are a plugin's constants, so the address is a good and cheap first guess. */
static inline uint16_t *dc_dictionary_guess(struct dc_dictionary *self, const char *text)
{
    return &self->guesses[dc_slot_of((uintptr_t)text, DC_GUESS_BITS)];
}

/* `number` is an index plus 1. */
static inline bool dc_dictionary_has_at(const struct dc_dictionary *self, size_t number,
                                        const char *text, size_t length)
{
    const uint32_t *end = &self->offsets[number];
    return end[0] - end[-1] == length && dc_are_bytes_equal(self->data + end[-1], text, length);
}

static inline size_t dc_dictionary_bytes(const struct dc_dictionary *self)
{
    return self->offsets[self->count];
}

#endif
