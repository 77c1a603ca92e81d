/* A roll-up is a summary table of the logs, added up over the whole batch. */
#ifndef DC_ROLL_UP_H
#define DC_ROLL_UP_H

#include "census.h"
#include "model.h"

/* Declares and fills a table for each summary of the logs that count, with the worst case first. */
void dc_roll_ups_emit(struct dc_model *model, const struct dc_census *census);

/* The first roll-up, which every index has. Its file keeps this order of columns. */
extern const struct dc_table dc_span_roll_up;

#endif
