#include "database.h"

#include "file.h"
#include "habits.h"
#include "sql_value.h"
#include "text.h"

#include <stdarg.h>
#include <stdlib.h>

/* No table of a log has a space in its name. */
#define PENDING "pending "
/* Nobody else sees a file before it is whole, so it needs no journal and no locks, which some file
 * systems of clusters refuse. */
#define FILES_WITHOUT_LOCKS dc_sqlite_files_without_locks

bool dc_database_check(struct dc_database *database, int result)
{
    if (result != SQLITE_OK && result != SQLITE_DONE) {
        int number = sqlite3_system_errno(database->handle);
        bool is_of_system = number && (result == SQLITE_IOERR || result == SQLITE_CANTOPEN);
        dc_fail(database->error, "cannot write %s: %s", database->title,
                is_of_system             ? strerror(dc_errno_of(number))
                : result == SQLITE_NOMEM ? sqlite3_errstr(result)
                                         : sqlite3_errmsg(database->handle));
    }
    return !database->error->failed;
}

void dc_database_run(struct dc_database *database, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *sql = dc_allocated(database->error, sqlite3_vmprintf(format, arguments));
    va_end(arguments);
    if (!database->error->failed)
        dc_database_check(database, sqlite3_exec(database->handle, sql, NULL, NULL, NULL));
    sqlite3_free(sql);
}

sqlite3_stmt *dc_database_prepare(struct dc_database *database, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *sql = dc_allocated(database->error, sqlite3_vmprintf(format, arguments));
    va_end(arguments);
    sqlite3_stmt *statement = NULL;
    if (!database->error->failed)
        dc_database_check(database,
                          sqlite3_prepare_v2(database->handle, sql, -1, &statement, NULL));
    sqlite3_free(sql);
    return statement;
}

/* Left to itself, SQLite puts temporary files into /var/tmp, and its setting for that would hold in
 * all of a program that uses our library. So we name them. The name is kept behind the file. */
static int open_file(sqlite3_vfs *files, const char *name, sqlite3_file *file, int flags,
                     int *granted)
{
    (void)files;
    sqlite3_vfs *usual = sqlite3_vfs_find(FILES_WITHOUT_LOCKS);
    if (!name) {
        char *own = memset((char *)file + usual->szOsFile, 0, sizeof(struct dc_path));
        unsigned long long random = 0;
        sqlite3_randomness(sizeof random, &random);
        /* SQLite wants two zero bytes at the end of a name. */
        snprintf(own, sizeof(struct dc_path) - 1, "%s/diagconv-%llx", dc_temporary_folder(),
                 random);
        name = own;
    }
    return usual->xOpen(usual, name, file, flags, granted);
}

static bool add_file_system(struct dc_database *database)
{
    const sqlite3_vfs *usual = dc_allocated(database->error, sqlite3_vfs_find(FILES_WITHOUT_LOCKS));
    if (!usual)
        return false;
    /* Other threads change the link to the next one. */
    sqlite3_mutex *lock = sqlite3_mutex_alloc(SQLITE_MUTEX_STATIC_MAIN);
    sqlite3_mutex_enter(lock);
    database->files = *usual;
    sqlite3_mutex_leave(lock);
    snprintf(database->files_name, sizeof database->files_name, "diagconv-%p", (void *)database);
    database->files.zName = database->files_name;
    database->files.szOsFile += (int)sizeof(struct dc_path);
    database->files.xOpen = open_file;
    return dc_database_check(database, sqlite3_vfs_register(&database->files, false));
}

