/* The options that give times: --window and --offset. */
#ifndef DC_WINDOW_H
#define DC_WINDOW_H

#include "job.h"

/* START:END in seconds, or A/B in ISO 8601. The latter sets `*is_dated`, and counts from 1970. */
bool dc_parse_window(struct dc_interval *nanoseconds, bool *is_dated, struct dc_error *error,
                     const char *text);

/* INPUT=SECONDS. The input is the caller's to free. */
bool dc_parse_offset(struct dc_offset *offset, struct dc_error *error, const char *text);

#endif
