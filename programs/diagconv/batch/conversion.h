/* One input's way from its result to its folder and its cache entry. */
#ifndef DC_CONVERSION_H
#define DC_CONVERSION_H

#include "candidate.h"

/* Takes the runner's latest result, which is that of a stream. Fills in the verdict, and what
 * reading has told about the candidate. */
void dc_commit_conversion(const struct dc_batch_run *run, struct dc_candidate *candidate,
                          struct dc_result *result, struct dc_verdict *verdict);

#endif