bool dc_database_open(struct dc_database *database, struct dc_error *error, const char *path,
                      const char *title)
{
    *database = (struct dc_database){error, title};
    if (!add_file_system(database))
        return false;
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX;
    dc_database_check(database, sqlite3_open_v2(path[0] ? dc_native_path(path).text : path,
                                                &database->handle, flags, database->files_name));
    /* With secure_delete, the unused bytes of a page are zero, however SQLite was built. */
    dc_database_run(
        database,
        "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA secure_delete = ON; BEGIN;"
        "CREATE TABLE \"" PENDING "tables\" (table_name TEXT, kind TEXT, description TEXT);"
        "CREATE TABLE \"" PENDING "columns\" (table_name TEXT, column_name TEXT, type TEXT,"
        " unit TEXT, description TEXT);"
        "CREATE TABLE \"" PENDING "problems\" (input TEXT, kind TEXT, meaning TEXT,"
        " first_offsets TEXT, count INTEGER, bytes INTEGER, is_damage INTEGER)");
    database->add_table =
        dc_database_prepare(database, "INSERT INTO \"" PENDING "tables\" VALUES (?, ?, ?)");
    database->add_column =
        dc_database_prepare(database, "INSERT INTO \"" PENDING "columns\" VALUES (?, ?, ?, ?, ?)");
    database->add_problem = dc_database_prepare(
        database, "INSERT INTO \"" PENDING "problems\" VALUES (?, ?, ?, ?, ?, ?, ?)");
    return !error->failed;
}

/* Binds the first parameters, an empty text as NULL, and runs the statement. */
static void insert_texts(struct dc_database *database, sqlite3_stmt *statement,
                         const char *const *texts, size_t count)
{
    if (database->error->failed)
        return;
    for (size_t index = 0; index < count; index++)
        sqlite3_bind_text(statement, (int)index + 1, texts[index][0] ? texts[index] : NULL, -1,
                          SQLITE_STATIC);
    dc_database_check(database, sqlite3_step(statement));
    sqlite3_reset(statement);
}

/* ---- Tables and columns ---- */

struct known_table {
    bool is_stored;
};

struct column_key {
    char text[DC_MAX_NAME_BYTES * 4];
    size_t length;
};

static struct column_key key_of(const char *table, const char *column)
{
    struct column_key key;
    snprintf(key.text, sizeof key.text, "%s.%s", table, column);
    key.length = strlen(key.text);
    return key;
}

struct dc_known_column *dc_database_column(const struct dc_database *database, const char *table,
                                           const char *column)
{
    struct column_key key = key_of(table, column);
    return dc_map_find(&database->columns, key.text, key.length);
}

static struct known_table *table_named(const struct dc_database *database, const char *name)
{
    return dc_map_find(&database->tables, name, strlen(name));
}

bool dc_database_has_table(const struct dc_database *database, const char *name)
{
    return table_named(database, name) != NULL;
}

static void describe_column(struct dc_database *database, const char *table,
                            const struct dc_column *column)
{
    struct column_key key = key_of(table, column->name);
    if (dc_map_find(&database->columns, key.text, key.length))
        return;
    struct dc_known_column *known = dc_allocated(
        database->error, dc_map_add(&database->columns, key.text, key.length, sizeof *known));
    if (known)
        *known = (struct dc_known_column){column->type, column->decimals,
                                          dc_copy_text(database->error, column->unit),
                                          dc_copy_text(database->error, column->description)};
    const char *const row[] = {table, column->name, dc_type_name(column->type), column->unit,
                               column->description};
    insert_texts(database, database->add_column, row, DC_COUNT(row));
}

void dc_database_describe(struct dc_database *database, const struct dc_typed_table *table)
{
    const char *name = table->name;
    if (!table_named(database, name)) {
        dc_allocated(database->error,
                     dc_map_add(&database->tables, name, strlen(name), sizeof(struct known_table)));
        const char *const row[] = {name, dc_kind_name(table->source->kind),
                                   table->source->description};
        insert_texts(database, database->add_table, row, DC_COUNT(row));
    }
    for (size_t index = 0; index < table->column_count; index++)
        describe_column(database, name, dc_typed_column(table, index));
}

