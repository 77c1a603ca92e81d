/* Real modem logs and independently generated marker logs, against their reference results. */
#include "program.h"

#include <jansson.h>

static uint64_t integer(const json_t *object, const char *key)
{
    return (uint64_t)json_integer_value(json_object_get(object, key));
}

static void assert_packets_match(const char *folder, json_t *expected)
{
    struct sheet packets = read_csv(text_of("%s/log_packets.csv", folder));
    assert_int_equal(packets.rows, integer(expected, "log_packets"));
    assert_string_equal(cell(packets, 0, "time_utc"),
                        json_string_value(json_object_get(expected, "first_time_utc")));
    assert_string_equal(cell(packets, packets.rows - 1, "time_utc"),
                        json_string_value(json_object_get(expected, "last_time_utc")));
    uint64_t bytes = 0;
    json_t *codes = json_object();
    for (size_t row = 0; row < packets.rows; row++) {
        const char *code = cell(packets, row, "code");
        json_object_set_new(codes, code, json_integer((json_int_t)integer(codes, code) + 1));
        bytes += number(packets, row, "length");
    }
    assert_int_equal(bytes, integer(expected, "log_bytes"));
    assert_true(json_equal(codes, json_object_get(expected, "codes")));
    json_decref(codes);
}

static size_t rows_in(const char *folder, const char *table)
{
    const char *path = text_of("%s/%s.csv", folder, table);
    return exists(path) ? read_csv(path).rows : 0;
}

static void assert_commands_match(const char *folder, const json_t *commands)
{
    struct sheet counted = read_csv(text_of("%s/diag_commands.csv", folder));
    assert_int_equal(counted.rows, json_object_size(commands));
    for (size_t row = 0; row < counted.rows; row++)
        assert_int_equal(number(counted, row, "count"),
                         integer(commands, cell(counted, row, "command")));
    assert_int_equal(rows_in(folder, "messages"),
                     integer(commands, "0x79") + integer(commands, "0x92"));
}

TEST(real_logs_give_the_reference_counts_codes_and_times)
{
    json_t *all = json_load_file(capture("diag/expected.json"), 0, NULL);
    assert_true(json_object_size(all) > 0);
    for (void *entry = json_object_iter(all); entry; entry = json_object_iter_next(all, entry)) {
        const char *name = json_object_iter_key(entry);
        json_t *expected = json_object_iter_value(entry);
        struct run result = run("diagconv convert '%s/%s' -o .", capture("diag"), name);
        succeeded(result);
        size_t bad_frames = integer(expected, "bad_frames");
        if (bad_frames)
            assert_refused(result, 0, text_of("bad_frame: %zu,", bad_frames));
        else
            assert_string_equal(result.err, "");
        assert_packets_match(name, expected);
        assert_int_equal(rows_in(name, "diag_events"), integer(expected, "events"));
        if (!strstr(name, ".dlf"))
            assert_commands_match(name, json_object_get(expected, "commands"));
    }
    json_decref(all);
}

/* Half of its events have short times, and its log packets end at 21:55:49.801545. */
TEST(short_event_times_stay_within_a_real_log)
{
    assert_contains(output_of("diagconv info '%s'", capture("diag/att-iphone.mi2log")),
                    "to 2016-03-23T21:55:49.801545Z");
}

TEST(marker_logs_give_their_true_spans)
{
    assert_same_rows(table_of(read_file(capture("markers/clean.dlf")), "spans --strict"),
                     read_csv(capture("markers/clean.spans.csv")));
    assert_same_rows(table_of(read_file(capture("markers/lossy.dlf")), "spans"),
                     read_csv(capture("markers/lossy.spans.csv")));
}

RUN_TESTS(CASE(real_logs_give_the_reference_counts_codes_and_times),
          CASE(short_event_times_stay_within_a_real_log), CASE(marker_logs_give_their_true_spans))
