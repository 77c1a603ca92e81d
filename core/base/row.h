/* Reading a row by the names or the roles of its columns. */
#ifndef DC_ROW_H
#define DC_ROW_H

#include <diagconv/columns.h>

enum {
    DC_AXIS_COUNT = DC_CYCLES + 1,
    DC_ROLE_COUNT = DC_BUSY + 1,
    DC_MAX_COLUMNS = 1024,
    DC_MAX_EXPORTED_TABLES = 320, /* 256 for users, and room for ours */
    DC_MAX_INTERNAL_TABLES = 32,
    DC_MAX_TABLES = DC_MAX_EXPORTED_TABLES + DC_MAX_INTERNAL_TABLES, /* above every table's index */
};

/* These three return NULL for a value that the enum does not have. */
const char *dc_kind_name(enum dc_kind kind);
const char *dc_type_name(enum dc_type type);
const char *dc_axis_name(enum dc_axis axis);

bool dc_is_table(const struct dc_table *table, const char *name);
/* An analysis asks for this, as the name of our table changes if a user has taken it. */
bool dc_has_id(const struct dc_table *table, const char *id);
/* NULL if the input has no table of this name. */
const struct dc_table *dc_table_named(const struct dc_overview *overview, const char *name);

/* DC_NO_COLUMN if there is none, or if the table is NULL. */
int dc_column_named(const struct dc_table *table, const char *name);
/* An empty cell if there is no such column. This is too slow to call for each sample. */
struct dc_cell dc_cell_named(struct dc_row row, const char *name);

/* The cell as a number: seconds for DC_SECONDS. */
static inline double dc_number_of(enum dc_type type, struct dc_cell cell)
{
    if (type == DC_REAL)
        return cell.as.real;
    if (type == DC_INT)
        return (double)cell.as.i;
    return type == DC_SECONDS ? (double)cell.as.i / 1e9 : (double)cell.as.u;
}

/* The same, and 0 if it is empty. */
static inline double dc_number_at(struct dc_row row, int column)
{
    if (column == DC_NO_COLUMN || !row.cells[column].present)
        return 0;
    return dc_number_of(row.table->columns[column]->type, row.cells[column]);
}

double dc_number_named(struct dc_row row, const char *name);

/* An empty cell if the table has no column of this role. */
static inline struct dc_cell dc_role_cell(const struct dc_table *table, const struct dc_cell *row,
                                          enum dc_role role, enum dc_axis axis)
{
    int column = table->role_column[role][axis];
    return column == DC_NO_COLUMN ? (struct dc_cell){0} : row[column];
}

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

/* True if the table has samples in time, with something to plot. */
static inline bool dc_has_series(const struct dc_table *table)
{
    return table->kind == DC_SAMPLES && table->role_column[DC_START][DC_TIME] != DC_NO_COLUMN &&
           table->role_column[DC_COUNTER][DC_TIME] != DC_NO_COLUMN;
}

/* The bits of a word of validity that stand for rows, if `count` rows are left. */
static inline uint64_t dc_rows_mask(size_t count)
{
    return count < 64 ? (1ULL << count) - 1 : UINT64_MAX;
}

/* True if the array's `count` cells are all empty, or all have one value. */
static inline bool dc_is_constant(const struct dc_array *array, size_t count)
{
    return array->empty_count
               ? array->empty_count == count
               : !memcmp(array->values, array->values + 1, (count - 1) * sizeof *array->values);
}

/* Fills in a cell for each column, and returns them. */
struct dc_cell *dc_read_row(struct dc_cell *cells, const struct dc_columns *part, size_t row);

bool dc_cell_is(struct dc_cell cell, const char *text);
/* Where `text` first stands in `list`, which has commas between its texts, or NULL. As strchr. */
char *dc_list_find(const char *list, struct dc_cell text);
/* The start of the text, of at most `limit` bytes and whole characters. */
struct dc_cell dc_text_within(struct dc_cell text, size_t limit);

/* True if the column is a counter or a code, and has a value that no signed integer holds. */
static inline bool dc_has_huge_counter(const struct dc_columns *part, size_t column)
{
    enum dc_type type = part->table->columns[column]->type;
    const uint64_t *values = part->arrays[column].values;
    size_t count = type == DC_UINT || type == DC_CODE ? part->row_count : 0;
    uint64_t bits = 0;
    for (size_t row = 0; row < count; row++)
        bits |= values[row];
    return bits > INT64_MAX;
}

#endif
