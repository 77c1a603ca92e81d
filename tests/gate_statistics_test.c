/* The statistics of the gate, against printed tables and arithmetic, and its rates of error. */
#include "compare/changes.h"
#include "compare/levels.h"
#include "compare/snapshot_sink.h"
#include "gate_runs.h"
#include "one_log.h"

static void assert_near(double actual, double expected, double tolerance)
{
    if (!(fabs(actual - expected) <= tolerance))
        give_up("%.12g is not %.12g", actual, expected);
}

#define ESTIMATE(...)                                                                              \
    dc_estimate_of((double[]){__VA_ARGS__}, DC_COUNT(((double[]){__VA_ARGS__})), false, true)

TEST(student_distribution_has_the_critical_values_of_the_tables)
{
    static const struct {
        double degrees, t, p;
    } table[] = {{1, 12.706, 0.05}, {2, 4.303, 0.05},   {5, 2.571, 0.05}, {10, 2.228, 0.05},
                 {30, 2.042, 0.05}, {100, 1.984, 0.05}, {4, 4.604, 0.01}, {12, 3.055, 0.01},
                 {8, 5.041, 0.001}, {20, 1.325, 0.2},   {6, 0.718, 0.5},  {1e5, 1.960, 0.05}};
    for (size_t index = 0; index < DC_COUNT(table); index++)
        assert_near(dc_student_p(table[index].t, table[index].degrees), table[index].p,
                    table[index].p * 0.002);
}

TEST(student_distribution_has_its_closed_forms)
{
    for (int tenths = 0; tenths < 400; tenths += 3) {
        double t = tenths / 10.0;
        assert_near(dc_student_p(-t, 1), 1 - 2 * atan(t) / M_PI, 1e-12);
        assert_near(dc_student_p(t, 2), 1 - t / sqrt(2 + t * t), 1e-12);
    }
}

TEST(t_test_pools_the_noise_of_both_sides)
{
    /* Both deviations are 1, which gives 4 degrees of freedom, for which 1% lies beyond 4.604. */
    const double rise = 4.604 * sqrt(2.0 / 3);
    const struct dc_estimate a = ESTIMATE(3, 1, 2);
    const struct dc_estimate b = ESTIMATE(1 + rise, 2 + rise, 3 + rise);
    assert_near(dc_shift_p(dc_shift_between(&a, &b, 1)), 0.01, 1e-5);
    /* These logarithms have a variance of 7 / 12, which stands for the single run too. */
    const struct dc_estimate three = ESTIMATE(exp(-9), exp(-8), exp(-7.5));
    const struct dc_estimate one = ESTIMATE(exp(-5));
    const double t = (24.5 / 3 - 5) / sqrt(7.0 / 12 * 4 / 3);
    assert_near(dc_shift_p(dc_shift_between(&three, &one, 0)), 1 - t / sqrt(2 + t * t), 1e-9);
}

TEST(one_run_in_five_may_be_left_out_as_disturbed)
{
    assert_near(ESTIMATE(900, 102, 98).centre, 100, 1e-12);
    assert_near(ESTIMATE(900, 102, 98).most, 900, 0);
    assert_int_equal(ESTIMATE(110, 100, 100).disturbed, 0);
    assert_int_equal(ESTIMATE(140, 100, 80).disturbed, 0);
    assert_int_equal(ESTIMATE(9, 9, 1, 1, 1, 1, 1).disturbed, 1);
    assert_int_equal(ESTIMATE(9, 9, 9, 1, 1, 1, 1, 1, 1, 1).disturbed, 2);
    assert_near(dc_estimate_of((double[]){102, 9, 98}, 3, true, true).centre, 100, 1e-12);
}

static int by_value(const void *a, const void *b)
{
    return (*(const uint64_t *)a > *(const uint64_t *)b) -
           (*(const uint64_t *)a < *(const uint64_t *)b);
}

