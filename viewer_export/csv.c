/* CSV as RFC 4180 quotes it, with line feeds. */
#include "number.h"
#include "syntax.h"

/* Semicolons and tabs too, which many spreadsheets are set to split at. */
static const bool needs_quotes[256] = {
    [','] = true, ['"'] = true, ['\n'] = true, [';'] = true, ['\t'] = true,
};

static bool looks_like_formula(const char *text, size_t length)
{
    size_t at = 0;
    while (at < length && (text[at] == ' ' || text[at] == '\t' || text[at] == '\n'))
        at++;
    return at < length &&
           (text[at] == '=' || text[at] == '+' || text[at] == '-' || text[at] == '@');
}

static void write_text(struct dc_writer *writer, const char *text, size_t length)
{
    bool is_formula = looks_like_formula(text, length);
    bool is_quoted = false;
    for (size_t at = 0; at < length; at++)
        is_quoted |= needs_quotes[(unsigned char)text[at]];
    if (is_quoted)
        dc_write_char(writer, '"');
    if (is_formula)
        dc_write_char(writer, '\''); /* makes a spreadsheet take it as text */
    if (!is_quoted) {
        dc_write(writer, text, length);
        return;
    }
    for (size_t at = 0; at < length; at++) {
        if (text[at] == '"')
            dc_write_char(writer, '"');
        dc_write_char(writer, text[at]);
    }
    dc_write_char(writer, '"');
}

static void write_head(struct dc_writer *writer, const struct dc_table *table)
{
    for (size_t index = 0; index < table->column_count; index++) {
        dc_write_text(writer, table->columns[index].name);
        dc_write_char(writer, index + 1 < table->column_count ? ',' : '\n');
    }
}

static void write_cell(struct dc_writer *writer, const struct dc_column *column,
                       const struct dc_cell *cell)
{
    if (column->type == DC_TEXT)
        write_text(writer, cell->as.text, cell->length);
    else if (column->type == DC_BYTES)
        dc_write_hex(writer, cell->as.text, cell->length);
    else
        writer->end = dc_put_number(dc_writer_room(writer, DC_NUMBER_BYTES), column, cell);
}

static void write_row(struct dc_writer *writer, const struct dc_table *table,
                      const struct dc_cell *row)
{
    for (size_t index = 0; index < table->column_count; index++) {
        if (row[index].present)
            write_cell(writer, &table->columns[index], &row[index]);
        else if (table->column_count == 1)
            dc_write_text(writer, "\"\""); /* readers skip an empty line */
        dc_write_char(writer, ',');
    }
    writer->end[-1] = '\n';
}

const struct dc_syntax dc_csv_syntax = {"csv", write_head, write_row, ""};
