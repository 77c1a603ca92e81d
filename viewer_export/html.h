/* A page of tables, in one file that needs no other. */
#ifndef DC_HTML_H
#define DC_HTML_H

#include "model.h"
#include "writer.h"

struct dc_html_page {
    struct dc_writer *writer;     /* NULL if it is not open; then the calls below do nothing */
    const struct dc_table *table; /* of the last row */
};

void dc_html_open(struct dc_html_page *page, struct dc_model *model, const char *folder,
                  const char *file_name, const char *title);
/* A row of another table than the last starts a section under `heading`. */
void dc_html_add_row(struct dc_html_page *page, const char *heading, const struct dc_table *table,
                     const struct dc_cell *row);
/* Ends the page with the damage, if there is any. */
void dc_html_close(struct dc_html_page *page, const struct dc_problems *problems);

#endif
