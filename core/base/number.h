/* Numbers and times as text, the same in every locale and several times faster than printf.
 * Each function writes at most DC_NUMBER_BYTES, adds no NUL, and returns the end. */
#ifndef DC_NUMBER_H
#define DC_NUMBER_H

#include "digits.h"

#include <diagconv/plugin.h>

char *dc_put_code(char *out, uint64_t code);
/* For the years 1 to 9999. */
char *dc_put_utc(char *out, int64_t microseconds);
/* Writes two digits for each byte, however many that makes. */
char *dc_put_hex(char *out, const void *bytes, size_t length);
/* Any type but DC_TEXT and DC_BYTES. */
char *dc_put_number(char *out, const struct dc_column *column, const struct dc_cell *cell);

DC_INLINE char *dc_put_sign(char *out, int64_t value, uint64_t *magnitude)
{
    *magnitude = value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
    *out = '-';
    return out + (value < 0);
}

DC_INLINE char *dc_put_seconds(char *out, int64_t nanoseconds, int decimals)
{
    uint64_t magnitude = 0;
    out = dc_put_sign(out, nanoseconds, &magnitude);
    out = dc_put_uint(out, magnitude / DC_BILLION);
    *out++ = '.';
    dc_put_padded(out, (uint32_t)(magnitude % DC_BILLION), DC_MOST_DECIMALS);
    return out + (decimals ? decimals : DC_MOST_DECIMALS);
}

/* The same as dc_put_number, inline for the loops that spell millions. */
DC_INLINE char *dc_put_cell(char *out, const struct dc_column *column, const struct dc_cell *cell)
{
    uint64_t magnitude = 0;
    switch (column->type) {
    case DC_SECONDS:
        return dc_put_seconds(out, cell->as.i, column->decimals);
    case DC_REAL:
        if (column->decimals == 3)
            return dc_put_real(out, cell->as.real, 3);
        if (column->decimals == 6)
            return dc_put_real(out, cell->as.real, 6);
        return dc_put_any_real(out, cell->as.real, column->decimals);
    case DC_CODE:
        return dc_put_code(out, cell->as.u);
    case DC_UTC:
        return dc_put_utc(out, cell->as.i);
    case DC_INT:
        out = dc_put_sign(out, cell->as.i, &magnitude);
        return dc_put_uint(out, magnitude);
    default:
        return dc_put_uint(out, cell->as.u);
    }
}

/* It starts zeroed. */
struct dc_recent_second {
    int64_t start_us, end_us;
    char text[DC_NUMBER_BYTES];
};

/* The same as dc_put_utc, but the date and the time are only worked out for a new second. */
DC_INLINE char *dc_put_utc_near(char *out, int64_t microseconds, struct dc_recent_second *recent)
{
    const size_t up_to_fraction = sizeof "2025-03-04T12:00:00." - 1;
    if (microseconds < recent->start_us || microseconds >= recent->end_us) {
        recent->start_us = microseconds - (microseconds % DC_MILLION + DC_MILLION) % DC_MILLION;
        recent->end_us = recent->start_us + DC_MILLION;
        dc_put_utc(recent->text, recent->start_us);
    }
    out = mempcpy(out, recent->text, up_to_fraction);
    out = dc_put_padded(out, (uint32_t)(microseconds - recent->start_us), 6);
    *out = 'Z';
    return out + 1;
}

#endif
