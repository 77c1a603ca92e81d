#include "unwrapping.h"

static const struct dc_problem counter_fell = {
    "counter_fell", "a thread's time or counter runs backwards; spans across that lack the figure"};
static const struct dc_problem may_have_wrapped = {
    "counter_may_have_wrapped",
    "two markers are so far apart that a narrow counter may have wrapped unseen; spans across "
    "that lack the figure"};
static const struct dc_problem no_time = {
    "no_marker_time", "the time of a run never moves, as under QEMU, so it is left empty", true};
static const struct dc_problem never_moves[DC_USER_COUNTER] = {
    {"packets_never_move", "a thread's packets never move, so its spans lack them"},
    {"cycles_never_move", "a thread's cycles never move, so its spans lack them"},
    {"instructions_never_move", "a thread's instructions never move, so its spans lack them"},
    {"stall_cycles_never_move", "a run's stall cycles never move, so its spans lack them"},
};

enum { FASTEST_CORE_KHZ = 2000000, MOST_INSTRUCTIONS_A_PACKET = 4, PMU_COUNTER_BITS = 32 };

/* ---- Finding the steps over which a gain is unknown ---- */

/* The most cycles that fit between two markers. The margin is for a clock that is rounded. */
static double most_cycles(const struct dc_run *run, uint64_t ticks)
{
    double khz = run->fastest_clock_khz ? run->fastest_clock_khz : FASTEST_CORE_KHZ;
    return run->ticks_per_second ? 1.02 * 1000 * khz * (double)ticks / run->ticks_per_second : 0;
}

/* A counter of few bits may count anything, so only a known clock says how fast it can turn. */
static bool is_bound_by_cycles(const struct dc_run *run, int counter, int bits)
{
    return bits >= PMU_COUNTER_BITS || (run->fastest_clock_khz && counter < DC_USER_COUNTER);
}

/* The narrow counters for which the `ticks` between two markers leave room for a further turn. */
static unsigned unseen_wraps(const struct dc_run *run, uint64_t ticks, unsigned mask,
                             const uint64_t *gains, const uint8_t *missing_bits)
{
    double cycles = most_cycles(run, ticks);
    double packets = cycles;
    unsigned wraps = 0;
    for (; mask; mask &= mask - 1) {
        int counter = __builtin_ctz(mask);
        int bits = 64 - missing_bits[counter];
        double most =
            counter == DC_INSTRUCTIONS_COUNTER ? MOST_INSTRUCTIONS_A_PACKET * packets : cycles;
        if (bits < 64 && is_bound_by_cycles(run, counter, bits) &&
            (double)gains[counter] + (double)(1ULL << bits) <= most)
            wraps |= 1U << counter;
        else if (counter == DC_PACKETS_COUNTER && gains[counter])
            packets = (double)gains[counter];
    }
    return wraps;
}

/* Counts a break for each counter whose gain from the thread's latest marker to this one is
 * unknown. */
static void check_step(struct dc_runs *runs, struct dc_thread *thread,
                       const struct dc_marker *marker, const uint8_t *missing_bits)
{
    struct dc_host *host = runs->host;
    const unsigned compared = marker->counter_mask & thread->seen_mask;
    uint64_t gains[DC_COUNTERS];
    unsigned fell = 0;
    for (int counter = 0; counter < DC_COUNTERS; counter++) {
        gains[counter] = marker->counters[counter] - thread->counters[counter];
        fell |= (unsigned)(gains[counter] > INT64_MAX) << counter & compared;
        thread->moved_mask |= (uint8_t)((unsigned)(gains[counter] != 0) << counter & compared);
    }
    if (marker->clock_khz > thread->run->fastest_clock_khz)
        thread->run->fastest_clock_khz = marker->clock_khz;
    bool time_fell = marker->ticks < thread->ticks;
    runs->has_time_fallen |= time_fell;
    unsigned wraps = time_fell ? 0
                               : unseen_wraps(thread->run, marker->ticks - thread->ticks, compared,
                                              gains, missing_bits);
    if (time_fell || fell)
        host->report(host, &counter_fell, thread->offset, 1, 0);
    if (wraps)
        host->report(host, &may_have_wrapped, thread->offset, 1, 0);
    for (unsigned mask = fell | wraps; mask; mask &= mask - 1)
        thread->breaks[__builtin_ctz(mask)]++;
}

/* What all steps between some markers have in common. The bits of a number here are those that any
 * step has, so it is at least as large as the largest. */
struct steps {
    uint64_t tick_bits, gain_bits;
    uint32_t fastest_clock_khz;
    unsigned moved_mask;
};

