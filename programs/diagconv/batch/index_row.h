/* An input's row of the index: its status, what failed, how much of it was lost, and why. */
#ifndef DC_INDEX_ROW_H
#define DC_INDEX_ROW_H

#include "census.h"
#include "model.h"

extern const struct dc_schema dc_index_schema;

void dc_index_row_emit(struct dc_model *model, struct dc_table *table,
                       const struct dc_listed_output *entry, const json_t *cached);

#endif
