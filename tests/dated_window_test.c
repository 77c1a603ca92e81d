/* --window with two times of day. The logs start at 2025-03-04T12:00:00Z. */
#include "logs.h"
#include "program.h"

#define DAY "2025-03-04T"
#define FROM_3_TO_5 DAY "12:00:03Z/" DAY "12:00:05Z"

static struct bytes packets_from(uint64_t first_second, size_t count)
{
    struct bytes log = {0};
    for (uint64_t second = first_second; second < first_second + count; second++)
        put_bytes(&log, record(0xB0C0, STAMP(second * 800), LITERAL("payload!")));
    return log;
}

static const char *times_in(const char *command)
{
    return rows_of(parse_csv(output_of("%s", command)), "time_s");
}

TEST(every_spelling_of_two_times_keeps_the_same_rows)
{
    write_file("log", packets_from(0, 8));
    static const char *const windows[][2] = {
        {FROM_3_TO_5, "3:5"},
        {"2025-03-04 13:00:03+01:00/2025-03-04t06:30:05-0530", "3:5"},
        {"20250304T120003z/2025-03-05T00:00:05+12", "3:5"},
        {DAY "12:00:02.000001Z/" DAY "12:00:05,999Z", "3:5"},
        {"/" DAY "12:00:02Z", ":2"},
        {DAY "12:00:06Z/", "6:"},
        {DAY "11:59Z/" DAY "12:00Z", "0:0"},
        {DAY "13:00Z/" DAY "14:00Z", "3600:7200"},
    };
    for (size_t index = 0; index < DC_COUNT(windows); index++) {
        const char *call = "diagconv table log log_packets --window";
        assert_string_equal(output_of("%s '%s'", call, windows[index][0]),
                            output_of("%s '%s'", call, windows[index][1]));
    }
}

TEST(time_that_is_ambiguous_or_impossible_is_refused)
{
    write_file("log", packets_from(0, 8));
    static const char *const windows[] = {
        "12:00:03Z/12:00:05Z", DAY "12:00:03/",  "2025-02-30T12:00Z/",
        DAY "12:60Z/",         DAY "12:00:61Z/", DAY "12:00Z/30",
        DAY "12:00+25/",       "2025-03-04/",    "1/2"};
    for (size_t index = 0; index < DC_COUNT(windows); index++)
        assert_refused(run("diagconv info log --window '%s'", windows[index]), 2, "date and zone");
    assert_refused(run("diagconv info log --window " DAY "13:00Z/" DAY "12:00Z"), 2, "ends before");
    assert_refused(run("diagconv info '" FIXTURE("sysmon.bin") "' --window " FROM_3_TO_5), 1,
                   "no time of day");
    assert_refused(run("diagconv table -f - log_packets --window " FROM_3_TO_5 " < log"), 1,
                   "seconds only");
}

TEST(each_log_keeps_the_same_times_of_day_however_it_is_read)
{
    write_file("a", packets_from(0, 8));
    struct bytes other = {0};
    for (uint64_t second = 2; second < 10; second++)
        put_bytes(&other, record(0xB0C0, STAMP(second * 800), LITERAL("phone 2!")));
    write_file("b", other);
    output_of("diagconv convert a b -o out --window " FROM_3_TO_5);
    assert_string_equal(rows_of(read_csv("out/b/log_packets.csv"), "time_utc,time_s"),
                        DAY "12:00:03.000000Z,1.000000 " DAY "12:00:04.000000Z,2.000000 " DAY
                            "12:00:05.000000Z,3.000000");
    assert_string_equal(rows_of(read_csv("out/a/packet_summary.csv"), "count"), "3");
    assert_string_equal(times_in("gzip < b | diagconv table - log_packets --window " FROM_3_TO_5),
                        "1.000000 2.000000 3.000000");
    assert_string_equal(times_in("diagconv table --merge a b log_packets --window " FROM_3_TO_5),
                        "3.000000 4.000000 5.000000 3.000000 4.000000 5.000000");
    assert_string_equal(
        output_of("diagconv query 'select count(*) n from log_packets' a b --window " FROM_3_TO_5),
        "n\n6\n");
}

TEST(log_that_learns_the_time_late_is_cut_at_the_right_packets)
{
    static const size_t undated_counts[] = {600, 4500};
    struct bytes filling = {0};
    put_zeros(&filling, 1000);
    for (size_t index = 0; index < DC_COUNT(undated_counts); index++) {
        struct bytes log = {0};
        for (uint64_t step = 1; step <= undated_counts[index]; step++)
            put_bytes(&log, record(0xB0C0, step << 16, filling));
        put_bytes(&log, packets_from(1, 8));
        write_file("log", log);
        const char *call = "diagconv table log log_packets --window " FROM_3_TO_5;
        if (log.length > DC_MAX_PEEK) {
            assert_refused(run("%s", call), 1, "--merge");
            call = text_of("%s --merge", call);
        }
        assert_string_equal(times_in(call), "2.000000 3.000000 4.000000");
    }
}

TEST(log_of_markers_alone_is_cut_by_the_time_of_its_markers)
{
    /* The packet is stamped at 12:00:10, just after its last marker. */
    struct bytes packet = {0};
    PUT_MARKERS(&packet, PACKET(.thread = 1), {7, START, 0}, {7, END, 1000}, {7, START, 3500},
                {7, END, 4500}, {7, START, 9000}, {7, END, 10000});
    write_file("log", record(0x0D1A, STAMP(8000), bytes_of(packet.data + 12, packet.length - 12)));
    assert_string_equal(
        rows_of(parse_csv(output_of("diagconv table log spans --window " FROM_3_TO_5)), "start_s"),
        "3.500000000");
}

RUN_TESTS(CASE(every_spelling_of_two_times_keeps_the_same_rows),
          CASE(time_that_is_ambiguous_or_impossible_is_refused),
          CASE(each_log_keeps_the_same_times_of_day_however_it_is_read),
          CASE(log_that_learns_the_time_late_is_cut_at_the_right_packets),
          CASE(log_of_markers_alone_is_cut_by_the_time_of_its_markers))
