/* Events that are marked by name, and ids that have several names, in logs built field by field. */
#include "logs.h"
#include "program.h"

/* The published FNV-1a hash of "a" is 0xAF63DC4C8601EC8C, and 0x4C8601EC8C xor 0xAF63DC is this. */
#define HASH_OF_A 0x4C86AE8F50ULL
enum { BY_NAME = 0x80, SITE_OF_SCOPE = 3, SITE_OF_INSTANT = 4 };

static struct bytes packet(uint8_t kind, uint32_t sequence)
{
    struct bytes payload = {0};
    put(&payload, "PMRK\1", 5);
    put_number(&payload, kind, 1);
    put_number(&payload, 1, 2); /* entries */
    put_number(&payload, 0, 4); /* thread */
    put_number(&payload, sequence, 4);
    put_number(&payload, 1000, 8);    /* ticks a second, and nothing dropped */
    put(&payload, "\1\x40\x0A\0", 4); /* packets in 64 bits, and 10 for a call */
    put_number(&payload, 0, 4);       /* run */
    return payload;
}

static void put_site_of_a(struct bytes *log, uint32_t sequence, uint8_t what, const char *file,
                          uint32_t line)
{
    struct bytes payload = packet(2, sequence);
    put_number(&payload, line, 4);
    put_number(&payload, what, 1);
    put(&payload, "\1a", 2);
    put_number(&payload, strlen(file), 1);
    put(&payload, file, strlen(file));
    put_bytes(log, record(0x0D1A, STAMP(sequence), payload));
}

static void put_marker_of_a(struct bytes *log, uint32_t sequence, uint8_t type, uint64_t packets)
{
    struct bytes payload = packet(1, sequence);
    put_number(&payload, HASH_OF_A & UINT32_MAX, 4);
    put_number(&payload, BY_NAME | type, 1);
    put_number(&payload, HASH_OF_A >> 32, 1);
    put_number(&payload, 7, 2); /* packets to find the thread */
    put_number(&payload, packets, 8);
    put_number(&payload, 0, 8);
    put_number(&payload, packets, 8);
    put_bytes(log, record(0x0D1A, STAMP(sequence), payload));
}

TEST(named_event_is_apart_from_every_number_and_has_its_first_place)
{
    const int low_bits = (int)(uint32_t)HASH_OF_A;
    struct bytes log = {0};
    PUT_MARKERS(&log, PACKET(.call_packets = 10, .counter_mask = 1), {low_bits, START, 0, 0});
    put_marker_of_a(&log, 1, START, 100);
    put_marker_of_a(&log, 2, END, 300);
    PUT_MARKERS(&log, PACKET(.sequence = 3, .call_packets = 10, .counter_mask = 1),
                {low_bits, END, 1000, 1000});
    put_site_of_a(&log, 4, SITE_OF_SCOPE, "b.c", 30);
    put_site_of_a(&log, 5, SITE_OF_SCOPE, "b.c", 4);
    put_site_of_a(&log, 6, SITE_OF_SCOPE, "c.c", 1);
    put_site_of_a(&log, 7, SITE_OF_INSTANT, "a.c", 1);
    write_text("names.csv", "0x86AE8F50,mine\n");
    /* The outer span has three calls and two lookups, and the inner one has one of each. */
    assert_string_equal(
        rows_of(table_of(log, "span_summary --strict --names names.csv"),
                "event_id,event,total_net_packets,file,line"),
        text_of("%u,mine,956,, %llu,a,183,b.c,4", (uint32_t)HASH_OF_A, (1ULL << 40) + HASH_OF_A));
}

static void put_span(struct bytes *log, uint32_t thread, uint32_t sequence, int event)
{
    PUT_MARKERS(log, PACKET(.thread = thread, .sequence = sequence),
                {event, START, sequence, sequence, sequence},
                {event, END, sequence + 1, sequence + 1, sequence + 1});
}

static struct bytes two_threads_that_name_one_id(void)
{
    struct bytes log = {0};
    put_name(&log, PACKET(.thread = 1), EVENT_NAME, 1, "decode");
    put_span(&log, 2, 0, 1);
    put_name(&log, PACKET(.thread = 2, .sequence = 1), EVENT_NAME, 1, "render");
    put_span(&log, 1, 1, 1);
    put_span(&log, 1, 2, 1);
    put_span(&log, 3, 0, 2);
    return log;
}

static const char *counts_of(struct bytes log)
{
    return rows_of(table_of(log, "span_summary"), "event,count");
}

TEST(threads_that_each_name_an_id_keep_their_events_apart)
{
    struct bytes log = two_threads_that_name_one_id();
    assert_string_equal(counts_of(log), "decode,2 render,1 2,1");
    assert_string_equal(rows_of(where(table_of(log, "call_tree"), "path", "render"), "count"), "1");
    assert_string_equal(problems_of(log), "");
}

TEST(id_that_the_log_cannot_sort_out_has_all_its_names_and_is_damage)
{
    struct bytes unnamed_thread = two_threads_that_name_one_id();
    put_span(&unnamed_thread, 3, 1, 1);
    assert_string_equal(counts_of(unnamed_thread), "decode,2 render,1 decode or render,1 2,1");
    assert_contains(problems_of(unnamed_thread), "event_id_with_several_names:1@");

    struct bytes one_thread = {0};
    static const char *const names[] = {"decode", "render", "decode", "mix", "render"};
    for (uint32_t index = 0; index < DC_COUNT(names); index++)
        put_name(&one_thread, PACKET(.sequence = index), EVENT_NAME, 1, names[index]);
    put_span(&one_thread, 0, DC_COUNT(names), 1);
    assert_string_equal(counts_of(one_thread), "decode or render or mix,1");
    assert_contains(problems_of(one_thread), "event_id_with_several_names:1@");
}

TEST(users_name_for_a_shared_id_is_damage)
{
    write_text("names.csv", "1,mine\n");
    assert_contains(output_of("diagconv info %s --names names.csv",
                              write_file("log", two_threads_that_name_one_id())),
                    "event_id_with_several_names");
}

RUN_TESTS(CASE(named_event_is_apart_from_every_number_and_has_its_first_place),
          CASE(threads_that_each_name_an_id_keep_their_events_apart),
          CASE(id_that_the_log_cannot_sort_out_has_all_its_names_and_is_damage),
          CASE(users_name_for_a_shared_id_is_damage))
