/* A table as SQL and Parquet show it: under its merged name, with a column that says which log
 * each row came from, and with the figures that the CSV file has. */
#ifndef DC_TYPED_TABLE_H
#define DC_TYPED_TABLE_H

#include "digits.h"
#include "error.h"
#include "map.h"
#include "row.h"

/* Takes the names of the table and the column. */
#define DC_UNSIGNED_ADVICE                                                                         \
    "%s.%s has counters of 2^63 or more, so it is unsigned: a difference below 0 wraps around"

struct dc_typed_table {
    const struct dc_table *source;
    char *name;
    /* The input column is added in front, unless the source has one. It must stay where it is. */
    size_t added_count, column_count;
    struct dc_column input_column;
    struct dc_cell input;
};

/* `names` holds the names that the log's other tables have taken. Returns false on failure. */
bool dc_typed_table_open(struct dc_typed_table *table, struct dc_error *error,
                         const struct dc_table *source, const char *input, struct dc_map *names);
/* Also takes a zeroed table, and one that failed to open. */
void dc_typed_table_close(struct dc_typed_table *table);

static inline const struct dc_column *dc_typed_column(const struct dc_typed_table *table,
                                                      size_t index)
{
    return index < table->added_count ? &table->input_column
                                      : table->source->columns[index - table->added_count];
}

static inline struct dc_cell dc_typed_cell(const struct dc_typed_table *table,
                                           const struct dc_columns *part, size_t row, size_t index)
{
    return index < table->added_count ? table->input
                                      : dc_cell_at(&part->arrays[index - table->added_count], row);
}

/* These two give the number that one reads from the CSV file, which has only `decimals`. */
static inline double dc_real_as_written(double value, int decimals)
{
    double scale = dc_powers_of_ten[decimals];
    return decimals && fabs(value) * scale < 0x1p53 ? (double)llrint(value * scale) / scale : value;
}

static inline double dc_seconds_as_written(int64_t nanoseconds, int decimals)
{
    if (decimals && decimals < DC_MOST_DECIMALS)
        nanoseconds -= nanoseconds % dc_powers_of_ten[DC_MOST_DECIMALS - decimals];
    return (double)nanoseconds / DC_BILLION;
}

/* The same for a cell of DC_REAL or DC_SECONDS. */
static inline double dc_cell_as_written(const struct dc_column *column, const struct dc_cell *cell)
{
    return column->type == DC_REAL ? dc_real_as_written(cell->as.real, column->decimals)
                                   : dc_seconds_as_written(cell->as.i, column->decimals);
}

/* Copies a column's numbers, and turns each of DC_REAL or DC_SECONDS into the bits of that double.
 * The two arrays may be one. */
void dc_copy_as_written(uint64_t *out, const uint64_t *values, size_t count,
                        const struct dc_column *column);

#endif
