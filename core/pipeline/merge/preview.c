#include "preview.h"

#include "map.h"
#include "session.h"

/* With times below this, no sum or difference of two overflows. */
#define LARGEST_TIME_NS (INT64_MAX / 4)

struct watch {
    struct dc_job job; /* first, so that a plugin's instance leads back here */
    const char *family;
    uint64_t seam, first_skipped;
    int64_t first_stamp;
    struct dc_map streams; /* the latest number before the seam, until one follows after it */
    struct dc_preview preview;
};

struct stream {
    uint32_t number;
    bool is_judged;
};

static struct watch *watch_of(struct dc_host *host)
{
    return (struct watch *)dc_instance_of(host)->job;
}

static bool is_in_range(int64_t ns)
{
    return ns >= -LARGEST_TIME_NS && ns <= LARGEST_TIME_NS;
}

static void add_stamp(struct dc_stamps *stamps, int64_t ns)
{
    if (!stamps->count++)
        stamps->first_ns = ns;
    stamps->last_ns = ns;
}

static void note_time(struct dc_preview *preview, struct dc_side *side,
                      const struct dc_record *record)
{
    if (record->utc_us > 0 && record->utc_us < DC_YEAR_2000_US)
        add_stamp(&side->undated, record->utc_us * 1000);
    if (!is_in_range(record->time_ns))
        return;
    int64_t step_ns = side->believed.count ? record->time_ns - side->believed.last_ns : 0;
    if (step_ns >= -DC_LONGEST_STEP_BACK_NS && step_ns <= DC_LONGEST_SILENCE_NS)
        dc_interval_cover(&preview->steps_ns, step_ns);
    add_stamp(&side->believed, record->time_ns);
}

static void note_number(struct dc_host *host, bool is_before, uint64_t key, uint32_t number)
{
    struct watch *watch = watch_of(host);
    struct stream *stream = dc_map_find(&watch->streams, &key, sizeof key);
    if (!stream && is_before)
        stream = dc_allocated(dc_error_of(host),
                              dc_map_add(&watch->streams, &key, sizeof key, sizeof *stream));
    if (!stream || stream->is_judged)
        return;
    uint32_t skipped = number - stream->number - 1;
    enum dc_sequence sequence = !skipped              ? DC_NUMBERS_COUNT_ON
                                : skipped < INT32_MAX ? DC_NUMBERS_SKIP
                                                      : DC_NUMBERS_GO_BACK;
    if (!is_before && sequence > watch->preview.sequence)
        watch->preview.sequence = sequence;
    *stream = (struct stream){number, .is_judged = !is_before};
}

static void note_sequence(struct dc_host *host, struct dc_side *side,
                          const struct dc_record *record)
{
    const struct watch *watch = watch_of(host);
    for (size_t index = 0; index < watch->job.plugins->count; index++) {
        const struct dc_plugin *plugin = &watch->job.plugins->libraries[index].plugin;
        uint64_t stream = 0;
        uint32_t number = 0;
        if (plugin->sequence_of && plugin->family && strcmp(plugin->family, watch->family) == 0 &&
            plugin->sequence_of(record, &stream, &number)) {
            side->numbered_records++;
            note_number(host, record->offset < watch->seam, stream, number);
        }
    }
}

static void take_record(struct dc_host *host, const struct dc_record *record)
{
    struct watch *watch = watch_of(host);
    struct dc_preview *preview = &watch->preview;
    struct dc_side *side = record->offset < watch->seam ? &preview->before : &preview->after;
    if (!preview->before.records && !preview->after.records)
        preview->first_code = record->code;
    else if (record->code == preview->first_code)
        preview->repeats_first_code = true;
    if (!preview->header_bytes)
        preview->header_bytes = record->offset;
    const int64_t stamp = record->utc_us > 0 ? record->utc_us : record->time_ns;
    if (stamp != DC_NO_TIME && !side->believed.count && !side->undated.count) {
        preview->first_stamped = record->offset;
        watch->first_stamp = stamp;
    } else if (watch->first_stamp == DC_GPS_EPOCH_US && !side->numbered_records) {
        watch->first_stamp = stamp; /* as a stamp of 0 tells no record from another */
    } else if (stamp != DC_NO_TIME && !preview->second_stamped &&
               (stamp != watch->first_stamp || side->numbered_records)) {
        preview->second_stamped = record->offset;
    }
    if (!side->records++)
        side->first_offset = record->offset;
    side->ends_in_suspect_record = record->suspect;
    note_time(preview, side, record);
    note_sequence(host, side, record);
}

