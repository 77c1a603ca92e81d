/* Numbers and times as text, the same in every locale and several times faster than printf.
 * Each function writes at most DC_NUMBER_BYTES, adds no NUL, and returns the end. */
#ifndef DC_NUMBER_H
#define DC_NUMBER_H

#include <diagconv/plugin.h>

enum { DC_NUMBER_BYTES = 40 };

char *dc_put_uint(char *out, uint64_t value);
char *dc_put_seconds(char *out, int64_t nanoseconds, int decimals);
/* For the years 1 to 9999. */
char *dc_put_utc(char *out, int64_t microseconds);
/* Any type but DC_TEXT and DC_BYTES. */
char *dc_put_number(char *out, const struct dc_column *column, const struct dc_cell *cell);

#endif
