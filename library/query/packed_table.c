#include "packed_table.h"

#include "sql_value.h"

#include <stdlib.h>

/* No table of a log has a space in its name. */
#define MODULE "packed rows"
#define BLOCKS "packed blocks"

/* Once so many bytes wait, each group's become a block. Where blocks turn out to have fewer rows
 * than the least, grouping them costs more than it saves, and is left to SQLite. */
enum { MOST_WAITING_BYTES = 1 << 20, LEAST_ROWS_IN_BLOCK = 4 };
enum { MOST_KEYS = 8, MOST_CELLS = 2000 /* as SQLite has it by default */ };

struct bytes {
    char *data;
    size_t length, capacity;
};

/* A row is this, and then each cell as a byte with its SQLite type. A number then has its 8 bytes,
 * and a text or BLOB its length in 4 bytes and its data. A later log may have more cells. */
struct row_head {
    int64_t rowid, cell_count;
};

struct dc_packed_table {
    struct dc_database *database;
    char *name, *declaration;
    struct sqlite3_index_orderby keys[MOST_KEYS];
    int key_count;
    bool is_asking_for_keys, is_grouped;
    char *reading_by_group; /* the SQL for that */
    sqlite3_stmt *add_block;

    const struct dc_typed_table *table; /* of the log at hand */
    int sources[MOST_CELLS];            /* for each cell, its column in that, or DC_NO_COLUMN */
    struct row_head latest;
    struct bytes row, key;
    struct dc_map groups; /* from the cells of a key to the bytes of the rows that wait */
    size_t waiting_bytes, waiting_rows;
};

static void append(struct dc_error *error, struct bytes *bytes, const void *data, size_t length)
{
    if (!bytes->data || bytes->length + length > bytes->capacity) {
        char *grown = dc_grow(error, bytes->data, &bytes->capacity, bytes->length + length, 1);
        if (!grown)
            return;
        bytes->data = grown;
    }
    memcpy(bytes->data + bytes->length, data, length);
    bytes->length += length;
}

static inline void pack_cell(struct dc_error *error, struct bytes *bytes, struct dc_sql_value value)
{
    /* -0 becomes 0, as in an ordinary table, so that both go into one block. */
    if (value.type == SQLITE_FLOAT)
        value.cell.as.real += 0.0;
    append(error, bytes, &(char){(char)value.type}, 1);
    if (value.type == SQLITE_TEXT || value.type == SQLITE_BLOB) {
        append(error, bytes, &value.cell.length, sizeof value.cell.length);
        append(error, bytes, value.cell.as.text, value.cell.length);
    } else if (value.type != SQLITE_NULL) {
        append(error, bytes, &value.cell.as.u, sizeof value.cell.as.u);
    }
}

/* Returns where the next cell starts. */
static inline const char *unpack_cell(const char *at, struct dc_sql_value *value)
{
    value->type = (unsigned char)*at++;
    if (value->type == SQLITE_NULL)
        return at;
    if (value->type != SQLITE_TEXT && value->type != SQLITE_BLOB) {
        memcpy(&value->cell.as.u, at, sizeof value->cell.as.u);
        return at + sizeof value->cell.as.u;
    }
    memcpy(&value->cell.length, at, sizeof value->cell.length);
    value->cell.as.text = at + sizeof value->cell.length;
    return value->cell.as.text + value->cell.length;
}

/* ---- The virtual table ---- */

struct virtual_table {
    sqlite3_vtab base;
    struct dc_packed_table *packed;
};

struct cursor {
    sqlite3_vtab_cursor base;
    sqlite3_stmt *blocks;
    const char *next, *end; /* in the block at hand */
    bool has_ended;
    struct row_head head;
    struct dc_sql_value cells[MOST_CELLS];
};

static int connect_table(sqlite3 *handle, void *packed, int count, const char *const *arguments,
                         sqlite3_vtab **table, char **message)
{
    (void)count, (void)arguments, (void)message;
    int result = sqlite3_declare_vtab(handle, ((struct dc_packed_table *)packed)->declaration);
    struct virtual_table *own = result == SQLITE_OK ? calloc(1, sizeof *own) : NULL;
    if (!own)
        return result == SQLITE_OK ? SQLITE_NOMEM : result;
    own->packed = packed;
    *table = &own->base;
    return SQLITE_OK;
}

static int disconnect_table(sqlite3_vtab *table)
{
    free(table);
    return SQLITE_OK;
}

