#include "dictionary.h"

#include "text.h"

/* Arrow's offsets have 31 bits, and a batch holds little besides so large a cell. */
enum { MOST_CELL_BYTES = 1 << 30, FEWEST_BYTES = 256 };

/* Returns where the next entry goes, or NULL. */
static char *make_room(struct dc_dictionary *self, struct dc_error *error, size_t length)
{
    size_t used = dc_dictionary_bytes(self);
    if (length > MOST_CELL_BYTES) {
        dc_fail(error, "a cell is too large: it may take up to 1 GiB");
        return NULL;
    }
    if (used + length >= self->capacity) {
        char *data = dc_grow(error, self->data, &self->capacity, used + length + FEWEST_BYTES, 1);
        if (!data)
            return NULL;
        self->data = data;
    }
    return self->data + used;
}

static size_t end_entry(struct dc_dictionary *self, size_t length)
{
    self->offsets[self->count + 1] = self->offsets[self->count] + (uint32_t)length;
    return self->count++;
}

size_t dc_dictionary_add_bytes(struct dc_dictionary *self, struct dc_error *error,
                               const char *bytes, size_t length)
{
    char *out = make_room(self, error, length);
    if (out && length)
        memcpy(out, bytes, length);
    return out ? end_entry(self, length) : 0;
}

/* The slot that holds the text, or else the empty one in which it belongs. */
static inline uint16_t *slot_for(const struct dc_dictionary *self, const char *text, size_t length)
{
    for (size_t at = dc_hash(text, length);; at++) {
        uint16_t *slot = &self->slots[at & self->slot_mask];
        if (!*slot || dc_dictionary_has_at(self, *slot, text, length))
            return slot;
    }
}

size_t dc_dictionary_add_text(struct dc_dictionary *self, struct dc_error *error, const char *text,
                              size_t length)
{
    uint16_t *slot = slot_for(self, text, length);
    if (*slot)
        return (*dc_dictionary_guess(self, text) = *slot) - 1U;
    bool is_printable = dc_text_is_printable(text, length);
    char *out = make_room(self, error, is_printable ? length : length * DC_ESCAPE_GROWTH);
    if (!out)
        return 0;
    if (!is_printable) {
        length = dc_text_escape(out, text, length);
        slot = slot_for(self, out, length);
    } else if (length) {
        memcpy(out, text, length);
    }
    if (!*slot)
        *slot = (uint16_t)(end_entry(self, length) + 1);
    return *slot - 1U;
}
