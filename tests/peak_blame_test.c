/* Runs whose load is planned millisecond by millisecond, so that the culprit of each peak is known.
 */
#include "logs.h"
#include "profiles.h"
#include "program.h"

#include <math.h>
#include <stdlib.h>

enum { RUN_MS = 3000 };
enum thread { STEADY, PERIODIC, WAITER, CAMERA, NETWORK, THREADS, NOBODY = THREADS };
enum event { NO_EVENT, MIX, FFT, WAIT, POLL, DENOISE, CONV, EVENTS };
enum kind { PLAIN, STALLED, VECTOR };
enum counters { OWN_CYCLES, CYCLES_OF_THE_CORE, TIME_ONLY };

static const char *const thread_names[] = {"steady", "periodic", "waiter", "cam", "nn", "nobody"};
static const char *const event_names[] = {"", "mix", "fft", "wait", "poll", "denoise", "conv"};

struct work {
    double usage;
    enum event event;
    enum kind kind;
};

static struct plan {
    struct moment {
        struct work work[THREADS];
        uint32_t mhz; /* 0 in sleep */
        enum thread culprit;
    } at[RUN_MS + 1];
    uint32_t sysmon_ms, tlp_ms, tlp_from_ms;
    enum counters counters;
    enum thread unmarked;
    uint32_t id_shift; /* markers number the threads in another order than TLP */
} plan;

static uint32_t cycles_of(const struct moment *moment, enum thread thread)
{
    return (uint32_t)(1000.0 * moment->mhz * moment->work[thread].usage);
}

static uint32_t packets_of(const struct moment *moment, enum thread thread)
{
    return cycles_of(moment, thread) / (moment->work[thread].kind == STALLED ? 7 : 2);
}

static void write_sysmon(void)
{
    struct bytes capture = sysmon_header(0x68, CDSP);
    struct sample sample = {0};
    for (uint32_t ms = 0, mhz = 0; ms < RUN_MS; ms++) {
        const struct moment *now = &plan.at[ms];
        if (!now->mhz)
            continue;
        if (now->mhz != mhz)
            put_core_clock(&capture, ms, mhz = now->mhz);
        if (!sample.events[0])
            sample = SAMPLE(ms, .events = {0x03, 0xE9, 0xE8, 0x112});
        for (enum thread thread = 0; thread < THREADS; thread++) {
            sample.pcycles += cycles_of(now, thread);
            sample.counts[0] += packets_of(now, thread);
            sample.counts[1] +=
                now->work[thread].kind == STALLED ? cycles_of(now, thread) / 10 * 7 : 0;
            sample.counts[3] +=
                now->work[thread].kind == VECTOR ? packets_of(now, thread) / 10 * 8 : 0;
        }
        sample.end_ms = ms + 1;
        if (sample.end_ms - sample.start_ms == plan.sysmon_ms || !now[1].mhz) {
            put_sample(&capture, sample);
            sample.events[0] = 0;
        }
    }
    write_file("sysmon", capture);
}

static void write_tlp(void)
{
    struct bytes capture = {0};
    struct entry entries[THREADS];
    for (enum thread thread = 0; thread < THREADS; thread++)
        entries[thread] = (struct entry){1 + thread, .name = thread_names[thread]};
    for (uint32_t ms = plan.tlp_from_ms; ms <= RUN_MS; ms++) {
        if ((ms - plan.tlp_from_ms) % plan.tlp_ms == 0)
            put_tlp(&capture, NAMED, ms, entries, THREADS);
        for (enum thread thread = 0; thread < THREADS; thread++) {
            entries[thread].cycles += cycles_of(&plan.at[ms], thread);
            entries[thread].packets += packets_of(&plan.at[ms], thread);
        }
    }
    write_file("tlp", capture);
}