/* This takes the reader's reports in place of the host, which keeps only the first offsets. */
static void take_report(struct dc_host *host, const struct dc_problem *problem, uint64_t offset,
                        uint64_t count, uint64_t bytes)
{
    struct watch *watch = watch_of(host);
    struct dc_preview *preview = &watch->preview;
    if (!count || !bytes)
        return;
    if (offset < watch->first_skipped)
        watch->first_skipped = offset;
    bool is_at_seam = offset <= watch->seam && watch->seam - offset <= bytes;
    preview->skips_at_seam |= is_at_seam;
    if (problem->harmless)
        return;
    preview->lost_bytes += bytes;
    preview->is_damaged_at_seam |= is_at_seam;
    preview->is_damaged_before_seam |= is_at_seam && offset < watch->seam;
}

static void claim_all(struct dc_host *host)
{
    host->claim(host, 0, UINT32_MAX);
}

static const struct dc_plugin watcher = {
    .size = sizeof watcher,
    .name = "merge",
    .kind = DC_DECODER,
    .start = claim_all,
    .decode = take_record,
};

/* The host counts times from the first stamp, so they are put back on the clock itself. */
static void add_origin(struct dc_stamps *stamps, const struct dc_clock *clock)
{
    int64_t origin_ns = clock ? dc_clock_ns_between(clock, 0, clock->origin) : DC_NO_TIME;
    *stamps = is_in_range(origin_ns)
                  ? (struct dc_stamps){stamps->count, stamps->first_ns + origin_ns,
                                       stamps->last_ns + origin_ns}
                  : (struct dc_stamps){0};
}

struct dc_preview dc_preview(const struct dc_previewer *previewer, const struct dc_plugin *reader,
                             const struct dc_slice *slices, uint64_t seam)
{
    struct watch watch = {*previewer->job, reader->family, seam, UINT64_MAX};
    struct dc_preview *preview = &watch.preview;
    struct dc_sliced_input bytes;
    struct dc_model model;
    dc_sliced_input_open(&bytes, previewer->parts, slices);
    dc_model_init(&model, slices->part->name, DC_ALL_TIME);
    bool is_empty = !dc_input_peek(&bytes.input, 1).length; /* which no reader is ever given */
    struct dc_session *session =
        is_empty ? NULL : dc_session_open(&watch.job, &bytes.input, &model);
    if (session) {
        dc_session_add(session, reader);
        dc_session_add(session, &watcher);
        if (dc_session_is_well(session))
            session->instances->host.report = take_report;
        dc_session_read(session);
        dc_session_complete(session);
    }
    dc_session_close(session);
    dc_pass_on(&model.error, &bytes.input.error);
    if (strstr(model.error.cause, DC_OUT_OF_MEMORY))
        dc_pass_on(previewer->error, &model.error);
    preview->skips_at_seam |= model.error.failed;
    preview->starts_clean = preview->after.records && watch.first_skipped > preview->header_bytes;
    preview->is_on_timer = model.clocks.first && model.clocks.first->kind == DC_CHIP_TIMER;
    add_origin(&preview->before.believed, model.clocks.first);
    add_origin(&preview->after.believed, model.clocks.first);
    dc_map_clear(&watch.streams);
    dc_model_free(&model);
    dc_sliced_input_close(&bytes);
    return *preview;
}