void dc_database_create(struct dc_database *database, const struct dc_typed_table *table,
                        const bool *is_kept)
{
    static const char *const sql_types[] = {
        [DC_UINT] = "INTEGER", [DC_INT] = "INTEGER", [DC_REAL] = "REAL",    [DC_TEXT] = "TEXT",
        [DC_CODE] = "INTEGER", [DC_BYTES] = "BLOB",  [DC_SECONDS] = "REAL", [DC_UTC] = "TEXT",
    };
    if (database->error->failed)
        return;
    struct known_table *known_table = table_named(database, table->name);
    sqlite3_str *list = sqlite3_str_new(database->handle);
    for (size_t index = 0; index < table->column_count; index++) {
        const char *name = dc_typed_column(table, index)->name;
        struct dc_known_column *known = dc_database_column(database, table->name, name);
        if (known->is_stored || (is_kept && !is_kept[index]))
            continue;
        known->is_stored = true;
        struct dc_path type = dc_path("%s", sql_types[known->type]);
        if (known->type == DC_UTC && database->utc_collation)
            type = dc_path("%s COLLATE %s", type.text, database->utc_collation);
        if (known_table->is_stored)
            dc_database_run(database, "ALTER TABLE \"%w\" ADD COLUMN \"%w\" %s", table->name, name,
                            type.text);
        else
            sqlite3_str_appendf(list, "%s\"%w\" %s", sqlite3_str_length(list) ? ", " : "", name,
                                type.text);
    }
    if (dc_database_check(database, sqlite3_str_errcode(list)) && !known_table->is_stored)
        dc_database_run(database, "CREATE TABLE \"%w\" (%s)", table->name, sqlite3_str_value(list));
    known_table->is_stored = true;
    sqlite3_free(sqlite3_str_finish(list));
}

/* ---- Problems ---- */

static char *printable_copy(struct dc_error *error, const char *text)
{
    char *copy = dc_allocate(error, strlen(text) * DC_ESCAPE_GROWTH + 1);
    if (copy)
        dc_text_escape(copy, text, strlen(text));
    return copy;
}

void dc_database_add_problem(struct dc_database *database, const char *input,
                             const struct dc_tally *problem)
{
    char offsets[DC_KEPT_OFFSETS * DC_NUMBER_BYTES];
    char *end = offsets;
    for (size_t index = 0; index < problem->offset_count; index++)
        end = dc_put_uint(stpcpy(end, index ? " " : ""), problem->offsets[index]);
    *end = '\0';
    char *shown_input = printable_copy(database->error, input);
    char *meaning = printable_copy(database->error, problem->meaning);
    const char *const texts[] = {shown_input, problem->kind, meaning, offsets};
    const uint64_t numbers[] = {problem->count, problem->bytes, !problem->harmless};
    char digits[DC_COUNT(numbers)][DC_NUMBER_BYTES];
    for (size_t index = 0; index < DC_COUNT(numbers) && !database->error->failed; index++)
        dc_database_check(database,
                          dc_bind_value(database->add_problem, (int)(DC_COUNT(texts) + index + 1),
                                        dc_sql_value_of(&database->huge_count,
                                                        &(struct dc_column){.type = DC_UINT},
                                                        dc_uint(numbers[index]), digits[index])));
    if (shown_input && meaning)
        insert_texts(database, database->add_problem, texts, DC_COUNT(texts));
    free(shown_input);
    free(meaning);
}

/* ---- The end ---- */

struct dc_path dc_database_own_name(const struct dc_database *database, const char *name)
{
    struct dc_path own = dc_path("%s", name);
    while (table_named(database, own.text))
        own = dc_path("diagconv_%s", own.text);
    return own;
}

void dc_database_finish(struct dc_database *database)
{
    static const char *const names[] = {"tables", "columns", "problems"};
    for (size_t index = 0; index < DC_COUNT(names); index++)
        dc_database_run(database, "ALTER TABLE \"" PENDING "%w\" RENAME TO \"%w\"", names[index],
                        dc_database_own_name(database, names[index]).text);
    dc_database_run(database, "COMMIT");
}

void dc_database_close(struct dc_database *database)
{
    sqlite3_finalize(database->add_table);
    sqlite3_finalize(database->add_column);
    sqlite3_finalize(database->add_problem);
    sqlite3_close(database->handle);
    if (database->files.zName)
        sqlite3_vfs_unregister(&database->files);
    for (struct dc_known_column *known = NULL; (known = dc_map_next(&database->columns, known));) {
        free(known->unit);
        free(known->description);
    }
    dc_map_clear(&database->columns);
    dc_map_clear(&database->tables);
}
