#include "summaries.h"

#include "time_summary.h"

/* clang-format off */
#define RATE_COLUMN(name, measure, meaning, ...) \
    {name, DC_REAL, .decimals = 6, .unit = (measure), .description = (meaning), \
     .worse = DC_HIGHER_IS_WORSE, __VA_ARGS__}
#define TOTAL_COLUMN(name, type, measure, meaning, ...) \
    {name, type, .unit = (measure), .description = (meaning), .roll_up = DC_ROLL_SUM, \
     .worse = DC_HIGHER_IS_WORSE, __VA_ARGS__}
/* The arguments go to the two rates of load. */
#define LOAD_COLUMNS(...) \
    RATE_COLUMN("mcps", "Mcycles/s", "The mean rate at which it used cycles.", __VA_ARGS__), \
    RATE_COLUMN("mpps", "Mpackets/s", "The mean rate at which it completed packets.", __VA_ARGS__), \
    RATE_COLUMN("cpp", "cycles/packet", "Its cycles for each packet.", .is_headline = true), \
    TOTAL_COLUMN("cycles", DC_UINT, "cycles", "All cycles that it used.", .is_headline = true), \
    TOTAL_COLUMN("packets", DC_UINT, "packets", "All packets that it completed.", \
                 .is_headline = false), \
    TOTAL_COLUMN("active_s", DC_SECONDS, "s", "The time in which it ran: cycles over the clock.", \
                 .is_headline = true)
/* clang-format on */

static const struct dc_column thread_columns[] = {
    {"thread", DC_UINT, .description = "The id of the thread.", .is_key = true},
    {"thread_name", DC_TEXT, .description = "Its name, or else its id.", .is_key = true},
    {"process", DC_UINT, .description = "The id of its process."},
    {"samples", DC_UINT, .description = "How many samples are summed up.", .roll_up = DC_ROLL_SUM},
    LOAD_COLUMNS(.is_headline = true, .gate = DC_GATED),
    {"idle_s", DC_SECONDS, .unit = "s",
     .description = "The time in which it was watched and did not run.", .roll_up = DC_ROLL_SUM},
    {"mean_active_s", DC_SECONDS, .unit = "s",
     .description = "The mean time that it ran in a sample.", .worse = DC_HIGHER_IS_WORSE},
    {"max_active_s", DC_SECONDS, .unit = "s",
     .description = "The longest time that it ran in a sample.", .roll_up = DC_ROLL_GREATEST,
     .worse = DC_HIGHER_IS_WORSE},
};

static const struct dc_column process_columns[] = {
    {"process", DC_UINT, .description = "The id of the process.", .is_key = true},
    {"process_name", DC_TEXT, .description = "Its name, if it is one of the usual ones.",
     .is_key = true},
    {"threads", DC_UINT, .description = "How many threads it has."},
    LOAD_COLUMNS(.is_headline = true),
};

/* Of a thread, or the sum of a process's. */
struct load {
    uint32_t process;
    uint64_t threads, cycles, packets;
    double mcps, mpps, active_us;
    bool has_rates, has_time;
};

/* The mean over the thread's rows. One that spans lost samples weighs as much as they would. */
static double mean_rate(const struct thread *thread, double sum_of_rates, double lost_count)
{
    double mean = thread->rated_rows ? sum_of_rates / (double)thread->rated_rows : 0;
    if (thread->lost_us <= 0)
        return mean;
    return (mean * thread->watched_us + lost_count) / (thread->watched_us + thread->lost_us);
}

static void add_thread(struct load *load, const struct thread *thread)
{
    load->process = thread->process;
    load->threads++;
    load->cycles += thread->total_cycles;
    load->packets += thread->total_packets;
    load->active_us += thread->active_us;
    load->has_time |= thread->timed_rows > 0;
    if (thread->rated_rows || thread->lost_us > 0) {
        load->has_rates = true;
        load->mcps += mean_rate(thread, thread->mcps_sum, thread->lost_cycles);
        load->mpps += mean_rate(thread, thread->mpps_sum, thread->lost_packets);
    }
}

static struct dc_cell *put_load(struct dc_cell *cell, const struct load *load)
{
    *cell++ = dc_real_if(load->has_rates, load->mcps);
    *cell++ = dc_real_if(load->has_rates, load->mpps);
    *cell++ = dc_real_if(true, quotient(load->mcps, load->mpps));
    *cell++ = dc_uint(load->cycles);
    *cell++ = dc_uint(load->packets);
    *cell++ = dc_microseconds_if(load->has_time, load->active_us);
    return cell;
}

static void emit_thread(struct dc_host *host, struct dc_table *table, const struct thread *thread)
{
    struct load load = {0};
    add_thread(&load, thread);
    double idle_us = thread->watched_us - thread->active_us;
    struct dc_cell row[DC_COUNT(thread_columns)] = {
        dc_uint(thread->id), dc_text(thread->name),
        dc_uint_if(thread->has_process, thread->process), dc_uint(thread->rows)};
    struct dc_cell *cell = put_load(row + 4, &load);
    *cell++ = dc_microseconds_if(load.has_time, idle_us > 0 ? idle_us : 0);
    *cell++ = dc_microseconds_if(true, quotient(thread->active_us, (double)thread->timed_rows));
    *cell = dc_microseconds_if(load.has_time, thread->most_active_us);
    host->emit(host, table, row);
}

static void emit_process(struct dc_host *host, struct dc_table *table, const struct load *load)
{
    static const char *const names[] = {"rootPD", "sensorPD", "audioPD"};
    struct dc_cell row[DC_COUNT(process_columns)] = {
        dc_uint(load->process),
        dc_text(load->process < DC_COUNT(names) ? names[load->process] : NULL),
        dc_uint(load->threads)};
    put_load(row + 3, load);
    host->emit(host, table, row);
}

void emit_summaries(struct dc_host *host, const struct dc_map *threads)
{
    static const struct dc_schema by_thread = DC_SCHEMA_WITH(
        "thread_summary", DC_SUMMARY, thread_columns,
        .description = "The load of one thread over the run.", .merged_name = "tlp_thread_summary");
    static const struct dc_schema by_process =
        DC_SCHEMA_WITH("process_summary", DC_SUMMARY, process_columns,
                       .description = "The load of all threads of one process over the run.");
    struct dc_map processes = {0};
    struct dc_table *table = host->declare(host, &by_thread);
    for (const struct thread *thread = NULL; (thread = dc_map_next(threads, thread));) {
        emit_thread(host, table, thread);
        if (!thread->has_process)
            continue;
        const uint32_t *key = &thread->process;
        struct load *load = dc_map_find(&processes, key, sizeof *key);
        load =
            load ? load : dc_checked(host, dc_map_add(&processes, key, sizeof *key, sizeof *load));
        if (load)
            add_thread(load, thread);
    }
    table = host->declare(host, &by_process);
    for (const struct load *load = NULL; (load = dc_map_next(&processes, load));)
        emit_process(host, table, load);
    dc_map_clear(&processes);
}
