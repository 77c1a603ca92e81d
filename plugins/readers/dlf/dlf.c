/* Reads DLF: DIAG log records back to back. See formats/diag_log.h. */
#include "framing.h"
#include "gap.h"
#include "packets.h"
#include "probe.h"

enum { WINDOW_BYTES = FRAMING_LOOK_AHEAD + (128 << 10) };

static const struct dc_problem leading_record = {"leading_record",
                                                 "the first record is not a log packet"};

struct dlf {
    struct history history;
    struct framer framer;
    struct dc_gap gap;
    bool gap_is_cut_record;
    uint16_t gap_first_length; /* the gap's first two bytes, read as a record's length */
};

/* Adds the bytes from..to of the window to the gap. */
static void skip(struct dlf *dlf, struct dc_window window, size_t from, size_t to)
{
    if (from >= to)
        return;
    if (!dlf->gap.length) {
        dlf->gap_is_cut_record = is_cut_record(&dlf->framer, from);
        dlf->gap_first_length = to - from >= 2 ? dc_u16_at(window.bytes + from) : 0;
    }
    dc_gap_extend(&dlf->gap, dc_window_from(window, from), to - from);
}

static void close_gap(struct dc_host *host, struct dlf *dlf, bool at_end)
{
    const struct dc_problem *problem = &dc_damaged_bytes;
    if (at_end && dlf->gap_is_cut_record)
        problem = &dc_truncated_record;
    else if (dlf->gap.offset == 0 && dlf->gap.length == dlf->gap_first_length)
        problem = &leading_record;
    dc_gap_close(&dlf->gap, host, problem);
}

static size_t take_records(struct dc_host *host, struct dc_window window)
{
    struct dlf *dlf = host->state;
    struct framer *framer = &dlf->framer;
    *framer = (struct framer){window.bytes, window.length, window.at_end,
                              .in_step = framer->in_step, .history = &dlf->history};
    framer->is_paused = !window.at_end && window.length < WINDOW_BYTES;
    size_t limit = window.length;
    if (!window.at_end)
        limit = limit > FRAMING_LOOK_AHEAD ? limit - FRAMING_LOOK_AHEAD : 0;
    size_t end = 0;
    for (struct found_record found; find_record(framer, limit, &found); end = framer->at) {
        skip(dlf, window, end, found.at);
        close_gap(host, dlf, false);
        struct dc_record record = {.size = sizeof record,
                                   .offset = window.offset + found.at,
                                   .suspect = !found.is_followed};
        dc_dispatch_log_record(host, &record, window.bytes + found.at);
    }
    skip(dlf, window, end, framer->at);
    return framer->at;
}

static void skip_fill(struct dc_host *host, struct dlf *dlf)
{
    for (size_t fill = SIZE_MAX; fill > DC_LOG_HEADER_BYTES;) {
        struct dc_window window = dc_peek_window(host, WINDOW_BYTES);
        struct dc_bytes bytes = {window.bytes, window.length};
        fill = dlf_fill_length(bytes);
        size_t length = fill > DC_LOG_HEADER_BYTES ? fill - DC_LOG_HEADER_BYTES
                                                   : dlf_start_behind_fill(bytes, window.at_end);
        skip(dlf, window, 0, length);
        host->consume(host, length);
    }
}

static void read_dlf(struct dc_host *host)
{
    struct dlf *dlf = host->state;
    skip_fill(host, dlf);
    struct dc_window first = dc_peek_window(host, WINDOW_BYTES);
    dlf_learn_history(&dlf->history, (struct dc_bytes){first.bytes, first.length}, first.at_end);
    dlf->framer.in_step = true;
    dc_read_windows(host, WINDOW_BYTES, take_records);
    close_gap(host, dlf, true);
}

DC_PLUGIN(.name = "dlf", .version = DC_VERSION, .is_reusable = true,
          .description = "reads DLF files, and finds the records again after damage",
          .family = "diag", .state_size = sizeof(struct dlf), .probe = dlf_probe, .read = read_dlf,
          .can_follow = true);
