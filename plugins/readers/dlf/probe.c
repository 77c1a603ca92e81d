#include "probe.h"

#include "diag_packet.h"
#include "framing.h"
#include "hdlc.h"

#include <stdlib.h>

/* A streak is likely records in a row. A long one shows a sample to be DLF. A short one does so
 * only if records cover half of the sample. */
enum { LONG_STREAK = 4, SHORT_STREAK = 2, FLAT_RANGE = 64 };

enum { TELLING_FRAMES = 8, GLANCE_BYTES = 32 << 10 };

/* What the framer finds in a sample. */
struct survey {
    size_t covered_bytes;
    size_t longest_dated_streak, longest_streak;
    bool is_flawless; /* records cover all of it, though the last may be cut */
    bool starts_with_record;
    bool time_passes; /* stamps rise, as they do not in a table of similar entries */
    uint64_t first_stamp;
};

/* A fill of 0x01, or a slow signal in 16-bit samples, reads as a chain of dated records. */
static bool is_flat(struct dc_log_header header)
{
    return abs((int)(header.stamp >> 48) - header.code) < FLAT_RANGE;
}

static bool is_likely_header(struct dc_log_header header)
{
    return is_possible_stamp(header.stamp) && is_usual_code(header.code) && !is_flat(header);
}

static bool is_soon_after(uint64_t stamp, uint64_t earlier)
{
    return stamp > earlier && dc_stamp_steps(stamp - earlier) <= 3600 * DC_STEPS_PER_SECOND;
}

static bool opens_with_record(struct dc_bytes bytes)
{
    struct framer framer = {bytes.data, bytes.length, .in_step = true,
                            .history = &(struct history){0}};
    return find_record(&framer, 0, &(struct found_record){0});
}

static struct survey survey(struct history *history, struct dc_bytes bytes, bool whole)
{
    struct survey result = {.is_flawless = true};
    struct framer framer = {bytes.data, bytes.length, whole, .in_step = true, .history = history};
    if (!history->has_stamp && !opens_with_record(bytes))
        learn_from_longest_chain(&framer);
    struct found_record found;
    struct dc_log_header previous = {0};
    size_t end = 0;
    size_t streak = 0;
    while (find_record(&framer, bytes.length, &found)) {
        bool goes_on = found.at == end && are_near(found.header.stamp, previous.stamp);
        streak = is_likely_header(found.header) ? 1 + (goes_on ? streak : 0) : 0;
        if (streak == SHORT_STREAK && result.longest_streak < SHORT_STREAK)
            result.first_stamp = found.header.stamp;
        if (streak > result.longest_streak)
            result.longest_streak = streak;
        if (streak > result.longest_dated_streak && is_network_time(found.header.stamp))
            result.longest_dated_streak = streak;
        result.time_passes |= streak > 1 && is_soon_after(found.header.stamp, previous.stamp);
        result.starts_with_record |= found.at == 0 && streak;
        result.is_flawless &= found.at == end;
        result.covered_bytes += found.header.length;
        previous = found.header;
        end = found.at + found.header.length;
    }
    framer.at_end = true;
    result.is_flawless &= whole ? is_cut_record(&framer, end) : bytes.length - end <= UINT16_MAX;
    return result;
}

size_t dlf_fill_length(struct dc_bytes bytes)
{
    size_t length = 0;
    uint8_t fill = bytes.length && bytes.data[0] ? UINT8_MAX : 0;
    while (length < bytes.length && bytes.data[length] == fill)
        length++;
    return length;
}

size_t dlf_start_behind_fill(struct dc_bytes bytes, bool whole)
{
    size_t fill = dlf_fill_length(bytes);
    if (fill < DC_LOG_HEADER_BYTES || bytes.length - fill < DC_LOG_HEADER_BYTES)
        return 0;
    /* The low byte of the first length may look like the fill. */
    for (size_t at = fill; at + 1 >= fill; at--) {
        struct history history = {0};
        struct survey found =
            survey(&history, (struct dc_bytes){bytes.data + at, bytes.length - at}, whole);
        if (found.is_flawless && found.longest_streak >= SHORT_STREAK)
            return at;
    }
    return 0;
}

/* True if the bytes do not open with a record, and soon show log packets in frames. Searching all
 * of such a QMDL sample for records would be a quarter of the work of converting a small log. */
static bool is_framed_stream(struct dc_bytes bytes)
{
    if (opens_with_record(bytes))
        return false;
    size_t length = bytes.length < GLANCE_BYTES ? bytes.length : GLANCE_BYTES;
    size_t frames = 0;
    for (size_t at = 0; at + DC_LOG_PREFIX_BYTES + 2 <= length && frames < TELLING_FRAMES; at++) {
        uint16_t record_length = dc_u16_at(bytes.data + at + DC_LOG_PREFIX_BYTES);
        size_t end = at + DC_LOG_PREFIX_BYTES + record_length;
        frames += dc_is_log_prefix(bytes.data + at, record_length) &&
                  record_length >= DC_LOG_HEADER_BYTES && end < bytes.length &&
                  dc_frame_ends_soon(bytes.data + end, bytes.length - end);
    }
    return frames == TELLING_FRAMES;
}

int dlf_probe(const struct dc_sample *sample)
{
    if (is_framed_stream(sample->start))
        return 0;
    if (dlf_start_behind_fill(sample->start, sample->whole))
        return 98;
    struct history history = {0};
    struct survey found = survey(&history, sample->start, sample->whole);
    if (found.longest_streak && !found.is_flawless)
        found = survey(&history, sample->start, sample->whole); /* with a history, as in reading */
    /* The magic numbers of sysMon and TLP read as huge lengths, and a few such records can cover a
     * capture by chance. So a log that starts with one yields to a reader that is sure. */
    if (found.longest_streak && found.is_flawless)
        return dc_u16_at(sample->start.data) <= INT16_MAX ? 100 : 99;
    if (!found.time_passes && !found.starts_with_record)
        return 0;
    bool convinced =
        found.longest_dated_streak >= LONG_STREAK ||
        (found.longest_streak >= SHORT_STREAK && found.covered_bytes >= sample->start.length / 2);
    return convinced ? 1 + (int)(97 * found.covered_bytes / sample->start.length) : 0;
}

void dlf_learn_history(struct history *history, struct dc_bytes start, bool whole)
{
    struct survey found = survey(history, start, whole);
    history->latest_stamp = 0;
    history->stamp = found.first_stamp;
    history->has_stamp = found.longest_streak >= SHORT_STREAK;
}
