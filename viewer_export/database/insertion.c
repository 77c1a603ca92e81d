#include "insertion.h"

#include <stdlib.h>

static void prepare(struct dc_insertion *insertion)
{
    struct dc_database *database = insertion->database;
    sqlite3_str *sql = sqlite3_str_new(database->handle);
    sqlite3_str_appendf(sql, "INSERT INTO \"%w\" ", insertion->table->name);
    for (size_t each = 0; each < insertion->column_count; each++)
        sqlite3_str_appendf(
            sql, "%c\"%w\"", each ? ',' : '(',
            dc_typed_column(insertion->table, insertion->columns[each].index)->name);
    for (size_t each = 0; each < insertion->column_count; each++)
        sqlite3_str_appendall(sql, each ? ", ?" : ") VALUES (?");
    if (dc_database_check(database, sqlite3_str_errcode(sql)))
        insertion->statement = dc_database_prepare(database, "%s)", sqlite3_str_value(sql));
    sqlite3_free(sqlite3_str_finish(sql));
}

bool dc_insertion_open(struct dc_insertion *insertion, struct dc_database *database,
                       const struct dc_typed_table *table, const bool *is_kept)
{
    *insertion = (struct dc_insertion){
        database, table,
        .columns = dc_allocate(database->error, table->column_count * sizeof *insertion->columns)};
    if (!insertion->columns)
        return false;
    for (size_t index = 0; index < table->column_count; index++) {
        if (!is_kept || is_kept[index])
            insertion->columns[insertion->column_count++].index = index;
    }
    dc_database_create(database, table, is_kept);
    prepare(insertion);
    return !database->error->failed;
}

void dc_insert(struct dc_insertion *insertion, const struct dc_columns *part)
{
    struct dc_database *database = insertion->database;
    const struct dc_typed_table *table = insertion->table;
    for (size_t row = 0; row < part->row_count && !database->error->failed; row++) {
        int result = SQLITE_OK;
        for (size_t each = 0; each < insertion->column_count && result == SQLITE_OK; each++) {
            struct dc_inserted_column *column = &insertion->columns[each];
            result = dc_bind_value(
                insertion->statement, (int)each + 1,
                dc_sql_value_of(&database->huge_count, dc_typed_column(table, column->index),
                                dc_typed_cell(table, part, row, column->index), column->text));
        }
        if (dc_database_check(database, result))
            dc_database_check(database, sqlite3_step(insertion->statement));
        sqlite3_reset(insertion->statement);
    }
}

void dc_insertion_close(struct dc_insertion *insertion)
{
    sqlite3_finalize(insertion->statement);
    free(insertion->columns);
}
