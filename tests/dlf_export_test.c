/* --to dlf: the log packets, byte for byte. */
#include "modem_packets.h"
#include "program.h"

static void assert_written(const char *arguments, struct bytes expected)
{
    output_of("rm -rf out; diagconv convert log -o out --to dlf %s", arguments);
    struct bytes written = read_file("out/log/packets.dlf");
    assert_int_equal(written.length, expected.length);
    assert_memory_equal(written.data, expected.data, expected.length);
}

/* Record number `index` is stamped that many seconds in, and some parts of a microsecond. */
static struct bytes numbered_record(uint64_t index)
{
    uint64_t seed = index + 1;
    struct bytes payload = LITERAL("");
    put_noise(&payload, &seed, index == 7 ? 65000 : index);
    return record((uint16_t)(0x4100 + index % 4), STAMP(800 * index) + index, payload);
}

static void write_numbered_log(void)
{
    struct bytes log = LITERAL("");
    for (uint64_t index = 0; index < 10; index++)
        put_bytes(&log, frame(log_packet(numbered_record(index))));
    write_file("log", log);
}

static struct bytes numbered_records(const char *digits)
{
    struct bytes records = LITERAL("");
    for (; *digits; digits++)
        put_bytes(&records, numbered_record((uint64_t)(*digits - '0')));
    return records;
}

TEST(packets_of_a_qmdl_keep_every_byte_and_stamp)
{
    write_numbered_log();
    assert_written("", numbered_records("0123456789"));
}

TEST(window_and_codes_cut_the_file)
{
    write_numbered_log();
    assert_written("--window 1.5:4.5", numbered_records("234"));
    assert_written("--set dlf.codes=0x4101", numbered_records("159"));
    assert_written("--set 'dlf.codes=0X4100, 0x4102-0x4103;' --window 1.5:6.5",
                   numbered_records("2346"));
}

TEST(code_that_is_no_log_code_is_refused)
{
    static const char *const lists[] = {"",        "4101",          "B0C0",    "0x",
                                        "0x10000", "0x4102-0x4101", "0x4101-", "0x41g1"};
    write_numbered_log();
    for (size_t index = 0; index < DC_COUNT(lists); index++) {
        struct run result =
            run("diagconv convert log -o out --to dlf --set dlf.codes=%s", lists[index]);
        assert_int_not_equal(result.status, 0);
        assert_contains(result.err, "dlf.codes takes log codes");
        assert_false(exists("out/log/packets.dlf"));
    }
}

TEST(user_is_told_of_identities_of_mixed_sims_and_of_an_empty_file)
{
    struct bytes log = LITERAL("");
    for (uint32_t index = 0; index < 8; index++)
        put_packet(&log, 1 + index % 2, 100 * index, 0x4100 + index % 2, hex("0102"));
    write_file("log", log);
    const char *both = run("diagconv convert log -o a --to dlf").err;
    assert_contains(both, "holds the subscriber's identities");
    assert_contains(both, "several SIMs");
    assert_lacks(run("diagconv convert log -o b --to dlf --set dlf.codes=0x4101").err, "SIMs");
    assert_contains(run("diagconv convert log -o c --to dlf --set dlf.codes=0x1").err, "is empty");
}

static void assert_same_table(const char *table, const char *columns)
{
    struct sheet before = read_csv(text_of("out/log/%s.csv", table));
    struct sheet after = read_csv(text_of("again/packets.dlf/%s.csv", table));
    assert_int_equal(after.rows, before.rows);
    for (size_t row = 0; row < before.rows; row++)
        assert_string_equal(row_of(after, row, columns), row_of(before, row, columns));
}

TEST(real_logs_give_the_same_packets_and_signalling_when_read_again)
{
    static const char *const logs[] = {"diag/20201115_181751_Xiaomi-Mi10_46000.mi2log",
                                       "diag/20201116_123435_Xiaomi-Mi10_46000.mi2log",
                                       "diag/att-iphone.mi2log",
                                       "diag/attach_sample.dlf",
                                       "diag/attach_sample.mi2log",
                                       "diag/cmcc.mi2log",
                                       "diag/sprint.mi2log",
                                       "modem/data_sample.qmdl",
                                       "modem/pixel5.qmdl"};
    for (size_t index = 0; index < DC_COUNT(logs); index++) {
        output_of("rm -rf out again log; cp %s log; "
                  "diagconv convert log -o out --to dlf,csv --set diag.payload=1",
                  capture(logs[index]));
        if (!read_csv("out/log/log_packets.csv").rows)
            continue;
        output_of("diagconv convert out/log/packets.dlf -o again --to csv --set diag.payload=1");
        assert_same_table("log_packets", "time_utc,code,length,payload");
        if (exists("out/log/signalling.csv"))
            assert_same_table("signalling", "time_utc,direction,channel,message,pci,arfcn,length");
    }
}

RUN_TESTS(CASE(packets_of_a_qmdl_keep_every_byte_and_stamp), CASE(window_and_codes_cut_the_file),
          CASE(code_that_is_no_log_code_is_refused),
          CASE(user_is_told_of_identities_of_mixed_sims_and_of_an_empty_file),
          CASE(real_logs_give_the_same_packets_and_signalling_when_read_again))
