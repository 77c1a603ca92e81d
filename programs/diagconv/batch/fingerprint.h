/* A fingerprint of all that decides an input's output, other than the input. */
#ifndef DC_FINGERPRINT_H
#define DC_FINGERPRINT_H

#include "batch_run.h"

void dc_take_fingerprints(struct dc_batch_run *run, struct dc_error *error);

#endif
