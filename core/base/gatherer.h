/* Gathers the rows of a plugin's busy table into columns, and gives them to `emit_columns`.
 *
 * That takes a third of the time of `emit`, as the plugin's compiler knows the columns, and as a
 * text is known again by its address. Where the host must see each row at once, for --window or
 * --follow, the rows do go to `emit`. */
#ifndef DC_GATHERER_H
#define DC_GATHERER_H

#include "error.h"
#include "hash.h"
#include "row.h"

enum { DC_MOST_GATHERED_COLUMNS = 32, DC_MOST_GATHERED_TEXTS = 8, DC_KNOWN_TEXT_BITS = 9 };

struct dc_gatherer {
    struct dc_host *host;
    struct dc_table *table;
    bool emits_each_row;
    size_t row_count;
    uint32_t present[DC_MAX_ARRAY_ROWS]; /* for each row, a bit for each column */
    /* The spare values keep the columns from competing for the same lines of the cache. */
    uint64_t values[DC_MOST_GATHERED_COLUMNS][DC_MAX_ARRAY_ROWS + 8];

    /* One dictionary serves all columns. */
    struct dc_known_text {
        const char *text;
        uint64_t version, index;
    } known_texts[1 << DC_KNOWN_TEXT_BITS];
    uint32_t offsets[DC_MOST_GATHERED_TEXTS * DC_MAX_ARRAY_ROWS + 1];
    size_t entry_count, data_capacity;
    char *data;
    struct dc_error error; /* of growing it, which the host is told too */
};

/* Returns NULL on failure. */
struct dc_gatherer *dc_gatherer_open(struct dc_host *host, struct dc_table *table);
void dc_gatherer_flush(struct dc_gatherer *self);
/* Emits the last rows. Takes NULL. */
void dc_gatherer_close(struct dc_gatherer *self);
bool dc_gatherer_emit_row(struct dc_gatherer *self);
uint64_t dc_gatherer_add_entry(struct dc_gatherer *self, struct dc_cell text);

/* Each text cell of a row must come from this. Texts at one address must be equal, unless their
 * `version` differs. */
static inline struct dc_cell dc_gather_text(struct dc_gatherer *self, struct dc_cell text,
                                            uint64_t version)
{
    if (!text.present)
        return dc_uint_if(false, 0);
    struct dc_known_text *known =
        &self->known_texts[dc_slot_of((uintptr_t)text.as.text + version, DC_KNOWN_TEXT_BITS)];
    if (known->text != text.as.text || known->version != version)
        *known = (struct dc_known_text){text.as.text, version, dc_gatherer_add_entry(self, text)};
    return dc_uint(known->index);
}

/* The same as `emit`. `count` is the constant number of columns. */
__attribute__((always_inline)) static inline bool
dc_gather_row(struct dc_gatherer *self, const struct dc_cell *cells, size_t count)
{
    const size_t row = self->row_count++;
    uint32_t present = 0;
#pragma GCC unroll 32
    for (size_t column = 0; column < count; column++) {
        if (cells[column].present) {
            self->values[column][row] = cells[column].as.u;
            present |= 1U << column;
        }
    }
    self->present[row] = present;
    if (self->emits_each_row)
        return dc_gatherer_emit_row(self);
    if (row + 1 == DC_MAX_ARRAY_ROWS)
        dc_gatherer_flush(self);
    return true;
}

/* To fill whole columns instead: this makes room for `count` rows, and gives the first one's
 * number. Set their `values` and `present`, and then call dc_gather_filled_rows. */
static inline size_t dc_gather_room(struct dc_gatherer *self, size_t count)
{
    if (self->row_count + count > DC_MAX_ARRAY_ROWS)
        dc_gatherer_flush(self);
    return self->row_count;
}

static inline void dc_gather_filled_rows(struct dc_gatherer *self, size_t count)
{
    self->row_count += count;
    if (self->host->is_following)
        dc_gatherer_flush(self);
}

#endif
