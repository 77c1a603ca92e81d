/* How a stage's rows get into batches, and on their way. */
#ifndef DC_EMITTING_H
#define DC_EMITTING_H

#include "delivery.h"

/* Takes NULL for a table that could not be declared. Returns whether the window keeps the row. */
bool dc_stage_emit(struct dc_stage *stage, const struct dc_table *table,
                   const struct dc_cell *cells);
/* This is the call `emit_columns` of plugin.h. */
void dc_stage_emit_columns(struct dc_stage *stage, const struct dc_columns *columns);
/* Sends the rows that wait in the batch on their way. */
void dc_stage_flush(struct dc_stage *stage);
/* The same, and waits until all rows of the model are taken. */
void dc_stage_settle(struct dc_stage *stage);
/* For a settled delivery: passes on what analyses have emitted and what sinks have buffered. */
void dc_delivery_show_all(struct dc_delivery *delivery, struct dc_error *error);

#endif
