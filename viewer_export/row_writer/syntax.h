/* How a table is spelled in one kind of file. */
#ifndef DC_SYNTAX_H
#define DC_SYNTAX_H

#include "row.h"
#include "text.h"
#include "writer.h"

/* A text of n bytes is spelled in at most DC_SPELLING_GROWTH * (n + 1). */
enum { DC_SPELLING_GROWTH = 6, DC_MOST_LEAD_BYTES = DC_MAX_NAME_BYTES + 8 };

/* A row is `row_start`, then each cell's lead with its value and `closing` if it has one, and then
 * `row_end`. */
struct dc_syntax {
    const char *extension;
    void (*write_head)(struct dc_writer *, const struct dc_table *);
    char *(*put_lead)(char *out, const struct dc_table *, size_t column, bool has_value);
    char *(*put_text)(char *out, const char *text, size_t length);
    char closing; /* or NUL for none */
    const char *row_start, *row_end, *foot;
};

/* Writes a cell's value, if it has one, and what closes it. Returns the end. */
char *dc_put_value(char *out, const struct dc_syntax *syntax, const struct dc_column *column,
                   struct dc_cell cell);

extern const struct dc_syntax dc_csv_syntax, dc_xml_syntax;

/* Writes printable UTF-8 as one cell that a spreadsheet takes as text. */
void dc_write_csv_text(struct dc_writer *writer, const char *text, size_t length);
/* Escapes printable UTF-8 for an element's content or a quoted attribute. */
void dc_write_xml_text(struct dc_writer *writer, const char *text, size_t length);

#endif