/* SQLite asks here whether the rows can come in the order of the query's groups. */
static int choose_order(sqlite3_vtab *table, sqlite3_index_info *wish)
{
    struct dc_packed_table *self = ((struct virtual_table *)table)->packed;
    if (self->is_asking_for_keys && wish->nOrderBy <= MOST_KEYS) {
        for (self->key_count = 0; self->key_count < wish->nOrderBy; self->key_count++)
            self->keys[self->key_count] = wish->aOrderBy[self->key_count];
    }
    bool is_in_order = self->is_grouped && wish->nOrderBy == self->key_count;
    for (int index = 0; is_in_order && index < self->key_count; index++)
        is_in_order = wish->aOrderBy[index].iColumn == self->keys[index].iColumn &&
                      wish->aOrderBy[index].desc == self->keys[index].desc;
    wish->idxNum = wish->orderByConsumed = is_in_order;
    return SQLITE_OK;
}

static int open_cursor(sqlite3_vtab *table, sqlite3_vtab_cursor **cursor)
{
    (void)table;
    struct cursor *own = calloc(1, sizeof *own);
    *cursor = own ? &own->base : NULL;
    return *cursor ? SQLITE_OK : SQLITE_NOMEM;
}

static int close_cursor(sqlite3_vtab_cursor *cursor)
{
    sqlite3_finalize(((struct cursor *)cursor)->blocks);
    free(cursor);
    return SQLITE_OK;
}

static int next_row(sqlite3_vtab_cursor *base)
{
    struct cursor *cursor = (struct cursor *)base;
    if (cursor->next == cursor->end) {
        const int result = sqlite3_step(cursor->blocks);
        cursor->has_ended = result != SQLITE_ROW;
        if (cursor->has_ended)
            return result == SQLITE_DONE ? SQLITE_OK : result;
        cursor->next = sqlite3_column_blob(cursor->blocks, 0);
        if (!cursor->next)
            return SQLITE_NOMEM;
        cursor->end = cursor->next + sqlite3_column_bytes(cursor->blocks, 0);
    }
    memcpy(&cursor->head, cursor->next, sizeof cursor->head);
    cursor->next += sizeof cursor->head;
    for (int64_t index = 0; index < cursor->head.cell_count; index++)
        cursor->next = unpack_cell(cursor->next, &cursor->cells[index]);
    return SQLITE_OK;
}

static int first_row(sqlite3_vtab_cursor *base, int is_by_group, const char *plan, int count,
                     sqlite3_value **constraints)
{
    (void)plan, (void)count, (void)constraints;
    const struct dc_packed_table *self = ((struct virtual_table *)base->pVtab)->packed;
    struct cursor *cursor = (struct cursor *)base;
    sqlite3_finalize(cursor->blocks);
    cursor->next = cursor->end = NULL;
    const int result = sqlite3_prepare_v2(
        self->database->handle,
        is_by_group ? self->reading_by_group : "SELECT data FROM \"" BLOCKS "\" ORDER BY rowid", -1,
        &cursor->blocks, NULL);
    return result == SQLITE_OK ? next_row(base) : result;
}

static int has_ended(sqlite3_vtab_cursor *cursor)
{
    return ((struct cursor *)cursor)->has_ended;
}

static int give_cell(sqlite3_vtab_cursor *base, sqlite3_context *result, int column)
{
    const struct cursor *cursor = (struct cursor *)base;
    const struct dc_cell *cell = &cursor->cells[column].cell;
    const int type = column < cursor->head.cell_count ? cursor->cells[column].type : SQLITE_NULL;
    if (type == SQLITE_INTEGER)
        sqlite3_result_int64(result, cell->as.i);
    else if (type == SQLITE_FLOAT)
        sqlite3_result_double(result, cell->as.real);
    else if (type == SQLITE_TEXT)
        sqlite3_result_text(result, cell->as.text, (int)cell->length, SQLITE_TRANSIENT);
    else if (type == SQLITE_BLOB)
        sqlite3_result_blob(result, cell->as.text, (int)cell->length, SQLITE_TRANSIENT);
    return SQLITE_OK;
}

static int give_rowid(sqlite3_vtab_cursor *cursor, sqlite3_int64 *rowid)
{
    *rowid = ((struct cursor *)cursor)->head.rowid;
    return SQLITE_OK;
}

static const sqlite3_module module = {
    .xCreate = connect_table,
    .xConnect = connect_table,
    .xBestIndex = choose_order,
    .xDisconnect = disconnect_table,
    .xDestroy = disconnect_table,
    .xOpen = open_cursor,
    .xClose = close_cursor,
    .xFilter = first_row,
    .xNext = next_row,
    .xEof = has_ended,
    .xColumn = give_cell,
    .xRowid = give_rowid,
};

/* ---- What the query does ---- */

