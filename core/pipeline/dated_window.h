/* Turns a --window of two times of day into one of time_s, which is all that plugins know.
 *
 * That takes the time of day at which time_s is 0, before any plugin starts. A merged run has it
 * from its survey. A single log is read only once, as it may be a pipe, so its start is converted
 * beforehand from the input's look-ahead. */
#ifndef DC_DATED_WINDOW_H
#define DC_DATED_WINDOW_H

#include "input.h"
#include "job.h"
#include "model.h"

/* The type of dc_convert, which calls this file and is called by it. */
typedef bool dc_converter(const struct dc_job *, struct dc_input *, struct dc_model *);

/* Sets the model's window. `zero_utc_ns` is the time of day at time_s 0, or DC_NO_TIME. */
void dc_place_dated_window(const struct dc_job *job, struct dc_model *model, int64_t zero_utc_ns);
/* The same for a single log, of which nothing is consumed. Returns the time of day that it took. */
int64_t dc_place_dated_window_in_log(dc_converter *convert, const struct dc_job *job,
                                     const struct dc_plugin *reader, struct dc_input *input,
                                     struct dc_model *model);
/* Fails the model if the whole log has turned out to start at another time. */
void dc_check_dated_window(struct dc_model *model, int64_t zero_utc_ns);

#endif
