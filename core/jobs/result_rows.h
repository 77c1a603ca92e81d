/* The rows of a result: how a worker sends those that the job selects, and how they are read.
 *
 * A ROWS message is one batch, with its arrays as they lie in memory. So reading it copies nothing.
 */
#ifndef DC_RESULT_ROWS_H
#define DC_RESULT_ROWS_H

#include "result.h"

/* For a worker: sends the model's tables and rows to the runner. Returns NULL on failure. */
struct dc_sink *dc_result_sink(struct dc_error *error, const struct dc_selection *selection);

struct dc_result_rows {
    size_t table_count; /* of the result's tables, that were declared before these rows */
    struct dc_row_batch batch;
};

/* What it gives points into the message. A failure goes to the error of the result's model, and
 * gives a batch with no parts. A message can be read only once. */
struct dc_result_rows dc_read_result_rows(struct dc_result *result, struct dc_message *message);

#endif