/* How many steps of SQLite's plan start with the words. Its plans are no stable interface, but
 * where their words change, the query only gets an ordinary table. */
static int count_steps(sqlite3 *handle, const char *sql, const char *words)
{
    char *explained = sqlite3_mprintf("EXPLAIN QUERY PLAN %s", sql);
    sqlite3_stmt *plan = NULL;
    if (explained)
        sqlite3_prepare_v2(handle, explained, -1, &plan, NULL);
    int count = 0;
    while (plan && sqlite3_step(plan) == SQLITE_ROW) {
        const char *step = (const char *)sqlite3_column_text(plan, 3);
        count += step && strncmp(step, words, strlen(words)) == 0;
    }
    sqlite3_finalize(plan);
    sqlite3_free(explained);
    return count;
}

bool dc_query_only_scans(sqlite3 *handle, const char *sql)
{
    return count_steps(handle, sql, "SCAN ") == 1 &&
           count_steps(handle, sql, "") == 1 + count_steps(handle, sql, "USE TEMP B-TREE ");
}

/* The virtual table is declared just as the ordinary one is by now. */
static void copy_declaration(struct dc_packed_table *self)
{
    struct dc_database *database = self->database;
    sqlite3_stmt *found = dc_database_prepare(
        database, "SELECT sql FROM main.sqlite_master WHERE name = %Q", self->name);
    if (found && sqlite3_step(found) == SQLITE_ROW && sqlite3_column_text(found, 0)) {
        free(self->declaration);
        self->declaration =
            dc_copy_text(database->error, (const char *)sqlite3_column_text(found, 0));
    }
    dc_database_check(database, sqlite3_finalize(found));
}

/* For a moment a virtual table hides the ordinary one, and notes what the query asks of it. */
static void find_keys(struct dc_packed_table *self, const char *sql)
{
    copy_declaration(self);
    dc_database_run(self->database, "CREATE VIRTUAL TABLE temp.\"%w\" USING \"" MODULE "\"",
                    self->name);
    self->is_asking_for_keys = true;
    sqlite3_finalize(dc_database_prepare(self->database, "%s", sql));
    self->is_asking_for_keys = false;
    dc_database_run(self->database, "DROP TABLE temp.\"%w\"", self->name);
    self->is_grouped = self->key_count > 0;
    for (int index = 0; index < self->key_count; index++)
        self->is_grouped &= self->keys[index].iColumn >= 0; /* not the rowid */
}

/* ---- Packing ---- */

/* Such as "k0, k1 DESC, ". */
static struct dc_path list_keys(const struct dc_packed_table *self, bool with_direction)
{
    struct dc_path list = {""};
    for (int index = 0; index < self->key_count; index++)
        list = dc_path("%sk%d%s, ", list.text, index,
                       with_direction && self->keys[index].desc ? " DESC" : "");
    return list;
}

static void create_blocks(struct dc_packed_table *self)
{
    struct dc_database *database = self->database;
    const struct dc_path order = list_keys(self, true);
    dc_database_run(database,
                    "CREATE TABLE \"" BLOCKS "\" (%snumber INTEGER PRIMARY KEY, data);"
                    "CREATE INDEX \"" BLOCKS " by group\" ON \"" BLOCKS "\" (%snumber)",
                    list_keys(self, false).text, order.text);
    self->reading_by_group =
        dc_format(database->error, "SELECT data FROM \"" BLOCKS "\" ORDER BY %snumber", order.text);
    self->add_block =
        dc_database_prepare(database, "INSERT INTO \"" BLOCKS "\" VALUES (%.*sNULL, ?)",
                            2 * self->key_count, "?,?,?,?,?,?,?,?,");
}

struct dc_packed_table *dc_packed_table_open(struct dc_database *database, const char *name,
                                             const char *sql)
{
    struct dc_packed_table *self = dc_allocate(database->error, sizeof *self);
    if (!self)
        return NULL;
    self->database = database;
    self->name = dc_copy_text(database->error, name);
    dc_database_check(database, sqlite3_create_module(database->handle, MODULE, &module, self));
    if (count_steps(database->handle, sql, "USE TEMP B-TREE FOR GROUP BY"))
        find_keys(self, sql);
    create_blocks(self);
    return self;
}

bool dc_packed_table_has_name(const struct dc_packed_table *self, const char *name)
{
    return self && self->name && strcmp(self->name, name) == 0;
}