static void put_thread(struct bytes *log, enum thread thread)
{
    struct marker_packet packet =
        PACKET(1, 1 + (thread + plan.id_shift) % THREADS, .ticks_per_second = DC_CHIP_TIMER_HZ);
    put_name(log, packet, THREAD_NAME, packet.thread, thread_names[thread]);
    for (enum event event = MIX; event < EVENTS; event++) {
        packet.sequence++;
        put_name(log, packet, EVENT_NAME, event, event_names[event]);
    }
    struct marker marker = {NO_EVENT};
    for (uint32_t ms = 0; ms <= RUN_MS; ms++) {
        const struct moment *now = &plan.at[ms];
        const int events[] = {[START] = (int)now->work[thread].event, [END] = marker.event};
        for (int type = END; type >= START && events[START] != events[END]; type--) {
            marker = (struct marker){events[type], type, MS(ms), marker.packets, marker.cycles};
            packet.sequence += marker.event != NO_EVENT;
            if (marker.event)
                put_markers(log, packet, &marker, 1);
        }
        for (enum thread each = 0; each < THREADS && plan.counters != TIME_ONLY; each++) {
            marker.packets += each == thread ? packets_of(now, each) : 0;
            marker.cycles +=
                each == thread || plan.counters == CYCLES_OF_THE_CORE ? cycles_of(now, each) : 0;
        }
    }
}

static void write_logs(void)
{
    struct bytes log = {0};
    for (enum thread thread = 0; thread < THREADS; thread++) {
        if (thread != plan.unmarked)
            put_thread(&log, thread);
    }
    write_file("markers", log);
    write_sysmon();
    write_tlp();
}

static struct sheet table_from(const char *logs, const char *table)
{
    return parse_csv(output_of("diagconv table --merge sysmon %s %s", logs, table));
}

/* ---- Plans by hand ---- */

static void plan_calm(double steady_usage)
{
    plan = (struct plan){.sysmon_ms = 1, .tlp_ms = 50, .unmarked = NOBODY};
    for (uint32_t ms = 0; ms < RUN_MS; ms++)
        plan.at[ms] = (struct moment){{[STEADY] = {steady_usage, MIX}}, 1000, NOBODY};
}

/* The thread takes what the others leave of 96%. */
static void fill(uint32_t from_ms, uint32_t to_ms, enum thread thread, enum kind kind)
{
    for (struct moment *now = plan.at + from_ms; now < plan.at + to_ms && now < plan.at + RUN_MS;
         now++) {
        now->work[thread] = (struct work){0.96, thread == CAMERA ? DENOISE : CONV, kind};
        for (enum thread other = 0; other < THREADS; other++)
            now->work[thread].usage -= other == thread ? 0 : now->work[other].usage;
        now->culprit = thread;
    }
}

static void fill_frames(uint32_t from_ms, uint32_t to_ms, uint32_t period_ms, uint32_t length_ms,
                        enum thread thread, enum kind kind)
{
    for (uint32_t ms = from_ms; ms + length_ms <= to_ms; ms += period_ms)
        fill(ms, ms + length_ms, thread, kind);
}

/* Each as its milliseconds and these columns. */
static const char *peaks_by(const char *logs, const char *columns)
{
    write_logs();
    struct sheet peaks = table_from(logs, "peaks");
    const char *text = "";
    for (size_t row = 0; row < peaks.rows; row++) {
        double start = 1000 * strtod(cell(peaks, row, "start_s"), NULL);
        double end = start + 1000 * strtod(cell(peaks, row, "duration_s"), NULL);
        text = text_of("%s%s%.0f-%.0f %s", text, row ? "; " : "", start, end,
                       row_of(peaks, row, columns));
    }
    return text;
}

#define BLAME "cause,thread,event"
#define SERIES "count,period_ms,thread,event"

TEST(peak_is_split_where_its_cause_changes_for_good)
{
    plan_calm(0.08);
    fill(503, 1000, CAMERA, STALLED);
    fill(600, 620, CAMERA, VECTOR);
    fill(871, 1000, CAMERA, VECTOR);
    assert_string_equal(peaks_by("", "cause"), "503-871 data stalls; 871-1000 HVX");
    assert_string_equal(peaks_by("tlp markers", BLAME),
                        "503-871 data stalls,cam,denoise; 871-1000 HVX,cam,denoise");
}

TEST(peak_is_split_where_its_thread_changes_even_if_the_core_is_never_calm)
{
    plan_calm(0.6);
    fill(0, 1000, CAMERA, PLAIN);
    fill(1000, RUN_MS, NETWORK, PLAIN);
    assert_string_equal(peaks_by("tlp", "thread"), "1000-3000 nn; 0-1000 cam");
    assert_string_equal(peaks_by("markers", "thread,event"),
                        "1000-3000 nn,conv; 0-1000 cam,denoise");
}

