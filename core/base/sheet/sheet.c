#include "sheet.h"

#include "grid.h"
#include "text_file.h"

#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#define ABSENT SIZE_MAX

struct reading {
    const struct dc_sheet *sheet;
    struct dc_grid grid;
    size_t header_row;
    size_t *places; /* of the sheet's columns in the grid */
    const char **cells;
    unsigned *line; /* NULL unless the reading is strict */
};

static size_t place_in_row(const struct dc_grid *grid, size_t row, const char *heading)
{
    for (size_t place = 0; place < grid->rows[row].width; place++) {
        if (strcasecmp(dc_grid_cell(grid, row, place), heading) == 0)
            return place;
    }
    return ABSENT;
}

static bool is_header(const struct dc_sheet *sheet, const struct dc_grid *grid, size_t row)
{
    for (size_t column = 0; column < sheet->required_count; column++) {
        if (place_in_row(grid, row, sheet->columns[column]) == ABSENT)
            return false;
    }
    return true;
}

/* Returns the count of rows if there is no header. */
static size_t header_row_of(const struct dc_sheet *sheet, const struct dc_grid *grid)
{
    size_t row = 0;
    while (row < grid->row_count && !is_header(sheet, grid, row))
        row++;
    return row;
}

/* A grid fits by how many of the sheet's columns its header has. */
static size_t fit_as_sheet(const struct dc_grid *grid, const void *context)
{
    const struct dc_sheet *sheet = context;
    size_t row = header_row_of(sheet, grid);
    size_t fit = row < grid->row_count;
    for (size_t column = 0; row < grid->row_count && column < sheet->column_count; column++)
        fit += place_in_row(grid, row, sheet->columns[column]) != ABSENT;
    return fit;
}

static bool find_header(struct reading *reading, struct dc_error *error, const char *text)
{
    if (dc_grid_parse(&reading->grid, error, text, fit_as_sheet, reading->sheet) &&
        reading->grid.row_count) {
        reading->header_row = header_row_of(reading->sheet, &reading->grid);
        return true;
    }
    char headings[256] = "";
    for (size_t column = 0; column < reading->sheet->required_count; column++) {
        size_t length = strlen(headings);
        snprintf(headings + length, sizeof headings - length, "%s%s", column ? ", " : "",
                 reading->sheet->columns[column]);
    }
    return dc_fail(error, "no line is a header with the columns %s", headings);
}

static const char *take_row(const struct reading *reading, size_t row)
{
    const struct dc_grid *grid = &reading->grid;
    if (dc_grid_cell(grid, row, 0)[0] == '#' || is_header(reading->sheet, grid, row))
        return NULL;
    for (size_t place = grid->rows[reading->header_row].width; place < grid->rows[row].width;
         place++) {
        if (dc_grid_cell(grid, row, place)[0])
            return "it has more cells than there are columns: put text that holds the separator "
                   "in double quotes";
    }
    for (size_t column = 0; column < reading->sheet->column_count; column++)
        reading->cells[column] = dc_grid_cell(grid, row, reading->places[column]);
    return reading->sheet->take_row(reading->sheet->context, reading->cells);
}

static bool is_taken(const struct reading *reading, size_t place)
{
    for (size_t column = 0; column < reading->sheet->column_count; column++) {
        if (reading->places[column] == place)
            return true;
    }
    return false;
}

static void refuse_other_columns(const struct reading *reading, struct dc_error *error, size_t row)
{
    const struct dc_grid *grid = &reading->grid;
    if (dc_grid_cell(grid, row, 0)[0] == '#' || is_header(reading->sheet, grid, row))
        return;
    for (size_t place = 0; place < grid->rows[reading->header_row].width; place++) {
        if (dc_grid_cell(grid, row, place)[0] && !is_taken(reading, place))
            dc_fail(
                error,
                "line %u: \"%s\" stands under the heading \"%s\", which is unknown or there twice",
                grid->rows[row].line, dc_grid_cell(grid, row, place),
                dc_grid_cell(grid, reading->header_row, place));
    }
}

static void take_rows(struct reading *reading, struct dc_error *error)
{
    const struct dc_grid *grid = &reading->grid;
    for (size_t column = 0; column < reading->sheet->column_count; column++)
        reading->places[column] =
            place_in_row(grid, reading->header_row, reading->sheet->columns[column]);
    if (grid->open_quote_line)
        dc_fail(error, "line %u opens a quote that is never closed", grid->open_quote_line);
    for (size_t row = reading->header_row + 1; row < grid->row_count && !error->failed; row++) {
        if (reading->line) {
            *reading->line = grid->rows[row].line;
            refuse_other_columns(reading, error, row);
        }
        const char *refusal = take_row(reading, row);
        if (refusal)
            dc_fail(error, "line %u: %s", grid->rows[row].line, refusal);
    }
}

void dc_sheet_read(struct dc_error *error, const struct dc_sheet *sheet, const char *encoding)
{
    dc_sheet_read_strictly(error, sheet, encoding, NULL);
}

void dc_sheet_read_strictly(struct dc_error *error, const struct dc_sheet *sheet,
                            const char *encoding, unsigned *line)
{
    if (error->failed)
        return;
    struct reading reading = {
        .sheet = sheet,
        .places = dc_allocate(error, sheet->column_count * sizeof *reading.places),
        .cells = dc_allocate(error, sheet->column_count * sizeof *reading.cells),
    };
    reading.line = line;
    char *own_text = sheet->text ? NULL : dc_read_text_file(error, sheet->path, encoding);
    if (!error->failed && find_header(&reading, error, own_text ? own_text : sheet->text))
        take_rows(&reading, error);
    dc_blame(error, "%s", sheet->path);
    dc_grid_free(&reading.grid);
    free(own_text);
    free(reading.places);
    free(reading.cells);
}
