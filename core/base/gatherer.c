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

void dc_gatherer_flush(struct dc_gatherer *self)
{
    struct dc_array arrays[DC_MOST_GATHERED_COLUMNS];
    uint64_t validity[DC_MOST_GATHERED_COLUMNS][DC_MAX_ARRAY_ROWS / 64];
    for (size_t column = 0; column < self->table->column_count; column++) {
        uint64_t present = 0;
        for (size_t first = 0; first < self->row_count; first += 64)
            present |= validity[column][first / 64] = ~self->empty[column][first / 64];
        bool is_text = self->table->columns[column]->type == DC_TEXT;
        arrays[column] = (struct dc_array){
            present ? self->values[column] : NULL, validity[column], 0,
            is_text ? self->offsets : NULL,        self->data,       self->entry_count};
    }
    self->host->emit_columns(self->host,
                             &(struct dc_columns){self->table, self->row_count, arrays});
    self->row_count = self->entry_count = 0;
    memset(self->empty, 0, sizeof self->empty);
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
