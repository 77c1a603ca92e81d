#include "gatherer.h"

#include "plugin_support.h"

#include <stdlib.h>

struct dc_gatherer *dc_gatherer_open(struct dc_host *host, struct dc_table *table)
{
    struct dc_gatherer *self = table ? dc_checked(host, calloc(1, sizeof *self)) : NULL;
    if (self) {
        self->host = host;
        self->table = table;
        self->emits_each_row = dc_has_window(host) || host->is_following;
    }
    return self;
}

uint64_t dc_gatherer_add_entry(struct dc_gatherer *self, struct dc_cell text)
{
    uint32_t used = self->offsets[self->entry_count];
    char *data = dc_checked(self->host, dc_grow(&self->error, self->data, &self->data_capacity,
                                                (size_t)used + text.length, 1));
    if (!data)
        return 0;
    self->data = data;
    memcpy(data + used, text.as.text, text.length);
    self->offsets[self->entry_count + 1] = used + text.length;
    return self->entry_count++;
}

bool dc_gatherer_emit_row(struct dc_gatherer *self)
{
    const struct dc_array texts = {.offsets = self->offsets, self->data};
    struct dc_cell cells[DC_MOST_GATHERED_COLUMNS];
    for (size_t column = 0; column < self->table->column_count; column++) {
        cells[column] = dc_uint_if(self->present[0] >> column & 1, self->values[column][0]);
        if (cells[column].present && self->table->columns[column]->type == DC_TEXT)
            cells[column] = dc_entry_at(&texts, cells[column].as.u);
    }
    bool is_kept = self->host->emit(self->host, self->table, cells);
    self->row_count = 0;
    if (self->entry_count >= DC_MAX_ARRAY_ROWS)
        dc_gatherer_flush(self); /* which empties the dictionary */
    return is_kept;
}

void dc_gatherer_flush(struct dc_gatherer *self)
{
    struct dc_array arrays[DC_MOST_GATHERED_COLUMNS];
    uint64_t validity[DC_MOST_GATHERED_COLUMNS][DC_MAX_ARRAY_ROWS / 64];
    uint32_t in_any_row = 0;
    uint32_t in_all_rows = UINT32_MAX;
    for (size_t row = 0; row < self->row_count; row++) {
        in_any_row |= self->present[row];
        in_all_rows &= self->present[row];
    }
    for (size_t column = 0; column < self->table->column_count; column++) {
        bool is_mixed = (in_any_row & ~in_all_rows) >> column & 1;
        for (size_t first = 0; is_mixed && first < self->row_count; first += 64) {
            uint64_t bits = 0;
            for (size_t row = 64; row--;)
                bits = bits << 1 | (self->present[first + row] >> column & 1);
            validity[column][first / 64] = bits;
        }
        bool is_text = self->table->columns[column]->type == DC_TEXT;
        arrays[column] = (struct dc_array){in_any_row >> column & 1 ? self->values[column] : NULL,
                                           is_mixed ? validity[column] : NULL,
                                           0,
                                           is_text ? self->offsets : NULL,
                                           self->data,
                                           self->entry_count};
    }
    self->host->emit_columns(self->host,
                             &(struct dc_columns){self->table, self->row_count, arrays});
    self->row_count = self->entry_count = 0;
    memset(self->known_texts, 0, sizeof self->known_texts);
}

void dc_gatherer_close(struct dc_gatherer *self)
{
    if (!self)
        return;
    dc_gatherer_flush(self);
    free(self->data);
    free(self);
}