/* Nearly always the steps are so small that no counter can have fallen or wrapped in any. */
static bool need_checks(const struct dc_thread *thread, const struct dc_marker_block *block,
                        const struct steps *steps)
{
    uint64_t turn = UINT64_MAX; /* of the narrowest counter */
    for (int counter = 0; counter < DC_COUNTERS; counter++)
        turn &= UINT64_MAX >> block->missing_bits[counter];
    const uint64_t small = turn / MOST_INSTRUCTIONS_A_PACKET / 2;
    return block->counter_mask & ~thread->seen_mask ||
           steps->fastest_clock_khz > thread->run->fastest_clock_khz ||
           steps->tick_bits > INT64_MAX || steps->gain_bits >= small ||
           most_cycles(thread->run, steps->tick_bits) >= (double)small;
}

static void move_on_to(struct dc_thread *thread, const struct dc_marker *marker)
{
    for (unsigned mask = marker->counter_mask; mask; mask &= mask - 1)
        thread->counters[__builtin_ctz(mask)] = marker->counters[__builtin_ctz(mask)];
    thread->ticks = marker->ticks;
    thread->compared_mask |= (uint8_t)(marker->counter_mask & thread->seen_mask);
    thread->seen_mask |= (uint8_t)marker->counter_mask;
}

/* ---- Reading the markers ---- */

/* Some entries of a block, and the points that they become. */
struct stretch {
    const uint8_t *entries;
    size_t entry_bytes, count;
    struct dc_point *points;
};

/* Fills in what all markers of a block have alike. */
static void prepare_points(const struct dc_runs *runs, const struct dc_thread *thread,
                           const struct dc_marker_block *block, struct stretch stretch)
{
    const uint64_t run_index = thread->run->index;
    const uint64_t first_order = runs->marker_count;
    const uint64_t offset = block->offset;
    const uint32_t gaps = thread->gaps + runs->gaps[thread->run->source];
    const uint16_t counter_mask = block->counter_mask;
    uint32_t breaks[DC_COUNTERS];
    memcpy(breaks, thread->breaks, sizeof breaks);
    for (size_t index = 0; index < stretch.count; index++) {
        struct dc_point *point = &stretch.points[index];
        point->marker.run_index = run_index;
        point->marker.order = first_order + index;
        point->marker.thread = thread;
        point->marker.counter_mask = counter_mask;
        memset(point->marker.counters, 0, sizeof point->marker.counters);
        point->offset = offset;
        point->gaps = gaps;
        memcpy(point->breaks, breaks, sizeof breaks);
    }
}

static void read_counters(const struct dc_thread *thread, const struct dc_marker_block *block,
                          struct stretch stretch, struct steps *steps)
{
    struct dc_point *const end = stretch.points + stretch.count;
    const uint8_t *first_reading = stretch.entries + DC_MARKER_ENTRY_HEAD_BYTES;
    for (unsigned mask = block->counter_mask; mask; mask &= mask - 1) {
        const int counter = __builtin_ctz(mask);
        const uint64_t width_mask = UINT64_MAX >> block->missing_bits[counter];
        const uint8_t *reading = first_reading;
        uint64_t value = thread->counters[counter];
        uint64_t gain_bits = 0;
        for (struct dc_point *point = stretch.points; point < end;
             point++, reading += stretch.entry_bytes) {
            const uint64_t gain = (dc_u64_at(reading) - value) & width_mask;
            point->marker.counters[counter] = value += gain;
            gain_bits |= gain;
        }
        steps->gain_bits |= gain_bits;
        steps->moved_mask |= (unsigned)(gain_bits != 0) << counter;
        first_reading += sizeof(uint64_t);
    }
}

/* A run keeps the first rate that it gave, so that all its ticks can be compared. */
static uint64_t ticks_at_rate(uint64_t ticks, uint32_t rate, uint32_t run_rate)
{
    if (rate == run_rate || !rate)
        return ticks;
    return ticks / rate * run_rate + ticks % rate * run_rate / rate;
}

/* A flush costs one call, and the packets between its two markers. */
static uint64_t cost_of_flush(struct dc_thread *thread, const struct dc_marker *marker,
                              uint32_t call_packets)
{
    uint64_t packets = dc_has_counter(marker->counter_mask, DC_PACKETS_COUNTER)
                           ? marker->counters[DC_PACKETS_COUNTER]
                           : thread->counters[DC_PACKETS_COUNTER];
    bool ends_flush = marker->type == DC_ENTRY_END && thread->is_flushing;
    uint64_t cost = ends_flush ? packets - thread->flush_start_packets : call_packets;
    thread->is_flushing = marker->type == DC_ENTRY_START;
    thread->flush_start_packets = packets;
    return cost;
}

