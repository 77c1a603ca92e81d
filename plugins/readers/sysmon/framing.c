#include "framing.h"

enum { MOST_RECORDS_AHEAD = 32, CONVINCING_CHAIN = 3, MAX_EXTRA_BYTES = 1024 };

bool is_boundary(struct dc_bytes view, size_t at)
{
    return at == view.length ||
           (at + DC_OPCODE_BYTES <= view.length && dc_is_sysmon_opcode(dc_u32_at(view.data + at)));
}

static struct dc_sysmon_shape fixed_shape_at(struct dc_bytes view)
{
    return dc_sysmon_shape_of(view.length >= DC_OPCODE_BYTES ? dc_u32_at(view.data) : 0);
}

/* Up to an opcode, even one that is out of step after damage. Only whole entries count. */
__attribute__((noinline)) static size_t thread_table_length(struct dc_bytes view)
{
    size_t end = DC_OPCODE_BYTES;
    while (end < DC_MAX_PAYLOAD && end < view.length) {
        bool is_in_step = (end - DC_OPCODE_BYTES) % DC_THREAD_ENTRY_BYTES == 0;
        bool is_erased = is_in_step && end + sizeof(uint32_t) <= view.length &&
                         dc_u32_at(view.data + end) == UINT32_MAX;
        struct dc_sysmon_shape inner = fixed_shape_at(dc_view_from(view, end));
        if (is_erased || (is_in_step && is_boundary(view, end)) ||
            inner.kind == DC_SYSMON_THREADS ||
            (inner.kind != DC_SYSMON_UNKNOWN && is_boundary(view, end + inner.length)))
            break;
        end++;
    }
    return end - (end - DC_OPCODE_BYTES) % DC_THREAD_ENTRY_BYTES;
}

/* Votes are longer on the CDSP. Where the header does not settle it, the next opcode does. */
static size_t vote_length(const struct framer *framer, struct dc_bytes view, size_t shorter)
{
    size_t longer = shorter + DC_CDSP_VOTE_EXTRA_BYTES;
    if (framer->has_header && !framer->is_cdsp)
        return shorter;
    size_t expected = framer->is_cdsp ? longer : shorter;
    size_t other = framer->is_cdsp ? shorter : longer;
    return !is_boundary(view, expected) && is_boundary(view, other) ? other : expected;
}

struct dc_sysmon_shape shape_at(const struct framer *framer, struct dc_bytes view)
{
    struct dc_sysmon_shape shape = fixed_shape_at(view);
    if (shape.kind == DC_SYSMON_THREADS)
        shape.length = (uint32_t)thread_table_length(view);
    if (shape.kind == DC_SYSMON_DCVS || shape.kind == DC_SYSMON_DSPPM)
        shape.length = (uint32_t)vote_length(framer, view, shape.length);
    if (shape.kind == DC_SYSMON_NPA && !is_boundary(view, shape.length) &&
        is_boundary(view, DC_OLD_NPA_BYTES) &&
        (view.length > DC_OLD_NPA_BYTES || framer->npa_is_old))
        shape.length = DC_OLD_NPA_BYTES;
    return shape;
}

uint64_t stamp_at(struct dc_bytes view, struct dc_sysmon_shape shape)
{
    return dc_u64_at(view.data + shape.timestamp_offset);
}

uint32_t ticks_at(struct dc_bytes view, struct dc_sysmon_shape shape)
{
    return shape.kind == DC_SYSMON_SAMPLE
               ? dc_u32_at(view.data + shape.timestamp_offset + sizeof(uint64_t))
               : 0;
}

bool is_sample(enum dc_sysmon_kind kind)
{
    return kind == DC_SYSMON_SAMPLE || kind == DC_SYSMON_ISLAND_SAMPLE;
}

bool starts_record(const void *framer, struct dc_bytes view)
{
    if (!view.length || !is_boundary(view, 0))
        return false;
    const struct dc_qtimer *timer = &((const struct framer *)framer)->timer;
    struct dc_sysmon_shape shape = shape_at(framer, view);
    if (shape.kind == DC_SYSMON_UNKNOWN || shape.length > view.length)
        return false;
    /* What follows may be damaged too, or the sample longer than we know. */
    return is_boundary(view, shape.length) || shape.kind == DC_SYSMON_HEADER ||
           (shape.timestamp_offset &&
            (!timer->is_set || dc_qtimer_expects(timer, stamp_at(view, shape))));
}

