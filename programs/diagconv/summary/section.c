#include "section.h"

#include "summary_keys.h"

/* Longer than anything that is printed, and short enough that ten rows take little memory. */
enum { MOST_TEXT_BYTES = 1000 };

static bool is_text(const struct dc_column *column)
{
    return column->type == DC_TEXT;
}

static bool has_headline(const struct dc_table *table)
{
    bool found = false;
    for (size_t index = 0; index < table->column_count; index++)
        found |= table->columns[index]->is_headline;
    return found;
}

/* True if the table has only headline texts, or starts with two and has only details after them. */
static bool is_prose(const struct dc_table *table)
{
    size_t place = 0;
    for (size_t index = 0; index < table->column_count; index++) {
        const struct dc_column *column = table->columns[index];
        if (column->role == DC_INPUT)
            continue;
        bool is_detail =
            place++ >= 2 && !column->is_headline && !dc_is_key(column) && table->kind == DC_SUMMARY;
        if (!is_detail && !(column->is_headline && is_text(column)))
            return false;
    }
    return true;
}

static bool tells_rows_apart(const struct dc_column *column)
{
    static const bool by_role[DC_ROLE_COUNT] = {
        [DC_GROUP] = true, [DC_LABEL] = true,  [DC_LANE_NAME] = true,
        [DC_PATH] = true,  [DC_STATUS] = true, [DC_INPUT] = true};
    return column->is_key || by_role[column->role] ||
           (column->role == DC_START && column->axis == DC_TIME);
}

bool dc_section_open(struct dc_section *section, const struct dc_table *table)
{
    /* Of events and samples, no few rows stand for the rest. Of spans, the longest do. */
    if ((table->kind != DC_SUMMARY && table->kind != DC_SPANS) || !has_headline(table))
        return false;
    int unit = dc_column_named(table, "unit");
    bool has_units = unit != DC_NO_COLUMN && is_text(table->columns[unit]);
    *section = (struct dc_section){table, .is_prose = is_prose(table),
                                   .unit_column = has_units ? unit : DC_NO_COLUMN};
    for (size_t index = 0; index < table->column_count; index++) {
        const struct dc_column *column = table->columns[index];
        bool is_shown =
            column->is_headline || tells_rows_apart(column) || (int)index == section->unit_column;
        if (is_shown && column->type != DC_BYTES && section->column_count < DC_SECTION_COLUMNS)
            section->columns[section->column_count++] = index;
    }
    return true;
}

/* ---- Choosing rows ---- */

static bool is_same_cell(const struct dc_column *column, struct dc_cell a, struct dc_cell b)
{
    if (!a.present || !b.present)
        return a.present == b.present;
    if (!is_text(column))
        return a.as.u == b.as.u;
    return a.length == b.length && memcmp(a.as.text, b.as.text, a.length) == 0;
}

static bool names_minor_series(const struct dc_model *model, struct dc_cell name)
{
    for (size_t index = 0; index < model->table_count; index++) {
        const struct dc_table *table = model->tables[index];
        for (size_t number = 0; number < table->column_count && dc_has_series(table); number++) {
            const struct dc_column *column = table->columns[number];
            if (dc_is_series(column) && dc_cell_is(name, column->name))
                return !column->is_headline;
        }
    }
    return false;
}

/* In a table with a row for each quantity, the last key names the quantity and the keys before it
 * a scope. The first scope is the widest, and a quantity is a headline unless its series is none.
 */
static bool is_headline_quantity(const struct dc_section *section, const struct dc_model *model,
                                 const struct dc_cell *row)
{
    const struct dc_table *table = section->table;
    const struct dc_cell *first = section->row_count ? section->rows[0] : row;
    size_t name = table->column_count;
    for (size_t index = 0; index < table->column_count; index++) {
        if (!dc_is_key(table->columns[index]))
            continue;
        if (name < index && !is_same_cell(table->columns[name], row[name], first[name]))
            return false;
        name = index;
    }
    return name == table->column_count || !is_text(table->columns[name]) ||
           !names_minor_series(model, row[name]);
}

