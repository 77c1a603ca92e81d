/* A row of numbers that waits for later rows, which may come in the next batch. */
#ifndef SDK_HELD_ROW_H
#define SDK_HELD_ROW_H

#include "part_row.h"

struct held_row {
    struct part_row at; /* its part is NULL if there is no row */
    struct dc_columns copy;
    struct dc_array arrays[DC_MAX_COLUMNS];
    uint64_t values[DC_MAX_COLUMNS], validity[DC_MAX_COLUMNS];
};

/* Copies the row out of its batch, before that ends. */
void held_row_keep(struct held_row *held);

#endif
