/* A declared table: a checked copy of a plugin's schema, with its roles looked up. */
#ifndef DC_TABLE_H
#define DC_TABLE_H

#include "error.h"

#include <diagconv/plugin.h>

enum {
    DC_AXIS_COUNT = DC_CYCLES + 1,
    DC_ROLE_COUNT = DC_COUNTER + 1,
    DC_MAX_COLUMNS = 1024,
    DC_NO_COLUMN = -1,
};

struct dc_table {
    char *name;
    enum dc_kind kind;
    struct dc_column *columns;
    size_t column_count;
    /* The first column of each role. Roles without an axis stand under DC_TIME. */
    int role_column[DC_ROLE_COUNT][DC_AXIS_COUNT];

    /* The columns that can hold what no output can write: reals, and text and times of day. */
    uint16_t reals[DC_MAX_COLUMNS], checked[DC_MAX_COLUMNS];
    size_t real_count, checked_count;

    size_t index; /* in the model */
    uint64_t rows;
    bool wanted;
    bool has_reader; /* some sink looks at the cells, and does not just count rows */
};

struct dc_table *dc_table_create(struct dc_error *error, const struct dc_schema *schema);
bool dc_table_same_shape(const struct dc_table *a, const struct dc_table *b);
void dc_table_free(struct dc_table *table);

/* An empty cell if the table has no column of this role. */
struct dc_cell dc_role_cell(const struct dc_table *table, const struct dc_cell *row,
                            enum dc_role role, enum dc_axis axis);

/* Where a row lies on an axis. An end that the row does not give is an empty cell. */
struct dc_extent {
    struct dc_cell start, end;
};
struct dc_extent dc_row_extent(const struct dc_table *table, const struct dc_cell *row,
                               enum dc_axis axis);

static inline bool dc_is_quantity(const struct dc_column *column)
{
    return column->type <= DC_REAL || column->type == DC_SECONDS;
}

static inline bool dc_is_series(const struct dc_column *column)
{
    return column->role == DC_COUNTER && dc_is_quantity(column);
}

/* Whether it has samples in time, with something to plot. */
static inline bool dc_has_series(const struct dc_table *table)
{
    return table->kind == DC_SAMPLES && table->role_column[DC_START][DC_TIME] != DC_NO_COLUMN &&
           table->role_column[DC_COUNTER][DC_TIME] != DC_NO_COLUMN;
}

const char *dc_kind_name(enum dc_kind kind);
const char *dc_type_name(enum dc_type type);
const char *dc_axis_name(enum dc_axis axis);

#endif