TEST(cause_that_flickers_does_not_hide_a_change_of_thread)
{
    plan_calm(0.5);
    fill(500, 1000, NETWORK, PLAIN);
    for (uint32_t ms = 1000; ms < 1300; ms += 10)
        fill(ms, ms + 10, CAMERA, ms % 20 ? PLAIN : VECTOR);
    assert_string_equal(peaks_by("tlp markers", "thread"), "500-1000 nn; 1000-1300 cam");
}

TEST(newcomer_is_named_and_not_the_thread_that_is_always_busy)
{
    plan_calm(0.7);
    fill(1010, 1400, NETWORK, PLAIN);
    assert_string_equal(peaks_by("tlp markers", BLAME), "1010-1400 plain work,nn,conv");
    plan.unmarked = NETWORK;
    assert_string_equal(peaks_by("markers", BLAME), "1010-1400 plain work,,");
}

TEST(newcomer_is_named_if_it_stays_and_the_clock_is_raised_for_it)
{
    plan_calm(0.6);
    fill(1000, RUN_MS, NETWORK, PLAIN);
    for (struct moment *now = plan.at + 1200; now < plan.at + RUN_MS; now++)
        *now = (struct moment){{[STEADY] = {0.4, MIX}, [NETWORK] = {0.24, CONV}}, 1500};
    assert_string_equal(peaks_by("tlp markers", "thread,event"), "1000-1200 nn,conv");
}

TEST(nobody_is_named_for_a_peak_that_a_falling_clock_caused)
{
    plan_calm(0.48);
    for (struct moment *now = plan.at + 1000; now < plan.at + 1300; now++)
        *now = (struct moment){{[STEADY] = {0.96, MIX}}, 500};
    assert_string_equal(peaks_by("tlp markers", "thread,event"), "1000-1300 ,");
    assert_contains(rows_of(table_from("", "findings"), "evidence"), "had fallen from 1000 MHz");
}

TEST(span_that_only_waits_for_the_peak_is_never_named)
{
    plan_calm(0.1);
    for (uint32_t ms = 1000; ms < 1400; ms++)
        plan.at[ms].work[WAITER] = (struct work){0.001, WAIT};
    fill(1000, 1400, NETWORK, PLAIN);
    for (uint32_t ms = 1009; ms < 1400; ms += 10)
        plan.at[ms].work[NETWORK].event = NO_EVENT;
    plan.id_shift = NETWORK - WAITER; /* the waiter has the id that TLP gives to nn */
    for (plan.counters = OWN_CYCLES; plan.counters <= TIME_ONLY; plan.counters++) {
        assert_string_equal(peaks_by("tlp markers", "event"), "1000-1400 conv");
        assert_string_equal(peaks_by("markers", "event"),
                            plan.counters == TIME_ONLY ? "1000-1400 " : "1000-1400 conv");
    }
}

TEST(overload_in_every_frame_is_one_finding)
{
    plan_calm(0.08);
    fill_frames(100, 2990, 33, 20, CAMERA, STALLED);
    assert_string_equal(peaks_by("tlp", SERIES), "100-2958 87,33.0,cam,");
    struct sheet findings =
        where(table_from("tlp markers", "findings"), "finding", "The load peaks every 33 ms");
    assert_string_equal(rows_of(findings, "severity,count,duration_s"), "warning,87,0.020000000");
    assert_contains(cell(findings, 0, "evidence"), "Thread cam");
    assert_contains(cell(findings, 0, "evidence"), "Event denoise");
}

TEST(series_is_found_in_long_samples_and_within_one_long_span)
{
    plan_calm(0.08);
    plan.sysmon_ms = 10;
    for (uint32_t ms = 0; ms < RUN_MS; ms++)
        plan.at[ms].work[CAMERA] = (struct work){0.02, DENOISE};
    fill_frames(0, 2990, 33, 20, CAMERA, STALLED);
    assert_contains(peaks_by("tlp markers", SERIES), " 91,33.0,cam,denoise");
}

TEST(samples_that_catch_only_some_bursts_give_one_row_and_no_period)
{
    static const struct {
        uint32_t period_ms, length_ms, sample_ms;
    } loads[] = {{33, 24, 20}, {50, 27, 20}, {33, 12, 10}, {40, 34, 50}};
    for (size_t index = 0; index < DC_COUNT(loads); index++) {
        plan_calm(0.08);
        plan.sysmon_ms = loads[index].sample_ms;
        fill_frames(0, RUN_MS, loads[index].period_ms, loads[index].length_ms, CAMERA, PLAIN);
        write_logs();
        assert_string_equal(rows_of(table_from("", "peaks"), "cause,period_ms"), "plain work,");
        assert_contains(rows_of(table_from("", "findings"), "finding"), "at no period");
    }
}

