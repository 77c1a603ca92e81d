#include "mentions.h"

#include "model.h"
#include "text.h"
#include "utc_text.h"

#include <ctype.h>
#include <stdlib.h>

#define OPENING_QUOTES "'\"`["
#define TIME_MARK " COLLATE [" DC_UTC_COLLATION "]"

/* A word in lower case and without its quotes, or one other character. No name is so long that
 * cutting a word short could matter. */
struct token {
    char text[2 * DC_MAX_NAME_BYTES];
    char quote;
    bool is_word;
};

struct word {
    char text[2 * DC_MAX_NAME_BYTES];
    size_t count_as_table;
};

static const char *after(const char *sql, const char *end)
{
    const char *found = strstr(sql, end);
    return found ? found + strlen(end) : sql + strlen(sql);
}

static const char *skip_blanks(const char *sql)
{
    for (;;) {
        if (isspace((unsigned char)*sql))
            sql++;
        else if (strncmp(sql, "\xEF\xBB\xBF", 3) == 0) /* a query may come from a saved file */
            sql += 3;
        else if (strncmp(sql, "--", 2) == 0)
            sql = after(sql, "\n");
        else if (strncmp(sql, "/*", 2) == 0)
            sql = after(sql + 2, "*/");
        else
            return sql;
    }
}

static bool is_in_word(char character)
{
    return isalnum((unsigned char)character) || character == '_' || character == '$' ||
           (unsigned char)character >= 0x80;
}

/* Returns what follows the token. */
static const char *read_token(struct token *token, const char *sql)
{
    *token = (struct token){.quote = strchr(OPENING_QUOTES, *sql) ? *sql : '\0'};
    token->is_word = token->quote || is_in_word(*sql);
    const char *start = sql + (token->quote != '\0');
    const char *end = sql + 1;
    if (token->quote)
        end = strchrnul(start, token->quote == '[' ? ']' : token->quote);
    while (!token->quote && token->is_word && is_in_word(*end))
        end++;
    for (size_t at = 0; start + at < end && at + 1 < sizeof token->text; at++)
        token->text[at] = (char)tolower((unsigned char)start[at]);
    return end + (token->quote && *end);
}

static bool is_one_of(const struct token *token, const char *const *texts)
{
    while (*texts && strcmp(token->text, *texts) != 0)
        texts++;
    return *texts && !token->quote;
}

#define IS_ONE_OF(token, ...) is_one_of(token, (const char *const[]){__VA_ARGS__, NULL})

static void take_token(struct dc_mentions *mentions, struct dc_error *error,
                       const struct token *before, const struct token *token)
{
    mentions->takes_all_columns |=
        IS_ONE_OF(token, "natural") || (token->is_word && IS_ONE_OF(before, "in")) ||
        (IS_ONE_OF(token, "*") && IS_ONE_OF(before, "select", "distinct", "all", ",", "."));
    mentions->has_quoted_code |= token->quote == '\'' && strncmp(token->text, "0x", 2) == 0;
    if (!token->is_word)
        return;
    size_t length = strlen(token->text);
    struct word *word = dc_map_find(&mentions->words, token->text, length);
    if (!word)
        word = dc_allocated(error, dc_map_add(&mentions->words, token->text, length, sizeof *word));
    if (!word)
        return;
    memcpy(word->text, token->text, sizeof word->text);
    word->count_as_table += IS_ONE_OF(before, "from", "join", "in", ",", "(", ".");
}

