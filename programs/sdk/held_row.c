#include "held_row.h"

void held_row_keep(struct held_row *held)
{
    const struct dc_columns *part = held->at.part;
    if (!part)
        return;
    for (size_t column = 0; column < part->table->column_count; column++) {
        held->values[column] = part->arrays[column].values[held->at.row];
        held->validity[column] = dc_is_present(&part->arrays[column], held->at.row);
        held->arrays[column] = (struct dc_array){&held->values[column], &held->validity[column]};
    }
    held->copy = (struct dc_columns){part->table, 1, held->arrays};
    held->at = (struct part_row){&held->copy, 0};
}
