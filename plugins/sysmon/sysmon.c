/* Reads sysMon captures. See formats/sysmon_record.h. A record's code is its opcode, and its time
 * is that of its timestamp: for a sample, the end. */
#include "framing.h"

enum { MAX_EXTRA_BYTES = 1024 };

static const struct dc_problem longer_sample = {
    "longer_sample", "samples are longer than is known here, as from a later SDK; the known part "
                     "is decoded"};
static const struct dc_problem unknown_record = {"unknown_record",
                                                 "a record's opcode is not known"};
static const struct dc_problem other_unit = {
    "other_unit_record", "records of the NPU, CPU or GPU, which are not decoded", .harmless = true};

struct sysmon {
    struct framer framer;
    int64_t latest_ns;
};

static int64_t time_of(struct dc_host *host, struct dc_bytes view, struct dc_sysmon_shape shape)
{
    struct sysmon *sysmon = host->state;
    struct dc_qtimer *timer = &sysmon->framer.timer;
    if (!shape.timestamp_offset)
        return sysmon->latest_ns;
    uint64_t stamp = stamp_at(view, shape);
    if (!is_sample(shape.kind) && shape.kind != DC_SYSMON_ISLAND_SETUP) {
        /* A vote may be much older than the capture, and then simply holds from its start. */
        bool is_current = dc_qtimer_expects(timer, stamp) && stamp >= timer->origin;
        if (is_current)
            sysmon->latest_ns = dc_qtimer_ns(stamp - timer->origin);
        return sysmon->latest_ns;
    }
    if (!is_stamp_believable(&sysmon->framer, view)) {
        host->report(host, &dc_bad_timestamp, host->offset(host), 1, 0);
        return DC_NO_TIME;
    }
    uint32_t ticks = shape.kind == DC_SYSMON_SAMPLE
                         ? dc_u32_at(view.data + shape.timestamp_offset + sizeof stamp)
                         : 0;
    return sysmon->latest_ns = dc_qtimer_advance(timer, stamp, ticks);
}

/* The bytes after a sample that a later SDK may have added: whole words, up to a record. */
static size_t extra_bytes(const struct framer *framer, struct dc_bytes rest)
{
    size_t limit = rest.length < MAX_EXTRA_BYTES ? rest.length : MAX_EXTRA_BYTES;
    size_t extra = dc_first_record(framer, starts_record, rest, 0, limit);
    bool ends_input = extra == rest.length;
    if (extra == MAX_EXTRA_BYTES || extra % DC_OPCODE_BYTES ||
        (ends_input && !framer->has_longer_samples))
        return 0;
    return extra;
}

static void take_record(struct dc_host *host, struct dc_bytes view, struct dc_sysmon_shape shape)
{
    struct framer *framer = host->state;
    struct dc_bytes rest = dc_view_from(view, shape.length);
    bool is_followed = is_boundary(rest, 0);
    size_t extra = is_followed || !is_sample(shape.kind) ? 0 : extra_bytes(framer, rest);
    const struct dc_record record = {
        .size = sizeof record,
        .code = dc_u32_at(view.data),
        .offset = host->offset(host),
        .payload = view.data + DC_OPCODE_BYTES,
        .length = shape.length - DC_OPCODE_BYTES,
        .utc_us = DC_NO_TIME,
        .time_ns = time_of(host, view, shape),
        .suspect = !is_followed && !extra,
    };
    host->dispatch(host, &record);
    if (shape.kind == DC_SYSMON_OTHER_UNIT)
        host->report(host, &other_unit, record.offset, 1, shape.length);
    if (shape.kind == DC_SYSMON_NPA)
        framer->npa_is_old = shape.length == DC_OLD_NPA_BYTES;
    framer->has_longer_samples |= extra > 0;
    host->consume(host, shape.length);
    dc_skip_bytes(host, extra, &longer_sample);
}

/* Tells the decoders that samples may be missing here. */
static void dispatch_gap(struct dc_host *host)
{
    const struct dc_record gap = {.size = sizeof gap,
                                  .code = DC_SYSMON_GAP,
                                  .offset = host->offset(host),
                                  .utc_us = DC_NO_TIME,
                                  .time_ns = DC_NO_TIME};
    if (((const struct framer *)host->state)->timer.is_set)
        host->dispatch(host, &gap);
}

static void read_next(struct dc_host *host, struct dc_bytes view)
{
    const struct framer *framer = host->state;
    struct dc_sysmon_shape shape = shape_at(framer, view);
    if (shape.kind == DC_SYSMON_UNKNOWN && is_boundary(view, 0)) {
        dc_skip_to_record(host, starts_record, &unknown_record);
        return;
    }
    size_t end = shape.length < view.length ? shape.length : view.length;
    bool is_overlapped = !is_boundary(view, shape.length) &&
                         dc_first_record(framer, starts_record, view, 1, end) < end;
    if (view.length < DC_OPCODE_BYTES || (shape.length > view.length && !is_overlapped)) {
        dc_skip_to_record(host, starts_record, &dc_truncated_record);
    } else if (shape.kind == DC_SYSMON_UNKNOWN || is_overlapped) {
        dispatch_gap(host);
        dc_skip_to_record(host, starts_record, &dc_damaged_bytes);
    } else {
        take_record(host, view, shape);
    }
}

static void read_sysmon(struct dc_host *host)
{
    for (struct dc_bytes view; (view = host->peek(host, DC_VIEW_BYTES)).length;)
        read_next(host, view);
}

DC_PLUGIN(.name = "sysmon", .version = DC_VERSION,
          .description = "reads the captures of the sysMon profiler", .family = "sysmon",
          .state_size = sizeof(struct sysmon), .probe = sysmon_probe, .read = read_sysmon);
