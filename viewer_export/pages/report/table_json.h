/* Describes a table to the page's script: its columns, its lines and where its tiles are. */
#ifndef DC_TABLE_JSON_H
#define DC_TABLE_JSON_H

#include "page_table.h"

void dc_write_column_json(struct dc_writer *page, const struct dc_column *column);
void dc_write_table_json(struct dc_writer *page, const struct dc_page_table *self);

#endif