static bool is_total(const struct dc_column *column)
{
    return column->is_headline && column->roll_up == DC_ROLL_SUM && dc_is_quantity(column);
}

/* A mere count has no unit. */
static bool is_amount(const struct dc_column *column)
{
    return is_total(column) && column->unit[0];
}

static bool is_cost(const struct dc_column *column)
{
    return is_amount(column) && column->worse == DC_HIGHER_IS_WORSE;
}

static bool is_count_of_trouble(const struct dc_column *column)
{
    return is_total(column) && column->worse == DC_HIGHER_IS_WORSE;
}

static bool is_length(const struct dc_column *column)
{
    return column->role == DC_LENGTH;
}

/* Positive if `a` has more than `b` in the first such column that tells them apart. */
static int compare_by(bool (*counts)(const struct dc_column *), const struct dc_section *section,
                      const struct dc_cell *a, const struct dc_cell *b)
{
    const struct dc_table *table = section->table;
    for (size_t index = 0; index < section->column_count; index++) {
        int column = (int)section->columns[index];
        if (!counts(table->columns[column]))
            continue;
        double first = dc_number_at((struct dc_row){table, a}, column);
        double second = dc_number_at((struct dc_row){table, b}, column);
        if (first != second)
            return first > second ? 1 : -1;
    }
    return 0;
}

static bool comes_before(const struct dc_section *section, const struct dc_cell *a,
                         const struct dc_cell *b)
{
    if (section->table->kind == DC_SPANS)
        return compare_by(is_length, section, a, b) > 0;
    static bool (*const measures[])(const struct dc_column *) = {is_cost, is_amount,
                                                                 is_count_of_trouble, is_total};
    int order = 0;
    for (size_t index = 0; index < DC_COUNT(measures) && !order; index++)
        order = compare_by(measures[index], section, a, b);
    return order > 0 && section->unit_column == DC_NO_COLUMN;
}

static struct dc_cell *copy_of(const struct dc_table *table, struct dc_error *error,
                               const struct dc_cell *row)
{
    size_t size = table->column_count * sizeof *row;
    for (size_t index = 0; index < table->column_count; index++)
        size += is_text(table->columns[index]) ? MOST_TEXT_BYTES : 0;
    struct dc_cell *copy = dc_allocate(error, size);
    char *text = copy ? (char *)(copy + table->column_count) : NULL;
    for (size_t index = 0; copy && index < table->column_count; index++) {
        copy[index] = row[index];
        if (is_text(table->columns[index]) && row[index].present) {
            copy[index] = dc_data(text, dc_text_within(row[index], MOST_TEXT_BYTES).length);
            text = mempcpy(text, row[index].as.text, copy[index].length);
        }
    }
    return copy;
}

static bool differs_in(const struct dc_section *section, enum dc_role role,
                       const struct dc_cell *row)
{
    int column = section->table->role_column[role][DC_TIME];
    return column != DC_NO_COLUMN && section->row_count &&
           !is_same_cell(section->table->columns[column], row[column], section->rows[0][column]);
}

void dc_section_add(struct dc_section *section, struct dc_model *model, const struct dc_cell *row)
{
    section->rows_seen++;
    section->has_several_inputs |= differs_in(section, DC_INPUT, row);
    section->has_several_groups |= differs_in(section, DC_GROUP, row);
    if (section->unit_column != DC_NO_COLUMN && !dc_sums_up_tables(section->table) &&
        !is_headline_quantity(section, model, row))
        return;
    size_t place = section->row_count;
    while (place && comes_before(section, row, section->rows[place - 1]))
        place--;
    struct dc_cell *copy =
        place < DC_SECTION_ROWS ? copy_of(section->table, &model->error, row) : NULL;
    if (!copy)
        return;
    if (section->row_count == DC_SECTION_ROWS)
        free(section->rows[--section->row_count]);
    for (size_t index = section->row_count++; index > place; index--)
        section->rows[index] = section->rows[index - 1];
    section->rows[place] = copy;
}

