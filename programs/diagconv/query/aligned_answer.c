/* Prints an answer for a terminal: numbers to the right of their column, text to the left.
 *
 * Widths are known only from the rows, and an answer may have any number of them. So the rows are
 * held back a block at a time. A later block can widen a column, and then repeats the headings. */
#include "aligned_line.h"
#include "answer.h"

#include <stdlib.h>

enum { BLOCK_CELLS = 1 << 16, BLOCK_BYTES = 1 << 20, GAP = 2 };
/* A wider text does not widen its column for all other rows. One of more bytes is cut. */
enum { MOST_WIDTH = 80, MOST_TEXT_BYTES = 8 << 10 };
#define ELLIPSIS "…"

struct held_cell {
    size_t offset, length;
};

struct layout {
    size_t width;
    bool has_number;
};

struct block {
    struct dc_answer *answer;
    struct dc_writer *out;
    struct layout *layouts;
    bool has_widened;
    struct held_cell *cells; /* row by row, the headings first */
    size_t cell_count, cell_capacity;
    char *text;
    size_t text_length, text_capacity;
};

/* Line feeds and tabs would break the columns, so they are spelled \n and \t. */
static char *put_on_one_line(char *out, struct dc_value value)
{
    size_t length = dc_text_within(dc_data(value.text, value.length), MOST_TEXT_BYTES).length;
    for (size_t at = 0; at < length; at++) {
        char character = value.text[at];
        if (character == '\n' || character == '\t')
            out = mempcpy(out, character == '\n' ? "\\n" : "\\t", 2);
        else
            *out++ = character;
    }
    return length < value.length ? stpcpy(out, ELLIPSIS) : out;
}

static bool hold(struct block *block, struct layout *layout, struct dc_value value)
{
    struct dc_error *error = block->answer->error;
    struct held_cell *cells =
        dc_grow(error, block->cells, &block->cell_capacity, block->cell_count + 1, sizeof *cells);
    block->cells = cells ? cells : block->cells;
    char *text = dc_grow(error, block->text, &block->text_capacity,
                         block->text_length + 2 * (size_t)MOST_TEXT_BYTES + sizeof ELLIPSIS, 1);
    block->text = text ? text : block->text;
    if (!cells || !text)
        return false;
    char *start = text + block->text_length;
    size_t length = (size_t)(put_on_one_line(start, value) - start);
    size_t width = (size_t)dc_width_of(dc_data(start, length));
    cells[block->cell_count++] = (struct held_cell){block->text_length, length};
    block->text_length += length;
    layout->has_number |= value.kind == DC_NUMBER_VALUE;
    if (width > layout->width && layout->width < MOST_WIDTH) {
        layout->width = width < MOST_WIDTH ? width : MOST_WIDTH;
        block->has_widened = true;
    }
    return true;
}

static bool hold_row(struct block *block, struct dc_value (*value_at)(struct dc_answer *, size_t))
{
    for (size_t column = 0; column < block->answer->column_count; column++) {
        if (!hold(block, &block->layouts[column], value_at(block->answer, column)))
            return false;
    }
    return true;
}

static void repeat(struct dc_writer *out, char character, size_t count)
{
    while (count--)
        dc_write_char(out, character);
}

static void print_row(const struct block *block, const struct held_cell *cells)
{
    struct dc_aligned_line line = {0};
    for (size_t column = 0; column < block->answer->column_count; column++) {
        const struct layout *layout = &block->layouts[column];
        dc_line_add(&line, column ? GAP : 0,
                    dc_data(block->text + cells[column].offset, cells[column].length),
                    (int)layout->width, layout->has_number ? DC_TO_THE_RIGHT : DC_TO_THE_LEFT);
    }
    dc_write_text(block->out, dc_line_end(&line));
    dc_write_char(block->out, '\n');
    dc_line_free(&line);
}

static void print_headings(const struct block *block)
{
    print_row(block, block->cells);
    for (size_t column = 0; column < block->answer->column_count; column++) {
        repeat(block->out, ' ', column ? GAP : 0);
        repeat(block->out, '-', block->layouts[column].width);
    }
    dc_write_char(block->out, '\n');
}

/* Keeps only the headings. */
static void print_block(struct block *block)
{
    size_t columns = block->answer->column_count;
    if (block->has_widened)
        print_headings(block);
    for (size_t first = columns; first < block->cell_count; first += columns)
        print_row(block, block->cells + first);
    block->has_widened = false;
    block->cell_count = columns;
    block->text_length = block->cells[columns - 1].offset + block->cells[columns - 1].length;
}

void dc_print_answer_aligned(struct dc_answer *answer, struct dc_writer *out)
{
    struct block block = {answer, out,
                          dc_allocate(answer->error, answer->column_count * sizeof *block.layouts)};
    bool is_held = block.layouts && hold_row(&block, dc_answer_heading) && block.cells;
    while (is_held && dc_answer_next(answer)) {
        is_held = hold_row(&block, dc_answer_value);
        if (is_held && (block.cell_count >= BLOCK_CELLS || block.text_length >= BLOCK_BYTES))
            print_block(&block);
    }
    if (is_held)
        print_block(&block);
    free(block.layouts);
    free(block.cells);
    free(block.text);
}
