#include "table.h"

#include "digits.h"
#include "text.h"

#include <stdlib.h>

/* The sizes of interface version 1, which later hosts must still take. */
#define FIRST_SCHEMA_SIZE (offsetof(struct dc_schema, column_size) + sizeof(size_t))
#define FIRST_COLUMN_SIZE (offsetof(struct dc_column, unit) + sizeof(const char *))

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

static bool has_axis(enum dc_role role)
{
    return role == DC_START || role == DC_END || role == DC_LENGTH;
}

static const char *column_fault(const struct dc_table *table, const struct dc_column *column)
{
    if (!dc_is_name(column->name) || strcmp(column->name, "xmlns") == 0)
        return "its name must be " DC_NAME_RULE ", and not xmlns";
    if (!dc_type_name(column->type) || !dc_axis_name(column->axis) ||
        (unsigned)column->role >= DC_ROLE_COUNT)
        return "its type, role or axis is unknown";
    if (column->decimals < 0 || column->decimals > DC_MOST_DECIMALS)
        return "it may have 0 to 9 decimals";
    if (column->unit && !dc_text_is_printable(column->unit, strlen(column->unit)))
        return "its unit is not printable UTF-8";
    if (has_axis(column->role) && column->type != (column->axis == DC_TIME ? DC_SECONDS : DC_UINT))
        return "time is DC_SECONDS, and packets and cycles are DC_UINT";
    if ((column->role == DC_STATUS || column->role == DC_LANE_NAME) && column->type != DC_TEXT)
        return "its role needs DC_TEXT";
    if (column->role != DC_NO_ROLE && column->type == DC_BYTES)
        return "DC_BYTES can have no role";
    for (size_t index = 0; index < table->column_count; index++) {
        if (strcmp(table->columns[index].name, column->name) == 0)
            return "an earlier column has its name";
    }
    return NULL;
}

static void add_column(struct dc_error *error, struct dc_table *table, struct dc_column column)
{
    const char *fault = column_fault(table, &column);
    if (fault) {
        dc_fail(error, "table %s, column %zu: %s", table->name, table->column_count + 1, fault);
        return;
    }
    int *first = &table->role_column[column.role][has_axis(column.role) ? column.axis : DC_TIME];
    if (*first == DC_NO_COLUMN)
        *first = (int)table->column_count;
    column.name = dc_copy_text(error, column.name);
    column.unit = dc_copy_text(error, column.unit ? column.unit : "");
    if (column.type == DC_REAL)
        table->reals[table->real_count++] = (uint16_t)table->column_count;
    if (column.type == DC_TEXT || column.type == DC_UTC)
        table->checked[table->checked_count++] = (uint16_t)table->column_count;
    table->columns[table->column_count++] = column;
}

static bool check_schema(struct dc_error *error, const struct dc_schema *schema)
{
    if (!schema || schema->size < FIRST_SCHEMA_SIZE || schema->column_size < FIRST_COLUMN_SIZE)
        return dc_fail(error, "a table's schema must be made with DC_SCHEMA");
    if (!dc_is_name(schema->name))
        return dc_fail(error, "a table's name must be " DC_NAME_RULE);
    if (!dc_kind_name(schema->kind))
        return dc_fail(error, "table %s is of an unknown kind", schema->name);
    if (!schema->columns || !schema->column_count || schema->column_count > DC_MAX_COLUMNS)
        return dc_fail(error, "table %s must have 1 to %d columns", schema->name, DC_MAX_COLUMNS);
    return true;
}

static bool has_start(const struct dc_table *table)
{
    for (int axis = 0; axis < DC_AXIS_COUNT; axis++) {
        if (table->role_column[DC_START][axis] != DC_NO_COLUMN)
            return true;
    }
    return false;
}

struct dc_table *dc_table_create(struct dc_error *error, const struct dc_schema *schema)
{
    struct dc_table *table = check_schema(error, schema) ? dc_allocate(error, sizeof *table) : NULL;
    if (!table)
        return NULL;
    table->name = dc_copy_text(error, schema->name);
    table->kind = schema->kind;
    table->columns = dc_allocate(error, schema->column_count * sizeof *table->columns);
    memset(table->role_column, DC_NO_COLUMN, sizeof table->role_column);

    for (size_t index = 0; index < schema->column_count && !error->failed; index++) {
        struct dc_column column = {0};
        memcpy(&column, (const char *)schema->columns + index * schema->column_size,
               schema->column_size < sizeof column ? schema->column_size : sizeof column);
        add_column(error, table, column);
    }
    if (table->kind == DC_SPANS && !has_start(table))
        dc_fail(error, "table %s holds spans, so it needs a DC_START column", schema->name);
    if (error->failed) {
        dc_table_free(table);
        return NULL;
    }
    return table;
}

bool dc_table_same_shape(const struct dc_table *a, const struct dc_table *b)
{
    if (a->kind != b->kind || a->column_count != b->column_count)
        return false;
    for (size_t index = 0; index < a->column_count; index++) {
        const struct dc_column *x = &a->columns[index];
        const struct dc_column *y = &b->columns[index];
        if (strcmp(x->name, y->name) != 0 || strcmp(x->unit, y->unit) != 0 || x->type != y->type ||
            x->role != y->role || x->axis != y->axis || x->decimals != y->decimals)
            return false;
    }
    return true;
}

void dc_table_free(struct dc_table *table)
{
    if (!table)
        return;
    for (size_t index = 0; index < table->column_count; index++) {
        free((char *)table->columns[index].name);
        free((char *)table->columns[index].unit);
    }
    free(table->columns);
    free(table->name);
    free(table);
}

struct dc_cell dc_role_cell(const struct dc_table *table, const struct dc_cell *row,
                            enum dc_role role, enum dc_axis axis)
{
    int column = table->role_column[role][axis];
    return column == DC_NO_COLUMN ? (struct dc_cell){0} : row[column];
}

struct dc_extent dc_row_extent(const struct dc_table *table, const struct dc_cell *row,
                               enum dc_axis axis)
{
    struct dc_extent extent = {dc_role_cell(table, row, DC_START, axis),
                               dc_role_cell(table, row, DC_END, axis)};
    if (extent.end.present || !extent.start.present)
        return extent;
    struct dc_cell length = dc_role_cell(table, row, DC_LENGTH, axis);
    if (length.present)
        extent.end = dc_uint(extent.start.as.u + length.as.u);
    else if (table->kind != DC_SPANS)
        extent.end = extent.start;
    return extent;
}