TEST(span_statistics_are_those_of_the_sorted_spans)
{
    static const size_t counts[] = {1, 2, 20, 100, 101, 4096, 9001};
    uint64_t seed = 3;
    for (size_t round = 0; round < DC_COUNT(counts); round++) {
        size_t count = counts[round];
        uint64_t *costs = scratch(count * sizeof *costs);
        struct bytes log = {0};
        uint64_t at = 0;
        for (uint32_t index = 0; index < count; index++) {
            costs[index] = 11 + random_below(&seed, (size_t)1 << (1 + random_below(&seed, 26)));
            uint64_t end = at + costs[index];
            PUT_MARKERS(&log,
                        PACKET(.sequence = index, .call_packets = 10, .ticks_per_second = 1000000),
                        {1, START, at, at, 3 * at}, {1, END, end, end, 3 * end});
            at = end;
        }
        qsort(costs, count, sizeof *costs, by_value);
        const uint64_t middle_two = costs[(count - 1) / 2] + costs[count / 2];
        const uint64_t p99 = costs[(99 * count + 99) / 100 - 1];
        const double expected[] = {(double)costs[0], (double)at / (double)count,
                                   (double)middle_two / 2, (double)p99, (double)costs[count - 1]};
        static const char *const statistics[] = {"min", "mean", "median", "p99", "max"};
        struct sheet summary = table_of(log, "span_summary");
        double capped = 0;
        for (size_t index = 0, kept = count < 4 ? count : 97 * count / 100; index < count; index++)
            capped += (double)costs[index < kept ? index : kept - 1] / (double)count;
        assert_near(strtod(cell(summary, 0, "capped_mean_net_packets"), NULL), capped - 10, 0.001);
        assert_near(strtod(cell(summary, 0, "capped_mean_cycles"), NULL), 3 * capped, 0.001);
        assert_near(strtod(cell(summary, 0, "capped_mean_time_s"), NULL), capped / 1e6, 1e-9);
        for (size_t index = 0; index < DC_COUNT(statistics); index++) {
            const char *name = statistics[index];
            assert_near(strtod(cell(summary, 0, text_of("%s_packets", name)), NULL),
                        expected[index], 0.001);
            assert_near(strtod(cell(summary, 0, text_of("%s_net_packets", name)), NULL),
                        expected[index] - 10, 0.001);
            assert_near(strtod(cell(summary, 0, text_of("%s_cycles", name)), NULL),
                        3 * expected[index], 0.001);
            assert_near(strtod(cell(summary, 0, text_of("%s_time_s", name)), NULL),
                        expected[index] / 1e6, 1e-9);
        }
    }
}

/* Event 1 starts at 1 s and never ends. Its thread's last marker is at 2 s, and the run's at 6 s.
 */
static const char *open_figures(struct bytes more)
{
    struct bytes log = {0};
    PUT_MARKERS(&log, PACKET(.thread = 2, .ticks_per_second = 1), {3, START, 0, 0, 0},
                {3, END, 6, 9, 9});
    PUT_MARKERS(&log, PACKET(.thread = 1, .ticks_per_second = 1), {1, START, 1, 10, 20},
                {2, START, 1, 11, 22}, {2, END, 2, 17, 50});
    put_bytes(&log, more);
    return rows_of(where(table_of(log, "span_summary"), "event", "1"),
                   "open_time_s,open_packets,open_cycles");
}

TEST(open_span_lasts_to_the_last_marker_that_no_loss_lies_before)
{
    struct bytes loss = {0};
    assert_string_equal(open_figures(loss), "5.000000000,7,30");
    PUT_MARKERS(&loss, PACKET(.thread = 1, .sequence = 2, .ticks_per_second = 1),
                {2, START, 3, 20, 60});
    assert_string_equal(open_figures(loss), ",,");
}

/* The thread flushes after 4 markers. Its second buffer has `count`, and ends in an open span. */
static const char *open_time_after_buffer_of(size_t count, uint64_t last_second)
{
    const struct marker second[] = {
        {FLUSH, START, 4}, {FLUSH, END, 4}, {1, START, 10}, {2, START, 10}};
    struct marker_packet packet =
        PACKET(.thread = 1, .ticks_per_second = 1, .counter_mask = TIME_ONLY);
    struct bytes log = {0};
    PUT_MARKERS(&log, packet, {1, START, 0}, {1, END, 1}, {1, START, 2}, {1, END, 3});
    packet.sequence = 1;
    put_markers(&log, packet, second, count);
    PUT_MARKERS(&log, PACKET(.thread = 2, .ticks_per_second = 1, .counter_mask = TIME_ONLY),
                {3, START, 0}, {3, END, last_second});
    return rows_of(where(table_of(log, "span_summary"), "event", "1"), "open_time_s");
}

TEST(span_whose_end_may_lie_in_an_unsent_buffer_has_no_least_length)
{
    assert_string_equal(open_time_after_buffer_of(4, 15), "");
    assert_string_equal(open_time_after_buffer_of(3, 15), "5.000000000");
    assert_string_equal(open_time_after_buffer_of(4, 110), "100.000000000");
}

/* ---- The rates of error of `compare` ---- */

enum { EVENTS = 10, SPANS = 150, SLOWED_EVENT = 3, USUAL_RUNS = 140, SLOWED_RUNS = 50 };
enum slowdown { NONE, ALL_BY_A_FIFTH, A_FIFTH_THREEFOLD };

/* Each event has 4% of noise of its own from run to run, and one span in 300 is 30 times too long.
 */
