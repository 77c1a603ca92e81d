#include "names.h"

#include "c_header.h"
#include "columns.h"
#include "id.h"
#include "sheet/text_file.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

struct sheet {
    struct dc_grid grid;
    struct dc_name_columns columns;
};

/* A header counts for more than any number of rows. */
static size_t fit_as_names(const struct dc_grid *grid, const void *unused)
{
    (void)unused;
    const struct dc_name_columns columns = dc_find_name_columns(grid);
    return columns.named_rows + (columns.has_header ? SIZE_MAX / 2 : 0);
}

static void split(struct sheet *sheet, struct dc_error *error, const char *text)
{
    if (dc_grid_parse(&sheet->grid, error, text, fit_as_names, NULL) && sheet->grid.row_count)
        sheet->columns = dc_find_name_columns(&sheet->grid);
}

static const char *id_cell(const struct sheet *sheet, size_t row)
{
    return dc_grid_cell(&sheet->grid, row, sheet->columns.id_column);
}

static const char *name_cell(const struct sheet *sheet, size_t row)
{
    return dc_grid_cell(&sheet->grid, row, sheet->columns.name_column);
}

/* Blank cells, comments, rules such as "---", and a header again where files were joined. */
static bool says_nothing(const struct sheet *sheet, size_t row)
{
    const char *id = id_cell(sheet, row);
    return !id[strspn(id, "-=_*:")] || !name_cell(sheet, row)[0] ||
           dc_grid_cell(&sheet->grid, row, 0)[0] == '#' || dc_is_id_heading(id);
}

/* Titles, units or a header in other words, before the first id. */
static bool is_preamble(const struct sheet *sheet, size_t row)
{
    const char *id = id_cell(sheet, row);
    size_t first_digit = strcspn(id, "0123456789");
    if (sheet->columns.has_header)
        return !id[first_digit];
    return first_digit > 0;
}

static bool has_text_beyond_columns(const struct sheet *sheet, size_t row)
{
    for (size_t column = sheet->columns.width; column < sheet->grid.rows[row].width; column++) {
        const char *cell = dc_grid_cell(&sheet->grid, row, column);
        if (cell[0])
            return cell[0] != '#';
    }
    return false;
}

static const char *first_bare_hex(const struct sheet *sheet)
{
    for (size_t row = sheet->columns.first_row; row < sheet->grid.row_count; row++) {
        if (!says_nothing(sheet, row) &&
            dc_parse_id(id_cell(sheet, row), false).spelling == DC_ID_BARE_HEX)
            return id_cell(sheet, row);
    }
    return NULL;
}

static bool check_row(const struct sheet *sheet, struct dc_error *error, size_t row,
                      struct dc_id id, const char *bare_hex)
{
    const char *cell = id_cell(sheet, row);
    if (id.spelling == DC_NOT_AN_ID || id.value > UINT32_MAX)
        return dc_fail(error, "\"%s\" is not an id: write a 32-bit number, as 45248 or 0xB0C0",
                       cell);
    if (id.spelling == DC_ID_AMBIGUOUS)
        return dc_fail(error, "the id \"%s\" has either decimals or thousands: write digits only",
                       cell);
    if (id.spelling == DC_ID_DIGITS && id.value > 9 && bare_hex && !sheet->columns.ids_are_hex)
        return dc_fail(error,
                       "the id \"%s\" may be decimal, or hex like \"%s\": write 0x before hex "
                       "ids, or head their column \"id (hex)\"",
                       cell, bare_hex);
    if (has_text_beyond_columns(sheet, row))
        return dc_fail(error, "it has more cells than there are columns: put a name that holds "
                              "the separator in double quotes");
    return true;
}