TEST(two_loads_in_turn_have_no_common_period)
{
    plan_calm(0.08);
    fill_frames(0, 2970, 33, 11, CAMERA, PLAIN);
    fill_frames(16, 2970, 99, 11, NETWORK, PLAIN);
    assert_string_equal(peaks_by("", SERIES), "0-2948 120,,,");
    assert_string_equal(peaks_by("markers", SERIES),
                        "0-2948 90,33.0,cam,denoise; 16-2898 30,99.0,nn,conv");
}

TEST(two_short_stages_of_each_frame_are_two_series)
{
    plan_calm(0.08);
    fill_frames(0, 2960, 40, 12, CAMERA, STALLED);
    fill_frames(12, 2960, 40, 12, NETWORK, VECTOR);
    assert_string_equal(peaks_by("tlp markers", "cause," SERIES),
                        "0-2932 data stalls,74,40.0,cam,denoise; 12-2944 HVX,74,40.0,nn,conv");
}

TEST(period_is_not_rounded_to_the_samples)
{
    plan_calm(0.08);
    plan.sysmon_ms = 10;
    fill_frames(0, RUN_MS, 42, 23, CAMERA, PLAIN);
    write_logs();
    assert_true(fabs(strtod(cell(table_from("", "peaks"), 0, "period_ms"), NULL) - 42) < 0.2);
}

TEST(frames_that_start_early_and_late_are_one_series)
{
    static const uint32_t delays_ms[] = {0, 8, 0, 8, 4, 3, 6, 2, 5, 4, 1, 3};
    plan_calm(0.08);
    for (uint32_t frame = 0; frame <= 84; frame++) {
        uint32_t ms = 100 + 33 * frame + delays_ms[frame % DC_COUNT(delays_ms)];
        fill(ms, ms + 13, CAMERA, STALLED);
    }
    assert_string_equal(peaks_by("markers", SERIES), "100-2885 85,33.0,cam,denoise");
}

TEST(change_of_the_frame_rate_gives_both_periods_and_none_between)
{
    plan_calm(0.08);
    fill_frames(0, 1002, 33, 12, CAMERA, STALLED);
    fill_frames(1010, 1800, 20, 12, CAMERA, STALLED);
    write_logs();
    assert_string_equal(rows_of(table_from("", "peaks"), "period_ms"), "33.0 20.0");
}

TEST(thread_that_runs_only_around_a_short_peak_is_not_named)
{
    plan_calm(0.08);
    for (uint32_t ms = 500; ms < 600; ms++)
        plan.at[ms].work[CAMERA] = (struct work){ms < 535 || ms >= 565 ? 0.7 : 0, DENOISE};
    fill(535, 565, NETWORK, PLAIN);
    assert_string_equal(peaks_by("tlp", "thread"), "535-565 ");
}

TEST(load_that_hovers_at_the_limit_has_no_period)
{
    uint64_t seed = 1;
    plan_calm(0);
    for (uint32_t ms = 0; ms < RUN_MS; ms++)
        plan.at[ms].work[STEADY].usage = (65 + random_below(&seed, 36)) / 100.0;
    write_logs();
    assert_lacks(rows_of(table_from("", "findings"), "finding"), "every");
}

TEST(series_take_in_lighter_frames_and_leave_out_other_peaks)
{
    plan_calm(0.55);
    fill_frames(0, 1000, 40, 8, CAMERA, PLAIN);
    fill_frames(1080, 2000, 40, 8, CAMERA, PLAIN);
    fill_frames(20, 1500, 40, 7, NETWORK, PLAIN);
    fill(2100, 2400, CAMERA, PLAIN);
    assert_string_equal(
        peaks_by("tlp markers", SERIES),
        "0-1968 48,40.0,cam,denoise; 20-1467 37,40.0,nn,conv; 2100-2400 ,,cam,denoise");
}

TEST(short_work_at_full_speed_between_sleeps_is_no_overload)
{
    plan_calm(0.95);
    for (uint32_t ms = 0; ms < RUN_MS; ms++)
        plan.at[ms].mhz *= ms % 10 < 3;
    assert_string_equal(peaks_by("tlp markers", SERIES), "");
}

