#include "dated_window.h"

#include <stdlib.h>

#define USE_MERGE "give seconds, or add --merge, which first reads the whole log"

enum { FIRST_PREVIEW_BYTES = 256 << 10, PREVIEW_GROWTH = 4 };
/* Each further packet may tie a run of markers to the time of day a little better. */
enum { MOST_DRIFT_NS = 2000000 };

void dc_place_dated_window(const struct dc_job *job, struct dc_model *model, int64_t zero_utc_ns)
{
    if (!job->is_window_dated)
        return;
    if (zero_utc_ns == DC_NO_TIME) {
        dc_fail(&model->error, "it has no time of day, so give --window in seconds, as START:END");
        return;
    }
    const struct dc_interval utc_ns = job->window;
    model->window = model->stage.window =
        (struct dc_interval){utc_ns.first == INT64_MIN ? INT64_MIN : utc_ns.first - zero_utc_ns,
                             utc_ns.last == INT64_MAX ? INT64_MAX : utc_ns.last - zero_utc_ns};
}

/* A log that holds nothing but one run of markers counts from the first of those. */
static int64_t zero_utc_ns_of(const struct dc_model *model)
{
    const struct dc_clock *leading = dc_readers_clock(&model->clocks);
    for (const struct dc_clock *clock = model->clocks.first; clock; clock = clock->next)
        leading = clock->is_whole_log ? clock : leading;
    int64_t utc_us = leading ? dc_clock_origin_utc_us(leading) : DC_NO_TIME;
    return utc_us >= DC_YEAR_2000_US && utc_us <= DC_YEAR_2100_US ? utc_us * 1000 : DC_NO_TIME;
}

static size_t read_preview(struct dc_input *input, void *out, size_t length)
{
    struct dc_bytes *rest = input->context;
    length = length < rest->length ? length : rest->length;
    memcpy(out, rest->data, length);
    *rest = (struct dc_bytes){rest->data + length, rest->length - length};
    return length;
}

static int64_t preview(dc_converter *convert, struct dc_job job, const char *name,
                       struct dc_bytes bytes)
{
    struct dc_model model;
    struct dc_input input;
    job.is_window_dated = false;
    job.advise = NULL;
    dc_model_init(&model, name, DC_ALL_TIME);
    model.counts_all_tables = false;
    dc_input_open(&input, read_preview, &bytes);
    convert(&job, &input, &model);
    int64_t zero_utc_ns = zero_utc_ns_of(&model);
    dc_input_close(&input);
    dc_model_free(&model);
    return zero_utc_ns;
}

int64_t dc_place_dated_window_in_log(dc_converter *convert, const struct dc_job *job,
                                     const struct dc_plugin *reader, struct dc_input *input,
                                     struct dc_model *model)
{
    struct dc_job previewing = *job;
    previewing.reader = reader;
    int64_t zero_utc_ns = DC_NO_TIME;
    bool is_whole = false;
    if (job->follows)
        dc_fail(&model->error, "--follow takes --window in seconds only, as START:END");
    for (size_t length = FIRST_PREVIEW_BYTES;
         zero_utc_ns == DC_NO_TIME && !is_whole && length <= DC_MAX_PEEK && !model->error.failed;
         length *= PREVIEW_GROWTH) {
        struct dc_bytes bytes = dc_input_peek(input, length);
        is_whole = bytes.length < length;
        zero_utc_ns = preview(convert, previewing, model->input, bytes);
        dc_pass_on(&model->error, &input->error);
    }
    if (zero_utc_ns == DC_NO_TIME && !is_whole)
        dc_fail(&model->error, "--window finds no time of day in its first %u MiB: " USE_MERGE,
                DC_MAX_PEEK >> 20);
    dc_place_dated_window(job, model, zero_utc_ns);
    return zero_utc_ns;
}

void dc_check_dated_window(struct dc_model *model, int64_t zero_utc_ns)
{
    int64_t actual_ns = zero_utc_ns_of(model);
    if (actual_ns == DC_NO_TIME || llabs(actual_ns - zero_utc_ns) > MOST_DRIFT_NS)
        dc_fail(&model->error, "its start does not tell --window the time of day: " USE_MERGE);
}
