/* A row that is read where it lies in its batch, with no copy of its cells. */
#ifndef SDK_PART_ROW_H
#define SDK_PART_ROW_H

#include "sink.h"

struct part_row {
    const struct dc_columns *part;
    size_t row;
};

/* The cell as a number: seconds for DC_SECONDS, and 0 if it is empty or there is no such column. */
static inline double number_at(struct part_row at, int column)
{
    if (column == DC_NO_COLUMN)
        return 0;
    const struct dc_cell cell = dc_uint(at.part->arrays[column].values[at.row]);
    return dc_number_of(at.part->table->columns[column]->type, cell);
}

static inline void take_each_row(struct dc_sink *sink, const struct dc_error *error,
                                 const struct dc_row_batch *batch,
                                 void (*take)(struct dc_sink *, struct part_row))
{
    struct dc_row_in_batch order[DC_MAX_BATCH_ROWS];
    const size_t count = dc_list_rows(order, batch);
    for (size_t index = 0; index < count && !error->failed; index++)
        take(sink, (struct part_row){batch->parts[order[index].part], order[index].row});
}

#endif
