/* table --follow: rows of a log that is still being written. */
#include "logs.h"
#include "program.h"

/* A shell function that waits until the file `rows` has so many lines, and fails after 20 s. The
 * writer goes on only then, so a row that needs later bytes never comes. */
#define AWAIT                                                                                      \
    "await() { for try in $(seq 400); do [ $(wc -l <rows) -ge $1 ] && return; sleep 0.05; done; "  \
    "touch late; }; : >rows; "

static void assert_rows_arrive(const char *log, const char *table)
{
    const char *whole = output_of("diagconv table '%s' %s", log, table);
    output_of(AWAIT
              "{ cat '%s'; await %zu; } | diagconv table --follow - %s >>rows; test ! -e late",
              log, count_of(whole, "\n"), table);
    assert_true(count_of(whole, "\n") > 1);
    assert_string_equal(read_text("rows"), whole);
}

TEST(rows_of_a_pipe_come_before_it_closes)
{
    assert_rows_arrive(FIXTURE("modem.dlf"), "log_packets");
    assert_rows_arrive(FIXTURE("modem.qmdl"), "messages");
    assert_rows_arrive(FIXTURE("modem.qmdl"), "diag_events");
    assert_rows_arrive(FIXTURE("journey.qmdl"), "signalling");
    assert_rows_arrive(FIXTURE("drive.dlf"), "cell_measurements");
}

TEST(growing_file_is_followed_across_a_record_that_is_half_written)
{
    struct bytes log = plain_records(6);
    write_file("a.dlf", bytes_of(log.data, 75));
    write_file("rest", bytes_of(log.data + 75, log.length - 75));
    output_of(AWAIT "diagconv table -f a.dlf log_packets >>rows & await 4; cat rest >>a.dlf; "
                    "await 7; kill $!; test ! -e late");
    assert_string_equal(read_text("rows"), output_of("diagconv table a.dlf log_packets"));
}

TEST(markers_come_as_they_were_logged_with_the_names_so_far)
{
    struct bytes log = {0};
    put_name(&log, PACKET(1, 1), EVENT_NAME, 7, "fft");
    PUT_MARKERS(&log, PACKET(1, 1), {7, START, 1000}, {7, END, 3000});
    PUT_MARKERS(&log, PACKET(1, 2), {8, INSTANT, 2000});
    output_of(AWAIT "{ cat %s; await 4; } | diagconv table -f - markers >>rows; test ! -e late",
              write_file("a.dlf", log));
    assert_string_equal(rows_of(read_csv("rows"), "time_s,event"),
                        "0.000000000,fft 2.000000000,fft 1.000000000,8");
}

TEST(markers_count_from_the_first_packet_of_their_log)
{
    struct bytes packet = {0};
    PUT_MARKERS(&packet, PACKET(1, 1), {7, START, 1000}, {7, END, 3000});
    const uint64_t stamp = STAMP(100 * 800);
    memcpy(packet.data + 4, &stamp, sizeof stamp);
    write_file("packet", packet);
    struct bytes log = {0};
    for (uint64_t second = 0; second < 3; second++)
        put_bytes(&log, record(0xB0C0, STAMP(second * 800), LITERAL("payload!")));
    output_of(AWAIT "{ cat %s; sleep 0.5; cat packet; await 3; } | "
                    "diagconv table -f - markers >>rows; test ! -e late",
              write_file("a.dlf", log));
    assert_string_equal(rows_of(read_csv("rows"), "time_s"), "98.000000000 100.000000000");
}

TEST(other_tables_say_that_they_need_the_whole_log)
{
    assert_refused(run("timeout 20 diagconv table -f '%s' spans", FIXTURE("pipeline.dlf")), 1,
                   "spans needs the whole log");
    assert_refused(run("timeout 20 diagconv table -f '%s' samples", FIXTURE("sysmon.bin")), 1,
                   "need the whole log");
}

