/* Finds the rows of a batch's part that agree in some columns. What follows from those columns,
 * such as a span's track, then needs looking up only for the first row of each kind. */
#ifndef DC_ALIKE_ROWS_H
#define DC_ALIKE_ROWS_H

#include "row.h"

/* Sets first_alike[n] to the first row that agrees with row n. Columns may be DC_NO_COLUMN. */
void dc_find_alike_rows(uint16_t *first_alike, const struct dc_columns *part, const int *columns,
                        size_t column_count);

#endif
