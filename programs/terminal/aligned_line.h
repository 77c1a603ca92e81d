/* One line of a table on a terminal. Each field is padded to the width of its column, by the places
 * that its characters take on the screen. Blanks are added only when something follows them, so no
 * line ends in one. */
#ifndef DC_ALIGNED_LINE_H
#define DC_ALIGNED_LINE_H

#include <diagconv/plugin.h>

/* Starts zeroed. */
struct dc_aligned_line {
    char *text;
    size_t length, capacity;
    size_t held_blanks;
};

enum dc_alignment { DC_TO_THE_LEFT, DC_TO_THE_RIGHT };

/* Moves past the next character, and returns its width. A tab or a line feed counts as a blank. */
int dc_skip_character(struct dc_cell *text);
int dc_width_of(struct dc_cell text);

/* Adds a field, `gap` places behind the column before. A text that is wider than its column moves
 * the rest of the line on. */
void dc_line_add(struct dc_aligned_line *line, int gap, struct dc_cell text, int column_width,
                 enum dc_alignment alignment);
/* Returns the line's text, which stays valid until the next field is added, and starts a new line.
 */
const char *dc_line_end(struct dc_aligned_line *line);
void dc_line_free(struct dc_aligned_line *line);

#endif
