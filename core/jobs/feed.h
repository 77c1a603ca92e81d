/* Gives a result's tables to sinks in the runner's own process, just as a model gives them. */
#ifndef DC_FEED_H
#define DC_FEED_H

#include "runner.h"

/* Takes the runner's latest result, which is whole afterwards unless something has failed. Offers
 * the sinks each table, gives them its rows, and finishes and frees them. They must be made with
 * the error of the result's model, and NULL is passed over. Returns false if the log or a sink has
 * failed. */
bool dc_feed_sinks(struct dc_runner *runner, struct dc_result *result, struct dc_sink *const *sinks,
                   size_t count);

#endif
