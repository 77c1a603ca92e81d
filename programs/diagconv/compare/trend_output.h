/* A history as text, as JSON and as a page. */
#ifndef DC_TREND_OUTPUT_H
#define DC_TREND_OUTPUT_H

#include "history.h"

void dc_print_trend(const struct dc_history *history);
void dc_print_trend_json(const struct dc_history *history, const struct dc_call *call);
/* For dc_write_result, with the history as the content. */
void dc_write_trend_page(struct dc_writer *writer, const void *content);

/* Calls `take` for up to `most` series: first those with a step or an odd last build, then those
 * that can gate. */
void dc_for_main_series(const struct dc_history *history, size_t most,
                        void (*take)(void *context, const struct dc_build_series *), void *context);

#endif
