/* Puts the rows of one log's table into a database. */
#ifndef DC_INSERTION_H
#define DC_INSERTION_H

#include "database.h"
#include "huge_counter.h"
#include "number.h"

/* A cell as SQLite holds it. */
struct dc_sql_value {
    int type; /* such as SQLITE_INTEGER */
    struct dc_cell cell;
};

/* A time of day or a huge counter is spelled into `text`, which has DC_NUMBER_BYTES. */
static inline struct dc_sql_value dc_sql_value_of(struct dc_database *database,
                                                  const struct dc_column *column,
                                                  struct dc_cell cell, char *text)
{
    const enum dc_type type = column->type;
    if (!cell.present)
        return (struct dc_sql_value){SQLITE_NULL};
    if (type == DC_TEXT || type == DC_BYTES)
        return (struct dc_sql_value){type == DC_TEXT ? SQLITE_TEXT : SQLITE_BLOB, cell};
    if (type == DC_REAL || type == DC_SECONDS)
        return (struct dc_sql_value){SQLITE_FLOAT, {.as.real = dc_cell_as_written(column, &cell)}};
    if (type == DC_UTC)
        return (struct dc_sql_value){SQLITE_TEXT,
                                     dc_data(text, (size_t)(dc_put_utc(text, cell.as.i) - text))};
    if (type == DC_INT || cell.as.u <= INT64_MAX)
        return (struct dc_sql_value){SQLITE_INTEGER, cell};
    database->huge_count++;
    memcpy(text, dc_huge_digits(cell.as.u).text, DC_HUGE_DIGITS);
    return (struct dc_sql_value){SQLITE_BLOB, dc_data(text, DC_HUGE_DIGITS)};
}

/* Returns SQLite's result. A text or BLOB must stay until the statement has run. */
int dc_bind_value(sqlite3_stmt *statement, int parameter, struct dc_sql_value value);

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
