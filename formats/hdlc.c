#include "hdlc.h"

#include <string.h>

enum { CRC_BYTES = 2, POLYNOMIAL = 0x8408, ESCAPE_FLIP = 0x20, GUID_BYTES = 16 };

void dc_crc_table_fill(struct dc_crc_table *table)
{
    for (unsigned byte = 0; byte < 256; byte++) {
        unsigned crc = byte;
        for (int followers = 0; followers < 8; followers++) {
            for (int bit = 0; bit < 8; bit++)
                crc = crc >> 1 ^ (crc & 1 ? POLYNOMIAL : 0);
            table->entries[followers][byte] = (uint16_t)crc;
        }
    }
}

uint16_t dc_crc16(const struct dc_crc_table *table, const uint8_t *bytes, size_t length)
{
    const uint16_t(*after)[256] = table->entries;
    unsigned crc = 0xFFFF;
    for (; length >= 8; bytes += 8, length -= 8) {
        crc = after[7][bytes[0] ^ (crc & 0xFF)] ^ after[6][bytes[1] ^ crc >> 8] ^
              after[5][bytes[2]] ^ after[4][bytes[3]] ^ after[3][bytes[4]] ^ after[2][bytes[5]] ^
              after[1][bytes[6]] ^ after[0][bytes[7]];
    }
    for (; length; bytes++, length--)
        crc = crc >> 8 ^ after[0][(crc ^ *bytes) & 0xFF];
    return (uint16_t)~crc;
}

/* Returns the length written, or 0 if the frame ends inside an escape. */
static size_t unescape(const uint8_t *frame, size_t length, uint8_t *out)
{
    const uint8_t *end = frame + length;
    size_t written = 0;
    for (const uint8_t *escape; (escape = memchr(frame, DC_FRAME_ESCAPE, (size_t)(end - frame)));
         frame = escape + 2) {
        if (escape + 1 == end)
            return 0;
        memcpy(out + written, frame, (size_t)(escape - frame));
        written += (size_t)(escape - frame);
        out[written++] = escape[1] ^ ESCAPE_FLIP;
    }
    memcpy(out + written, frame, (size_t)(end - frame));
    return written + (size_t)(end - frame);
}

struct dc_cursor dc_unframe(const struct dc_crc_table *table, const uint8_t *frame, size_t length,
                            uint8_t *scratch)
{
    if (memchr(frame, DC_FRAME_ESCAPE, length)) {
        length = unescape(frame, length, scratch);
        frame = scratch;
    }
    if (length <= CRC_BYTES ||
        dc_crc16(table, frame, length - CRC_BYTES) != dc_u16_at(frame + length - CRC_BYTES))
        return (struct dc_cursor){.failed = true};
    return dc_cursor_over(frame, length - CRC_BYTES);
}

bool dc_read_qmdl2_header(struct dc_cursor in, struct dc_qmdl2_header *header)
{
    size_t available = in.left;
    header->length = dc_read_u32(&in);
    uint8_t version = dc_read_u8(&in);
    header->framing = dc_read_u8(&in);
    uint64_t guid_bytes = (uint64_t)dc_read_u32(&in) * GUID_BYTES;
    /* With no magic number, small values are all that marks a header. */
    return dc_cursor_ok(&in) && version < 16 && header->framing <= DC_QMDL2_HDLC &&
           header->length <= UINT16_MAX && header->length <= available &&
           header->length >= available - in.left + guid_bytes;
}
