/* The columns that several tables of this decoder have. */
#ifndef DIAG_COLUMNS_H
#define DIAG_COLUMNS_H

#include <diagconv/plugin.h>

enum { MICROSECONDS = 6 };

/* clang-format off */
#define TIME_UTC_COLUMN \
    {"time_utc", DC_UTC, .description = "Its stamp, which is of 1980 until the modem has network time."}
#define OFFSET_COLUMN \
    {"offset", DC_UINT, DC_OFFSET, .unit = "bytes", \
     .description = "Where it or its frame starts in the input."}
#define TIME_S_COLUMN \
    {"time_s", DC_SECONDS, DC_START, DC_TIME, MICROSECONDS, "s", \
     "The time since the log began; empty if it has no stamp that is believed."}
#define SUBSCRIPTION_COLUMN \
    {"subscription", DC_UINT, .description = "The SIM that it belongs to, if the modem says so."}
/* clang-format on */

static inline struct dc_cell subscription_of(const struct dc_record *record)
{
    return dc_uint_if(record->source != 0, record->source);
}

#endif