TEST(thread_that_runs_whenever_the_core_is_awake_is_not_named_for_a_series)
{
    plan_calm(0.75);
    fill(1000, 2000, NETWORK, PLAIN);
    for (uint32_t ms = 0; ms < RUN_MS; ms++) {
        if (ms % 40 >= 20)
            plan.at[ms] = (struct moment){.culprit = NOBODY};
    }
    assert_string_equal(peaks_by("tlp", SERIES), "1000-1980 25,40.0,,");
    assert_string_equal(peaks_by("tlp markers", SERIES), "1000-1980 25,40.0,nn,conv");
}

/* ---- Random plans ---- */

static uint32_t between(uint64_t *seed, uint32_t least, uint32_t most)
{
    return least + (uint32_t)random_below(seed, most - least + 1);
}

/* The calm load changes in phases, and stays below 78%. */
static void plan_background(uint64_t *seed)
{
    uint32_t period_ms = between(seed, 7, 45);
    uint32_t wait_ms = between(seed, 10, 400);
    uint32_t next_phase_ms = 0;
    uint32_t next_clock_ms = 0;
    uint32_t percent = 0;
    uint32_t mhz = 0;
    for (uint32_t ms = 0; ms < RUN_MS; ms++) {
        if (ms == next_phase_ms) {
            percent = between(seed, 3, 57);
            next_phase_ms += between(seed, 600, 2500);
        }
        if (ms == next_clock_ms) {
            mhz = 300 * between(seed, 2, 4);
            next_clock_ms += between(seed, 300, 2000);
        }
        bool is_on = ms % period_ms < period_ms / 2;
        plan.at[ms] = (struct moment){
            {[STEADY] = {(percent + between(seed, 0, 4)) / 100.0, ms % 200 < 199 ? MIX : POLL},
             [PERIODIC] = {is_on ? 0.12 : 0, is_on ? FFT : NO_EVENT},
             [WAITER] = {0.002, ms % wait_ms < wait_ms - 2 ? WAIT : NO_EVENT},
             [CAMERA] = {ms % 20 == 0 ? 0.04 : 0, ms % 20 == 0 ? POLL : NO_EVENT}},
            mhz,
            NOBODY};
    }
}

/* Returns how many overloads it planned. */
static size_t plan_at_random(uint64_t *seed)
{
    plan = (struct plan){.sysmon_ms = between(seed, 1, 3),
                         .tlp_ms = 10 * between(seed, 2, 5),
                         .tlp_from_ms = between(seed, 0, 150)};
    plan.counters = between(seed, OWN_CYCLES, TIME_ONLY);
    plan.unmarked = between(seed, 0, 1) ? NOBODY : between(seed, STEADY, NETWORK);
    plan.id_shift = between(seed, 0, THREADS - 1);
    plan_background(seed);
    size_t count = 0;
    for (uint32_t ms = between(seed, 0, 400); ms < RUN_MS - 200;) {
        uint32_t end_ms = ms + between(seed, 30, 700);
        enum thread thread = between(seed, CAMERA, NETWORK);
        enum kind kind = between(seed, PLAIN, VECTOR);
        uint32_t period_ms = between(seed, 24, 45);
        uint32_t shape = between(seed, 0, 4);
        count += shape > 0;
        if (shape == 0) {
            for (uint32_t asleep = ms; asleep < end_ms && asleep < RUN_MS; asleep++)
                plan.at[asleep] = (struct moment){.culprit = NOBODY};
        } else if (shape == 1) {
            end_ms += 400;
            fill_frames(ms, end_ms, period_ms, between(seed, 9, period_ms - 12), thread, kind);
        } else {
            fill(ms, end_ms, thread, kind);
        }
        ms = end_ms + (between(seed, 0, 2) ? between(seed, 10, 400) : 0);
    }
    return count;
}

/* The share of a peak's overloaded time that this thread caused. A new phase of the steady thread
 * within an overload is a cause too, if it rose by more than half of what the culprit takes. */
