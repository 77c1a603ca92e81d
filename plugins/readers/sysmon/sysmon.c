/* Reads sysMon captures. See formats/sysmon_record.h. A record's code is its opcode, and its time
 * is that of its timestamp: for a sample, the end. */
#include "framing.h"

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

/* A vote may be much older than the capture, and then simply holds from its start. */
static bool is_vote_current(const struct framer *framer, uint64_t stamp)
{
    const struct dc_qtimer *timer = &framer->timer;
    return dc_qtimer_expects(timer, stamp) && stamp - timer->origin <= INT64_MAX &&
           (!framer->is_after_header || stamp >= timer->latest);
}

/* Records of one capture may be a little out of order, but do not go back before its start. */
static bool has_restarted(const struct framer *framer, enum dc_sysmon_kind kind, uint64_t stamp)
{
    const struct dc_qtimer *timer = &framer->timer;
    if (!timer->is_set || stamp > timer->latest)
        return false;
    return framer->is_after_header || timer->latest - stamp > DC_CHIP_TIMER_HZ ||
           (is_sample(kind) && stamp - timer->origin > INT64_MAX);
}

static int64_t time_of(struct dc_host *host, struct dc_bytes view, struct dc_sysmon_shape shape,
                       bool is_suspect)
{
    struct sysmon *sysmon = host->state;
    struct framer *framer = &sysmon->framer;
    struct dc_qtimer *timer = &framer->timer;
    if (!shape.timestamp_offset)
        return sysmon->latest_ns;
    uint64_t stamp = stamp_at(view, shape);
    if (!is_sample(shape.kind) && shape.kind != DC_SYSMON_ISLAND_SETUP) {
        if (!is_suspect && is_vote_current(framer, stamp))
            sysmon->latest_ns = host->time_of(timer->clock, stamp);
        return sysmon->latest_ns;
    }
    uint32_t ticks = ticks_at(view, shape);
    /* A sample that may be overwritten must neither set the clock nor make it jump. */
    if (is_suspect && (!timer->is_set || stamp - timer->latest > DC_CHIP_TIMER_HZ))
        return DC_NO_TIME;
    if (!is_stamp_believable(framer, view)) {
        host->report(host, &dc_bad_timestamp, host->offset(host), 1, 0);
        return DC_NO_TIME;
    }
    if (has_restarted(framer, shape.kind, stamp)) {
        host->report(host, &dc_timer_restarted, host->offset(host), 1, 0);
        dc_qtimer_restart(host, timer, stamp, ticks);
    }
    framer->is_after_header = false;
    return sysmon->latest_ns = dc_qtimer_advance(host, timer, stamp, ticks);
}

static void take_header(struct framer *framer, const struct dc_record *record)
{
    struct dc_sysmon_header header;
    dc_read_sysmon_header(dc_cursor_over(record->payload, record->length), &header);
    framer->has_header = framer->is_after_header = true;
    framer->is_cdsp = header.subsystem == DC_SUBSYSTEM_CDSP;
}

static void take_record(struct dc_host *host, struct dc_bytes view, struct dc_sysmon_shape shape)
{
    struct framer *framer = host->state;
    struct dc_bytes rest = dc_view_from(view, shape.length);
    /* An input that ends inside the next opcode was only cut short. */
    bool is_followed = rest.length < DC_OPCODE_BYTES || is_boundary(rest, 0);
    size_t extra = is_followed || !is_sample(shape.kind) ? 0 : extra_bytes(framer, view);
    bool is_suspect = !is_followed && !extra;
    const struct dc_record record = {
        .size = sizeof record,
        .code = dc_u32_at(view.data),
        .offset = host->offset(host),
        .payload = view.data + DC_OPCODE_BYTES,
        .length = shape.length - DC_OPCODE_BYTES,
        .utc_us = DC_NO_TIME,
        .time_ns = time_of(host, view, shape, is_suspect),
        .suspect = is_suspect,
    };
    host->dispatch(host, &record);
    if (shape.kind == DC_SYSMON_OTHER_UNIT)
        host->report(host, &other_unit, record.offset, 1, shape.length);
    if (shape.kind == DC_SYSMON_NPA)
        framer->npa_is_old = shape.length == DC_OLD_NPA_BYTES;
    if (shape.kind == DC_SYSMON_HEADER)
        take_header(framer, &record);
    if (is_sample(shape.kind) && !is_suspect)
        framer->extra_bytes[shape.kind == DC_SYSMON_ISLAND_SAMPLE] = extra;
    host->consume(host, shape.length);
    dc_skip_bytes(host, extra, &longer_sample);
}

/* Tells the decoders that records may be missing here. */
static void dispatch_gap(struct dc_host *host)
{
    const struct dc_record gap = {.size = sizeof gap,
                                  .code = DC_SYSMON_GAP,
                                  .offset = host->offset(host),
                                  .utc_us = DC_NO_TIME,
                                  .time_ns = DC_NO_TIME};
    if (gap.offset)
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

DC_PLUGIN(.name = "sysmon", .version = DC_VERSION, .is_reusable = true,
          .description = "reads the captures of the sysMon profiler", .family = "sysmon",
          .state_size = sizeof(struct sysmon), .probe = sysmon_probe, .read = read_sysmon);
