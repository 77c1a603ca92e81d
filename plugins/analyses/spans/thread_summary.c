#include "thread_summary.h"

#include <stdlib.h>

static const struct dc_column columns[] = {
    {"run", DC_UINT, DC_GROUP, .description = "The id of one start of the marked program."},
    {"thread", DC_UINT, .description = "The thread's id.", .is_headline = true},
    {"thread_name", DC_TEXT, .description = "The name that the thread gave itself.",
     .is_headline = true},
    {"count", DC_UINT, .roll_up = DC_ROLL_SUM, .description = "The thread's complete spans."},
    {"self_packets", DC_UINT, .unit = "packets", .roll_up = DC_ROLL_SUM,
     .worse = DC_HIGHER_IS_WORSE, .description = "Its packets inside spans, each counted once.",
     .is_headline = true},
    {"self_cycles", DC_UINT, .unit = "cycles", .roll_up = DC_ROLL_SUM, .worse = DC_HIGHER_IS_WORSE,
     .description = "Its cycles inside spans, each counted once.", .is_headline = true},
    {"self_instructions", DC_UINT, .unit = "instructions", .roll_up = DC_ROLL_SUM,
     .worse = DC_HIGHER_IS_WORSE,
     .description = "Its instructions inside spans, each counted once."},
    {"self_stall_cycles", DC_UINT, .unit = "cycles", .roll_up = DC_ROLL_SUM,
     .worse = DC_HIGHER_IS_WORSE,
     .description = "Its stall cycles inside spans, each counted once."},
    {"self_time_s", DC_SECONDS, .unit = "s", .roll_up = DC_ROLL_SUM, .worse = DC_HIGHER_IS_WORSE,
     .description = "Its time inside spans, each moment counted once.", .is_headline = true},
    DC_RATE_COLUMNS,
    {"elapsed_s", DC_SECONDS, .unit = "s",
     .description = "The time from the first marker of its run to the last, within the window."},
    {"elapsed_mpps", DC_REAL, .title = "elapsed MPPS", .decimals = 6, .unit = "Mpackets/s",
     .worse = DC_HIGHER_IS_WORSE,
     .description = "Its packets inside spans and within the window, over all the elapsed time."},
    {"elapsed_mips", DC_REAL, .title = "elapsed MIPS", .decimals = 6, .unit = "Minstructions/s",
     .worse = DC_HIGHER_IS_WORSE,
     .description =
         "Its instructions inside spans and within the window, over all the elapsed time."},
};
static const struct dc_schema schema = DC_SCHEMA_WITH(
    "thread_summary", DC_SUMMARY, columns, .description = "What one thread did inside its spans.");

static const int work_counters[] = {DC_PACKETS_COUNTER, DC_INSTRUCTIONS_COUNTER};

struct dc_thread_totals {
    uint64_t count;
    bool is_unknown;
    struct dc_totals self;
    double work[DC_COUNT(work_counters)]; /* inside spans and within the window */
    unsigned lost_work_mask;
};

void dc_thread_summary_open(struct dc_thread_summary *summary, struct dc_host *host)
{
    summary->host = host;
    summary->table = host->declare(host, &schema);
}

void dc_thread_summary_begin(struct dc_thread_summary *summary, size_t thread_count)
{
    if (summary->host->wanted(summary->host, summary->table))
        summary->totals =
            dc_checked(summary->host, calloc(thread_count + 1, sizeof *summary->totals));
}

void dc_thread_summary_add(struct dc_thread_summary *summary, const struct dc_thread *thread,
                           const struct dc_figures *self)
{
    if (!summary->totals)
        return;
    struct dc_thread_totals *totals = &summary->totals[thread->index];
    totals->count++;
    totals->is_unknown |= !self;
    if (self)
        dc_totals_add(&totals->self, self);
}

/* DC_NO_TIME if either end has no time. */
static int64_t length_in_window(const struct dc_host *host, int64_t start_ns, int64_t end_ns)
{
    if (start_ns == DC_NO_TIME || end_ns == DC_NO_TIME)
        return DC_NO_TIME;
    int64_t first = start_ns > host->window_start_ns ? start_ns : host->window_start_ns;
    int64_t last = end_ns < host->window_end_ns ? end_ns : host->window_end_ns;
    return last > first ? last - first : 0;
}

/* A stretch across an edge of the window is taken to have run at an even pace. */
__attribute__((noinline)) static double share_in_window(struct dc_host *host,
                                                        const struct dc_run *run,
                                                        uint64_t from_ticks, uint64_t to_ticks)
{
    int64_t start = dc_run_time_ns(host, run, from_ticks);
    int64_t end = dc_run_time_ns(host, run, to_ticks);
    if (start == DC_NO_TIME || end <= start)
        return dc_is_in_window(host, start, start);
    return (double)length_in_window(host, start, end) / (double)(end - start);
}

void dc_thread_summary_add_work(struct dc_thread_summary *summary, const struct dc_thread *thread,
                                const struct dc_position *from, const struct dc_position *to,
                                unsigned counter_mask)
{
    if (!summary->totals)
        return;
    struct dc_host *host = summary->host;
    double share =
        dc_has_window(host) ? share_in_window(host, thread->run, from->ticks, to->ticks) : 1;
    struct dc_thread_totals *totals = &summary->totals[thread->index];
    if (share <= 0)
        return;
    totals->lost_work_mask |= ~counter_mask;
    for (size_t index = 0; index < DC_COUNT(work_counters); index++) {
        int counter = work_counters[index];
        totals->work[index] +=
            share * (double)(int64_t)(to->counters[counter] - from->counters[counter]);
    }
}

static void put_elapsed_cells(struct dc_cell *cell, struct dc_host *host, const struct dc_run *run,
                              const struct dc_thread_totals *totals)
{
    int64_t elapsed_ns = length_in_window(host, dc_run_time_ns(host, run, run->first_ticks),
                                          dc_run_time_ns(host, run, run->last_ticks));
    *cell++ = dc_time(elapsed_ns);
    for (size_t index = 0; index < DC_COUNT(work_counters) && elapsed_ns > 0; index++)
        *cell++ = dc_real_if(!dc_has_counter(totals->lost_work_mask, work_counters[index]),
                             1e3 * totals->work[index] / (double)elapsed_ns);
}

void dc_thread_summary_emit(struct dc_thread_summary *summary, const struct dc_runs *runs)
{
    enum { FIRST_SELF_COLUMN = 4, ELAPSED_COLUMN = FIRST_SELF_COLUMN + DC_FIGURES + DC_RATES };
    for (const struct dc_thread *thread = NULL;
         summary->totals && (thread = dc_map_next(&runs->threads, thread));) {
        const struct dc_thread_totals *totals = &summary->totals[thread->index];
        if (!totals->count)
            continue;
        struct dc_cell row[DC_COUNT(columns)] = {dc_uint(thread->run->id), dc_uint(thread->id),
                                                 thread->name, dc_uint(totals->count)};
        struct dc_cell *cell = row + FIRST_SELF_COLUMN;
        if (!totals->is_unknown) {
            for (int figure = 0; figure < DC_FIGURES; figure++)
                *cell++ = dc_total_cell(&totals->self.of[figure]);
            dc_put_rate_cells(cell, &totals->self);
        }
        put_elapsed_cells(row + ELAPSED_COLUMN, summary->host, thread->run, totals);
        summary->host->emit(summary->host, summary->table, row);
    }
}

void dc_thread_summary_close(struct dc_thread_summary *summary)
{
    free(summary->totals);
}
