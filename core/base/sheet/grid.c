#include "grid.h"

#include <csv.h>
#include <stdlib.h>
#include <string.h>

/* libcsv grows a cell by a fixed step, by default of 128 bytes. */
enum { CELL_GROWTH_BYTES = 1 << 16 };

struct builder {
    struct dc_grid *grid;
    struct dc_error *error;
    struct dc_grid_row row;
    bool row_has_text;
    uint32_t line;
};

static size_t blank_at(const char *text, size_t length)
{
    if (length >= 2 && memcmp(text, "\xC2\xA0", 2) == 0) /* no-break space */
        return 2;
    return length && strchr(" \t\r\n", text[0]);
}

static void trim(const char **text, size_t *length)
{
    for (size_t blank; (blank = blank_at(*text, *length));) {
        *text += blank;
        *length -= blank;
    }
    size_t kept = 0;
    for (size_t at = 0; at < *length;) {
        size_t blank = blank_at(*text + at, *length - at);
        at += blank ? blank : 1;
        kept = blank ? kept : at;
    }
    *length = kept;
}

static void end_cell(void *data, size_t length, void *context)
{
    struct builder *builder = context;
    struct dc_grid *grid = builder->grid;
    const char *cell = length ? data : "";
    trim(&cell, &length);

    char *text = dc_grow(builder->error, grid->text, &grid->text_capacity,
                         grid->text_length + length + 1, 1);
    if (!text)
        return;
    grid->text = text;
    uint32_t *cells = dc_grow(builder->error, grid->cells, &grid->cell_capacity,
                              grid->cell_count + 1, sizeof *cells);
    if (!cells)
        return;
    grid->cells = cells;

    cells[grid->cell_count++] = (uint32_t)grid->text_length;
    memcpy(text + grid->text_length, cell, length);
    text[grid->text_length + length] = '\0';
    grid->text_length += length + 1;
    builder->row.width++;
    builder->row_has_text |= length > 0;
}

static void end_row(int terminator, void *context)
{
    (void)terminator;
    struct builder *builder = context;
    struct dc_grid *grid = builder->grid;
    struct dc_grid_row *rows =
        dc_grow(builder->error, grid->rows, &grid->row_capacity, grid->row_count + 1, sizeof *rows);
    if (!rows)
        return;
    grid->rows = rows;
    if (builder->row_has_text)
        rows[grid->row_count++] = builder->row;
    builder->row = (struct dc_grid_row){(uint32_t)grid->cell_count, 0, builder->line + 1};
    builder->row_has_text = false;
}

static size_t line_length(const char *text)
{
    size_t length = strcspn(text, "\r\n");
    if (text[length] == '\r' && text[length + 1] == '\n')
        length++;
    return length + (text[length] != '\0');
}

static bool split(struct dc_grid *grid, struct dc_error *error, const char *text, char separator)
{
    *grid = (struct dc_grid){0};
    struct builder builder = {grid, error, .row.line = 1};
    struct csv_parser parser;
    csv_init(&parser, CSV_REPALL_NL);
    csv_set_blk_size(&parser, CELL_GROWTH_BYTES);
    csv_set_delim(&parser, (unsigned char)separator);

    /* Line by line, because libcsv does not count them. */
    for (size_t length; !error->failed && (length = line_length(text)); text += length) {
        builder.line++;
        if (csv_parse(&parser, text, length, end_cell, end_row, &builder) != length)
            dc_fail(error, "line %u: %s", builder.line, csv_strerror(csv_error(&parser)));
    }
    /* Stray quotes inside a cell are text; only one that swallows the rest is a fault. */
    csv_set_opts(&parser, CSV_STRICT | CSV_STRICT_FINI);
    if (csv_fini(&parser, end_cell, end_row, &builder) != 0)
        grid->open_quote_line = builder.row.line;
    csv_free(&parser);
    return !error->failed;
}

/* Commas lose a tie, since they also turn up inside the cells of files that use another separator.
 */
bool dc_grid_parse(struct dc_grid *grid, struct dc_error *error, const char *text,
                   size_t (*fit)(const struct dc_grid *, const void *context), const void *context)
{
    size_t best_fit = 0;
    char best = ',';
    for (const char *separator = "\t;|,"; *separator && !error->failed; separator++) {
        if (*separator != ',' && !strchr(text, *separator))
            continue;
        struct dc_grid tried;
        size_t its_fit = split(&tried, error, text, *separator) ? fit(&tried, context) : 0;
        if (its_fit > best_fit) {
            best_fit = its_fit;
            best = *separator;
        }
        dc_grid_free(&tried);
    }
    *grid = (struct dc_grid){0};
    return best_fit && !error->failed ? split(grid, error, text, best) : !error->failed;
}

const char *dc_grid_cell(const struct dc_grid *grid, size_t row, size_t column)
{
    if (column >= grid->rows[row].width)
        return "";
    return grid->text + grid->cells[grid->rows[row].first_cell + column];
}

void dc_grid_free(struct dc_grid *grid)
{
    free(grid->text);
    free(grid->cells);
    free(grid->rows);
    *grid = (struct dc_grid){0};
}