static struct dc_snapshot noisy_run(const struct dc_job *job, uint64_t *seed,
                                    enum slowdown slowdown)
{
    struct bytes log = {0};
    for (int event = 1; event <= EVENTS; event++) {
        enum slowdown own = event == SLOWED_EVENT ? slowdown : NONE;
        double usual =
            1000 * event * (1 + 0.04 * random_normal(seed)) * (own == ALL_BY_A_FIFTH ? 1.2 : 1);
        struct marker markers[2 * SPANS];
        uint64_t at = 0;
        for (struct marker *marker = markers; marker < markers + DC_COUNT(markers);) {
            *marker++ = (struct marker){event, START, at};
            at += (uint64_t)(usual * (1 + 0.05 * random_normal(seed)) *
                             (random_below(seed, 300) ? 1 : 30) *
                             (own == A_FIFTH_THREEFOLD && !random_below(seed, 5) ? 3 : 1));
            *marker++ = (struct marker){event, END, at};
        }
        put_markers(&log,
                    PACKET(.thread = (uint32_t)event, .ticks_per_second = 1000000,
                           .counter_mask = TIME_ONLY),
                    markers, DC_COUNT(markers));
    }
    static const struct dc_rules no_rules;
    struct dc_snapshot snapshot = {0};
    struct dc_model model;
    dc_model_init(&model, write_file("run", log), DC_ALL_TIME);
    dc_model_add_sink(&model, dc_snapshot_sink(&model.error, &snapshot, &no_rules));
    assert_true(dc_convert_file(job, &model, NULL, NULL));
    dc_model_free(&model);
    return snapshot;
}

/* Moves `count` of the runs, chosen at random, to the front. */
static void draw(struct dc_snapshot *runs, size_t total, size_t count, uint64_t *seed)
{
    for (size_t index = 0; index < count; index++) {
        size_t other = index + random_below(seed, total - index);
        struct dc_snapshot drawn = runs[other];
        runs[other] = runs[index];
        runs[index] = drawn;
    }
}

/* Returns a bit for each event that fails at --fail-above 5, and bit 0 if any has no verdict. */
static unsigned failing_events(const struct dc_snapshot *a, const struct dc_snapshot *b,
                               size_t runs, size_t runs_of_b)
{
    struct dc_error error = {0};
    struct dc_study study = {.sides = (struct dc_side[]){{"a", 0, runs}, {"b", runs, runs_of_b}},
                             .side_count = 2};
    for (size_t index = 0; index < runs + runs_of_b; index++)
        dc_study_add_run(&study, &error, "run", NULL)->snapshot =
            index < runs ? a[index] : b[index - runs];
    struct dc_comparison comparison = {&study};
    assert_true(dc_study_match(&study, &error) && dc_compare(&comparison, &error, 5));
    unsigned events = 0;
    for (size_t index = 0; index < comparison.change_count; index++) {
        const struct dc_change *change = &comparison.changes[index];
        events |= (unsigned)change->is_regression << change->subject->id;
        events |= change->own->ruling == DC_UNDECIDED;
    }
    dc_comparison_free(&comparison);
    study.sides = NULL;
    for (size_t index = 0; index < study.run_count; index++)
        study.runs[index].snapshot = (struct dc_snapshot){0};
    dc_study_free(&study);
    return events;
}

TEST(gate_has_few_false_alarms_and_finds_even_and_partial_slowdowns)
{
    enum { TRIALS = 1000, ALL_RUNS = USUAL_RUNS + 2 * SLOWED_RUNS };
    uint64_t seed = 1;
    struct dc_plugins plugins = {0};
    assert_true(dc_plugins_load_folder(&plugins, PLUGIN_FOLDER));
    struct dc_job job = {&plugins, .limits = DC_DEFAULT_LIMITS, .encoding = DC_DEFAULT_ENCODING};
    struct dc_snapshot *usual = scratch(ALL_RUNS * sizeof *usual);
    struct dc_snapshot *evenly = usual + USUAL_RUNS;
    struct dc_snapshot *partly = evenly + SLOWED_RUNS;
    for (struct dc_snapshot *run = usual; run < usual + ALL_RUNS; run++)
        *run = noisy_run(&job, &seed,
                         run < evenly   ? NONE
                         : run < partly ? ALL_BY_A_FIFTH
                                        : A_FIFTH_THREEFOLD);

    for (size_t runs = 3; runs <= 7; runs += 2) {
        unsigned false_alarms = 0;
        unsigned found_evenly = 0;
        unsigned found_partly = 0;
        for (int trial = 0; trial < TRIALS; trial++) {
            draw(usual, USUAL_RUNS, 2 * runs, &seed);
            draw(evenly, SLOWED_RUNS, runs, &seed);
            draw(partly, SLOWED_RUNS, runs, &seed);
            false_alarms += failing_events(usual, usual + runs, runs, runs) != 0;
            found_evenly += failing_events(usual, evenly, runs, runs) >> SLOWED_EVENT & 1;
            found_partly += failing_events(usual, partly, runs, runs) >> SLOWED_EVENT & 1;
        }
        print_message("%zu runs a side, of %d trials: %u false alarms, %u even and %u partial "
                      "slowdowns found\n",
                      runs, TRIALS, false_alarms, found_evenly, found_partly);
        assert_in_range(false_alarms, 0, TRIALS * 5 / 100);
        assert_in_range(found_partly, TRIALS * 90 / 100, TRIALS);
        if (runs == 7)
            assert_in_range(found_evenly, TRIALS * 90 / 100, TRIALS);
    }
    unsigned against_one = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        draw(usual, USUAL_RUNS, 8, &seed);
        against_one += failing_events(usual, usual + 7, 7, 1) != 0;
    }
    print_message("7 runs against 1: %u false alarms\n", against_one);
    assert_in_range(against_one, 0, TRIALS * 5 / 100);
    for (size_t index = 0; index < ALL_RUNS; index++)
        dc_snapshot_free(&usual[index]);
    dc_plugins_free(&plugins);
}

