#include "frames.h"

#include "diag_packet.h"

/* Each later start that is tried costs a CRC, so this keeps the time linear in hostile input. */
enum { MAX_LATER_STARTS = 32 };

void start_finder(struct frame_finder *finder, bool is_plain)
{
    dc_crc_prepare(&finder->crc);
    finder->is_plain = is_plain;
    finder->is_searching = false;
}

/* ---- Plain frames ---- */

/* SOUND_FRAME if the window starts with an opening whose length leads to a closing byte. */
static enum finding delimit_plain_frame(struct dc_window window, struct frame *frame)
{
    struct dc_cursor in = dc_cursor_over(window.bytes, window.length);
    frame->packet = dc_read_plain_frame(&in);
    frame->length = window.length - in.left;
    if (dc_cursor_ok(&frame->packet))
        return SOUND_FRAME;
    return dc_cursor_ok(&in) || window.at_end ? NO_FRAME : UNDECIDED;
}

/* Looks for a frame with a packet that adds up, which starts in the first `length` bytes. If
 * another frame follows those bytes, only one that ends with them counts. */
static enum finding find_inner_frame(struct dc_window window, size_t length, bool is_followed)
{
    const uint8_t *end = window.bytes + length;
    for (const uint8_t *at = window.bytes + 1; (at = memchr(at, DC_FRAME_END, (size_t)(end - at)));
         at++) {
        struct dc_window inner = dc_window_from(window, (size_t)(at - window.bytes));
        if (is_followed)
            inner = (struct dc_window){at, (size_t)(end - at), .at_end = true};
        struct frame frame;
        enum finding finding = delimit_plain_frame(inner, &frame);
        bool counts = finding == SOUND_FRAME && (!is_followed || frame.length == inner.length);
        if (finding == UNDECIDED || (counts && dc_packet_adds_up(frame.packet)))
            return finding;
    }
    return NO_FRAME;
}

/* `is_expected` says that a plain frame ended right before the window. */
static enum finding find_plain_frame(struct dc_window window, bool is_expected, struct frame *frame)
{
    enum finding finding = delimit_plain_frame(window, frame);
    if (finding != SOUND_FRAME)
        return finding;
    struct dc_window rest = dc_window_from(window, frame->length);
    if (!is_expected && !dc_packet_adds_up(frame->packet)) {
        /* A reply has no lengths to add up, so the next frame has to vouch for it. */
        finding = delimit_plain_frame(rest, &(struct frame){0});
        if (finding != SOUND_FRAME)
            return finding;
    }
    bool is_followed = !rest.length || rest.bytes[0] == DC_FRAME_END;
    finding = find_inner_frame(window, frame->length, is_followed);
    if (finding == UNDECIDED)
        return UNDECIDED;
    return finding == SOUND_FRAME ? NO_FRAME : SOUND_FRAME;
}

/* ---- HDLC frames ---- */

/* The bytes up to the next 0x7E, or up to the end of the window. */
struct stretch {
    const uint8_t *bytes;
    size_t length;
    bool has_escape, is_closed;
};

static inline struct stretch stretch_at(const struct dc_window *window)
{
    bool has_escape = false;
    size_t length = dc_frame_length(window->bytes, window->length, &has_escape);
    return (struct stretch){window->bytes, length, has_escape, length < window->length};
}

/* True if the CRC holds for the stretch without its first `stray_bytes`. */
static inline bool unframe(struct frame_finder *finder, struct stretch stretch, size_t stray_bytes,
                           struct frame *frame)
{
    size_t length = stretch.length - stray_bytes;
    frame->length = stretch.length + stretch.is_closed;
    frame->stray_bytes = stray_bytes;
    if (length > MAX_FRAME_BYTES)
        return false;
    frame->packet = dc_unframe(&finder->crc, stretch.bytes + stray_bytes, length,
                               stretch.has_escape, finder->scratch);
    return dc_cursor_ok(&frame->packet);
}

/* Zeros in front of a frame are padding. Other bytes there come from the modem, or are what is
 * left of a frame that has lost its end. */
static bool unframe_from_later_start(struct frame_finder *finder, struct stretch stretch,
                                     struct frame *frame)
{
    size_t at = 0;
    while (at < stretch.length && !stretch.bytes[at])
        at++;
    if (at && unframe(finder, stretch, at, frame))
        return true;
    for (int tries = 0; ++at + 1 < stretch.length && tries < MAX_LATER_STARTS;) {
        if (!dc_may_start_data_packet(stretch.bytes + at))
            continue;
        tries++;
        if (unframe(finder, stretch, at, frame) && dc_packet_adds_up(frame->packet))
            return true;
    }
    return false;
}

/* No frame ends in the window. One may yet start in its last MAX_FRAME_BYTES. */
static enum finding skip_unclosed_bytes(size_t length, struct frame *frame)
{
    frame->length = length - MAX_FRAME_BYTES;
    return length > MAX_FRAME_BYTES ? NO_FRAME : UNDECIDED;
}

__attribute__((noinline)) static enum finding
judge_unsound_stretch(struct frame_finder *finder, struct dc_window window, struct frame *frame)
{
    struct stretch stretch = stretch_at(&window);
    if (unframe_from_later_start(finder, stretch, frame))
        return SOUND_FRAME;
    /* The 0x7E that ends the stretch may be the opening of a plain frame. */
    enum finding plain = find_plain_frame(dc_window_from(window, stretch.length), false, frame);
    frame->stray_bytes = stretch.length;
    if (plain == SOUND_FRAME) {
        finder->is_plain = true;
        frame->length += stretch.length;
        return SOUND_FRAME;
    }
    if (plain == UNDECIDED) {
        frame->length = stretch.length; /* so that the next window starts with that 0x7E */
        return stretch.length ? NO_FRAME : UNDECIDED;
    }
    frame->length = stretch.length + stretch.is_closed;
    if (!stretch.is_closed)
        return NO_FRAME;
    return stretch.length || finder->is_searching ? BAD_FRAME : EMPTY_FRAME;
}

static inline enum finding find_hdlc_frame(struct frame_finder *finder,
                                           const struct dc_window *window, struct frame *frame)
{
    struct stretch stretch = stretch_at(window);
    if (!stretch.is_closed && !window->at_end)
        return skip_unclosed_bytes(stretch.length, frame);
    if (unframe(finder, stretch, 0, frame))
        return SOUND_FRAME;
    return judge_unsound_stretch(finder, *window, frame);
}

/* ---- Both ---- */

__attribute__((noinline)) static enum finding find_after_plain_frame(struct frame_finder *finder,
                                                                     const struct dc_window *window,
                                                                     struct frame *frame)
{
    frame->stray_bytes = 0;
    enum finding finding = find_plain_frame(*window, !finder->is_searching, frame);
    if (finding != NO_FRAME)
        return finding;
    struct stretch stretch = stretch_at(window);
    if (!stretch.is_closed && !window->at_end)
        return skip_unclosed_bytes(stretch.length, frame);
    if (unframe(finder, stretch, 0, frame) &&
        (!finder->is_searching || dc_packet_adds_up(frame->packet))) {
        finder->is_plain = false;
        return SOUND_FRAME;
    }
    frame->length = stretch.length ? stretch.length : 1;
    return NO_FRAME;
}

enum finding find_frame(struct frame_finder *finder, const struct dc_window *window,
                        struct frame *frame)
{
    enum finding finding = finder->is_plain ? find_after_plain_frame(finder, window, frame)
                                            : find_hdlc_frame(finder, window, frame);
    if (finding != UNDECIDED)
        finder->is_searching = finding == NO_FRAME;
    return finding;
}
