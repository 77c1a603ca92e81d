#include "tables.h"

#include "findings.h"
#include "gatherer.h"
#include "plugin_support.h"
#include "summaries.h"
#include "ticks.h"
#include "time_summary.h"

#include <stdio.h>
#include <stdlib.h>

static const struct dc_column core_columns[] = {
    {"time_s", DC_SECONDS, DC_START, DC_TIME, .unit = "s",
     .description = "When the sampling period began."},
    {"duration_s", DC_SECONDS, DC_LENGTH, DC_TIME, .unit = "s",
     .description = "The length of the sampling period."},
    DC_TIMESTAMP_COLUMN,
    {"pcycles", DC_UINT, .title = "active cycles", .unit = "cycles",
     .description = "The cycles in which the core ran."},
    {"core_clock_mhz", DC_REAL, DC_COUNTER, .decimals = 3, .unit = "MHz",
     .description = "The clock of the core.", .plot_group = "Load against the clock"},
    DC_STATUS_COLUMN,
    DC_SAMPLE_OFFSET_COLUMN,
};

static const struct dc_column thread_columns[] = {
    {"time_s", DC_SECONDS, DC_START, DC_TIME, .unit = "s",
     .description = "When the thread was last seen before this sample."},
    {"duration_s", DC_SECONDS, DC_LENGTH, DC_TIME, .unit = "s",
     .description = "From there to this sample."},
    {"thread", DC_UINT, DC_LANE, .description = "The id of the thread."},
    {"thread_name", DC_TEXT, DC_LANE_NAME, .description = "Its name, or else its id."},
    {"mcps", DC_REAL, DC_COUNTER, .decimals = 6, .unit = "Mcycles/s",
     .description = "The rate at which it used cycles.", .worse = DC_HIGHER_IS_WORSE,
     .is_headline = true, .plot_group = "MCPS by thread"},
    {"mpps", DC_REAL, DC_COUNTER, .decimals = 6, .unit = "Mpackets/s",
     .description = "The rate at which it completed packets.", .worse = DC_HIGHER_IS_WORSE,
     .plot_group = "MPPS by thread"},
    {"cpp", DC_REAL, DC_COUNTER, .decimals = 6, .unit = "cycles/packet",
     .description = "Its cycles for each packet.", .worse = DC_HIGHER_IS_WORSE,
     .plot_group = "CPP by thread"},
    {"cycles", DC_UINT, .unit = "cycles", .description = "The cycles that it used."},
    {"packets", DC_UINT, .unit = "packets", .description = "The packets that it completed."},
    {"active_s", DC_SECONDS, DC_BUSY, .unit = "s",
     .description = "The time in which it ran: its cycles over the core's clock."},
    DC_STATUS_COLUMN,
    DC_TIMESTAMP_COLUMN,
};

struct tables {
    struct dc_host *host;
    struct thread **threads; /* by number */
    struct dc_gatherer *core_samples, *thread_samples;
    size_t gathered; /* at least the rows of both since they were last flushed together */
    struct dc_activity activity;
    struct dc_time_spent time;
    struct moment previous;
};

static void emit_threads(struct dc_host *host, const struct dc_map *threads)
{
    static const struct dc_column columns[] = {
        {"thread", DC_UINT, .description = "The id of the thread."},
        {"thread_name", DC_TEXT, .description = "Its name, or else its id."},
        {"priority", DC_UINT, .description = "Its priority in the scheduler."},
        {"process", DC_UINT, .description = "The id of its process."},
    };
    static const struct dc_schema schema = DC_SCHEMA_WITH(
        "threads", DC_SUMMARY, columns, .description = "A software thread of the capture.");
    struct dc_table *table = host->declare(host, &schema);
    for (const struct thread *thread = NULL; (thread = dc_map_next(threads, thread));)
        host->emit(host, table,
                   (const struct dc_cell[]){dc_uint(thread->id), dc_text(thread->name),
                                            dc_uint_if(thread->is_named, thread->priority),
                                            dc_uint_if(thread->has_process, thread->process)});
}

static struct dc_cell duration_of(const struct gain *gain)
{
    return dc_time(gain->start_ns == DC_NO_TIME ? DC_NO_TIME : gain->end_ns - gain->start_ns);
}

