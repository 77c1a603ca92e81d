/* Recognises the tables that the shipped layouts fill. A user's layout may have replaced ours, so
 * columns are found by name. */
#ifndef MEASUREMENTS_SOURCE_H
#define MEASUREMENTS_SOURCE_H

#include "row.h"

enum { MAX_SOURCE_COLUMNS = 10 };

struct source_column {
    const char *name;
    enum dc_type type;
};

/* A row is read where it lies in its batch, as few of its columns are needed. */
struct source_row {
    const struct dc_columns *part;
    size_t index;
};

struct source {
    const struct dc_table *table; /* NULL until it is found */
    size_t places[MAX_SOURCE_COLUMNS];
};

/* Takes the table as the source if there is none yet, it has all the columns, and it was
 * declared with that name. A column with no name ends the list. */
bool open_source(struct source *source, const struct dc_table *table, const char *name,
                 const struct source_column columns[MAX_SOURCE_COLUMNS]);

/* `column` counts in the list that open_source was given. */
static inline struct dc_cell cell_of(const struct source *source, struct source_row row,
                                     size_t column)
{
    return dc_cell_at(&row.part->arrays[source->places[column]], row.index);
}

#endif