static void collect(struct dc_names *names, struct dc_error *error, const struct sheet *sheet)
{
    const char *bare_hex = first_bare_hex(sheet);
    for (size_t row = sheet->columns.first_row; row < sheet->grid.row_count; row++) {
        struct dc_id id = dc_parse_id(id_cell(sheet, row), sheet->columns.ids_are_hex);
        if (says_nothing(sheet, row) ||
            (!names->count && id.spelling == DC_NOT_AN_ID && is_preamble(sheet, row)))
            continue;
        uint32_t line = sheet->grid.rows[row].line;
        if (!check_row(sheet, error, row, id, bare_hex)) {
            dc_blame(error, "line %u", line);
            return;
        }
        names->entries[names->count++] =
            (struct dc_name){(uint32_t)id.value, line, name_cell(sheet, row)};
    }
}

static int compare_ids(const void *a, const void *b)
{
    uint32_t x = ((const struct dc_name *)a)->id;
    uint32_t y = ((const struct dc_name *)b)->id;
    return (x > y) - (x < y);
}

static void sort_and_check(struct dc_names *names, struct dc_error *error)
{
    qsort(names->entries, names->count, sizeof *names->entries, compare_ids);
    for (size_t index = 1; index < names->count; index++) {
        const struct dc_name *a = &names->entries[index - 1];
        const struct dc_name *b = &names->entries[index];
        if (a->id == b->id && strcmp(a->text, b->text) != 0)
            dc_fail(error, "id %u is \"%s\" on line %u, but \"%s\" on line %u", a->id, a->text,
                    a->line, b->text, b->line);
    }
}

static bool check_sheet(const struct sheet *sheet, struct dc_error *error)
{
    if (sheet->grid.open_quote_line)
        return dc_fail(error, "line %u opens a quote that is never closed",
                       sheet->grid.open_quote_line);
    if (sheet->columns.ids_are_unsure)
        return dc_fail(error, "more than one column could hold the ids: add a header that calls "
                              "two of them \"id\" and \"name\"");
    return true;
}

static void read_sheet(struct dc_names *names, struct dc_error *error, struct sheet *sheet)
{
    if (check_sheet(sheet, error))
        names->entries = dc_allocate(error, sheet->grid.row_count * sizeof *names->entries);
    if (names->entries) {
        collect(names, error, sheet);
        sort_and_check(names, error);
    }
    names->text = sheet->grid.text; /* the entries point into it */
    sheet->grid.text = NULL;
}

static bool is_named_like_source(const char *path)
{
    static const char *const endings[] = {".h", ".hh", ".hpp", ".hxx", ".c", ".cc", ".cpp", ".i"};
    const char *ending = strrchr(path, '.');
    for (size_t index = 0; ending && index < sizeof endings / sizeof *endings; index++) {
        if (strcasecmp(ending, endings[index]) == 0)
            return true;
    }
    return false;
}

bool dc_names_read(struct dc_names *names, struct dc_error *error, const char *path,
                   const char *encoding)
{
    *names = (struct dc_names){0};
    struct sheet sheet = {0};
    char *text = dc_read_text_file(error, path, encoding);
    if (text && !is_named_like_source(path))
        split(&sheet, error, text);
    if (!error->failed && (sheet.columns.named_rows || sheet.columns.has_header)) {
        read_sheet(names, error, &sheet);
    } else if (!error->failed) {
        dc_read_c_header(names, error, text);
        if (!names->count)
            dc_fail(error, "no line has an id and a name, as in 0xB0C0,LTE RRC message or in "
                           "#define DECODE 1");
    }
    free(text);
    dc_grid_free(&sheet.grid);
    dc_blame(error, "%s", path);
    return !error->failed;
}

const char *dc_names_find(const struct dc_names *names, uint32_t id)
{
    const struct dc_name key = {.id = id};
    const struct dc_name *found =
        names->count ? bsearch(&key, names->entries, names->count, sizeof key, compare_ids) : NULL;
    return found ? found->text : NULL;
}

void dc_names_free(struct dc_names *names)
{
    free(names->entries);
    free(names->text);
}
