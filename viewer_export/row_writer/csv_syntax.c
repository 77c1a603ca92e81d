/* CSV as RFC 4180 quotes it, with line feeds. */
#include "syntax.h"

/* Semicolons and tabs too, which many spreadsheets are set to split at. */
static bool needs_quotes(const char *text, size_t length)
{
    unsigned char found = 0;
    for (size_t at = 0; at < length; at++)
        found |= (text[at] == ',') | (text[at] == '"') | (text[at] == '\n') | (text[at] == ';') |
                 (text[at] == '\t');
    return found;
}

static bool looks_like_formula(const char *text, size_t length)
{
    size_t at = 0;
    while (at < length && (text[at] == ' ' || text[at] == '\t' || text[at] == '\n'))
        at++;
    return at < length &&
           (text[at] == '=' || text[at] == '+' || text[at] == '-' || text[at] == '@');
}

static char *put_text(char *out, const char *text, size_t length)
{
    bool is_quoted = needs_quotes(text, length);
    if (is_quoted)
        *out++ = '"';
    if (looks_like_formula(text, length))
        *out++ = '\''; /* makes a spreadsheet take it as text */
    if (!is_quoted)
        return length ? mempcpy(out, text, length) : out;
    for (size_t at = 0; at < length; at++) {
        if (text[at] == '"')
            *out++ = '"';
        *out++ = text[at];
    }
    *out++ = '"';
    return out;
}

static void write_head(struct dc_writer *writer, const struct dc_table *table)
{
    for (size_t index = 0; index < table->column_count; index++) {
        dc_write_text(writer, table->columns[index]->name);
        dc_write_char(writer, index + 1 < table->column_count ? ',' : '\n');
    }
}

static char *put_lead(char *out, const struct dc_table *table, size_t column, bool has_value)
{
    if (table->column_count == 1 && !has_value)
        return stpcpy(out, "\"\""); /* readers skip an empty line */
    *out = ',';
    return out + (column > 0);
}

const struct dc_syntax dc_csv_syntax = {"csv", write_head, put_lead, put_text, '\0', "", "\n", ""};