/* The whole words that stand between the record in view and the next one, or the input's end. */
static size_t bytes_before_next(const struct framer *framer, struct dc_bytes view)
{
    struct dc_bytes rest = dc_view_from(view, shape_at(framer, view).length);
    size_t limit = rest.length < MAX_EXTRA_BYTES ? rest.length : MAX_EXTRA_BYTES;
    size_t extra =
        is_boundary(rest, 0) ? 0 : dc_first_record(framer, starts_record, rest, 0, limit);
    return extra == MAX_EXTRA_BYTES || extra % DC_OPCODE_BYTES ? 0 : extra;
}

/* The view from the next whole sample of this capture. It is empty if none is near. */
static struct dc_bytes next_sample(const struct framer *framer, struct dc_bytes view)
{
    for (int distance = 0; distance < MOST_RECORDS_AHEAD; distance++) {
        view = dc_view_from(view, shape_at(framer, view).length + bytes_before_next(framer, view));
        struct dc_sysmon_shape shape = shape_at(framer, view);
        if (shape.kind == DC_SYSMON_UNKNOWN || shape.kind == DC_SYSMON_HEADER ||
            shape.length > view.length)
            break;
        if (is_sample(shape.kind))
            return view;
    }
    return dc_view_from(view, view.length);
}

/* A lost block joins the start of one sample to the end of another, which also looks like a longer
 * sample. But then its neighbours are not as long, and time is missing after it. */
size_t extra_bytes(const struct framer *framer, struct dc_bytes view)
{
    struct dc_sysmon_shape shape = shape_at(framer, view);
    size_t extra = bytes_before_next(framer, view);
    if (!extra || extra == framer->extra_bytes[shape.kind == DC_SYSMON_ISLAND_SAMPLE])
        return extra;
    struct dc_bytes next = next_sample(framer, view);
    if (!next.length)
        return 0;
    struct dc_sysmon_shape next_shape = shape_at(framer, next);
    bool loses_no_time =
        stamp_at(next, next_shape) - ticks_at(next, next_shape) == stamp_at(view, shape);
    return loses_no_time || bytes_before_next(framer, next) == extra ? extra : 0;
}

/* A stamp that jumps by more than a second is garbage if the next sample jumps back. */
static bool is_outlier(const struct framer *framer, struct dc_bytes view, uint64_t stamp)
{
    uint64_t latest = framer->timer.latest;
    if (framer->is_after_header ||
        (stamp > latest ? stamp - latest : latest - stamp) <= DC_CHIP_TIMER_HZ)
        return false;
    struct dc_bytes next = next_sample(framer, view);
    return next.length &&
           dc_qtimer_is_outlier(&framer->timer, stamp, stamp_at(next, shape_at(framer, next)));
}

bool is_stamp_believable(const struct framer *framer, struct dc_bytes view)
{
    struct dc_sysmon_shape shape = shape_at(framer, view);
    uint64_t stamp = stamp_at(view, shape);
    if (dc_qtimer_expects(&framer->timer, stamp))
        return !is_outlier(framer, view, stamp);
    int samples_ahead = 0;
    for (int distance = 0; distance < MOST_RECORDS_AHEAD && samples_ahead < 2; distance++) {
        view = dc_view_from(view, shape.length + bytes_before_next(framer, view));
        shape = shape_at(framer, view);
        if (shape.kind == DC_SYSMON_UNKNOWN || shape.length > view.length)
            break;
        if (is_sample(shape.kind) && dc_ticks_are_near(stamp_at(view, shape), stamp))
            return true;
        samples_ahead += is_sample(shape.kind);
    }
    return !framer->timer.is_set && samples_ahead < 2;
}

/* How many records follow one another from the start of the view, up to what convinces. */
static int chain_at(struct dc_bytes view)
{
    static const struct framer fresh;
    int count = 0;
    for (; count < CONVINCING_CHAIN && starts_record(&fresh, view); count++)
        view = dc_view_from(view, shape_at(&fresh, view).length);
    return count;
}

int sysmon_probe(const struct dc_sample *sample)
{
    struct dc_bytes view = sample->start;
    struct dc_sysmon_shape first = fixed_shape_at(view);
    if (first.kind == DC_SYSMON_HEADER)
        return 100;
    if (chain_at(view) && is_boundary(view, first.length))
        return 99;
    /* Low, as another log may quote a capture in its payloads. */
    for (size_t at = 1; at < view.length; at++) {
        if (is_boundary(view, at) && chain_at(dc_view_from(view, at)) == CONVINCING_CHAIN)
            return 10;
    }
    return 0;
}
