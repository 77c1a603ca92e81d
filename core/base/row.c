#include "row.h"

const char *dc_kind_name(enum dc_kind kind)
{
    static const char *const names[] = {"events", "spans", "samples", "summary"};
    return (size_t)kind < DC_COUNT(names) ? names[kind] : NULL;
}

const char *dc_type_name(enum dc_type type)
{
    static const char *const names[] = {"uint", "int",   "real",    "text",
                                        "code", "bytes", "seconds", "utc"};
    return (size_t)type < DC_COUNT(names) ? names[type] : NULL;
}

const char *dc_axis_name(enum dc_axis axis)
{
    static const char *const names[] = {"time", "packets", "cycles"};
    return (size_t)axis < DC_COUNT(names) ? names[axis] : NULL;
}

const struct dc_table *dc_table_named(const struct dc_overview *overview, const char *name)
{
    for (size_t index = 0; index < overview->table_count; index++) {
        if (dc_is_table(overview->tables[index], name))
            return overview->tables[index];
    }
    return NULL;
}

struct dc_extent dc_row_extent(const struct dc_table *table, const struct dc_cell *row,
                               enum dc_axis axis)
{
    struct dc_extent extent = {dc_role_cell(table, row, DC_START, axis),
                               dc_role_cell(table, row, DC_END, axis)};
    if (extent.end.present || !extent.start.present)
        return extent;
    struct dc_cell length = dc_role_cell(table, row, DC_LENGTH, axis);
    int64_t end_ns;
    if (axis == DC_TIME && length.present &&
        __builtin_add_overflow(extent.start.as.i, length.as.i, &end_ns))
        return extent;
    if (length.present)
        extent.end = dc_uint(extent.start.as.u + length.as.u);
    else if (table->kind != DC_SPANS)
        extent.end = extent.start;
    return extent;
}

int dc_column_named(const struct dc_table *table, const char *name)
{
    for (size_t index = 0; table && index < table->column_count; index++) {
        if (strcmp(table->columns[index]->name, name) == 0)
            return (int)index;
    }
    return DC_NO_COLUMN;
}

struct dc_cell dc_cell_named(struct dc_row row, const char *name)
{
    int column = dc_column_named(row.table, name);
    return column == DC_NO_COLUMN ? dc_text(NULL) : row.cells[column];
}

double dc_number_named(struct dc_row row, const char *name)
{
    return dc_number_at(row, dc_column_named(row.table, name));
}

bool dc_is_table(const struct dc_table *table, const char *name)
{
    return strcmp(table->name, name) == 0;
}

bool dc_has_id(const struct dc_table *table, const char *id)
{
    return strcmp(table->id, id) == 0;
}

struct dc_cell *dc_read_row(struct dc_cell *cells, const struct dc_columns *part, size_t row)
{
    for (size_t column = 0; column < part->table->column_count; column++)
        cells[column] = dc_cell_at(&part->arrays[column], row);
    return cells;
}

bool dc_cell_is(struct dc_cell cell, const char *text)
{
    return cell.present && cell.length == strlen(text) && !memcmp(cell.as.text, text, cell.length);
}

char *dc_list_find(const char *list, struct dc_cell text)
{
    for (size_t length = 0; *(list += strspn(list, ", ")); list += length) {
        length = strcspn(list, ",");
        if (length == text.length && memcmp(list, text.as.text, length) == 0)
            return (char *)list;
    }
    return NULL;
}

struct dc_cell dc_text_within(struct dc_cell text, size_t limit)
{
    if (!text.present)
        return dc_text("");
    if (text.length <= limit)
        return text;
    while (limit && ((unsigned char)text.as.text[limit] & 0xC0) == 0x80)
        limit--;
    return dc_data(text.as.text, limit);
}
