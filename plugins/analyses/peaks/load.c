#include "load.h"

/* An item of the spool is a run of samples, with no gap between them that another sample could
 * fill. So sorting the runs sorts the samples. After the run's head, each sample has these words:
 * the lower half of its length, its known terms below its gap, and the values of those terms. */
enum { LONGEST_GAP_NS = (1 << (31 - TERMS)) - 1, HEAD_WORDS = sizeof(struct run_head) / 4 };
enum {
    ALL_TERMS = (1 << TERMS) - 1,
    STORED_TERMS = ALL_TERMS & ~(1 << CLOCK_TERM | 1 << PCPP_TERM)
};

struct run {
    struct run_head head;
    struct dc_interval time_ns;
    size_t count;
    uint32_t words[HEAD_WORDS + DC_MAX_ARRAY_ROWS * (2 + TERMS)];
};

static void hold_run(struct load *load, const struct run *run)
{
    const struct source *capture = run->head.capture;
    if (!capture)
        return;
    if (!load->samples)
        load->samples = load->host->spool_open(load->host);
    const struct dc_key key = {
        {key_of_time(capture->first_seen_ns), capture->number, key_of_time(run->time_ns.first)}};
    load->host->spool_append(load->samples, &key, run->words, run->count * sizeof *run->words);
}

static float value_at(const struct metric_columns *columns, const struct dc_columns *part, int term,
                      size_t row)
{
    return (float)dc_uint(part->arrays[columns->terms[term]].values[row]).as.real;
}

/* Returns the gap since the run's last sample, plus LONGEST_GAP_NS. */
static uint32_t extend_run(struct load *load, struct run *run, struct run_head head,
                           struct dc_interval time)
{
    uint64_t gap = (uint64_t)time.first - (uint64_t)run->time_ns.last + LONGEST_GAP_NS;
    if (gap > (uint64_t)2 * LONGEST_GAP_NS || head.capture != run->head.capture ||
        head.upper_length != run->head.upper_length || head.clock_mhz != run->head.clock_mhz) {
        hold_run(load, run);
        run->head = head;
        run->time_ns.first = time.first;
        memcpy(run->words, &head, sizeof head);
        run->count = HEAD_WORDS;
        gap = LONGEST_GAP_NS;
    }
    run->time_ns.last = time.last;
    return (uint32_t)gap;
}

static void find_known_terms(uint32_t *known, const struct metric_columns *columns,
                             const struct dc_columns *part)
{
    for (int term = 0; term < TERMS; term++) {
        for (size_t first = 0; columns->terms[term] != DC_NO_COLUMN && first < part->row_count;
             first += 64) {
            for (uint64_t rows = part->arrays[columns->terms[term]].validity[first / 64]; rows;
                 rows &= rows - 1)
                known[first + (size_t)__builtin_ctzll(rows)] |= 1U << term;
        }
    }
    /* Under an STID, events count some threads only. The clock and cycles are still the core's. */
    for (size_t row = 0; row < part->row_count; row++) {
        if (part->arrays[columns->stids[0]].values[row] |
            part->arrays[columns->stids[1]].values[row])
            known[row] &= 1U << CLOCK_TERM | 1U << CYCLES_TERM;
    }
}

void load_add(struct load *load, const struct metric_columns *columns,
              const struct dc_columns *part)
{
    const struct dc_array *starts = &part->arrays[columns->start];
    uint32_t known[DC_MAX_ARRAY_ROWS] = {0};
    find_known_terms(known, columns, part);
    struct run run; /* too large to zero */
    run.head = (struct run_head){NULL};
    run.time_ns = DC_NO_INTERVAL;
    for (size_t row = 0; row < part->row_count; row++) {
        const uint64_t length = part->arrays[columns->length].values[row];
        const struct dc_interval time = {(int64_t)starts->values[row],
                                         (int64_t)(starts->values[row] + length)};
        if (!dc_is_present(starts, row) || time.first >= time.last ||
            !is_ok(dc_cell_at(&part->arrays[columns->status], row)))
            continue;
        const struct dc_cell input = columns->input == DC_NO_COLUMN
                                         ? dc_text(NULL)
                                         : dc_cell_at(&part->arrays[columns->input], row);
        const struct run_head head = {source_of(&load->captures, load->host, input, time),
                                      (uint32_t)(length >> 32),
                                      value_at(columns, part, CLOCK_TERM, row)};
        if (!head.capture)
            return;
        head.capture->watched |= known[row];
        if (!(head.clock_mhz > 0 && known[row] >> CYCLES_TERM & 1) &&
            dc_is_in_window(load->host, time.first, time.last))
            load->unknown_ns += ns_between(time.first, time.last);
        const uint32_t gap = extend_run(load, &run, head, time);
        run.words[run.count++] = (uint32_t)length;
        run.words[run.count++] = gap << TERMS | known[row];
        for (uint32_t terms = known[row] & STORED_TERMS; terms; terms &= terms - 1)
            memcpy(&run.words[run.count++],
                   &(float){value_at(columns, part, __builtin_ctz(terms), row)}, sizeof(float));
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
    load->head = *(const struct run_head *)item.data;
    load->reached_ns = time_of_key(item.key.word[2]);
    load->next = (const uint32_t *)item.data + HEAD_WORDS;
    load->end = (const uint32_t *)item.data + item.length / sizeof *load->end;
    return true;
}

bool load_next(struct load *load, struct load_sample *sample)
{
    while (load->next != load->end || start_next_run(load)) {
        const uint32_t *words = load->next;
        int64_t start_ns = load->reached_ns + ((int64_t)(words[1] >> TERMS) - LONGEST_GAP_NS);
        load->reached_ns =
            (int64_t)((uint64_t)start_ns + ((uint64_t)load->head.upper_length << 32 | words[0]));
        if (load->head.capture == sample->capture && start_ns < sample->end_ns)
            start_ns = sample->end_ns;
        const bool is_new = start_ns < load->reached_ns;
        float *values = sample->metrics.values;
        load->next += 2;
        for (uint32_t terms = words[1] & STORED_TERMS; terms; terms &= terms - 1, load->next++) {
            if (is_new)
                memcpy(&values[__builtin_ctz(terms)], load->next, sizeof(float));
        }
        if (!is_new)
            continue;
        values[CLOCK_TERM] = load->head.clock_mhz;
        values[PCPP_TERM] = values[CYCLES_TERM];
        sample->metrics.known = words[1] & ALL_TERMS;
        sample->capture = load->head.capture;
        sample->start_ns = start_ns;
        sample->end_ns = load->reached_ns;
        return true;
    }
    return false;
}

void load_free(struct load *load)
{
    load->host->spool_close(load->samples);
    dc_map_clear(&load->captures.by_name);
}