TEST(compressed_log_is_refused)
{
    output_of("gzip %s", write_file("a.dlf", plain_records(3)));
    assert_refused(run("timeout 20 diagconv table -f a.dlf.gz log_packets"), 1,
                   "no compressed file");
}

/* The file has 3 records at first. `change` makes it one of 5 later ones, from `new.dlf`. */
static void assert_followed_through(const char *change, const char *told)
{
    struct bytes log = plain_records(8);
    write_file("a.dlf", bytes_of(log.data, 60));
    write_file("new.dlf", bytes_of(log.data + 60, 100));
    struct run result = run(AWAIT "diagconv table -f a.dlf log_packets >>rows & await 4; %s; "
                                  "await 9; kill $!; test ! -e late",
                            change);
    assert_int_equal(result.status, 0);
    assert_int_equal(count_of(result.err, told), 1);
    assert_string_equal(read_text("rows"),
                        output_of("diagconv table %s log_packets", write_file("whole.dlf", log)));
}

TEST(name_is_followed_through_a_rotation)
{
    assert_followed_through("mv a.dlf a.dlf.1; sleep 0.1; cp new.dlf a.dlf", "replaced");
    assert_followed_through("rm a.dlf; cp new.dlf a.dlf", "replaced");
    assert_followed_through(
        "mv a.dlf a.dlf.1; tail -c +21 new.dlf >a.dlf; head -c 20 new.dlf >>a.dlf.1", "replaced");
    assert_followed_through("mv a.dlf a.dlf.1; : >a.dlf; sleep 0.8; head -c 20 new.dlf >>a.dlf.1; "
                            "tail -c +21 new.dlf >a.dlf",
                            "replaced");
}

TEST(truncated_file_is_followed_from_its_new_start)
{
    assert_followed_through(": >a.dlf; sleep 0.2; cat new.dlf >>a.dlf", "truncated");
    assert_followed_through("dd if=new.dlf of=a.dlf conv=notrunc status=none", "truncated");
}

TEST(longer_copy_in_the_place_of_a_log_gives_only_its_new_rows)
{
    write_file("a.dlf", plain_records(3));
    write_file("new.dlf", plain_records(5));
    output_of(AWAIT "diagconv table -f a.dlf log_packets >>rows & await 4; mv new.dlf a.dlf; "
                    "await 6; kill $!; wait; test ! -e late");
    assert_string_equal(rows_of(read_csv("rows"), "offset"), "0 20 40 60 80");
    assert_null(strstr(output_of("cut -d, -f1 rows | sort | uniq -d"), "Z"));
}

TEST(copy_that_is_written_over_a_log_gives_only_its_new_rows)
{
    write_file("a.dlf", plain_records(3));
    write_file("new.dlf", plain_records(5));
    output_of(AWAIT "diagconv table -f a.dlf log_packets >>rows & await 4; : >a.dlf; sleep 0.15; "
                    "head -c 30 new.dlf >>a.dlf; sleep 0.15; tail -c +31 new.dlf >>a.dlf; "
                    "await 6; kill $!; wait; test ! -e late");
    assert_string_equal(read_text("rows"), output_of("diagconv table new.dlf log_packets"));
}

static struct bytes framed_records(uint64_t first_s, uint64_t end_s)
{
    struct bytes log = {0};
    for (uint64_t second = first_s; second < end_s; second++)
        put_bytes(&log,
                  frame(log_packet(record(0xB0C0, STAMP(second * 800), LITERAL("payload!")))));
    return log;
}

TEST(half_a_frame_before_a_rotation_costs_no_frame_after_it)
{
    const struct bytes old = framed_records(0, 4);
    write_file("a.qmdl", bytes_of(old.data, old.length - 7));
    write_file("new.qmdl", framed_records(4, 7));
    output_of(AWAIT "diagconv table -f a.qmdl log_packets >>rows & await 4; cat new.qmdl >a.qmdl; "
                    "await 7; kill $!; wait; test ! -e late");
    assert_string_equal(rows_of(read_csv("rows"), "time_s"),
                        "0.000000 1.000000 2.000000 4.000000 5.000000 6.000000");
}

