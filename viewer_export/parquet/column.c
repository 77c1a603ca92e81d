#include "column.h"

#include "presence.h"

#include <stdlib.h>

enum physical_type physical_type_of(const struct dc_column *column)
{
    static const enum physical_type types[] = {
        [DC_UINT] = INT64, [DC_INT] = INT64,        [DC_REAL] = DOUBLE,    [DC_TEXT] = BYTE_ARRAY,
        [DC_CODE] = INT64, [DC_BYTES] = BYTE_ARRAY, [DC_SECONDS] = DOUBLE, [DC_UTC] = INT64,
    };
    return types[column->type];
}

bool column_reserve(struct column *column, struct dc_error *error, size_t rows)
{
    uint64_t *words =
        dc_allocated(error, reallocarray(column->validity, rows / 64 + 2, sizeof *words));
    column->validity = words ? words : column->validity;
    uint64_t *values = dc_allocated(error, reallocarray(column->values, rows, sizeof *values));
    column->values = values ? values : column->values;
    return !error->failed;
}

static const struct distinct_text *entry_for(struct column *column, struct dc_error *error,
                                             struct dc_cell cell)
{
    struct dc_map *texts = &column->texts;
    struct distinct_text *entry = dc_map_find(texts, cell.as.text, cell.length);
    if (entry)
        return entry;
    uint32_t index = (uint32_t)dc_map_count(texts);
    entry = dc_allocated(error, dc_map_add(texts, cell.as.text, cell.length, sizeof *entry));
    if (entry)
        *entry = (struct distinct_text){index, cell.length};
    return entry;
}

void column_add_cells(struct column *column, struct dc_error *error, const struct dc_array *array,
                      size_t first, size_t count)
{
    uint64_t validity[DC_MAX_ARRAY_ROWS / 64];
    for (size_t word = 0; word * 64 < count; word++)
        validity[word] = dc_presence_from(array, first + word * 64, count - word * 64);
    dc_append_presence(column->validity, 1, column->row_count, validity, count);
    uint64_t *const start = column->values + column->value_count;
    const uint64_t *const end =
        start + dc_copy_present(start, &(struct dc_array){array->values + first, validity}, count);
    column->row_count += count;
    column->value_count += (size_t)(end - start);
    if (!array->offsets)
        return;
    const struct distinct_text *entries[DC_MAX_ARRAY_ROWS];
    memset((void *)entries, 0, array->entry_count * sizeof(void *));
    for (uint64_t *value = start; value < end; value++) {
        if (!entries[*value])
            entries[*value] = entry_for(column, error, dc_entry_at(array, *value));
        *value = entries[*value] ? entries[*value]->index : 0;
    }
}

void column_repeat_text(struct column *column, struct dc_error *error, struct dc_cell text,
                        size_t count)
{
    if (!column->row_count)
        entry_for(column, error, text);
    column->row_count += count;
    column->value_count += count;
}

void column_empty(struct column *column)
{
    column->row_count = column->value_count = 0;
    dc_map_clear(&column->texts);
}

void column_release(struct column *column)
{
    column_empty(column);
    free(column->validity);
    free(column->values);
    *column = (struct column){column->schema, .hasty_pages = column->hasty_pages,
                              .is_unsigned = column->is_unsigned};
}
