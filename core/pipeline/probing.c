#include "probing.h"

#include "instance.h"

#include <inttypes.h>

enum { FIRST_SAMPLE_BYTES = 256 << 10, SAMPLE_GROWTH = 4, FULL_BID = 100, CONVINCING_BID = 50 };

static int bid_of(const struct dc_plugin *plugin, const struct dc_sample *sample)
{
    struct dc_visit visit = dc_heartbeat_enter(NULL, plugin);
    int bid = plugin && plugin->probe ? plugin->probe(sample) : 0;
    dc_heartbeat_leave(visit);
    return bid;
}

static const struct dc_plugin *highest_bidder(const struct dc_job *job,
                                              const struct dc_sample *sample)
{
    const struct dc_plugin *best = NULL;
    int best_bid = 0;
    if (bid_of(job->likely_reader, sample) >= FULL_BID)
        return job->likely_reader;
    for (size_t index = 0; index < job->plugins->count && best_bid < FULL_BID; index++) {
        const struct dc_plugin *plugin = &job->plugins->libraries[index].plugin;
        int bid = bid_of(plugin, sample);
        if (bid > best_bid) {
            best = plugin;
            best_bid = bid;
        }
    }
    return best;
}

const struct dc_plugin *dc_convinced_reader(const struct dc_job *job,
                                            const struct dc_sample *sample)
{
    const struct dc_plugin *reader = highest_bidder(job, sample);
    return bid_of(reader, sample) >= CONVINCING_BID ? reader : NULL;
}

/* The user waits for the first rows, so a few bytes do if they convince a reader. */
static const struct dc_plugin *probe_early(const struct dc_job *job, struct dc_input *input,
                                           struct dc_sample *sample)
{
    for (;;) {
        sample->start = dc_input_peek_so_far(input, FIRST_SAMPLE_BYTES);
        if (!input->is_paused || input->error.failed || sample->start.length == FIRST_SAMPLE_BYTES)
            return NULL;
        const struct dc_plugin *reader = dc_convinced_reader(job, sample);
        if (reader)
            return reader;
    }
}

/* Offers the probes ever more of what comes next. `sample` is left as the last of those. */
static const struct dc_plugin *probe(const struct dc_job *job, struct dc_input *input,
                                     struct dc_sample *sample)
{
    const struct dc_plugin *reader = NULL;
    sample->whole = false;
    for (size_t length = FIRST_SAMPLE_BYTES;
         !reader && !input->error.failed && !sample->whole && length <= DC_MAX_PEEK;
         length *= SAMPLE_GROWTH) {
        sample->start = dc_input_peek(input, length);
        sample->whole = sample->start.length < length;
        reader = highest_bidder(job, sample);
    }
    return reader;
}

const struct dc_plugin *dc_choose_reader(const struct dc_job *job, struct dc_model *model,
                                         struct dc_input **input, struct dc_lead_in *lead_in)
{
    struct dc_error *error = &model->error;
    const struct dc_plugin *reader = job->reader;
    struct dc_sample sample = {.size = sizeof sample, .name = model->input};
    if (error->failed)
        return NULL;
    bool is_empty = !dc_input_peek(*input, 1).length;
    if (!reader && !is_empty && (*input)->wait)
        reader = probe_early(job, *input, &sample);
    if (!reader && !is_empty)
        reader = probe(job, *input, &sample);
    if (!reader && dc_lead_in_skip(lead_in, *input)) {
        reader = probe(job, *input, &sample);
        if (reader)
            *input = dc_lead_in_restore(lead_in);
    }
    model->is_no_log = dc_pass_on(error, &(*input)->error) && (is_empty || !reader);
    if (is_empty)
        dc_fail(error, "it is empty");
    else if (!reader && lead_in->length && sample.start.length == DC_KEPT_FILL_BYTES)
        dc_fail(error, "unknown format: all of its %" PRIu64 " bytes are 0x%02X",
                lead_in->length + sample.start.length, lead_in->fill);
    else if (!reader)
        dc_fail(error,
                "unknown format: no reader knows the %" PRIu64 " bytes from offset 0 "
                "(`diagconv plugins` lists the readers, and --format picks one)",
                lead_in->length + sample.start.length);
    return error->failed ? NULL : reader;
}
