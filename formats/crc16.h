/* CRC-16/X-25: by carry-less multiplication where the processor has it, and else by tables.
 * ISA-L and zlib have such code for other polynomials only. */
#ifndef DC_CRC16_H
#define DC_CRC16_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct dc_crc {
    uint16_t after[8][256]; /* after[n][b] is the effect of byte b when n bytes follow it */
    uint64_t folds[3];      /* multipliers that move 64 bits on by 192, 128 and 64 */
    bool can_multiply;
};

void dc_crc_prepare(struct dc_crc *crc);
uint16_t dc_crc16(const struct dc_crc *crc, const uint8_t *bytes, size_t length);

#endif