/* SQL gives a table a prefix if its own name is taken, so the name without that is selected too. */
static void select_words(struct dc_mentions *mentions, struct dc_error *error)
{
    struct dc_texts *tables = &mentions->selection.tables;
    struct dc_texts *columns = &mentions->selection.columns;
    size_t count = dc_map_count(&mentions->words);
    tables->items = dc_allocate(error, 2 * count * sizeof *tables->items);
    columns->items = dc_allocate(error, count * sizeof *columns->items);
    for (const struct word *word = NULL;
         !error->failed && (word = dc_map_next(&mentions->words, word));) {
        const char *own_name = word->text;
        while (strstr(own_name, DC_YIELDED_PREFIX) == own_name)
            own_name += strlen(DC_YIELDED_PREFIX);
        if (word->count_as_table) {
            tables->items[tables->count++] = word->text;
            tables->items[tables->count++] = own_name;
        }
        if (!mentions->takes_all_columns)
            columns->items[columns->count++] = word->text;
    }
    /* Some problems are only met while a table is made. */
    mentions->selection.counts_all_tables = dc_mentions_of_table(mentions, "problems") > 0;
}

bool dc_mentions_read(struct dc_mentions *mentions, struct dc_error *error, const char *sql)
{
    *mentions = (struct dc_mentions){0};
    for (struct token before = {0}, token; *(sql = skip_blanks(sql)); before = token) {
        sql = read_token(&token, sql);
        take_token(mentions, error, &before, &token);
    }
    select_words(mentions, error);
    return !error->failed;
}

char *dc_mark_times(const char *sql)
{
    sqlite3_str *marked = sqlite3_str_new(NULL);
    uint64_t open_calls = 0; /* a bit for each open bracket, which is set if it gives a time */
    for (struct token before = {0}, token; *skip_blanks(sql); before = token) {
        const char *end = read_token(&token, skip_blanks(sql));
        sqlite3_str_append(marked, sql, (int)(end - sql));
        sql = end;
        bool is_time =
            token.quote == '\'' && dc_read_utc(token.text, strlen(token.text), &(int64_t){0});
        if (IS_ONE_OF(&token, "(")) {
            open_calls = open_calls << 1 | IS_ONE_OF(&before, "date", "datetime", "strftime");
        } else if (IS_ONE_OF(&token, ")")) {
            is_time = open_calls & 1;
            open_calls >>= 1;
        }
        /* After AS stands a name, and a doubled quote continues the text. */
        if (is_time && !IS_ONE_OF(&before, "as") && *sql != '\'')
            sqlite3_str_appendall(marked, TIME_MARK);
    }
    return sqlite3_str_finish(marked);
}

char *dc_unmarked_heading(sqlite3_stmt *statement, int column)
{
    char *name = sqlite3_mprintf("%s", sqlite3_column_name(statement, column));
    for (char *mark = name; mark && (mark = strstr(mark, TIME_MARK));)
        memmove(mark, mark + strlen(TIME_MARK), strlen(mark) - strlen(TIME_MARK) + 1);
    return name;
}

void dc_mentions_free(struct dc_mentions *mentions)
{
    dc_map_clear(&mentions->words);
    free((void *)mentions->selection.tables.items);
    free((void *)mentions->selection.columns.items);
}

size_t dc_mentions_of_table(const struct dc_mentions *mentions, const char *name)
{
    const struct word *word = dc_map_find(&mentions->words, name, strlen(name));
    return word ? word->count_as_table : 0;
}

bool dc_mentions_column(const struct dc_mentions *mentions, const char *name)
{
    return mentions->takes_all_columns || dc_map_find(&mentions->words, name, strlen(name));
}

bool *dc_mentioned_columns(const struct dc_mentions *mentions, struct dc_error *error,
                           const struct dc_typed_table *table)
{
    if (!dc_mentions_of_table(mentions, table->name))
        return NULL;
    bool *is_kept = dc_allocate(error, table->column_count * sizeof *is_kept);
    bool keeps_any = false;
    for (size_t index = 0; is_kept && index < table->column_count; index++) {
        is_kept[index] = dc_mentions_column(mentions, dc_typed_column(table, index)->name);
        keeps_any |= is_kept[index];
    }
    if (is_kept && !keeps_any)
        is_kept[table->added_count] = true; /* mostly a number, and shorter than the input's path */
    return is_kept;
}