static void take_core_gain(struct tables *tables, const struct gain *gain, uint64_t offset)
{
    const struct dc_cell row[DC_COUNT(core_columns)] = {
        dc_time(gain->start_ns),
        duration_of(gain),
        dc_uint(gain->timestamp),
        dc_uint(gain->cycles),
        dc_real_if(gain->clock_khz != 0, gain->clock_khz / 1e3),
        dc_gather_text(tables->core_samples, dc_status_cell(gain->status), 0),
        dc_uint(offset)};
    if (dc_gather_row(tables->core_samples, row, DC_COUNT(row)) && gain->status == DC_SAMPLE_OK)
        dc_time_spent_add(&tables->time, gain->us, gain->cycles, gain->clock_khz);
}

static void end_busy_period(struct tables *tables, struct thread *thread)
{
    if (!thread->busy.samples)
        return;
    /* With the id, since threads may share a name. */
    char label[sizeof thread->name + sizeof " (4294967295)"];
    snprintf(label, sizeof label, "%s (%u)", thread->is_named ? thread->name : "thread",
             thread->id);
    dc_episode_end(&thread->busy, &tables->activity, "thread", dc_uint(thread->id), dc_text(label));
}

static void add_to_totals(const struct gain *gain)
{
    struct thread *thread = gain->thread;
    thread->rows++;
    thread->total_cycles += gain->cycles;
    thread->total_packets += gain->packets;
    if (gain->spans_lost_samples) {
        thread->lost_us += gain->us;
        thread->lost_cycles += (double)gain->cycles;
        thread->lost_packets += (double)gain->packets;
        return;
    }
    thread->watched_us += gain->us;
    if (gain->us > 0) {
        thread->rated_rows++;
        thread->mcps_sum += (double)gain->cycles / gain->us;
        thread->mpps_sum += (double)gain->packets / gain->us;
    }
    if (gain->clock_khz) {
        double active_us = active_us_of(gain);
        thread->timed_rows++;
        thread->active_us += active_us;
        thread->most_active_us =
            active_us > thread->most_active_us ? active_us : thread->most_active_us;
    }
}

static void take_thread_gain(struct tables *tables, const struct gain *gain)
{
    struct thread *thread = gain->thread;
    const struct dc_cell row[DC_COUNT(thread_columns)] = {
        dc_time(gain->start_ns),
        duration_of(gain),
        dc_uint(thread->id),
        dc_gather_text(tables->thread_samples, dc_data(thread->name, thread->name_length), 0),
        dc_real_if(true, quotient((double)gain->cycles, gain->us)),
        dc_real_if(true, quotient((double)gain->packets, gain->us)),
        dc_real_if(true, quotient((double)gain->cycles, (double)gain->packets)),
        dc_uint(gain->cycles),
        dc_uint(gain->packets),
        dc_microseconds_if(true, active_us_of(gain)),
        dc_gather_text(tables->thread_samples, dc_status_cell(gain->status), 0),
        dc_uint(gain->timestamp),
    };
    bool is_trusted = gain->status == DC_SAMPLE_OK;
    if (dc_gather_row(tables->thread_samples, row, DC_COUNT(row)) && is_trusted)
        add_to_totals(gain);
    /* Nothing says when a thread ran within a stretch that was lost. */
    bool is_busy = gain->cycles && is_trusted && !gain->spans_lost_samples;
    if (!is_busy || thread->busy.place.end_ns != gain->start_ns)
        end_busy_period(tables, thread);
    if (!is_busy || gain->start_ns == DC_NO_TIME)
        return;
    dc_episode_extend(&thread->busy, &(struct dc_sample_extent){gain->start_ns, gain->end_ns});
    thread->busy.active_us += active_us_of(gain);
}

static inline struct gain gain_since(struct moment since, const struct held_sample *sample)
{
    struct moment now = sample->at;
    bool is_timed = since.ns != DC_NO_TIME && now.ns != DC_NO_TIME && since.ns <= now.ns;
    return (struct gain){.start_ns = is_timed ? since.ns : DC_NO_TIME,
                         .end_ns = now.ns,
                         .timestamp = now.ticks,
                         .us = is_timed ? (double)(now.ticks - since.ticks) / DC_TIMER_TICKS_PER_US
                                        : 0,
                         .clock_khz = sample->clock_khz,
                         .status = sample->status};
}

static void flush_samples(struct tables *tables)
{
    dc_gatherer_flush(tables->core_samples);
    dc_gatherer_flush(tables->thread_samples);
    tables->gathered = 0;
}

/* The SDK's files rely on this order: some rows of the core whose timestamps rise, and then all the
 * rows of the threads in those samples. */
