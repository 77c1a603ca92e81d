#include "selection.h"

static bool lists(struct dc_texts texts, const char *name)
{
    for (size_t index = 0; index < texts.count; index++) {
        if (strcmp(texts.items[index], name) == 0)
            return true;
    }
    return false;
}

static unsigned traits_of(const struct dc_table *table, const struct dc_column *column)
{
    bool is_summary = table->kind == DC_SUMMARY;
    bool is_shown = !table->is_internal;
    return (is_shown ? DC_ANY_TABLE : 0) |
           (is_shown && table->kind == DC_SPANS ? DC_WITH_SPANS : 0) |
           (is_shown && column->is_headline && (is_summary || table->kind == DC_SPANS)
                ? DC_WITH_HEADLINES
                : 0) |
           (is_summary && (column->gate || (column->is_headline && column->worse)) ? DC_JUDGED
                                                                                   : 0) |
           (is_shown && is_summary && column->roll_up ? DC_ROLLED_UP : 0);
}

bool dc_selects_table(const struct dc_selection *selection, const struct dc_table *table)
{
    for (size_t index = 0; index < table->column_count; index++) {
        if (traits_of(table, table->columns[index]) & selection->traits)
            return true;
    }
    return (lists(selection->tables, table->merged_name) ||
            (selection->traits & DC_ROLLED_UP && lists(selection->tables, table->id))) &&
           (!table->is_internal || selection->traits & DC_JUDGED);
}

bool dc_selects_column(const struct dc_selection *selection, const struct dc_column *column)
{
    return !selection->columns.count || lists(selection->columns, column->name);
}
