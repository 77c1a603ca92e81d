/* Takes the imprints (digest.h) of streams and files. */
#ifndef DC_IMPRINTS_H
#define DC_IMPRINTS_H

#include "input.h"

/* Consumes up to `bytes`, and also writes them to the temporary file `copy`, unless that is -1. */
struct dc_imprint dc_input_imprint(struct dc_error *error, struct dc_input *input, uint64_t bytes,
                                   int copy);
/* Of the first `bytes` of a file, after unpacking. It is zeroed for an archive or a missing file.
 */
struct dc_imprint dc_imprint_of_start(struct dc_error *error, const char *path, uint64_t bytes);

#endif
