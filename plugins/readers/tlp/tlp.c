/* Reads captures of the thread-level profiler. See formats/tlp_sample.h. A record is a sample with
 * its whole entries. */
#include "qtimer.h"
#include "resync.h"
#include "tlp_sample.h"

enum { OPCODE_BYTES = 4, TOP_BYTE = 0xDE, MOST_LOOK_ALIKES = 8 };
/* With one thread too many, so that the decoder can tell. */
enum { LONGEST_SAMPLE_BYTES = DC_TLP_HEAD_BYTES + 44 * (DC_TLP_MOST_THREADS + 1) };

static size_t entry_bytes_at(struct dc_bytes view)
{
    return view.length >= OPCODE_BYTES ? dc_tlp_entry_bytes(dc_u32_at(view.data)) : 0;
}

static bool has_head(struct dc_bytes view)
{
    return view.length >= DC_TLP_HEAD_BYTES && entry_bytes_at(view);
}

static uint64_t stamp_at(struct dc_bytes view)
{
    return dc_u64_at(view.data + OPCODE_BYTES);
}

/* A count can look like an opcode, but only at a whole word, and no fitting time follows it. */
static bool is_look_alike(const struct dc_qtimer *timer, struct dc_bytes view, size_t at)
{
    struct dc_bytes next = dc_view_from(view, at);
    return at >= DC_TLP_HEAD_BYTES && at % OPCODE_BYTES == 0 &&
           !dc_ticks_are_near(stamp_at(next), stamp_at(view)) &&
           !dc_qtimer_expects(timer, stamp_at(next));
}

/* Where the sample in view ends: at the next opcode, which after damage is out of step. */
static size_t sample_end(const struct dc_qtimer *timer, struct dc_bytes view)
{
    size_t limit = view.length < LONGEST_SAMPLE_BYTES ? view.length : LONGEST_SAMPLE_BYTES;
    int look_alikes = 0;
    for (size_t top = OPCODE_BYTES; top < limit; top++) {
        const uint8_t *hit = memchr(view.data + top, TOP_BYTE, limit - top);
        if (!hit)
            break;
        top = (size_t)(hit - view.data);
        size_t at = top + 1 - OPCODE_BYTES;
        struct dc_bytes next = dc_view_from(view, at);
        bool is_in_step =
            at >= DC_TLP_HEAD_BYTES && (at - DC_TLP_HEAD_BYTES) % entry_bytes_at(view) == 0;
        if (is_in_step && entry_bytes_at(next))
            return at;
        if (has_head(next) && (!is_look_alike(timer, view, at) || ++look_alikes > MOST_LOOK_ALIKES))
            return at;
    }
    return limit;
}

static bool next_is_near(const struct dc_qtimer *timer, struct dc_bytes view)
{
    struct dc_bytes next = dc_view_from(view, sample_end(timer, view));
    return has_head(next) && dc_ticks_are_near(stamp_at(next), stamp_at(view));
}

static bool starts_sample(const void *timer, struct dc_bytes view)
{
    return has_head(view) &&
           (dc_qtimer_expects(timer, stamp_at(view)) || next_is_near(timer, view));
}

static int probe(const struct dc_sample *sample)
{
    static const struct dc_qtimer unset;
    struct dc_bytes view = sample->start;
    if (entry_bytes_at(view))
        return 100;
    /* Low, as another log may quote a capture in its payloads. */
    return dc_first_record(&unset, starts_sample, view, 1, view.length) < view.length ? 10 : 0;
}

static bool is_stamp_believable(const struct dc_qtimer *timer, struct dc_bytes view, size_t end)
{
    struct dc_bytes next = dc_view_from(view, end);
    if (has_head(next) && dc_qtimer_is_outlier(timer, stamp_at(view), stamp_at(next)))
        return false;
    if (starts_sample(timer, view))
        return true;
    return !timer->is_set && !(has_head(next) && next_is_near(timer, next));
}

static int64_t time_of(struct dc_host *host, struct dc_bytes view, size_t end)
{
    struct dc_qtimer *timer = host->state;
    if (!is_stamp_believable(timer, view, end)) {
        host->report(host, &dc_bad_timestamp, host->offset(host), 1, 0);
        return DC_NO_TIME;
    }
    if (timer->is_set && stamp_at(view) < timer->latest) {
        host->report(host, &dc_timer_restarted, host->offset(host), 1, 0);
        dc_qtimer_restart(host, timer, stamp_at(view), 0);
    }
    return dc_qtimer_advance(host, timer, stamp_at(view), 0);
}

static void dispatch_in_parts(struct dc_host *host, struct dc_record record)
{
    size_t entry_bytes = dc_tlp_entry_bytes(record.code);
    size_t part_bytes = (DC_MAX_PAYLOAD - DC_TLP_HEAD_BYTES) / entry_bytes * entry_bytes;
    size_t head_bytes = DC_TLP_HEAD_BYTES - OPCODE_BYTES;
    for (size_t left = record.length; left; left -= record.length, head_bytes = 0) {
        record.length = left < head_bytes + part_bytes ? left : head_bytes + part_bytes;
        host->dispatch(host, &record);
        record.code = DC_TLP_MORE_ENTRIES;
        record.payload += record.length;
        record.offset += record.length + (head_bytes ? OPCODE_BYTES : 0);
    }
}

static void take_sample(struct dc_host *host, struct dc_bytes view, size_t end)
{
    size_t leftover = (end - DC_TLP_HEAD_BYTES) % entry_bytes_at(view);
    bool ends_input = end == view.length;
    const struct dc_record record = {
        .size = sizeof record,
        .code = dc_u32_at(view.data),
        .offset = host->offset(host),
        .payload = view.data + OPCODE_BYTES,
        .length = end - leftover - OPCODE_BYTES,
        .utc_us = DC_NO_TIME,
        .time_ns = time_of(host, view, end),
        .suspect = leftover || end == LONGEST_SAMPLE_BYTES,
    };
    dispatch_in_parts(host, record);
    host->consume(host, end - leftover);
    if (leftover && ends_input)
        dc_skip_bytes(host, leftover, &dc_truncated_record);
}

static void read_tlp(struct dc_host *host)
{
    for (struct dc_bytes view; (view = host->peek(host, DC_VIEW_BYTES)).length;) {
        size_t end = has_head(view) ? sample_end(host->state, view) : 0;
        if (end == DC_VIEW_BYTES) {
            view = host->peek(host, DC_MAX_PEEK);
            end = has_head(view) ? sample_end(host->state, view) : 0;
        }
        if (end >= DC_TLP_HEAD_BYTES)
            take_sample(host, view, end);
        else if (entry_bytes_at(view) && !has_head(view))
            dc_skip_bytes(host, view.length, &dc_truncated_record);
        else
            dc_skip_to_record(host, starts_sample, &dc_damaged_bytes);
    }
}

DC_PLUGIN(.name = "tlp", .version = DC_VERSION, .is_reusable = true,
          .description = "reads the captures of the thread-level profiler", .family = "tlp",
          .state_size = sizeof(struct dc_qtimer), .probe = probe, .read = read_tlp);
