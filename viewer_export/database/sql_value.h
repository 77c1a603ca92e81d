/* A cell as SQLite holds it. */
#ifndef DC_SQL_VALUE_H
#define DC_SQL_VALUE_H

#include "huge_counter.h"
#include "number.h"
#include "typed_table.h"

#include <sqlite3.h>

struct dc_sql_value {
    int type; /* such as SQLITE_INTEGER */
    struct dc_cell cell;
};

/* A time of day or a huge counter is spelled into `text`, which has DC_NUMBER_BYTES. The latter is
 * also counted. */
static inline struct dc_sql_value dc_sql_value_of(uint64_t *huge_count,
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
    ++*huge_count;
    memcpy(text, dc_huge_digits(cell.as.u).text, DC_HUGE_DIGITS);
    return (struct dc_sql_value){SQLITE_BLOB, dc_data(text, DC_HUGE_DIGITS)};
}

/* Returns SQLite's result. A text or BLOB must stay until the statement has run. */
int dc_bind_value(sqlite3_stmt *statement, int parameter, struct dc_sql_value value);

#endif
