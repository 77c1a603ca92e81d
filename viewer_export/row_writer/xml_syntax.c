/* XML as schema/table.xsd describes it: a row is an element, and its cells are attributes. */
#include "syntax.h"

/* A parser would turn a literal tab or line feed in an attribute into a space. */
static const char *const entities[256] = {
    ['<'] = "&lt;",   ['>'] = "&gt;",  ['&'] = "&amp;",
    ['"'] = "&quot;", ['\t'] = "&#9;", ['\n'] = "&#10;",
};

static char *put_text(char *out, const char *text, size_t length)
{
    for (size_t at = 0; at < length; at++) {
        const char *entity = entities[(unsigned char)text[at]];
        if (entity)
            out = stpcpy(out, entity);
        else
            *out++ = text[at];
    }
    return out;
}

static void write_head(struct dc_writer *writer, const struct dc_table *table)
{
    dc_write_format(writer,
                    "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                    "<table name=\"%s\" kind=\"%s\">\n<columns>\n",
                    table->name, dc_kind_name(table->kind));
    for (size_t index = 0; index < table->column_count; index++) {
        const struct dc_column *column = table->columns[index];
        dc_write_format(writer, "<column name=\"%s\" type=\"%s\"", column->name,
                        dc_type_name(column->type));
        if (column->unit[0]) {
            dc_write_text(writer, " unit=\"");
            dc_write_xml_text(writer, column->unit, strlen(column->unit));
            dc_write_char(writer, '"');
        }
        dc_write_text(writer, "/>\n");
    }
    dc_write_text(writer, "</columns>\n");
}

static char *put_lead(char *out, const struct dc_table *table, size_t column, bool has_value)
{
    return has_value ? stpcpy(stpcpy(stpcpy(out, " "), table->columns[column]->name), "=\"") : out;
}

const struct dc_syntax dc_xml_syntax = {"xml", write_head, put_lead, put_text,
                                        '"',   "<row",     "/>\n",   "</table>\n"};
