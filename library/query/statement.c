#include "statement.h"

#include <string.h>
#include <strings.h>

#define ONLY_READS "a query only reads: it must be one SELECT, and loads no extension"
#define NO_SUCH_TABLE "no such table"

/* SQLite counts these among the statements that do not write. */
static int authorize(void *was_denied, int action, const char *first, const char *function,
                     const char *schema, const char *view)
{
    (void)first, (void)schema, (void)view;
    bool loads_code = action == SQLITE_FUNCTION && (strcasecmp(function, "load_extension") == 0 ||
                                                    strcasecmp(function, "fts3_tokenizer") == 0);
    bool is_denied = loads_code || action == SQLITE_ATTACH || action == SQLITE_DETACH ||
                     action == SQLITE_PRAGMA || action == SQLITE_TRANSACTION ||
                     action == SQLITE_SAVEPOINT;
    *(bool *)was_denied |= is_denied;
    return is_denied ? SQLITE_DENY : SQLITE_OK;
}

static bool holds_statement(sqlite3 *handle, const char *sql)
{
    sqlite3_stmt *statement = NULL;
    bool holds = sqlite3_prepare_v2(handle, sql, -1, &statement, NULL) != SQLITE_OK || statement;
    sqlite3_finalize(statement);
    return holds;
}

sqlite3_stmt *dc_prepare_query(sqlite3 *handle, struct dc_error *fault, const char *sql)
{
    /* Otherwise a misspelt "name" would pass for a text. */
    sqlite3_db_config(handle, SQLITE_DBCONFIG_DQS_DML, 0, NULL);
    sqlite3_db_config(handle, SQLITE_DBCONFIG_ENABLE_LOAD_EXTENSION, 0, NULL);
    sqlite3_limit(handle, SQLITE_LIMIT_ATTACHED, 0);
    bool was_denied = false;
    sqlite3_set_authorizer(handle, authorize, &was_denied);

    sqlite3_stmt *statement = NULL;
    const char *rest = NULL;
    if (sqlite3_prepare_v2(handle, sql, -1, &statement, &rest) != SQLITE_OK)
        dc_fail(fault, "%s", was_denied ? ONLY_READS : sqlite3_errmsg(handle));
    else if (!statement)
        dc_fail(fault, "it is empty");
    else if (!sqlite3_stmt_readonly(statement) || !sqlite3_column_count(statement) ||
             holds_statement(handle, rest))
        dc_fail(fault, ONLY_READS);
    else if (sqlite3_bind_parameter_count(statement))
        dc_fail(fault, "it has a parameter, such as ? or $name, which nothing gives a value");

    if (fault->failed) {
        sqlite3_finalize(statement);
        statement = NULL;
    }
    sqlite3_set_authorizer(handle, NULL, NULL);
    return statement;
}

struct table_search {
    const char *name;
    bool is_read;
};

static int note_reading(void *context, int action, const char *table, const char *column,
                        const char *schema, const char *view)
{
    (void)column, (void)schema, (void)view;
    struct table_search *search = context;
    search->is_read |= action == SQLITE_READ && strcasecmp(table, search->name) == 0;
    return SQLITE_OK;
}

bool dc_query_reads(sqlite3 *handle, const char *sql, const char *table)
{
    struct table_search search = {table};
    sqlite3_set_authorizer(handle, note_reading, &search);
    holds_statement(handle, sql);
    sqlite3_set_authorizer(handle, NULL, NULL);
    return search.is_read;
}

bool dc_lacks_table(const struct dc_error *fault)
{
    return fault->failed && strncmp(fault->cause, NO_SUCH_TABLE, strlen(NO_SUCH_TABLE)) == 0;
}
