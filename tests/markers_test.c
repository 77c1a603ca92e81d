#include "logs.h"
#include "program.h"

TEST(fixture_gives_the_spans_that_its_generator_ran)
{
    assert_same_rows(table_of(read_file(FIXTURE("pipeline.dlf")), "spans --strict"),
                     read_csv(FIXTURE("pipeline.spans.csv")));
}

TEST(markers_are_in_time_order_run_after_run)
{
    struct bytes log = {0};
    PUT_MARKERS(&log, PACKET(.run = 9, .thread = 1), {1, INSTANT, 5200}, {2, INSTANT, 5400});
    PUT_MARKERS(&log, PACKET(.run = 3, .thread = 1), {3, INSTANT, 70});
    PUT_MARKERS(&log, PACKET(.run = 9, .thread = 2), {4, START, 5000}, {4, END, 5300});
    /* All packets have one stamp, which is time 0, and follows each run's last marker. */
    assert_string_equal(rows_of(table_of(log, "markers"), "run,time_s,event,type,clock_mhz"),
                        "9,-0.400000000,4,start,500.000 9,-0.200000000,1,instant,500.000 "
                        "9,-0.100000000,4,end,500.000 9,0.000000000,2,instant,500.000 "
                        "3,0.000000000,3,instant,500.000");
}

TEST(days_of_ticks_do_not_overflow)
{
    struct bytes log = {0};
    PUT_MARKERS(&log, PACKET(.ticks_per_second = 19200000), {1, START, 1ULL << 60},
                {1, END, (1ULL << 60) + 19200000ULL * 864000 + 192, INT64_MAX});
    assert_string_equal(rows_of(table_of(log, "spans"), "duration_s,packets"),
                        "864000.000010000,9223372036854775807");
}

TEST(narrow_counters_are_unwrapped_across_packets)
{
    struct bytes log = {0};
    PUT_MARKERS(&log, PACKET(.counter_bits = 32), {1, START, 0, 0xFFFFFFF0, 5},
                {2, INSTANT, 1, 0xF0000000, 6});
    PUT_MARKERS(&log, PACKET(.sequence = 1, .counter_bits = 32), {1, END, 2, 0x10, 7});
    assert_string_equal(rows_of(table_of(log, "spans"), "packets,cycles"), "4294967328,2");
}

TEST(counter_outside_the_mask_is_empty)
{
    struct bytes log = {0};
    PUT_MARKERS(&log, PACKET(.counter_mask = 2), {1, START, 0, 0, 10}, {1, END, 1, 0, 30});
    assert_string_equal(rows_of(table_of(log, "spans"), "packets,net_packets,cycles"), ",,20");
    assert_string_equal(rows_of(table_of(log, "span_summary"),
                                "count,total_packets,total_cycles,cycles_per_packet"),
                        "1,,20,");
}

TEST(end_closes_the_latest_start_of_its_run_thread_and_event)
{
    struct bytes log = {0};
    PUT_MARKERS(&log, PACKET(0), {1, START, 0, 10}, {1, START, 1, 20}, {2, START, 2, 30},
                {1, END, 3, 40}, {1, END, 4, 50}, {2, END, 5, 60}, {3, START, 6, 70});
    PUT_MARKERS(&log, PACKET(.thread = 1), {3, END, 7, 80});
    PUT_MARKERS(&log, PACKET(.run = 1), {3, END, 8, 90});
    assert_string_equal(rows_of(table_of(log, "spans"), "event,status,start_packets,end_packets"),
                        "1,ok,10,50 1,ok,20,40 2,ok,30,60 3,no_end,70, 3,no_start,,80 "
                        "3,no_start,,90");
}

