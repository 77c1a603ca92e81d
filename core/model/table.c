#include "table.h"

#include "digits.h"
#include "text.h"

#include <stdlib.h>

/* The sizes of interface version 1, which later hosts must still take. */
#define FIRST_SCHEMA_SIZE (offsetof(struct dc_schema, column_size) + sizeof(size_t))
#define FIRST_COLUMN_SIZE (offsetof(struct dc_column, unit) + sizeof(const char *))

static bool has_axis(enum dc_role role)
{
    return role == DC_START || role == DC_END || role == DC_LENGTH;
}

static bool needs_text(enum dc_role role)
{
    return role == DC_STATUS || role == DC_LANE_NAME || role == DC_INPUT ||
           role == DC_END_LANE_NAME || role == DC_PATH || role == DC_DISSECTOR || role == DC_PHASE;
}

static bool is_printable(const char *text)
{
    return !text || dc_text_is_printable(text, strlen(text));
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
    if (!is_printable(column->unit) || !is_printable(column->description) ||
        !is_printable(column->weight) || !is_printable(column->plot_group) ||
        !is_printable(column->title))
        return "its title, unit, description, weight or plot group is not printable UTF-8";
    if ((unsigned)column->roll_up > DC_ROLL_MEAN || (unsigned)column->worse > DC_LOWER_IS_WORSE)
        return "its roll-up, or which way is worse, is unknown";
    if (column->text_form &&
        (column->type != DC_TEXT || (unsigned)column->text_form > DC_NAMED_VALUES))
        return "its text form is unknown, or it holds no text";
    if (has_axis(column->role) && column->type != (column->axis == DC_TIME ? DC_SECONDS : DC_UINT))
        return "time is DC_SECONDS, and packets and cycles are DC_UINT";
    if (needs_text(column->role) && column->type != DC_TEXT)
        return "its role needs DC_TEXT";
    if (column->role == DC_OFFSET && column->type != DC_UINT)
        return "its role needs DC_UINT";
    if (column->role == DC_BUSY && column->type != DC_SECONDS)
        return "its role needs DC_SECONDS";
    bool needs_bytes = column->role == DC_PACKET || column->role == DC_LOG_RECORD;
    if (column->role != DC_NO_ROLE && (column->type == DC_BYTES) != needs_bytes)
        return "DC_BYTES can have no role but DC_PACKET or DC_LOG_RECORD, which need that type";
    for (size_t index = 0; index < table->column_count; index++) {
        if (strcmp(table->columns[index]->name, column->name) == 0)
            return "an earlier column has its name";
    }
    return NULL;
}

static const char *copy_or_empty(struct dc_error *error, const char *text)
{
    return dc_copy_text(error, text ? text : "");
}

static void add_column(struct dc_error *error, struct dc_declared_table *declared,
                       struct dc_column column)
{
    struct dc_table *table = &declared->table;
    size_t number = table->column_count;
    const char *fault = column_fault(table, &column);
    if (fault) {
        dc_fail(error, "table %s, column %zu: %s", table->name, number + 1, fault);
        return;
    }
    int *first = &table->role_column[column.role][has_axis(column.role) ? column.axis : DC_TIME];
    if (*first == DC_NO_COLUMN)
        *first = (int)number;
    if (column.type == DC_TEXT || column.type == DC_BYTES)
        declared->data.numbers[declared->data.count++] = (uint16_t)number;
    column.name = dc_copy_text(error, column.name);
    column.unit = copy_or_empty(error, column.unit);
    column.description = copy_or_empty(error, column.description);
    column.weight = copy_or_empty(error, column.weight);
    column.plot_group = copy_or_empty(error, column.plot_group);
    column.title = copy_or_empty(error, column.title);
    declared->columns[number] = column;
    ((const struct dc_column **)table->columns)[table->column_count++] = &declared->columns[number];
}

static void copy_known_part(void *copy, size_t size, const void *given, size_t given_size)
{
    memset(copy, 0, size);
    memcpy(copy, given, given_size < size ? given_size : size);
}

bool dc_schema_read(struct dc_schema *schema, struct dc_error *error, const struct dc_schema *given)
{
    if (!given || given->size < FIRST_SCHEMA_SIZE || given->column_size < FIRST_COLUMN_SIZE)
        return dc_fail(error, "a table's schema must be made with DC_SCHEMA");
    copy_known_part(schema, sizeof *schema, given, given->size);
    if (!dc_is_name(schema->name) || (schema->merged_name && !dc_is_name(schema->merged_name)))
        return dc_fail(error, "a table's name must be " DC_NAME_RULE);
    if (!dc_kind_name(schema->kind))
        return dc_fail(error, "table %s is of an unknown kind", schema->name);
    if (!schema->columns || !schema->column_count || schema->column_count > DC_MAX_COLUMNS)
        return dc_fail(error, "table %s must have 1 to %d columns", schema->name, DC_MAX_COLUMNS);
    if (!is_printable(schema->description) || !is_printable(schema->title))
        return dc_fail(error, "the title or description of table %s is not printable UTF-8",
                       schema->name);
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
    struct dc_declared_table *declared = dc_allocate(error, sizeof *declared);
    if (!declared)
        return NULL;
    struct dc_table *table = &declared->table;
    *table = (struct dc_table){
        .size = sizeof *table,
        .name = dc_copy_text(error, schema->name),
        .kind = schema->kind,
        .columns = dc_allocate(error, schema->column_count * sizeof(void *)),
        .description = copy_or_empty(error, schema->description),
        .is_internal = schema->is_internal,
        .merged_name =
            dc_copy_text(error, schema->merged_name ? schema->merged_name : schema->name),
        .id = dc_copy_text(error, schema->name),
        .title = copy_or_empty(error, schema->title),
    };
    declared->can_be_followed = schema->can_be_followed;
    memset(table->role_column, DC_NO_COLUMN, sizeof table->role_column);
    declared->columns = dc_allocate(error, schema->column_count * sizeof *declared->columns);
    declared->data.numbers = dc_allocate(error, schema->column_count * sizeof(uint16_t));

    for (size_t index = 0; index < schema->column_count && !error->failed; index++) {
        struct dc_column column;
        copy_known_part(&column, sizeof column,
                        (const char *)schema->columns + index * schema->column_size,
                        schema->column_size);
        add_column(error, declared, column);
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
        const struct dc_column *x = a->columns[index];
        const struct dc_column *y = b->columns[index];
        if (strcmp(x->name, y->name) != 0 || strcmp(x->unit, y->unit) != 0 || x->type != y->type ||
            x->role != y->role || x->axis != y->axis || x->decimals != y->decimals)
            return false;
    }
    return true;
}

void dc_table_free(struct dc_table *table)
{
    struct dc_declared_table *declared = dc_declared(table);
    if (!table)
        return;
    for (size_t index = 0; index < table->column_count; index++) {
        free((char *)declared->columns[index].name);
        free((char *)declared->columns[index].unit);
        free((char *)declared->columns[index].description);
        free((char *)declared->columns[index].weight);
        free((char *)declared->columns[index].plot_group);
        free((char *)declared->columns[index].title);
    }
    free(declared->data.numbers);
    free(declared->columns);
    free((void *)table->columns);
    free((char *)table->name);
    free((char *)table->description);
    free((char *)table->merged_name);
    free((char *)table->id);
    free((char *)table->title);
    free(declared);
}