static void start_sample(struct tables *tables, const struct held_sample *sample, size_t row_count)
{
    if (tables->gathered + row_count > DC_MAX_ARRAY_ROWS ||
        sample->at.ticks <= tables->previous.ticks)
        flush_samples(tables);
    struct gain gain = gain_since(tables->previous, sample);
    gain.cycles = sample->pcycles;
    gain.status = sample->core_status;
    if (!sample->is_baseline)
        take_core_gain(tables, &gain, sample->offset);
    tables->gathered += row_count;
    if (tables->gathered > DC_MAX_ARRAY_ROWS)
        dc_gatherer_flush(tables->core_samples);
    tables->previous = sample->at;
}

static void take_sample(struct tables *tables, const struct held_sample *sample, const void *end)
{
    if (!sample->continues)
        start_sample(tables, sample,
                     1 + (size_t)((const struct held_entry *)end - sample->entries));
    for (const struct held_entry *entry = sample->entries; (const void *)entry < end; entry++) {
        const struct held_entry upper = entry->has_upper_halves ? *entry++ : (struct held_entry){0};
        struct thread *thread = tables->threads[entry->thread];
        struct gain gain = gain_since(thread->seen_at, sample);
        gain.thread = thread;
        gain.cycles = (uint64_t)upper.cycles << 32 | entry->cycles;
        gain.packets = (uint64_t)upper.packets << 32 | entry->packets;
        gain.spans_lost_samples = entry->spans_lost_samples;
        gain.clock_khz = entry->spans_lost_samples ? 0 : gain.clock_khz;
        gain.status = entry->is_impossible ? DC_SAMPLE_IMPOSSIBLE : gain.status;
        if (entry->has_gain)
            take_thread_gain(tables, &gain);
        else
            end_busy_period(tables, thread);
        if (sample->status == DC_SAMPLE_OK)
            thread->seen_at = sample->at;
    }
}

/* The load of all threads together, which `compare` sets beside that of each. */
static void emit_core_load(struct dc_host *host, const struct dc_time_spent *time)
{
    static const struct dc_column columns[] = {
        {"core", DC_TEXT, .description = "What ran.", .is_key = true},
        {"mcps", DC_REAL, .unit = "Mcycles/s",
         .description = "The mean rate at which the core used cycles.", .worse = DC_HIGHER_IS_WORSE,
         .gate = DC_GATED},
    };
    static const struct dc_schema schema = DC_SCHEMA_WITH(
        "core_load", DC_SUMMARY, columns, .description = "The load of the whole core over the run.",
        .is_internal = true, .yields_name = true);
    double us = (double)dc_microseconds_if(true, time->sampled_us).as.i / 1e9 * 1e6;
    host->emit(host, host->declare(host, &schema),
               (const struct dc_cell[]){dc_text("all threads"),
                                        dc_real_if(true, quotient((double)time->pcycles, us))});
}

void emit_tables(struct dc_host *host, const struct dc_map *threads, struct dc_spool *samples)
{
    static const struct dc_schema of_core =
        DC_SCHEMA_WITH("core_samples", DC_SAMPLES, core_columns,
                       .description = "The whole core in one sampling period.");
    static const struct dc_schema of_threads =
        DC_SCHEMA_WITH("thread_samples", DC_SAMPLES, thread_columns,
                       .description = "One thread in one sampling period.");
    emit_threads(host, threads);
    struct tables tables = {host, (struct thread **)dc_checked(
                                      host, calloc(dc_map_count(threads) + 1, sizeof(void *)))};
    if (!tables.threads)
        return;
    for (struct thread *thread = NULL; (thread = dc_map_next(threads, thread));)
        tables.threads[thread->number] = thread;
    tables.core_samples = dc_gatherer_open(host, host->declare(host, &of_core));
    tables.thread_samples = dc_gatherer_open(host, host->declare(host, &of_threads));
    /* Each thread counts its own packets and cycles, so only time is an axis for all. */
    dc_activity_open(&tables.activity, host, "tlp_activity", false, false);

    host->spool_replay(samples);
    for (struct dc_item item; tables.thread_samples && host->spool_next(samples, &item);)
        take_sample(&tables, item.data, (const char *)item.data + item.length);
    dc_gatherer_close(tables.core_samples);
    dc_gatherer_close(tables.thread_samples);
    free((void *)tables.threads);
    for (struct thread *thread = NULL; (thread = dc_map_next(threads, thread));)
        end_busy_period(&tables, thread);
    dc_time_spent_emit(&tables.time, host, dc_time_summary_declare(host, "tlp_time_summary"),
                       (struct dc_scope_key){dc_text("run")});
    emit_core_load(host, &tables.time);
    emit_summaries(host, threads);
    dc_declare_findings(host);
}
