#include "load.h"

#include <math.h>

/* An item of the spool is a run of samples of one capture, with no gap between them that another
 * sample could fill. So sorting the runs sorts the samples. A run starts with its capture. */

/* It is followed by its known values, which are often less than half of them. */
struct __attribute__((packed)) stored_sample {
    int64_t end_ns;
    uint32_t known;
    int16_t gap_ns; /* since the sample before */
};

struct run {
    struct source *capture;
    struct dc_interval time_ns;
    char *end;
    char bytes[sizeof(void *) +
               DC_MAX_ARRAY_ROWS * (sizeof(struct stored_sample) + TERMS * sizeof(float))];
};

static void hold_run(struct load *load, const struct run *run)
{
    if (!run->capture)
        return;
    if (!load->samples)
        load->samples = load->host->spool_open(load->host);
    const struct dc_key key = {{key_of_time(run->capture->first_seen_ns), run->capture->number,
                                key_of_time(run->time_ns.first)}};
    load->host->spool_append(load->samples, &key, run->bytes, (size_t)(run->end - run->bytes));
}

static void add_to_run(struct load *load, struct run *run, struct source *capture,
                       struct dc_interval time, const struct metrics *metrics)
{
    int64_t gap_ns = (int64_t)((uint64_t)time.first - (uint64_t)run->time_ns.last);
    if (capture != run->capture || gap_ns != (int16_t)gap_ns) {
        hold_run(load, run);
        run->capture = capture;
        run->time_ns.first = time.first;
        run->end = mempcpy(run->bytes, (const void *)&capture, sizeof(void *));
        gap_ns = 0;
    }
    run->time_ns.last = time.last;
    capture->watched |= metrics->known;
    const struct stored_sample stored = {time.last, metrics->known, (int16_t)gap_ns};
    char *out = mempcpy(run->end, &stored, sizeof stored);
    for (uint32_t known = metrics->known & ~(1U << PCPP_TERM); known; known &= known - 1)
        out = mempcpy(out, &metrics->values[__builtin_ctz(known)], sizeof(float));
    run->end = out;
}

/* Reads 64 rows or what is left of them, a column at a time. */
static void read_metrics(struct metrics *metrics, const struct metric_columns *columns,
                         const struct dc_columns *part, size_t first)
{
    /* Under an STID, events count some threads only. The clock and cycles are still the core's. */
    uint64_t unfiltered = 0;
    for (size_t row = first; row < first + 64 && row < part->row_count; row++) {
        metrics[row - first].known = 0;
        unfiltered |= (uint64_t) !(part->arrays[columns->stids[0]].values[row] |
                                   part->arrays[columns->stids[1]].values[row])
                      << row % 64;
    }
    for (unsigned term = 0; term < TERMS; term++) {
        if (columns->terms[term] == DC_NO_COLUMN)
            continue;
        const struct dc_array *array = &part->arrays[columns->terms[term]];
        uint64_t rows =
            array->validity[first / 64] & (term < PACKETS_TERM ? UINT64_MAX : unfiltered);
        for (; rows; rows &= rows - 1) {
            const size_t row = (size_t)__builtin_ctzll(rows);
            metrics[row].known |= 1U << term;
            metrics[row].values[term] = (float)dc_uint(array->values[first + row]).as.real;
        }
    }
}

void load_add(struct load *load, const struct metric_columns *columns,
              const struct dc_columns *part)
{
    const struct dc_array *starts = &part->arrays[columns->start];
    const struct dc_array *lengths = &part->arrays[columns->length];
    struct metrics metrics[64];
    struct run run; /* too large to zero */
    run.capture = NULL;
    run.time_ns = DC_NO_INTERVAL;
    for (size_t row = 0; row < part->row_count; row++) {
        if (row % 64 == 0)
            read_metrics(metrics, columns, part, row);
        const struct dc_interval time = {(int64_t)starts->values[row],
                                         (int64_t)(starts->values[row] + lengths->values[row])};
        if (!dc_is_present(starts, row) || time.first >= time.last ||
            !is_ok(dc_cell_at(&part->arrays[columns->status], row)))
            continue;
        if (isnan(usage_of(&metrics[row % 64])) &&
            dc_is_in_window(load->host, time.first, time.last))
            load->unknown_ns += ns_between(time.first, time.last);
        const struct dc_cell input = columns->input == DC_NO_COLUMN
                                         ? dc_text(NULL)
                                         : dc_cell_at(&part->arrays[columns->input], row);
        struct source *capture = source_of(&load->captures, load->host, input, time);
        if (capture)
            add_to_run(load, &run, capture, time, &metrics[row % 64]);
    }
    hold_run(load, &run);
}

struct load_sample load_replay(struct load *load)
{
    load->host->spool_replay(load->samples);
    load->next = load->end = NULL;
    return (struct load_sample){NULL, INT64_MIN, INT64_MIN};
}

static bool start_next_run(struct load *load)
{
    struct dc_item item;
    if (!load->host->spool_next(load->samples, &item))
        return false;
    load->capture = *(const struct source *const *)item.data;
    load->reached_ns = time_of_key(item.key.word[2]);
    load->next = (const char *)item.data + sizeof(void *);
    load->end = (const char *)item.data + item.length;
    return true;
}

bool load_next(struct load *load, struct load_sample *sample)
{
    while (load->next != load->end || start_next_run(load)) {
        struct stored_sample stored;
        memcpy(&stored, load->next, sizeof stored);
        int64_t start_ns = load->reached_ns + stored.gap_ns;
        load->reached_ns = stored.end_ns;
        if (load->capture == sample->capture && start_ns < sample->end_ns)
            start_ns = sample->end_ns;
        const bool is_new = start_ns < stored.end_ns;
        const char *in = load->next + sizeof stored;
        float *values = sample->metrics.values;
        for (uint32_t known = stored.known & ~(1U << PCPP_TERM); known; known &= known - 1) {
            if (is_new)
                memcpy(&values[__builtin_ctz(known)], in, sizeof(float));
            in += sizeof(float);
        }
        load->next = in;
        if (!is_new)
            continue;
        values[PCPP_TERM] = values[CYCLES_TERM];
        sample->metrics.known = stored.known;
        sample->capture = load->capture;
        sample->start_ns = start_ns;
        sample->end_ns = stored.end_ns;
        return true;
    }
    return false;
}

void load_free(struct load *load)
{
    load->host->spool_close(load->samples);
    dc_map_clear(&load->captures.by_name);
}
