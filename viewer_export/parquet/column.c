#include "column.h"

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
    uint8_t *flags = dc_allocated(error, realloc(column->is_present, rows));
    column->is_present = flags ? flags : column->is_present;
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
    uint8_t *is_present = column->is_present + column->row_count;
    uint64_t *const start = column->values + column->value_count;
    uint64_t *end = start;
    if (!array->empty_count) {
        memset(is_present, true, count);
        end = mempcpy(start, array->values + first, count * sizeof *start);
    }
    /* An empty cell is stored too, and then overwritten, which spares the loop a branch. */
    for (size_t row = 0; row < count && array->empty_count; row++) {
        *end = array->values[first + row];
        end += is_present[row] = dc_is_present(array, first + row);
    }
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
    free(column->is_present);
    free(column->values);
    *column = (struct column){column->schema, .is_unsigned = column->is_unsigned};
}