TEST(deep_recursion_drops_no_start)
{
    const size_t per_packet = 1000;
    const uint32_t packets = 300;
    const size_t depth = per_packet * packets / 2;
    struct bytes log = {0};
    struct marker *markers = scratch(per_packet * sizeof *markers);
    for (uint32_t sequence = 0; sequence < packets; sequence++) {
        for (size_t index = 0, at = sequence * per_packet; index < per_packet; index++, at++)
            markers[index] = (struct marker){1, at < depth ? START : END, at, at};
        put_markers(&log, PACKET(.sequence = sequence), markers, per_packet);
    }
    assert_string_equal(rows_of(table_of(log, "span_summary"), "self_packets"), ""); /* too deep */
    /* The lengths are the first odd numbers, whose sum is a square. */
    assert_string_equal(rows_of(table_of(log, "span_summary"), "count,total_packets,max_packets"),
                        text_of("%zu,%zu,%zu", depth, depth * depth, 2 * depth - 1));
}

TEST(span_across_lost_markers_is_a_gap_and_enters_no_statistics)
{
    struct bytes log = {0};
    PUT_MARKERS(&log, PACKET(0), {1, START, 0, 0});
    PUT_MARKERS(&log, PACKET(.sequence = 1, .dropped = 4), {1, END, 1, 10}, {1, START, 2, 20});
    PUT_MARKERS(&log, PACKET(.sequence = 4), {1, END, 3, 30}, {1, START, 4, 40});
    put_name(&log, PACKET(.sequence = 5), EVENT_NAME, 1, "fft");
    PUT_MARKERS(&log, PACKET(.sequence = 6), {1, END, 5, 47, 94});
    assert_string_equal(rows_of(table_of(log, "spans"), "status"), "gap gap ok");
    assert_string_equal(rows_of(table_of(log, "span_summary"), "count,total_packets"), "1,7");
    assert_string_equal(problems_of(log), "dropped_markers:4@84+0 missing_marker_packets:2@208+0");
}

TEST(net_packets_leave_out_calls_and_flushes)
{
    struct bytes log = {0};
    PUT_MARKERS(&log, PACKET(.call_packets = 10), {1, START, 0, 0}, {2, START, 1, 100},
                {2, END, 2, 105}, {FLUSH, START, 3, 200}, {FLUSH, END, 4, 500},
                {3, INSTANT, 5, 600}, {1, END, 6, 1000});
    /* 1000, less 300 of flush and five calls: itself, event 2 twice, the flush, the instant. */
    assert_string_equal(rows_of(table_of(log, "spans"), "event,packets,net_packets"),
                        "1,1000,650 2,5,0");
    assert_string_equal(cell(table_of(log, "markers"), 3, "event_id"), "4294967295");
}

TEST(name_holds_for_its_whole_run_and_the_users_wins)
{
    struct bytes log = {0};
    PUT_MARKERS(&log, PACKET(.thread = 5), {1, INSTANT, 0}, {2, INSTANT, 1}, {3, INSTANT, 2});
    PUT_MARKERS(&log, PACKET(.run = 1, .thread = 5), {1, INSTANT, 0});
    put_name(&log, PACKET(.thread = 6), EVENT_NAME, 1, "fft");
    put_name(&log, PACKET(.thread = 6, .sequence = 1), EVENT_NAME, 2, "mel");
    put_name(&log, PACKET(.thread = 6, .sequence = 2), THREAD_NAME, 5, "audio");
    write_text("names.csv", "2,mine\n");
    assert_string_equal(rows_of(table_of(log, "markers --names names.csv"), "event,thread_name"),
                        "fft,audio mine,audio 3,audio 1,");
}

TEST(summary_has_the_statistics_of_one_to_two_hundred)
{
    struct bytes log = {0};
    for (uint32_t index = 0; index < 200; index++) {
        uint64_t length = index * 77 % 200 + 1;
        uint64_t at = 1000ULL * index;
        PUT_MARKERS(&log, PACKET(.sequence = index, .call_packets = 1), {1, START, at, at, at},
                    {1, END, at + 5, at + length, at + 3 * length});
    }
    assert_string_equal(rows_of(table_of(log, "span_summary"),
                                "count,total_packets,min_packets,mean_packets,median_packets,"
                                "p99_packets,max_packets,total_net_packets,total_cycles,"
                                "total_time_s,cycles_per_packet"),
                        "200,20100,1,100.500,100.5,198,200,19900,60300,1.000000000,3.000000");
}

