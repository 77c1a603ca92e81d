#include "section_view.h"

#include "aligned_line.h"
#include "field.h"
#include "merge/merge.h"
#include "path.h"

#include <inttypes.h>

enum { GAP = 2, HEADING_LINES = 2, NARROW_TEXT = 24 };

/* A table takes the first of these in which it fits. */
static const struct dc_field_style styles[] = {
    {DC_WIDEST_TEXT}, {DC_WIDEST_TEXT, true}, {NARROW_TEXT, true}};

struct printed_column {
    struct dc_field fields[HEADING_LINES + DC_SECTION_ROWS];
    int width;
    bool is_number;
    bool is_figure; /* it is not needed to tell the rows apart */
};

struct layout {
    struct printed_column columns[DC_SECTION_COLUMNS];
    size_t count;
    int width;
};

/* ---- A table ---- */

static void add_column(struct layout *layout, const struct dc_section *section, size_t number,
                       struct dc_field_style style)
{
    const struct dc_column *column = section->table->columns[number];
    const struct dc_heading heading = dc_heading_of(column);
    struct printed_column *printed = &layout->columns[layout->count++];
    *printed = (struct printed_column){{heading.name, heading.unit},
                                       .is_number = dc_is_quantity(column),
                                       .is_figure = dc_is_quantity(column) && !column->is_key};
    for (size_t row = 0; row < section->row_count; row++)
        printed->fields[HEADING_LINES + row] = dc_field_of_cell(section, row, number, style);
    for (size_t line = 0; line < HEADING_LINES + section->row_count; line++) {
        if (printed->fields[line].width > printed->width)
            printed->width = printed->fields[line].width;
    }
    layout->width += GAP + printed->width;
}

/* Drops the last figure, or else the last column. */
static void drop_column(struct layout *layout)
{
    size_t place = layout->count - 1;
    for (size_t index = 0; index < layout->count; index++)
        place = layout->columns[index].is_figure ? index : place;
    struct printed_column *dropped = &layout->columns[place];
    layout->width -= GAP + dropped->width;
    memmove(dropped, dropped + 1, (--layout->count - place) * sizeof *dropped);
}

static void lay_out(struct layout *layout, const struct dc_section *section)
{
    size_t style = 0;
    do {
        layout->count = 0;
        layout->width = 0;
        for (size_t index = section->shared_count; index < section->column_count; index++)
            add_column(layout, section, section->columns[index], styles[style]);
    } while (layout->width > DC_SCREEN_WIDTH && ++style < DC_COUNT(styles));
    while (layout->width > DC_SCREEN_WIDTH)
        drop_column(layout);
}

/* A line of units is left out if it would be empty. */
static void print_fields(struct dc_screen *screen, const struct layout *layout, size_t number)
{
    struct dc_aligned_line line = {0};
    for (size_t index = 0; index < layout->count; index++) {
        const struct printed_column *column = &layout->columns[index];
        dc_line_add(&line, GAP, dc_text(column->fields[number].text), column->width,
                    column->is_number ? DC_TO_THE_RIGHT : DC_TO_THE_LEFT);
    }
    if (line.length)
        dc_screen_line(screen, dc_line_end(&line));
    dc_line_free(&line);
}

/* Such as "mean 21.5 packets". */
static struct dc_path phrase_of(const struct dc_section *section, size_t column)
{
    const struct dc_heading heading = dc_heading_of(section->table->columns[column]);
    const char *unit = heading.unit.text;
    return dc_path("%s %s%s%s", heading.name.text,
                   dc_field_of_cell(section, 0, column, styles[0]).text,
                   strchr("%/", unit[0]) ? "" : " ", unit);
}

/* Such as "stages (10 of 12 rows, codec h264): A stage of the codec." A description that would not
 * fit on the line is left out. */
static void print_title(struct dc_screen *screen, const struct dc_section *section, size_t dropped)
{
    struct dc_path remarks = {""};
    if (section->rows_seen > section->row_count)
        remarks = dc_path(", %zu of %" PRIu64 " rows", section->row_count, section->rows_seen);
    if (dropped)
        remarks = dc_path("%s, no room for %zu more column%s", remarks.text, dropped,
                          dropped > 1 ? "s" : "");
    for (size_t index = 0; index < section->shared_count; index++)
        remarks = dc_path("%s, %s", remarks.text, phrase_of(section, section->columns[index]).text);
    struct dc_path title = dc_path("%s", section->table->name);
    if (remarks.text[0])
        title = dc_path("%s (%s)", title.text, remarks.text + strlen(", "));
    struct dc_path described = dc_path("%s: %s", title.text, section->table->description);
    bool is_described = !section->is_prose && section->table->description[0] &&
                        strlen(described.text) <= DC_SCREEN_WIDTH;
    dc_screen_paragraph(screen, 0, DC_SCREEN_INDENT, "%s",
                        is_described ? described.text : title.text);
}

static bool print_table(struct dc_screen *screen, const struct dc_section *section)
{
    struct layout layout;
    lay_out(&layout, section);
    size_t dropped = section->column_count - section->shared_count - layout.count;
    print_title(screen, section, dropped);
    for (size_t line = 0; line < HEADING_LINES + section->row_count; line++)
        print_fields(screen, &layout, line);
    return !dropped;
}

/* ---- The other two forms ---- */

/* Such as "capture: chip SM8250, core v66". A line breaks only between phrases. */
static void print_statement(struct dc_screen *screen, const struct dc_section *section)
{
    struct dc_path line = dc_path("%s:", section->table->name);
    for (size_t index = 0; index < section->column_count; index++) {
        struct dc_path phrase = dc_path("%s%s", phrase_of(section, section->columns[index]).text,
                                        index + 1 < section->column_count ? "," : "");
        if (strlen(line.text) + 1 + strlen(phrase.text) > DC_SCREEN_WIDTH) {
            dc_screen_line(screen, line.text);
            line = dc_path("%*s", DC_SCREEN_INDENT - 1, "");
        }
        line = dc_path("%s %s", line.text, phrase.text);
    }
    dc_screen_line(screen, line.text);
}

static void print_prose(struct dc_screen *screen, const struct dc_section *section)
{
    const int deeper = 2 * DC_SCREEN_INDENT;
    print_title(screen, section, 0);
    for (size_t row = 0; row < section->row_count; row++) {
        for (size_t index = 0; index < section->column_count; index++) {
            size_t column = section->columns[index];
            struct dc_cell text = section->rows[row][column];
            bool is_input = section->table->columns[column]->role == DC_INPUT;
            if (text.present && !(is_input && dc_cell_is(text, DC_MERGED_NAME)))
                dc_screen_paragraph(screen, index ? deeper : DC_SCREEN_INDENT, deeper,
                                    is_input ? "From %.*s." : "%.*s", (int)text.length,
                                    text.as.text);
        }
    }
}

bool dc_section_is_one_statement(const struct dc_section *section)
{
    return section->rows_seen == 1 && !section->is_prose;
}

bool dc_print_section(struct dc_screen *screen, const struct dc_section *section)
{
    if (section->is_prose)
        print_prose(screen, section);
    else if (dc_section_is_one_statement(section))
        print_statement(screen, section);
    else
        return print_table(screen, section);
    return true;
}
