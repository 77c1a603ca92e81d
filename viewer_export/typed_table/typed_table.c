#include "typed_table.h"

#include "text.h"

#include <stdlib.h>

#define RESERVED_BY_SQLITE "sqlite_"

/* Frees `name`, and returns the one that it yields to. */
static char *yield(struct dc_error *error, char *name)
{
    char *longer = dc_format(error, "diagconv_%s", name);
    free(name);
    return longer;
}

static char *take_name(struct dc_error *error, const char *wanted, struct dc_map *names)
{
    char *name = dc_copy_text(error, wanted);
    while (name && (dc_map_find(names, name, strlen(name)) ||
                    strncmp(name, RESERVED_BY_SQLITE, strlen(RESERVED_BY_SQLITE)) == 0))
        name = yield(error, name);
    if (name)
        dc_allocated(error, dc_map_add(names, name, strlen(name), 0));
    return name;
}

static void add_input_column(struct dc_typed_table *table, struct dc_error *error,
                             const char *input)
{
    char *name = dc_copy_text(error, "input");
    while (name && dc_column_named(table->source, name) != DC_NO_COLUMN)
        name = yield(error, name);
    table->input_column = (struct dc_column){name, DC_TEXT, DC_INPUT, .unit = "",
                                             .description = "The log that the row came from."};
    char *text = dc_allocate(error, strlen(input) * DC_ESCAPE_GROWTH + 1);
    table->input = dc_data(text, text ? dc_text_escape(text, input, strlen(input)) : 0);
    table->added_count = 1;
}

bool dc_typed_table_open(struct dc_typed_table *table, struct dc_error *error,
                         const struct dc_table *source, const char *input, struct dc_map *names)
{
    *table = (struct dc_typed_table){source, take_name(error, source->merged_name, names)};
    if (source->role_column[DC_INPUT][DC_TIME] == DC_NO_COLUMN)
        add_input_column(table, error, input);
    table->column_count = table->added_count + source->column_count;
    return !error->failed;
}

void dc_typed_table_close(struct dc_typed_table *table)
{
    free(table->name);
    free((char *)table->input_column.name);
    free((char *)table->input.as.text);
}

void dc_copy_as_written(uint64_t *out, const uint64_t *values, size_t count,
                        const struct dc_column *column)
{
    const struct dc_column own = *column; /* which the compiler knows to stay as it is */
    if (own.type != DC_REAL && own.type != DC_SECONDS) {
        if (out != values)
            memcpy(out, values, count * sizeof *out);
        return;
    }
    for (size_t index = 0; index < count; index++) {
        const struct dc_cell cell = dc_uint(values[index]);
        out[index] = (struct dc_cell){.as.real = dc_cell_as_written(&own, &cell)}.as.u;
    }
}