void dc_packed_table_begin_log(struct dc_packed_table *self, const struct dc_typed_table *table,
                               const bool *is_kept)
{
    sqlite3_stmt *all = dc_database_prepare(self->database, "SELECT * FROM \"%w\"", self->name);
    if (sqlite3_column_count(all) > MOST_CELLS)
        dc_fail(self->database->error, "the logs give %s too many columns", self->name);
    self->table = table;
    self->latest.cell_count = self->database->error->failed ? 0 : sqlite3_column_count(all);
    for (int cell = 0; cell < self->latest.cell_count; cell++) {
        const char *name =
            dc_allocated(self->database->error, (char *)sqlite3_column_name(all, cell));
        self->sources[cell] = DC_NO_COLUMN;
        for (size_t index = 0; name && index < table->column_count; index++) {
            if (is_kept[index] && strcmp(dc_typed_column(table, index)->name, name) == 0)
                self->sources[cell] = (int)index;
        }
    }
    sqlite3_finalize(all);
}

static void forget_groups(struct dc_packed_table *self)
{
    for (struct bytes *rows = NULL; (rows = dc_map_next(&self->groups, rows));)
        free(rows->data);
    dc_map_clear(&self->groups);
    self->waiting_bytes = self->waiting_rows = 0;
}

static void store_blocks(struct dc_packed_table *self)
{
    struct dc_database *database = self->database;
    for (const struct bytes *rows = NULL;
         !database->error->failed && (rows = dc_map_next(&self->groups, rows));) {
        const char *key = (const char *)(rows + 1);
        for (int index = 0; self->is_grouped && index < self->key_count; index++) {
            struct dc_sql_value value = {0};
            key = unpack_cell(key, &value);
            dc_database_check(database, dc_bind_value(self->add_block, index + 1, value));
        }
        dc_database_check(database, sqlite3_bind_blob64(self->add_block, self->key_count + 1,
                                                        rows->data, rows->length, SQLITE_STATIC));
        dc_database_check(database, sqlite3_step(self->add_block));
        sqlite3_reset(self->add_block);
        sqlite3_clear_bindings(self->add_block);
    }
    self->is_grouped &= self->waiting_bytes < MOST_WAITING_BYTES ||
                        self->waiting_rows >= LEAST_ROWS_IN_BLOCK * dc_map_count(&self->groups);
    forget_groups(self);
}

static void add_row(struct dc_packed_table *self, const struct dc_columns *part, size_t row)
{
    struct dc_error *error = self->database->error;
    const struct dc_typed_table *table = self->table;
    size_t starts[MOST_CELLS + 1];
    self->row.length = self->key.length = 0;
    self->latest.rowid++;
    append(error, &self->row, &self->latest, sizeof self->latest);
    for (int64_t index = 0; index < self->latest.cell_count; index++) {
        const size_t source = (size_t)self->sources[index];
        struct dc_sql_value value = {SQLITE_NULL};
        char text[DC_NUMBER_BYTES];
        if (self->sources[index] != DC_NO_COLUMN)
            value = dc_sql_value_of(&self->database->huge_count, dc_typed_column(table, source),
                                    dc_typed_cell(table, part, row, source), text);
        starts[index] = self->row.length;
        pack_cell(error, &self->row, value);
        starts[index + 1] = self->row.length;
    }
    for (int index = 0; self->is_grouped && !error->failed && index < self->key_count; index++) {
        const size_t *start = &starts[self->keys[index].iColumn];
        append(error, &self->key, self->row.data + start[0], start[1] - start[0]);
    }
    const char *key = self->key.length ? self->key.data : "";
    struct bytes *rows = dc_map_find(&self->groups, key, self->key.length);
    if (!rows)
        rows = dc_allocated(error, dc_map_add(&self->groups, key, self->key.length, sizeof *rows));
    if (rows && !error->failed)
        append(error, rows, self->row.data, self->row.length);
    self->waiting_bytes += self->row.length;
    self->waiting_rows++;
}

void dc_packed_table_add(struct dc_packed_table *self, const struct dc_columns *part)
{
    for (size_t row = 0; row < part->row_count && !self->database->error->failed; row++) {
        add_row(self, part, row);
        if (self->waiting_bytes >= MOST_WAITING_BYTES)
            store_blocks(self);
    }
}

void dc_packed_table_finish(struct dc_packed_table *self)
{
    store_blocks(self);
    copy_declaration(self);
    dc_database_run(self->database,
                    "DROP TABLE \"%w\"; CREATE VIRTUAL TABLE \"%w\" USING \"" MODULE "\"",
                    self->name, self->name);
}

void dc_packed_table_free(struct dc_packed_table *self)
{
    if (!self)
        return;
    sqlite3_finalize(self->add_block);
    forget_groups(self);
    free(self->row.data);
    free(self->key.data);
    free(self->reading_by_group);
    free(self->declaration);
    free(self->name);
    free(self);
}
