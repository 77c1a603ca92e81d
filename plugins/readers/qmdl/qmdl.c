/* Reads QMDL, the byte stream of the DIAG port. See formats/hdlc.h. */
#include "diag_packet.h"
#include "frames.h"
#include "gap.h"
#include "packets.h"

enum {
    WINDOW_BYTES = 2 * MAX_FRAME_BYTES,
    MAX_STRAY_BYTES = 15, /* one more, and they could be a log packet */
};

static const struct dc_problem bad_frame = {"bad_frame", "a frame fails its CRC"};
static const struct dc_problem truncated_frame = {"truncated_frame",
                                                  "the input ends inside a frame"};
static const struct dc_problem salvageable_frame = {
    "salvageable_frame", "a bad frame ends in a whole packet, which --set qmdl.salvage=1 keeps",
    .harmless = true};

static const struct dc_option options[] = {
    {"salvage", "1 keeps a whole packet at the end of a bad frame", "0", 1},
    {0},
};

struct qmdl {
    bool salvages;
    uint64_t paused_at; /* where a growing input last had no more bytes */
    struct frame_finder *finder;
    struct dc_packet_splitter splitter;
    struct dc_gap gap;
};

static bool opens_with_sound_frame(struct frame_finder *finder, struct dc_window window)
{
    struct frame frame;
    start_finder(finder, false);
    return find_frame(finder, &window, &frame) == SOUND_FRAME && !frame.stray_bytes;
}

/* Starts the finder, and returns the header, whose length is 0 if there is none. The reply to a log
 * mask has the small numbers of a header too, but it has a CRC. */
static struct dc_qmdl2_header start_stream(struct frame_finder *finder, struct dc_window window)
{
    struct dc_qmdl2_header header;
    if (!dc_read_qmdl2_header(dc_cursor_over(window.bytes, window.length), &header) ||
        opens_with_sound_frame(finder, window))
        header = (struct dc_qmdl2_header){.length = 0, .framing = DC_QMDL2_HDLC};
    start_finder(finder, header.framing != DC_QMDL2_HDLC);
    return header;
}

static bool is_whole_log_packet(struct dc_cursor packet)
{
    struct dc_cursor in = packet;
    uint32_t subscription = 0;
    return dc_read_command(&in, &subscription) == DC_COMMAND_LOG && dc_packet_adds_up(packet);
}

/* One frame in 65,536 of noise passes its CRC. So a stream shows itself by two sound frames in a
 * row, by a log packet, or by one frame that fills most of it. */
static int probe(const struct dc_sample *sample)
{
    struct dc_window window = {sample->start.data, sample->start.length, 0, sample->whole};
    struct frame_finder finder; /* on the stack, as a probe has no way to fail */
    struct dc_qmdl2_header header = start_stream(&finder, window);
    size_t lost_bytes = 0;
    bool convinced = false;
    bool previous_was_sound = false;
    struct frame frame;
    for (window = dc_window_from(window, header.length); window.length;
         window = dc_window_from(window, frame.length)) {
        enum finding finding = find_frame(&finder, &window, &frame);
        if (finding == UNDECIDED)
            break;
        if (finding == SOUND_FRAME) {
            bool fills_most = window.offset == header.length && 2 * frame.length > window.length &&
                              !frame.stray_bytes && window.bytes[frame.length - 1] == DC_FRAME_END;
            convinced |= previous_was_sound || is_whole_log_packet(frame.packet) || fills_most;
            lost_bytes += dc_are_zeros(window.bytes, frame.stray_bytes) ? 0 : frame.stray_bytes;
        } else if (finding != EMPTY_FRAME) {
            lost_bytes += frame.length;
        }
        previous_was_sound = finding == EMPTY_FRAME ? previous_was_sound : finding == SOUND_FRAME;
    }
    size_t sound_bytes = sample->start.length - lost_bytes;
    return convinced ? 1 + (int)(99 * sound_bytes / sample->start.length) : 0;
}

