/* Which tables and columns a job's selection asks for. */
#ifndef DC_SELECTION_H
#define DC_SELECTION_H

#include "job.h"

bool dc_selects_table(const struct dc_selection *selection, const struct dc_table *table);
bool dc_selects_column(const struct dc_selection *selection, const struct dc_column *column);

#endif
