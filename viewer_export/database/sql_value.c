#include "sql_value.h"

int dc_bind_value(sqlite3_stmt *statement, int parameter, struct dc_sql_value value)
{
    const struct dc_cell cell = value.cell;
    switch (value.type) {
    case SQLITE_INTEGER:
        return sqlite3_bind_int64(statement, parameter, cell.as.i);
    case SQLITE_FLOAT:
        return sqlite3_bind_double(statement, parameter, cell.as.real);
    case SQLITE_TEXT:
        return sqlite3_bind_text(statement, parameter, cell.as.text, (int)cell.length,
                                 SQLITE_STATIC);
    case SQLITE_BLOB:
        return sqlite3_bind_blob(statement, parameter, cell.as.text, (int)cell.length,
                                 SQLITE_STATIC);
    default:
        return sqlite3_bind_null(statement, parameter);
    }
}
