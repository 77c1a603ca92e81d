/* Puts the rows of one log's table into a database. */
#ifndef DC_INSERTION_H
#define DC_INSERTION_H

#include "database.h"
#include "sql_value.h"

struct dc_insertion {
    struct dc_database *database;
    const struct dc_typed_table *table;
    sqlite3_stmt *statement;
    struct dc_inserted_column {
        size_t index;
        char text[DC_NUMBER_BYTES];
    } * columns; /* those that are kept */
    size_t column_count;
};

/* Creates the table too, with `is_kept` as for dc_database_create. Returns false on failure. */
bool dc_insertion_open(struct dc_insertion *insertion, struct dc_database *database,
                       const struct dc_typed_table *table, const bool *is_kept);
/* Takes rows of the table's source, and reads only the columns that are kept. */
void dc_insert(struct dc_insertion *insertion, const struct dc_columns *part);
/* Also takes a zeroed insertion. */
void dc_insertion_close(struct dc_insertion *insertion);

#endif