static void read_the_rest(struct dc_thread *thread, const struct dc_marker_block *block,
                          struct stretch stretch, struct steps *steps)
{
    const uint32_t rate = block->ticks_per_second;
    const uint32_t run_rate = thread->run->ticks_per_second;
    const uint32_t call_packets = block->call_packets;
    uint64_t overhead = thread->overhead;
    uint64_t previous_ticks = thread->ticks;
    uint64_t tick_bits = 0;
    uint32_t fastest_clock_khz = 0;
    for (size_t index = 0; index < stretch.count; index++) {
        const struct dc_marker_entry entry =
            dc_marker_entry_at(stretch.entries + index * stretch.entry_bytes);
        struct dc_point *point = &stretch.points[index];
        struct dc_marker *marker = &point->marker;
        const uint64_t ticks = marker->ticks = ticks_at_rate(entry.ticks, rate, run_rate);
        marker->event = entry.event;
        marker->type = entry.type;
        marker->clock_khz = entry.clock_khz;
        marker->value = entry.value;
        point->overhead = overhead += entry.lookup_packets;
        bool is_flush = entry.event == DC_FLUSH_EVENT && entry.type <= DC_ENTRY_END;
        overhead += is_flush ? cost_of_flush(thread, marker, call_packets) : call_packets;
        tick_bits |= ticks < previous_ticks ? UINT64_MAX : ticks - previous_ticks;
        previous_ticks = ticks;
        fastest_clock_khz =
            entry.clock_khz > fastest_clock_khz ? entry.clock_khz : fastest_clock_khz;
    }
    thread->overhead = overhead;
    steps->tick_bits = tick_bits;
    steps->fastest_clock_khz = fastest_clock_khz;
}

static void widen_run(struct dc_run *run, uint64_t ticks)
{
    run->first_ticks = ticks < run->first_ticks ? ticks : run->first_ticks;
    run->last_ticks = ticks > run->last_ticks ? ticks : run->last_ticks;
}

void dc_unwrap(struct dc_runs *runs, struct dc_thread *thread, const struct dc_marker_block *block,
               size_t first, size_t count, struct dc_point *points)
{
    struct dc_host *host = runs->host;
    struct dc_run *run = thread->run;
    const uint32_t rate = block->ticks_per_second;
    if (rate && !run->ticks_per_second) {
        run->ticks_per_second = rate;
        run->clock =
            host->open_clock(host, rate == DC_CHIP_TIMER_HZ ? DC_CHIP_TIMER : DC_OWN_TICKS, rate);
    }
    run->offset = thread->offset = block->offset;

    const size_t entry_bytes = dc_marker_entry_bytes(block->counter_mask);
    const struct stretch stretch = {block->entries + first * entry_bytes, entry_bytes, count,
                                    points};
    const struct dc_marker *last = &points[count - 1].marker;
    struct steps steps = {0};
    prepare_points(runs, thread, block, stretch);
    read_counters(thread, block, stretch, &steps);
    read_the_rest(thread, block, stretch, &steps);
    if (need_checks(thread, block, &steps)) {
        for (struct dc_point *point = points; point < points + count; point++) {
            check_step(runs, thread, &point->marker, block->missing_bits);
            memcpy(point->breaks, thread->breaks, sizeof point->breaks);
            widen_run(run, point->marker.ticks);
            move_on_to(thread, &point->marker);
        }
    } else {
        thread->moved_mask |= (uint8_t)steps.moved_mask;
        widen_run(run, points->marker.ticks);
        widen_run(run, last->ticks);
        move_on_to(thread, last);
    }
    run->moved_mask |= thread->moved_mask;
    runs->marker_count += count;
    host->tie_clock(run->clock, last->ticks, block->utc_us);
}

/* ---- What never moved ---- */

/* Marking itself runs packets, cycles and instructions on each thread, but it need not stall.
 * The user's own counters may rightly stand still. */
static void drop_dead_counters(struct dc_host *host, struct dc_thread *thread)
{
    unsigned moved = thread->moved_mask | (thread->run->moved_mask & 1U << DC_STALLS_COUNTER);
    for (int counter = 0; counter < DC_USER_COUNTER; counter++) {
        if (dc_has_counter(thread->compared_mask & ~moved, counter)) {
            thread->dead_mask |= (uint8_t)(1 << counter);
            host->report(host, &never_moves[counter], thread->offset, 1, 0);
        }
    }
}

void dc_drop_what_never_moved(struct dc_runs *runs)
{
    struct dc_host *host = runs->host;
    for (struct dc_thread *thread = NULL; (thread = dc_map_next(&runs->threads, thread));)
        drop_dead_counters(host, thread);
    for (struct dc_run *run = NULL; (run = dc_map_next(&runs->by_id, run));) {
        if (run->first_ticks == run->last_ticks && (!run->last_ticks || run->moved_mask)) {
            run->ticks_per_second = 0;
            host->report(host, &no_time, run->offset, 1, 0);
        }
    }
}
