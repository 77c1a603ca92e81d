#include "syntax.h"

#include "number.h"

#include <stdlib.h>

char *dc_put_value(char *out, const struct dc_syntax *syntax, const struct dc_column *column,
                   struct dc_cell cell)
{
    if (!cell.present)
        return out;
    if (column->type == DC_TEXT)
        out = syntax->put_text(out, cell.as.text, cell.length);
    else if (column->type == DC_BYTES)
        out = dc_put_hex(out, cell.as.text, cell.length);
    else
        out = dc_put_cell(out, column, &cell);
    *out = syntax->closing;
    return out + (syntax->closing != '\0');
}

static void write_text(struct dc_writer *writer, const struct dc_syntax *syntax, const char *text,
                       size_t length)
{
    size_t most = DC_SPELLING_GROWTH * (length + 1);
    if (most <= DC_WRITER_BYTES) {
        writer->end = syntax->put_text(dc_writer_room(writer, most), text, length);
        return;
    }
    char *spelled = dc_allocated(writer->error, malloc(most));
    if (spelled)
        dc_write(writer, spelled, (size_t)(syntax->put_text(spelled, text, length) - spelled));
    free(spelled);
}

void dc_write_csv_text(struct dc_writer *writer, const char *text, size_t length)
{
    write_text(writer, &dc_csv_syntax, text, length);
}

void dc_write_xml_text(struct dc_writer *writer, const char *text, size_t length)
{
    write_text(writer, &dc_xml_syntax, text, length);
}
