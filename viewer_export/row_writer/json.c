#include "json.h"

#include "row.h"

static const char *const escapes[256] = {
    ['"'] = "\\\"", ['\\'] = "\\\\", ['\n'] = "\\n", ['\t'] = "\\t", ['<'] = "\\u003C",
};

char *dc_put_json_escaped(char *out, struct dc_cell text)
{
    for (size_t at = 0; at < text.length; at++) {
        const char *escape = escapes[(unsigned char)text.as.text[at]];
        if (escape)
            out = stpcpy(out, escape);
        else
            *out++ = text.as.text[at];
    }
    return out;
}

char *dc_put_json_text(char *out, struct dc_cell text)
{
    struct dc_cell kept = dc_text_within(text, DC_JSON_TEXT_LIMIT);
    out = dc_put_json_escaped(stpcpy(out, "\""), kept);
    return stpcpy(out, kept.length < text.length ? "…\"" : "\"");
}

char *dc_put_json_string(char *out, const struct dc_column *column, const struct dc_cell *cell)
{
    if (column->type == DC_TEXT)
        return dc_put_json_text(out, *cell);
    *out++ = '"';
    if (cell->present && column->type != DC_BYTES)
        out = dc_put_number(out, column, cell);
    if (cell->present && column->type == DC_BYTES)
        out = dc_put_hex(out, cell->as.text,
                         cell->length < DC_JSON_TEXT_LIMIT ? cell->length : DC_JSON_TEXT_LIMIT);
    *out++ = '"';
    return out;
}

char *dc_put_json_value(char *out, const struct dc_column *column, const struct dc_cell *cell)
{
    if (!cell->present)
        return stpcpy(out, "null");
    return dc_is_quantity(column) ? dc_put_number(out, column, cell)
                                  : dc_put_json_string(out, column, cell);
}

static char *put_members(char *out, const struct dc_table *table, const struct dc_cell *row,
                         enum dc_role role)
{
    for (size_t index = 0; index < table->column_count; index++) {
        const struct dc_column *column = table->columns[index];
        if (column->role == role && row[index].present && dc_is_quantity(column)) {
            out = stpcpy(stpcpy(stpcpy(out, ",\""), column->name), "\":");
            out = dc_put_number(out, column, &row[index]);
        }
    }
    return out;
}

char *dc_put_json_figures(char *out, const struct dc_table *table, const struct dc_cell *row)
{
    return put_members(put_members(out, table, row, DC_LENGTH), table, row, DC_COUNTER);
}

void dc_write_json_text(struct dc_writer *writer, const char *before, struct dc_cell text)
{
    dc_write_text(writer, before);
    writer->end = dc_put_json_text(dc_writer_room(writer, DC_JSON_CELL_BYTES), text);
}