/* True if what stands before a sound HDLC frame is the rest of a broken frame, and not a few stray
 * bytes: there is much of it, or the capture starts with it. The two then make one bad frame, as
 * they do for other readers of these logs, so that counts agree. */
static bool follows_broken_frame(struct dc_window window, const struct frame *frame)
{
    size_t allowed = window.offset ? MAX_STRAY_BYTES : 0;
    return frame->stray_bytes > allowed &&
           !dc_are_zeros(window.bytes, frame->stray_bytes - allowed);
}

/* A followed log pauses at a rotation, where the old file may end inside a frame. A sound frame
 * that was completed only after a pause at or behind its start is no part of that broken one. */
static bool came_after_pause(const struct qmdl *qmdl, struct dc_window window,
                             const struct frame *frame)
{
    return qmdl->paused_at >= window.offset + frame->stray_bytes &&
           qmdl->paused_at < window.offset + frame->length;
}

static size_t take_frames(struct dc_host *host, struct dc_window window)
{
    struct qmdl *qmdl = host->state;
    size_t length = window.length;
    for (struct frame frame; window.length; window = dc_window_from(window, frame.length)) {
        enum finding finding = find_frame(qmdl->finder, &window, &frame);
        if (finding == SOUND_FRAME && !qmdl->finder->is_plain && !qmdl->salvages &&
            follows_broken_frame(window, &frame) && !came_after_pause(qmdl, window, &frame)) {
            host->report(host, &salvageable_frame, window.offset + frame.stray_bytes, 1, 0);
            finding = BAD_FRAME;
        }
        if (finding == SOUND_FRAME) {
            dc_gap_extend(&qmdl->gap, window, frame.stray_bytes);
            dc_gap_close(&qmdl->gap, host, &dc_damaged_bytes);
            dc_dispatch_packet(host, &qmdl->splitter, frame.packet,
                               window.offset + frame.stray_bytes);
        } else if (finding == UNDECIDED) {
            break;
        } else if (finding != EMPTY_FRAME) {
            dc_gap_extend(&qmdl->gap, window, frame.length);
        }
        if (finding == BAD_FRAME)
            dc_gap_close(&qmdl->gap, host, &bad_frame);
    }
    if (length < WINDOW_BYTES)
        qmdl->paused_at = window.offset + window.length;
    return length - window.length;
}

static void dispatch_guids(struct dc_host *host, const struct dc_qmdl2_header *header)
{
    for (size_t index = 0; index < header->guid_count; index++) {
        const struct dc_record record = {.size = sizeof record,
                                         .code = DC_DIAG_DATABASE_GUID,
                                         .payload = header->guids + index * DC_GUID_BYTES,
                                         .length = DC_GUID_BYTES,
                                         .utc_us = DC_NO_TIME,
                                         .time_ns = DC_NO_TIME};
        host->dispatch(host, &record);
    }
}

static void read_qmdl(struct dc_host *host)
{
    struct frame_finder finder; /* not in the state, as clearing it takes long for a small log */
    struct qmdl *qmdl = host->state;
    qmdl->finder = &finder;
    struct dc_window window = dc_peek_window(host, WINDOW_BYTES);
    struct dc_qmdl2_header header = start_stream(qmdl->finder, window);
    dispatch_guids(host, &header);
    host->consume(host, header.length);

    qmdl->salvages = host->option(host, "salvage").as.u;
    dc_read_windows(host, WINDOW_BYTES, take_frames);
    dc_gap_close(&qmdl->gap, host, &truncated_frame);
    qmdl->finder = NULL;
}

DC_PLUGIN(.name = "qmdl", .version = DC_VERSION, .is_reusable = true,
          .description = "reads DIAG streams: .qmdl, .qmdl2 and .mi2log", .family = "diag",
          .options = options, .state_size = sizeof(struct qmdl), .probe = probe, .read = read_qmdl,
          .can_follow = true);