/* ---- Levels ---- */

/* The builds at which a step begins, each followed by a space. */
static const char *steps_in(const double *figures, size_t count)
{
    struct dc_estimate *builds = scratch(count * sizeof *builds);
    double *levels = scratch(count * sizeof *levels);
    for (size_t build = 0; build < count; build++)
        builds[build] = dc_estimate_of(&(double){figures[build]}, isnan(figures[build]) ? 0U : 1U,
                                       false, false);
    dc_find_levels(levels, &(struct dc_error){0}, builds, count,
                   (struct dc_level_search){DC_HIGHER_IS_WORSE, 1, EVENTS});
    const char *steps = "";
    double earlier = NAN;
    for (size_t build = 0; build < count; build++) {
        if (fabs(levels[build] - earlier) > 0)
            steps = text_of("%s%zu ", steps, build);
        earlier = isnan(levels[build]) ? earlier : levels[build];
    }
    return steps;
}
#define assert_steps(expected, ...)                                                                \
    assert_string_equal(steps_in((double[]){__VA_ARGS__}, DC_COUNT(((double[]){__VA_ARGS__}))),    \
                        expected)

TEST(step_lasts_for_two_builds_and_an_odd_build_is_none)
{
    assert_steps("2 ", 5, 5, 7, 7);
    assert_steps("1 ", 5, 7, 7);
    assert_steps("", 5, 7);
    assert_steps("", 9, 5, 5, 5);
    assert_steps("", 5, 5, 9, 5, 5);
    assert_steps("", 5, 5, 5, 9);
    assert_steps("", 5, 9, 5, 5);
    assert_steps("", 5, 5, 9, 5);
    assert_steps("2 ", 5, 5, 7, 20, 7, 7);
    assert_steps("2 4 ", 5, 5, 7, 7, 5, 5);
    assert_steps("3 ", 5, 5, NAN, 7, NAN, 7);
    assert_steps("2 ", 0, 0, 7, 7);
    assert_steps("", 1000, 1000, 1005, 1005);
}

TEST(noisy_builds_give_their_one_step_and_few_false_ones)
{
    enum { BUILDS = 20, TRIALS = 2000 };
    uint64_t seed = 2;
    unsigned false_steps = 0;
    unsigned found = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        double figures[BUILDS];
        size_t step = 2 + random_below(&seed, BUILDS - 3);
        for (size_t build = 0; build < BUILDS; build++)
            figures[build] = 100 + 4 * random_normal(&seed);
        false_steps += steps_in(figures, BUILDS)[0] != '\0';
        for (size_t build = step; build < BUILDS; build++)
            figures[build] *= 1.25;
        found += strcmp(steps_in(figures, BUILDS), text_of("%zu ", step)) == 0;
    }
    print_message("of %d series, %u had a false step, and %u gave the true one\n", TRIALS,
                  false_steps, found);
    assert_in_range(false_steps, 0, TRIALS / 100);
    assert_in_range(found, TRIALS * 95 / 100, TRIALS);
}

RUN_TESTS(CASE(student_distribution_has_the_critical_values_of_the_tables),
          CASE(student_distribution_has_its_closed_forms),
          CASE(t_test_pools_the_noise_of_both_sides),
          CASE(one_run_in_five_may_be_left_out_as_disturbed),
          CASE(span_statistics_are_those_of_the_sorted_spans),
          CASE(open_span_lasts_to_the_last_marker_that_no_loss_lies_before),
          CASE(span_whose_end_may_lie_in_an_unsent_buffer_has_no_least_length),
          CASE(gate_has_few_false_alarms_and_finds_even_and_partial_slowdowns),
          CASE(step_lasts_for_two_builds_and_an_odd_build_is_none),
          CASE(noisy_builds_give_their_one_step_and_few_false_ones))
