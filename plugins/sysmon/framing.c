#include "framing.h"

enum { WITNESS_DISTANCE = 32, CONVINCING_CHAIN = 3 };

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
static size_t thread_table_length(struct dc_bytes view)
{
    size_t end = DC_OPCODE_BYTES;
    while (end < DC_MAX_PAYLOAD && end < view.length) {
        bool is_in_step = (end - DC_OPCODE_BYTES) % DC_THREAD_ENTRY_BYTES == 0;
        struct dc_sysmon_shape inner = fixed_shape_at(dc_view_from(view, end));
        if ((is_in_step && is_boundary(view, end)) || inner.kind == DC_SYSMON_THREADS ||
            (inner.kind != DC_SYSMON_UNKNOWN && is_boundary(view, end + inner.length)))
            break;
        end++;
    }
    return end - (end - DC_OPCODE_BYTES) % DC_THREAD_ENTRY_BYTES;
}

struct dc_sysmon_shape shape_at(const struct framer *framer, struct dc_bytes view)
{
    struct dc_sysmon_shape shape = fixed_shape_at(view);
    if (shape.kind == DC_SYSMON_THREADS)
        shape.length = thread_table_length(view);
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

bool is_stamp_believable(const struct framer *framer, struct dc_bytes view)
{
    struct dc_sysmon_shape shape = shape_at(framer, view);
    uint64_t stamp = stamp_at(view, shape);
    if (dc_qtimer_expects(&framer->timer, stamp))
        return true;
    int witnesses = 0;
    for (int distance = 0; distance < WITNESS_DISTANCE && witnesses < 2; distance++) {
        view = dc_view_from(view, shape.length);
        shape = shape_at(framer, view);
        if (shape.kind == DC_SYSMON_UNKNOWN || shape.length > view.length)
            break;
        if (is_sample(shape.kind) && dc_ticks_are_near(stamp_at(view, shape), stamp))
            return true;
        witnesses += is_sample(shape.kind);
    }
    return !framer->timer.is_set && witnesses < 2;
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
