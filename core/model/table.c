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

static const char *role_fault(const struct dc_column *column)
{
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
    return NULL;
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
    for (size_t index = 0; index < table->column_count; index++) {
        const char *other = table->columns[index]->name;
        if (other[0] == column->name[0] && strcmp(other, column->name) == 0)
            return "an earlier column has its name";
    }
    return role_fault(column);
}

static void add_column(struct dc_error *error, struct dc_declared_table *declared)
{
    struct dc_table *table = &declared->table;
    const size_t number = table->column_count;
    const struct dc_column *column = &declared->columns[number];
    const char *fault = column_fault(table, column);
    if (fault) {
        dc_fail(error, "table %s, column %zu: %s", table->name, number + 1, fault);
        return;
    }
    int *first = &table->role_column[column->role][has_axis(column->role) ? column->axis : DC_TIME];
    if (*first == DC_NO_COLUMN)
        *first = (int)number;
    if (column->type == DC_TEXT || column->type == DC_BYTES)
        declared->data.numbers[declared->data.count++] = (uint16_t)number;
    ((const struct dc_column **)table->columns)[table->column_count++] = column;
}

/* Makes the text a copy at `room`, or "" if it is NULL. With no room it is only measured. Returns
 * the bytes that it takes. */
static size_t copy_text(const char **text, char *room)
{
    size_t size = *text && **text ? strlen(*text) + 1 : 0;
    if (room)
        *text = size ? memcpy(room, *text, size) : "";
    return size;
}

/* The same for all texts of a table, one after the other. */
static size_t copy_texts(struct dc_declared_table *declared, char *room)
{
    struct dc_table *table = &declared->table;
    const char **texts[] = {&table->name, &table->description, &table->merged_name, &table->id,
                            &table->title};
    size_t size = 0;
    for (size_t index = 0; index < DC_COUNT(texts); index++)
        size += copy_text(texts[index], room ? room + size : NULL);
    for (struct dc_column *column = declared->columns;
         column < declared->columns + table->column_count; column++) {
        const char **own[] = {&column->name,   &column->unit,       &column->description,
                              &column->weight, &column->plot_group, &column->title};
        for (size_t index = 0; index < DC_COUNT(own); index++)
            size += copy_text(own[index], room ? room + size : NULL);
    }
    return size;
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

struct dc_table *dc_table_create(struct dc_error *error, const struct dc_schema *schema,
                                 const char *id)
{
    const size_t count = schema->column_count;
    struct dc_declared_table *declared =
        dc_allocate(error, sizeof *declared + count * (sizeof(struct dc_column) + sizeof(void *) +
                                                       sizeof(uint16_t)));
    if (!declared)
        return NULL;
    const struct dc_column **pointers = (void *)(declared->columns + count);
    struct dc_table *table = &declared->table;
    *table = (struct dc_table){
        .size = sizeof *table,
        .name = schema->name,
        .kind = schema->kind,
        .columns = pointers,
        .description = schema->description,
        .is_internal = schema->is_internal,
        .merged_name = schema->merged_name ? schema->merged_name : schema->name,
        .id = id ? id : schema->name,
        .title = schema->title,
    };
    memset(table->role_column, DC_NO_COLUMN, sizeof table->role_column);
    declared->can_be_followed = schema->can_be_followed;
    declared->data.numbers = (void *)(pointers + count);

    for (size_t index = 0; index < count && !error->failed; index++) {
        copy_known_part(&declared->columns[index], sizeof(struct dc_column),
                        (const char *)schema->columns + index * schema->column_size,
                        schema->column_size);
        add_column(error, declared);
    }
    if (table->kind == DC_SPANS && !has_start(table))
        dc_fail(error, "table %s holds spans, so it needs a DC_START column", schema->name);
    declared->texts = dc_allocated(error, malloc(copy_texts(declared, NULL)));
    if (error->failed) {
        dc_table_free(table);
        return NULL;
    }
    copy_texts(declared, declared->texts);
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
    if (table)
        free(dc_declared(table)->texts);
    free(table);
}
