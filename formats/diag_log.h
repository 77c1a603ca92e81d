/* The DIAG log record. A DLF file is these, back to back.
 *
 *   0   u16  length, these 12 bytes included
 *   2   u16  log code; its top four bits name the equipment
 *   4   u64  timestamp: 48 bits of 1.25 ms steps since 1980-01-06, then 16 of 1/49152 step
 *   12       payload
 */
#ifndef DC_DIAG_LOG_H
#define DC_DIAG_LOG_H

#include "cursor.h"

enum { DC_LOG_HEADER_BYTES = 12, DC_LOG_STAMP_OFFSET = 4, DC_STEPS_PER_SECOND = 800 };

struct dc_log_header {
    uint16_t length;
    uint16_t code;
    uint64_t stamp;
};

static inline struct dc_log_header dc_log_header_at(const uint8_t bytes[DC_LOG_HEADER_BYTES])
{
    return (struct dc_log_header){dc_u16_at(bytes), dc_u16_at(bytes + 2), dc_u64_at(bytes + 4)};
}

static inline uint64_t dc_stamp_steps(uint64_t stamp)
{
    return stamp >> 16;
}

/* Microseconds since 1970, rounded down, with no leap seconds. */
static inline int64_t dc_stamp_utc_us(uint64_t stamp)
{
    const int64_t epoch_us = 315964800LL * 1000000;
    const uint64_t step_us = 1250;
    return epoch_us +
           (int64_t)(dc_stamp_steps(stamp) * step_us + (stamp & 0xFFFF) * step_us / 49152);
}

#endif
