/* The options that give times in seconds: --window and --offset. */
#ifndef DC_WINDOW_H
#define DC_WINDOW_H

#include "job.h"

bool dc_parse_window(struct dc_interval *nanoseconds, struct dc_error *error, const char *text);

/* INPUT=SECONDS. The input is the caller's to free. */
bool dc_parse_offset(struct dc_offset *offset, struct dc_error *error, const char *text);

#endif
