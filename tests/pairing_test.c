/* The pairing of starts and ends on its own, against a plain search for each end's start. */

/* The pairing is part of a plugin, which a program cannot link. It comes before cmocka, whose macro
 * `fail` has the name of a call of the host. */
#include "../plugins/analyses/spans/pairing.c" // NOLINT(bugprone-suspicious-include)
#include "spool.h"
#include "testing.h"

enum { THREADS = 3, ALONE = -1, UNSEEN = -2 };

struct mark {
    uint32_t thread, event;
    bool is_start;
};

static struct dc_error error;

static struct dc_spool *open_spool(struct dc_host *host)
{
    (void)host;
    return dc_spool_open(&error, DC_SPOOL_MEMORY);
}

static void fail_test(struct dc_host *host, const char *cause)
{
    (void)host;
    give_up("%s", cause);
}

static void note_partner(long *partners, const struct dc_point *point, const struct dc_point *other)
{
    if (!point)
        return;
    assert_int_equal(partners[point->marker.order], UNSEEN);
    partners[point->marker.order] = other ? (long)other->marker.order : ALONE;
}

static void note_span(void *partners, const struct dc_point *start, const struct dc_point *end)
{
    note_partner(partners, start, end);
    note_partner(partners, end, start);
}

/* For each mark, the index of its partner, or ALONE. */
static long *partners_of(const struct mark *marks, size_t count)
{
    static const struct dc_thread threads[THREADS] = {{.index = 0}, {.index = 1}, {.index = 2}};
    struct dc_host host = {.fail = fail_test,
                           .spool_open = open_spool,
                           .spool_append = dc_spool_append,
                           .spool_replay = dc_spool_replay,
                           .spool_next = dc_spool_next,
                           .spool_close = dc_spool_close};
    long *partners = scratch(count * sizeof *partners);
    struct dc_pairing pairing = {&host, note_span, partners};
    for (size_t index = 0; index < count; index++) {
        partners[index] = UNSEEN;
        struct dc_point *point = dc_pairing_room(&pairing, 1);
        point->marker =
            (struct dc_marker){.order = index,
                               .thread = &threads[marks[index].thread],
                               .event = marks[index].event,
                               .type = marks[index].is_start ? DC_ENTRY_START : DC_ENTRY_END};
        dc_pairing_add(&pairing, point);
    }
    dc_pairing_finish(&pairing);
    dc_pairing_free(&pairing);
    assert_false(error.failed);
    return partners;
}

#define S(thread, event) ((struct mark){thread, event, true})
#define E(thread, event) ((struct mark){thread, event, false})
#define PARTNERS(...)                                                                              \
    partners_of((struct mark[]){__VA_ARGS__}, DC_COUNT(((struct mark[]){__VA_ARGS__})))
#define ASSERT_LIST(actual, ...)                                                                   \
    assert_memory_equal(actual, ((long[]){__VA_ARGS__}), sizeof((long[]){__VA_ARGS__}))

TEST(end_closes_the_latest_open_start_and_the_rest_stay_alone)
{
    ASSERT_LIST(PARTNERS(S(0, 1), S(0, 1), E(0, 1), E(0, 1), E(0, 1), S(0, 1)), 3, 2, 1, 0, ALONE,
                ALONE);
}

TEST(different_events_may_overlap_without_nesting)
{
    ASSERT_LIST(PARTNERS(S(0, 1), S(0, 2), E(0, 1), E(0, 2)), 2, 3, 0, 1);
}

TEST(end_never_closes_a_start_of_another_thread)
{
    ASSERT_LIST(PARTNERS(S(0, 1), S(1, 1), E(0, 1), E(2, 1)), 2, ALONE, 0, ALONE);
}

TEST(recursion_deeper_than_memory_holds_is_paired_whole)
{
    enum { COUNT = 5 * MAX_OPEN_STARTS };
    struct mark *marks = scratch(COUNT * sizeof *marks);
    for (size_t index = 0; index < COUNT / 2; index++)
        marks[index].is_start = true;
    const long *partners = partners_of(marks, COUNT);
    for (size_t index = 0; index < COUNT; index++)
        assert_int_equal(partners[index], COUNT - 1 - index);
}

/* Starts prevail at first, so that memory overflows, and ends later, so that some stay alone. */
TEST(random_markers_pair_as_with_unbounded_stacks)
{
    enum { COUNT = 8 * MAX_OPEN_STARTS, EVENTS = 40 };
    struct mark *marks = scratch(COUNT * sizeof *marks);
    long *expected = scratch(COUNT * sizeof *expected);
    long *below = scratch(COUNT * sizeof *below);
    long tops[THREADS][EVENTS];
    memset(tops, ALONE, sizeof tops);
    uint64_t seed = 1;
    for (long index = 0; index < COUNT; index++) {
        struct mark *mark = &marks[index];
        mark->thread = random_below(&seed, THREADS);
        mark->event = random_below(&seed, EVENTS);
        mark->is_start = random_below(&seed, 4) < (index < COUNT / 2 ? 3 : 1);
        long *top = &tops[mark->thread][mark->event];
        expected[index] = mark->is_start ? ALONE : *top;
        if (mark->is_start) {
            below[index] = *top;
            *top = index;
        } else if (*top != ALONE) {
            expected[*top] = index;
            *top = below[*top];
        }
    }
    assert_memory_equal(partners_of(marks, COUNT), expected, COUNT * sizeof *expected);
}

/* The oldest starts lie so deep in the shared stacks that the search for them is given up. */
TEST(ends_find_their_starts_below_piles_of_other_events)
{
    enum { EVENTS = 300, PILE = LONGEST_SEARCH + 8, STARTS = EVENTS * PILE };
    struct mark *marks = scratch((STARTS + EVENTS) * sizeof *marks);
    uint64_t seed = 1;
    for (size_t event = 0; event < EVENTS; event++) {
        marks[STARTS + event] = E(0, random_below(&seed, UINT32_MAX));
        for (size_t level = 0; level < PILE; level++)
            marks[event * PILE + level] = S(0, marks[STARTS + event].event);
    }
    const long *partners = partners_of(marks, STARTS + EVENTS);
    for (size_t event = 0; event < EVENTS; event++)
        assert_int_equal(partners[STARTS + event], event * PILE + PILE - 1);
}

RUN_TESTS(CASE(ends_find_their_starts_below_piles_of_other_events),
          CASE(end_closes_the_latest_open_start_and_the_rest_stay_alone),
          CASE(different_events_may_overlap_without_nesting),
          CASE(end_never_closes_a_start_of_another_thread),
          CASE(recursion_deeper_than_memory_holds_is_paired_whole),
          CASE(random_markers_pair_as_with_unbounded_stacks))