static double guilt_of(enum thread thread, struct sheet peaks, size_t row)
{
    long from_ms = lround(1000 * strtod(cell(peaks, row, "start_s"), NULL));
    long to_ms = from_ms + lround(1000 * strtod(cell(peaks, row, "duration_s"), NULL));
    double caused[THREADS + 1] = {0};
    double calm_usage = 1;
    for (long ms = 0; ms < to_ms; ms++) {
        const struct moment *now = &plan.at[ms];
        if (now->culprit == NOBODY && now->mhz && ms <= from_ms)
            calm_usage = now->work[STEADY].usage;
        if (now->culprit == NOBODY || ms < from_ms)
            continue;
        caused[now->culprit]++;
        caused[STEADY] += now->work[STEADY].usage - calm_usage > now->work[now->culprit].usage / 2;
    }
    return caused[thread] / (caused[CAMERA] + caused[NETWORK]);
}

static bool is_blame_right(struct sheet peaks, size_t row)
{
    static const enum event works[THREADS] = {[STEADY] = MIX, [CAMERA] = DENOISE, [NETWORK] = CONV};
    const char *named_thread = cell(peaks, row, "thread");
    const char *named_event = cell(peaks, row, "event");
    bool is_right = !named_thread[0] && !named_event[0];
    for (enum thread thread = 0; thread < THREADS; thread++)
        is_right |= guilt_of(thread, peaks, row) >= 0.4 &&
                    (!named_thread[0] || strcmp(named_thread, thread_names[thread]) == 0) &&
                    (!named_event[0] || strcmp(named_event, event_names[works[thread]]) == 0);
    return is_right;
}

TEST(random_loads_never_name_a_thread_or_event_that_did_not_cause_the_peak)
{
    static const char *const logs[] = {"tlp markers", "tlp", "markers"};
    size_t planned = 0;
    size_t named = 0;
    /* In these, the steady thread steps up just before an overload or in the sleep before it,
     * or its long span crosses a change of the clock. */
    static const uint64_t hard[] = {1199, 1484, 2150, 2336, 5221, 6102};
    for (size_t round = 0; round < DC_COUNT(hard) + 40; round++) {
        uint64_t trial = round < DC_COUNT(hard) ? hard[round] : round + 1 - DC_COUNT(hard);
        uint64_t seed = trial * 0x9E3779B97F4A7C15;
        planned += plan_at_random(&seed);
        write_logs();
        for (size_t choice = 0; choice < DC_COUNT(logs); choice++) {
            struct sheet peaks = table_from(logs[choice], "peaks");
            for (size_t row = 0; row < peaks.rows; row++) {
                named += choice == 0 && cell(peaks, row, "thread")[0];
                if (!is_blame_right(peaks, row))
                    fail_msg("trial %d with %s: %s", (int)trial, logs[choice],
                             row_of(peaks, row, "start_s,duration_s,count," BLAME));
            }
        }
    }
    /* Naming nobody would pass the above. Overloads that follow on and are alike make one peak. */
    assert_true(10 * named >= 8 * planned);
}

RUN_TESTS(CASE(peak_is_split_where_its_cause_changes_for_good),
          CASE(peak_is_split_where_its_thread_changes_even_if_the_core_is_never_calm),
          CASE(cause_that_flickers_does_not_hide_a_change_of_thread),
          CASE(newcomer_is_named_and_not_the_thread_that_is_always_busy),
          CASE(newcomer_is_named_if_it_stays_and_the_clock_is_raised_for_it),
          CASE(nobody_is_named_for_a_peak_that_a_falling_clock_caused),
          CASE(span_that_only_waits_for_the_peak_is_never_named),
          CASE(overload_in_every_frame_is_one_finding),
          CASE(series_is_found_in_long_samples_and_within_one_long_span),
          CASE(samples_that_catch_only_some_bursts_give_one_row_and_no_period),
          CASE(two_loads_in_turn_have_no_common_period),
          CASE(two_short_stages_of_each_frame_are_two_series),
          CASE(period_is_not_rounded_to_the_samples),
          CASE(frames_that_start_early_and_late_are_one_series),
          CASE(change_of_the_frame_rate_gives_both_periods_and_none_between),
          CASE(thread_that_runs_only_around_a_short_peak_is_not_named),
          CASE(load_that_hovers_at_the_limit_has_no_period),
          CASE(series_take_in_lighter_frames_and_leave_out_other_peaks),
          CASE(short_work_at_full_speed_between_sleeps_is_no_overload),
          CASE(thread_that_runs_whenever_the_core_is_awake_is_not_named_for_a_series),
          CASE(random_loads_never_name_a_thread_or_event_that_did_not_cause_the_peak))