/* ---- Choosing columns ---- */

/* True if each row has a name that no row with another id has. */
static bool has_clear_names(const struct dc_section *section, size_t id, size_t name)
{
    const struct dc_column *const *columns = section->table->columns;
    for (size_t index = 0; index < section->row_count; index++) {
        const struct dc_cell *row = section->rows[index];
        if (row[id].present && !row[name].present)
            return false;
        for (size_t other = 0; other < index; other++) {
            if (row[name].present &&
                is_same_cell(columns[name], row[name], section->rows[other][name]) &&
                !is_same_cell(columns[id], row[id], section->rows[other][id]))
                return false;
        }
    }
    return true;
}

static bool is_needless_id(const struct dc_section *section, size_t id)
{
    const struct dc_column *const *columns = section->table->columns;
    for (size_t name = 0; name < section->table->column_count; name++) {
        if (dc_is_id_of(columns[id], columns[name]))
            return has_clear_names(section, id, name);
    }
    return false;
}

static bool says_something(const struct dc_section *section, size_t number)
{
    const struct dc_column *column = section->table->columns[number];
    /* Without these, the rows of one log would pass for the totals of a whole run. */
    if (column->role == DC_INPUT)
        return section->has_several_inputs;
    if (column->role == DC_GROUP && !column->is_headline)
        return section->has_several_groups;
    bool says = false;
    for (size_t index = 0; index < section->row_count; index++) {
        struct dc_cell cell = section->rows[index][number];
        if (column->role == DC_STATUS && !column->is_headline)
            says |= cell.present && !dc_cell_is(cell, "ok");
        else
            says |= cell.present && (cell.length || !is_text(column));
    }
    return says && !is_needless_id(section, number);
}

/* A key that all rows share is said once, if a further text key is left to name the rows. */
static bool is_shared_key(const struct dc_section *section, size_t place)
{
    const struct dc_column *const *columns = section->table->columns;
    size_t number = section->columns[place];
    bool is_shared = false;
    for (size_t later = place + 1; later < section->column_count; later++) {
        const struct dc_column *column = columns[section->columns[later]];
        is_shared |= dc_is_key(column) && is_text(column);
    }
    for (size_t row = 1; row < section->row_count; row++)
        is_shared &=
            is_same_cell(columns[number], section->rows[row][number], section->rows[0][number]);
    return is_shared && columns[number]->is_key;
}

struct dc_section dc_section_cut(const struct dc_section *section, size_t row_count)
{
    struct dc_section cut = *section;
    cut.row_count = row_count;
    cut.column_count = 0;
    for (size_t index = 0; index < section->column_count; index++) {
        if (says_something(&cut, section->columns[index]))
            cut.columns[cut.column_count++] = section->columns[index];
    }
    while (cut.shared_count < cut.column_count && is_shared_key(&cut, cut.shared_count))
        cut.shared_count++;
    return cut;
}

enum dc_importance dc_section_importance(const struct dc_section *section)
{
    const struct dc_table *table = section->table;
    bool is_gated = false;
    bool has_bad_side = false;
    bool has_figure = false;
    for (size_t index = 0; index < table->column_count; index++) {
        const struct dc_column *column = table->columns[index];
        is_gated |= column->gate == DC_GATED;
        has_bad_side |= column->is_headline && column->worse;
        has_figure |= column->is_headline && dc_is_quantity(column);
    }
    if (is_gated || !has_figure || table->kind == DC_SPANS || section->unit_column != DC_NO_COLUMN)
        return DC_ESSENTIAL;
    return has_bad_side ? DC_NOTABLE : DC_BACKGROUND;
}

void dc_section_free(struct dc_section *section)
{
    for (size_t index = 0; index < section->row_count; index++)
        free(section->rows[index]);
}
