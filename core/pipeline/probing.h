/* Chooses an input's reader: each is shown the start of the input, and the highest bid wins. */
#ifndef DC_PROBING_H
#define DC_PROBING_H

#include "job.h"
#include "lead_in.h"
#include "model.h"

/* Returns NULL with the cause in the model's error. If the log lies behind a lead-in, `*input`
 * becomes `lead_in->whole`, which is the caller's to close. `lead_in` starts zeroed. */
const struct dc_plugin *dc_choose_reader(const struct dc_job *job, struct dc_model *model,
                                         struct dc_input **input, struct dc_lead_in *lead_in);
/* The highest bidder for a sample that may be short, or NULL if its bid leaves doubt. */
const struct dc_plugin *dc_convinced_reader(const struct dc_job *job,
                                            const struct dc_sample *sample);

#endif
