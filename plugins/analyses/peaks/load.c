#include "load.h"

#include <math.h>

/* Only the known values are stored, which is often less than half of them. */
struct stored_sample {
    const struct source *capture;
    int64_t end_ns;
    uint32_t known;
    float values[TERMS];
};

void load_add(struct load *load, const struct metric_columns *columns, struct dc_row row)
{
    struct dc_host *host = load->host;
    struct dc_interval time = time_of_row(row);
    if (time.first >= time.last || !is_trusted(row))
        return;
    struct metrics metrics;
    read_metrics(&metrics, columns, row.cells);
    if (isnan(usage_of(&metrics)) && dc_is_in_window(host, time.first, time.last))
        load->unknown_ns += ns_between(time.first, time.last);

    struct source *capture = source_of(&load->captures, host, row, time);
    if (!capture)
        return;
    capture->watched |= metrics.known;
    struct stored_sample stored = {capture, time.last, metrics.known};
    float *end = stored.values;
    for (uint32_t known = metrics.known; known; known &= known - 1)
        *end++ = metrics.values[__builtin_ctz(known)];
    if (!load->samples)
        load->samples = host->spool_open(host);
    const struct dc_key key = {{key_of_time(stored.capture->first_seen_ns), stored.capture->number,
                                key_of_time(time.first)}};
    host->spool_append(load->samples, &key, &stored, (size_t)((char *)end - (char *)&stored));
}

struct load_sample load_replay(struct load *load)
{
    load->host->spool_replay(load->samples);
    return (struct load_sample){NULL, INT64_MIN, INT64_MIN};
}

bool load_next(struct load *load, struct load_sample *sample)
{
    for (struct dc_item item; load->host->spool_next(load->samples, &item);) {
        const struct stored_sample *stored = item.data;
        int64_t start_ns = time_of_key(item.key.word[2]);
        if (stored->capture == sample->capture && start_ns < sample->end_ns)
            start_ns = sample->end_ns;
        if (start_ns >= stored->end_ns)
            continue;
        sample->capture = stored->capture;
        sample->start_ns = start_ns;
        sample->end_ns = stored->end_ns;
        sample->metrics.known = stored->known;
        const float *value = stored->values;
        for (uint32_t known = stored->known; known; known &= known - 1)
            sample->metrics.values[__builtin_ctz(known)] = *value++;
        return true;
    }
    return false;
}

void load_free(struct load *load)
{
    load->host->spool_close(load->samples);
    dc_map_clear(&load->captures.by_name);
}
