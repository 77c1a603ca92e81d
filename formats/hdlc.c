#include "hdlc.h"

#include <string.h>

enum { CRC_BYTES = 2, ESCAPE_FLIP = 0x20, GUID_BYTES = 16 };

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

struct dc_cursor dc_unframe(const struct dc_crc *table, const uint8_t *frame, size_t length,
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