TEST(window_keeps_spans_whole_and_sums_up_only_those)
{
    struct bytes log = {0};
    PUT_MARKERS(&log, PACKET(0), {1, START, 0, 0}, {2, START, 100, 1}, {2, END, 200, 3},
                {2, START, 1900, 10}, {2, END, 2100, 50}, {1, END, 9000, 90});
    assert_string_equal(rows_of(table_of(log, "spans --window 2:3"), "event,packets"), "1,90 2,40");
    assert_string_equal(rows_of(table_of(log, "span_summary --window 2:3"), "event,total_packets"),
                        "1,90 2,40");
    assert_string_equal(rows_of(table_of(log, "markers --window 2:3"), "packets"), "50");
}

TEST(self_figures_leave_out_nested_spans)
{
    struct bytes log = {0};
    PUT_MARKERS(&log, PACKET(0), {1, START, 0, 0}, {2, START, 1, 100}, {2, START, 2, 150},
                {2, END, 3, 170}, {2, END, 4, 300}, {3, START, 5, 350}, {4, START, 6, 400},
                {4, END, 7, 700}, {1, END, 10, 1000});
    /* Event 3 never ends, so it takes nothing from event 1. */
    assert_string_equal(
        rows_of(table_of(log, "span_summary"), "event,total_packets,self_packets,self_time_s"),
        "1,1000,500,0.006000000 2,220,200,0.003000000 3,,, 4,300,300,0.001000000");
    assert_string_equal(rows_of(table_of(log, "thread_summary"), "count,self_packets,mpps"),
                        "4,1000,0.100000");
}

TEST(overlap_belongs_to_the_span_that_started_later)
{
    struct bytes log = {0};
    PUT_MARKERS(&log, PACKET(0), {0, START, 0, 0});
    for (uint32_t index = 1; index <= 100; index++)
        PUT_MARKERS(&log, PACKET(.sequence = index), {(int)index % 2, START, index, 10ULL * index},
                    {(int)(index + 1) % 2, END, index, 10ULL * index + 3});
    /* A hundred spans of 13 packets, of which all but the last lose 3 to the next. */
    assert_string_equal(rows_of(table_of(log, "span_summary"), "total_packets,self_packets"),
                        "650,500 650,503");
}

TEST(rates_by_event_and_by_thread_follow_the_window)
{
    struct bytes log = {0};
    PUT_MARKERS(&log, PACKET(.thread = 1, .counter_mask = 15), {1, START, 0},
                {1, END, 1000, 2000000, 8000000, 5000000, 2000000},
                {1, START, 3000, 2000000, 8000000, 5000000, 2000000},
                {1, END, 4000, 6000000, 16000000, 14000000, 6000000});
    PUT_MARKERS(&log, PACKET(.thread = 2, .counter_mask = 15), {1, START, 0},
                {1, END, 2000, 2000000, 4000000, 2000000, 0});
    const char *rates = "mpps,mips,stall_percent";
    assert_string_equal(rows_of(table_of(log, "span_summary"), rates),
                        "2.000000,4.000000,30.000000");
    assert_string_equal(rows_of(table_of(log, "thread_summary"), rates),
                        "3.000000,7.000000,37.500000 1.000000,1.000000,0.000000");
    assert_string_equal(rows_of(table_of(log, "thread_summary --window 2.5:4.5"), "thread,mips"),
                        "1,9.000000");
}

TEST(log_code_is_an_option)
{
    struct bytes log = {0};
    PUT_MARKERS(&log, PACKET(0), {1, INSTANT});
    log.data[2] = 0x1B;
    assert_int_equal(table_of(log, "markers").rows, 0);
    assert_int_equal(table_of(log, "markers --set marker.code=0x0D1B").rows, 1);
}

