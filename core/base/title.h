/* What people read in place of a name: "AXI read" for axi_read_mbps. */
#ifndef DC_TITLE_H
#define DC_TITLE_H

#include "row.h"

struct dc_title {
    char text[128];
};

/* A last word that only repeats the unit is left out. The unit may be NULL. */
struct dc_title dc_name_in_words(const char *name, const char *unit);
/* The title that the plugin gave, or else the name in words. */
struct dc_title dc_column_title(const struct dc_column *column);
struct dc_title dc_table_title(const struct dc_table *table);

/* A status or a phase is a keyword without saying so. */
static inline enum dc_text_form dc_text_form_of(const struct dc_column *column)
{
    return column->role == DC_STATUS || column->role == DC_PHASE ? DC_KEYWORDS : column->text_form;
}

/* In a table with a row for each quantity, keywords name the quantities, and this column has their
 * units. Other tables give DC_NO_COLUMN. */
int dc_unit_column(const struct dc_table *table);
/* A cell of keywords, with each of them in words. `unit` is its row's, and may be empty. */
struct dc_title dc_keywords_in_words(struct dc_cell keywords, struct dc_cell unit);

#endif