static void assert_following_ends(const char *change, const char *cause)
{
    struct run result =
        run(AWAIT "timeout 20 diagconv table -f a.dlf log_packets >>rows & await 4; %s; wait $!",
            change);
    assert_int_equal(result.status, 1);
    assert_contains(result.err, cause);
}

TEST(file_that_is_filled_in_place_is_a_failure)
{
    output_of("truncate -s 8192 %s", write_file("a.dlf", plain_records(6)));
    write_file("new.dlf", plain_records(9));
    assert_following_ends("dd if=new.dlf of=a.dlf conv=notrunc status=none",
                          "offset 120 are being filled in place");
}

TEST(other_format_under_the_name_is_a_failure)
{
    write_file("a.dlf", plain_records(3));
    write_file("new.qmdl", framed_records(4, 9));
    assert_following_ends("cat new.qmdl >a.dlf", "is now a qmdl log");
}

TEST(half_a_record_before_a_rotation_holds_back_no_row)
{
    for (size_t written = 5; written < 3000; written *= 8) {
        struct bytes old = plain_records(3);
        struct bytes payload = {0};
        put_noise(&payload, &(uint64_t){1}, 3000);
        put(&old, record(0x1234, STAMP(2400), payload).data, written);
        write_file("a.dlf", old);
        write_file("new.dlf", bytes_of(plain_records(9).data + 80, 100));
        output_of(AWAIT "diagconv table -f a.dlf log_packets >>rows & await 3; mv new.dlf a.dlf; "
                        "await 9; kill $!; wait; test ! -e late");
        assert_string_equal(rows_of(read_csv("rows"), "offset"),
                            text_of("0 20 40 %zu %zu %zu %zu %zu", written + 60, written + 80,
                                    written + 100, written + 120, written + 140));
    }
}

TEST(folder_that_takes_the_name_is_a_failure)
{
    write_file("a.dlf", plain_records(3));
    assert_following_ends("rm a.dlf; mkdir a.dlf", "Is a directory");
}

TEST(records_that_a_half_written_payload_quotes_give_no_rows)
{
    struct bytes log = plain_records(8);
    struct bytes payload = LITERAL("quoted: ");
    put_bytes(&payload, log);
    put_bytes(&payload, log);
    put_bytes(&log, record(0x1234, STAMP(8000), payload));
    write_file("a.dlf", bytes_of(log.data, log.length - 40));
    write_file("rest", bytes_of(log.data + log.length - 40, 40));
    output_of(AWAIT "diagconv table -f a.dlf log_packets >>rows & await 9; sleep 0.2; "
                    "cat rest >>a.dlf; await 10; kill $!; test ! -e late");
    assert_string_equal(rows_of(read_csv("rows"), "offset"), "0 20 40 60 80 100 120 140 160");
}

RUN_TESTS(CASE(copy_that_is_written_over_a_log_gives_only_its_new_rows),
          CASE(half_a_frame_before_a_rotation_costs_no_frame_after_it),
          CASE(file_that_is_filled_in_place_is_a_failure),
          CASE(other_format_under_the_name_is_a_failure),
          CASE(records_that_a_half_written_payload_quotes_give_no_rows),
          CASE(longer_copy_in_the_place_of_a_log_gives_only_its_new_rows),
          CASE(half_a_record_before_a_rotation_holds_back_no_row),
          CASE(folder_that_takes_the_name_is_a_failure), CASE(rows_of_a_pipe_come_before_it_closes),
          CASE(growing_file_is_followed_across_a_record_that_is_half_written),
          CASE(markers_come_as_they_were_logged_with_the_names_so_far),
          CASE(markers_count_from_the_first_packet_of_their_log),
          CASE(other_tables_say_that_they_need_the_whole_log), CASE(compressed_log_is_refused),
          CASE(name_is_followed_through_a_rotation),
          CASE(truncated_file_is_followed_from_its_new_start))
