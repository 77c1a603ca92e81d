/* JSON pieces for outputs that are too large to build in memory. */
#ifndef DC_JSON_H
#define DC_JSON_H

#include "number.h"
#include "row.h"
#include "text.h"
#include "writer.h"

/* Longer text is cut, with an ellipsis. */
enum { DC_JSON_TEXT_LIMIT = 300, DC_JSON_GROWTH = 6 };
enum { DC_JSON_CELL_BYTES = DC_JSON_GROWTH * DC_JSON_TEXT_LIMIT + 8 };

/* The inside of a string, uncut, in at most DC_JSON_GROWTH times its length. */
char *dc_put_json_escaped(char *out, struct dc_cell text);

/* These write at most DC_JSON_CELL_BYTES, and return the end. Text must be printable UTF-8, and
 * comes out safe inside an HTML script element too. */
char *dc_put_json_text(char *out, struct dc_cell text);
/* A number where JSON has one for the type, else a string; null if the cell is empty. */
char *dc_put_json_value(char *out, const struct dc_column *column, const struct dc_cell *cell);
/* Always a string, so that JavaScript keeps all 64 bits. */
char *dc_put_json_string(char *out, const struct dc_column *column, const struct dc_cell *cell);

/* Members of an object, each after a comma and of at most DC_JSON_FIGURE_BYTES: the row's lengths
 * and counters. */
enum { DC_JSON_FIGURE_BYTES = DC_MAX_NAME_BYTES + DC_NUMBER_BYTES + 8 };
char *dc_put_json_figures(char *out, const struct dc_table *table, const struct dc_cell *row);

void dc_write_json_text(struct dc_writer *writer, const char *before, struct dc_cell text);

#endif
