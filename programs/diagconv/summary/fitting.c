/* The summary starts with no table at all, and grows in rounds. In each round, the sections that
 * are important enough take turns to gain a row, and keep it if the whole summary still fits.
 *
 * Say there is room for 24 lines of tables, a table takes 4 besides its rows, and the log has 10
 * events (essential), 4 threads (notable) and 40 packet codes (background). The events and the
 * threads enter with 3 rows each, and grow to 5 and 4, which makes 17 lines. The codes enter with 3
 * rows and fill the 24. Had they not fitted, the events would have grown on, and the last lines
 * would have named the table of codes. */
#include "fitting.h"

#include "logs_and_damage.h"
#include "path.h"
#include "section_view.h"

#include <inttypes.h>

enum { FEWEST_ROWS = 3, MOST_NAMED_TABLES = 6 };

static const struct round {
    enum dc_importance least_importance;
    size_t most_rows;
} rounds[] = {
    {DC_ESSENTIAL, FEWEST_ROWS},  {DC_NOTABLE, FEWEST_ROWS},     {DC_NOTABLE, 5},
    {DC_BACKGROUND, FEWEST_ROWS}, {DC_NOTABLE, DC_SECTION_ROWS}, {DC_BACKGROUND, DC_SECTION_ROWS},
};

struct plan {
    const struct dc_model *model;
    const struct dc_section *sections;
    struct dc_decoded_share share;
    size_t rows[DC_MAX_EXPORTED_TABLES]; /* that each section shows */
};

/* In the order in which they are printed. */
enum form { STATEMENT, TABLE, PACKET_COUNTS, PROSE, FORM_COUNT };

static enum form form_of(const struct dc_section *section)
{
    if (section->is_prose)
        return PROSE;
    if (dc_section_is_one_statement(section))
        return STATEMENT;
    return dc_has_id(section->table, "packet_summary") ? PACKET_COUNTS : TABLE;
}

static bool has_content(const struct dc_section *section)
{
    return section->row_count && dc_section_cut(section, section->row_count).column_count;
}

/* Returns false if a row or a column of them is not shown. */
static bool print_sections(struct dc_screen *screen, const struct plan *plan, enum form form)
{
    bool is_whole = true;
    size_t first_line = screen->lines;
    for (size_t index = 0; index < plan->model->table_count; index++) {
        if (!plan->rows[index] || form_of(&plan->sections[index]) != form)
            continue;
        const struct dc_section cut = dc_section_cut(&plan->sections[index], plan->rows[index]);
        if (form != STATEMENT || screen->lines == first_line)
            dc_screen_line(screen, "");
        is_whole &= dc_print_section(screen, &cut) && cut.row_count == cut.rows_seen;
    }
    return is_whole;
}

static void print_where_the_rest_is(struct dc_screen *screen, const struct plan *plan,
                                    bool is_whole)
{
    struct dc_path names = {""};
    size_t left_out = 0;
    size_t shown = 0;
    for (size_t index = 0; index < plan->model->table_count; index++) {
        const struct dc_section *section = &plan->sections[index];
        shown += plan->rows[index] > 0;
        if (!plan->rows[index] && has_content(section) && left_out++ < MOST_NAMED_TABLES)
            names = dc_path("%s%s%s", names.text, names.text[0] ? ", " : "", section->table->name);
    }
    if (left_out > MOST_NAMED_TABLES)
        names = dc_path("%s and %zu more", names.text, left_out - MOST_NAMED_TABLES);
    if (left_out)
        dc_screen_paragraph(screen, 0, DC_SCREEN_INDENT, "no room for: %s", names.text);
    if (left_out || !is_whole)
        dc_screen_paragraph(screen, 0, DC_SCREEN_INDENT,
                            "the rest: `diagconv table %s TABLE` prints a whole table",
                            plan->model->log_count ? "--merge INPUT..." : "INPUT");
    else if (!shown)
        dc_screen_line(screen,
                       "No table has a headline to show. `diagconv info` lists the tables.");
}

static void print_share(struct dc_screen *screen, struct dc_decoded_share share)
{
    if (share.decoded < share.packets)
        dc_screen_paragraph(screen, 0, DC_SCREEN_INDENT,
                            "decoded: %" PRIu64 " of %" PRIu64 " log packets (%" PRIu64 "%%)",
                            share.decoded, share.packets, 100 * share.decoded / share.packets);
}

/* Returns the number of lines. */
static size_t print_plan(struct dc_screen screen, const struct plan *plan)
{
    bool is_whole = true;
    dc_print_logs(&screen, plan->model);
    for (enum form form = STATEMENT; form < FORM_COUNT; form++)
        is_whole &= print_sections(&screen, plan, form);
    dc_screen_line(&screen, "");
    print_share(&screen, plan->share);
    dc_print_damage_and_notes(&screen, plan->model);
    print_where_the_rest_is(&screen, plan, is_whole);
    return screen.lines;
}

/* No row of a table of quantities stands for the others, and a single finding is worth its lines.
 */
static size_t fewest_rows_of(const struct dc_section *section)
{
    if (section->is_prose)
        return 1;
    bool needs_all = section->unit_column != DC_NO_COLUMN || section->row_count < FEWEST_ROWS;
    return needs_all ? section->row_count : FEWEST_ROWS;
}

static bool try_to_grow(struct plan *plan, size_t index, const struct round *round)
{
    const struct dc_section *section = &plan->sections[index];
    size_t rows = plan->rows[index];
    if (rows == section->row_count || rows >= round->most_rows || !has_content(section) ||
        dc_section_importance(section) < round->least_importance)
        return false;
    plan->rows[index] = rows ? rows + 1 : fewest_rows_of(section);
    if (print_plan((struct dc_screen){.only_counts = true}, plan) > DC_SCREEN_LINES)
        plan->rows[index] = rows;
    return plan->rows[index] > rows;
}

/* The findings are printed last, but are served first. */
static bool take_turns(struct plan *plan, const struct round *round)
{
    bool has_grown = false;
    for (int wants_prose = 1; wants_prose >= 0; wants_prose--) {
        for (size_t index = 0; index < plan->model->table_count; index++) {
            if (plan->sections[index].is_prose == wants_prose)
                has_grown |= try_to_grow(plan, index, round);
        }
    }
    return has_grown;
}

void dc_print_summary(const struct dc_model *model, const struct dc_section *sections,
                      struct dc_decoded_share share)
{
    struct plan plan = {model, sections, share};
    for (const struct round *round = rounds; round < rounds + DC_COUNT(rounds);)
        round += !take_turns(&plan, round);
    print_plan((struct dc_screen){0}, &plan);
}