TEST(packets_that_cannot_be_decoded_are_reported)
{
    struct bytes log = {0};
    PUT_MARKERS(&log, PACKET(0), {1, INSTANT});
    assert_string_equal(problems_of(spliced(log, 12, 1, LITERAL("Q"))),
                        "foreign_marker_packet:1@0+84");
    assert_string_equal(problems_of(spliced(log, 16, 1, LITERAL("\2"))),
                        "unknown_marker_version:1@0+84");
    assert_string_equal(problems_of(spliced(log, 48, 1, LITERAL("\7"))),
                        "unknown_marker_entry:1@0+40");
    struct bytes overcounted = spliced(log, 18, 1, LITERAL("\2"));
    assert_string_equal(problems_of(overcounted), "damaged_marker_packet:1@0+0");
    assert_int_equal(table_of(overcounted, "markers").rows, 1);
}

TEST(span_that_only_touches_the_window_lies_outside)
{
    struct bytes log = {0};
    PUT_MARKERS(&log, PACKET(0), {1, START, 0}, {1, END, 1000}, {2, START, 1000}, {2, END, 2000},
                {3, START, 2000}, {3, END, 2000}, {4, START, 2000}, {4, END, 3000});
    assert_string_equal(rows_of(table_of(log, "spans --window 1:2"), "event"), "2 3");
    assert_string_equal(rows_of(table_of(log, "spans --window 1:1"), "event"), "1 2");
    assert_string_equal(rows_of(table_of(log, "markers --window 1:2"), "event"), "1 2 2 3 3 4");
}

/* At 500 MHz, 32 bits of cycles last for 8.59 s. */
TEST(span_lacks_a_narrow_counter_that_may_have_wrapped_unseen)
{
    struct bytes log = {0};
    PUT_MARKERS(&log, PACKET(.counter_bits = 32), {1, START, 0, 0, 0},
                {1, END, 8000, 10, 4000000000}, {2, START, 8001, 20, 4000000100},
                {1, START, 8002, 30, 4000000200},
                {1, END, 17002, 1000000030, 8500000200 % (1ULL << 32)},
                {2, END, 17003, 1000000040, 8500000300 % (1ULL << 32)});
    /* A further turn of the packets would not fit into 4.5e9 cycles. */
    assert_string_equal(rows_of(table_of(log, "spans"), "duration_s,packets,cycles,end_cycles"),
                        "8.000000000,10,4000000000,4000000000 9.002000000,1000000020,, "
                        "9.000000000,1000000000,,");
    assert_string_equal(
        rows_of(table_of(log, "span_summary"), "total_packets,total_cycles,max_cycles,self_cycles"),
        "1000000010,,, 1000000020,,,");
    assert_string_equal(rows_of(table_of(log, "thread_summary"), "self_cycles"), "");
    assert_string_equal(problems_of(log), "counter_may_have_wrapped:1@0+0");
}

TEST(span_lacks_a_counter_that_fell_and_rose_again)
{
    struct bytes log = {0};
    PUT_MARKERS(&log, PACKET(0), {1, START, 0, 50, 1}, {2, INSTANT, 1, 5, 2}, {1, END, 2, 70, 3});
    assert_string_equal(rows_of(table_of(log, "spans"), "packets,cycles"), ",2");
    assert_string_equal(problems_of(log), "counter_fell:1@0+0");
}

TEST(counter_that_never_moves_on_a_thread_is_empty_and_charted_on_the_next)
{
    struct bytes log = {0};
    PUT_MARKERS(&log, PACKET(.thread = 1), {1, START, 0, 7, 10}, {1, END, 1, 7, 30});
    PUT_MARKERS(&log, PACKET(.thread = 2), {1, START, 2, 0, 40}, {1, END, 3, 5, 70});
    assert_string_equal(rows_of(table_of(log, "spans"), "start_packets,packets,cycles"),
                        "7,,20 0,5,30");
    assert_string_equal(problems_of(log), "packets_never_move:1@0+0");
    write_file("log", log);
    output_of("diagconv convert log -o out");
    assert_string_equal(rows_of(read_csv("out/log/gantt.csv"), "axis,length"),
                        "cycles,20 packets,5");
}

TEST(log_whose_time_is_always_zero_has_no_time)
{
    struct bytes log = read_file(FIXTURE("workload.dlf"));
    assert_string_equal(row_of(table_of(log, "spans --strict"), 0, "start_s,duration_s"), ",");
    assert_string_equal(cell(table_of(log, "span_summary"), 0, "total_time_s"), "");
    assert_string_equal(cell(table_of(log, "log_packets"), 0, "time_s"), "");
    const char *info = output_of("diagconv info '%s'", FIXTURE("workload.dlf"));
    assert_contains(info, "time      unknown");
    assert_contains(info, "no_marker_time: 1");
}

TEST(event_with_no_whole_span_keeps_its_row_and_is_noted)
{
    struct bytes log = {0};
    PUT_MARKERS(&log, PACKET(0), {1, START, 0, 1, 1}, {1, START, 1, 2, 2}, {2, END, 2, 3, 3},
                {2, START, 3, 4, 4}, {2, END, 4, 9, 5});
    assert_string_equal(rows_of(table_of(log, "span_summary --strict"),
                                "event,count,incomplete_count,mean_packets"),
                        "1,0,2, 2,1,1,5.000");
    write_file("log", log);
    assert_contains(output_of("diagconv info log"), "span_without_end: 2");
    assert_contains(output_of("diagconv info log"), "span_without_start: 1");
}

TEST(reference_faults_leave_their_counters_empty)
{
    struct bytes log = read_file(capture("faults/long_span.dlf"));
    assert_string_equal(rows_of(table_of(log, "spans"), "duration_s,packets,cycles"),
                        "9.000000000,,");
    assert_string_equal(problems_of(log), "counter_may_have_wrapped:1@0+0");
    assert_string_equal(problems_of(read_file(capture("faults/dead_counter.dlf"))),
                        "packets_never_move:1@0+0");
}

RUN_TESTS(CASE(fixture_gives_the_spans_that_its_generator_ran),
          CASE(markers_are_in_time_order_run_after_run), CASE(days_of_ticks_do_not_overflow),
          CASE(narrow_counters_are_unwrapped_across_packets),
          CASE(counter_outside_the_mask_is_empty),
          CASE(end_closes_the_latest_start_of_its_run_thread_and_event),
          CASE(deep_recursion_drops_no_start),
          CASE(span_across_lost_markers_is_a_gap_and_enters_no_statistics),
          CASE(net_packets_leave_out_calls_and_flushes),
          CASE(name_holds_for_its_whole_run_and_the_users_wins),
          CASE(summary_has_the_statistics_of_one_to_two_hundred),
          CASE(window_keeps_spans_whole_and_sums_up_only_those),
          CASE(self_figures_leave_out_nested_spans),
          CASE(overlap_belongs_to_the_span_that_started_later),
          CASE(rates_by_event_and_by_thread_follow_the_window), CASE(log_code_is_an_option),
          CASE(packets_that_cannot_be_decoded_are_reported),
          CASE(span_that_only_touches_the_window_lies_outside),
          CASE(span_lacks_a_narrow_counter_that_may_have_wrapped_unseen),
          CASE(span_lacks_a_counter_that_fell_and_rose_again),
          CASE(counter_that_never_moves_on_a_thread_is_empty_and_charted_on_the_next),
          CASE(log_whose_time_is_always_zero_has_no_time),
          CASE(event_with_no_whole_span_keeps_its_row_and_is_noted),
          CASE(reference_faults_leave_their_counters_empty))
