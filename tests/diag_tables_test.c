/* The tables of the diag decoder: names, payloads, totals, encrypted packets and findings. */
#include "logs.h"
#include "program.h"

static struct bytes three_records(void)
{
    struct bytes log = record(0xB0CD, STAMP(0), LITERAL("\1\2\xFF"));
    put_bytes(&log, record(0x4116, STAMP(800), LITERAL("")));
    put_bytes(&log, record(0xB0CD, STAMP(1600), LITERAL("payload!")));
    return log;
}

TEST(packets_are_totalled_by_code_within_the_window)
{
    assert_string_equal(
        rows_of(table_of(three_records(), "packet_summary"), "code,name,count,bytes"),
        "0x4116,WCDMA packet,1,12 0xB0CD,LTE RRC supported CA combinations,2,35");
    assert_string_equal(
        rows_of(table_of(three_records(), "packet_summary --window 1.5:"), "code,count,bytes"),
        "0xB0CD,1,20");
}

/* The journey has only packets that we decode. */
TEST(packet_summary_counts_the_packets_that_gave_a_row_of_another_table)
{
    struct bytes log = read_file(FIXTURE("journey.qmdl"));
    struct sheet codes = table_of(log, "packet_summary");
    assert_string_equal(rows_of(codes, "code,decoded"), rows_of(codes, "code,count"));
    codes = table_of(log, "packet_summary --window 5:50");
    assert_string_equal(rows_of(codes, "code,decoded"), rows_of(codes, "code,count"));
    codes = table_of(read_file(FIXTURE("workload.dlf")), "packet_summary");
    assert_string_equal(rows_of(codes, "code,decoded"), rows_of(codes, "code,count"));
    log = record(0xB0C0, STAMP(0), LITERAL("\xFF an unknown version"));
    put_bytes(&log, record(0xB193, STAMP(1), LITERAL("\xFF an unknown version")));
    put_bytes(&log, record(0x4116, STAMP(2), LITERAL("")));
    assert_string_equal(rows_of(table_of(log, "packet_summary"), "count,decoded"), "1,0 1,0 1,0");
}

TEST(payload_is_a_last_column_on_request)
{
    assert_string_equal(
        rows_of(table_of(three_records(), "log_packets --set diag.payload=1"), "payload"),
        "0102ff  7061796c6f616421");
    assert_lacks(output_of("diagconv table log log_packets"), "payload");
}

TEST(well_known_event_has_a_name_that_the_user_can_replace)
{
    struct bytes log = read_file(FIXTURE("modem.qmdl"));
    assert_string_equal(row_of(table_of(log, "diag_events"), 0, "event_id,name"),
                        "1606,LTE RRC state change");
    write_text("names.csv", "id,name\n1606,mine\n");
    assert_string_equal(cell(table_of(log, "diag_events --names names.csv"), 0, "name"), "mine");
}

TEST(encrypted_packet_is_a_row_with_what_its_header_says)
{
    struct bytes log = frame(log_packet(three_records()));
    write_file("log", log);
    assert_lacks(output_of("diagconv info log"), "encrypted_packets");
    size_t offset = log.length;
    struct bytes packet = LITERAL("\x9E");
    put_zeros(&packet, 11);
    put_number(&packet, 9, 8);
    put_bytes(&packet, LITERAL("\x0A\0\x0A\xB8secret"));
    put_bytes(&log, frame(packet));
    put_bytes(&log, frame(LITERAL("\x9Eshort")));
    struct sheet rows = table_of(log, "encrypted_packets");
    assert_string_equal(rows_of(rows, "code,length,sequence,time_s"), "0xB80A,6,9, ,,,");
    assert_int_equal(number(rows, 0, "offset"), offset);
    assert_contains(problems_of(log), "encrypted_packet:2@");
}

TEST(message_that_qxdm_stored_as_a_record_is_noted_as_not_decoded)
{
    struct bytes log = three_records();
    put_bytes(&log, record(0x1FEB, STAMP(1601), LITERAL("message")));
    write_file("log", log);
    assert_contains(output_of("diagconv info log --strict"), "undecoded_record: 1, at offset 47");
}

TEST(log_with_no_findings_has_an_empty_table_of_them)
{
    write_file("log", three_records());
    assert_string_equal(output_of("diagconv table log findings"),
                        "finding,evidence,severity,count,start_s,duration_s\n");
    assert_string_equal(output_of("diagconv table '%s' findings", FIXTURE("jobs.dlf")),
                        "finding,evidence,severity,count,start_s,duration_s\n");
    assert_string_equal(output_of("diagconv table '%s' findings", FIXTURE("workload.dlf")),
                        "finding,evidence,severity,count,start_s,duration_s\n");
}

TEST(table_of_a_user_keeps_the_name_findings)
{
    output_of("sed 's/\"jobs\", DC_SPANS/\"findings\", DC_SPANS/' '%s/examples/jobs.c' >mine.c",
              SOURCE_FOLDER);
    output_of(
        "mkdir mine && $PLUGIN_CC -shared -fPIC -I'%s/core/include' mine.c -o mine/plugin.$SO",
        SOURCE_FOLDER);
    assert_int_equal(table_of(read_file(FIXTURE("jobs.dlf")), "findings --plugin-dir mine").rows,
                     9);
}

TEST(reference_logs_have_a_name_for_every_packet_and_a_row_for_each_encrypted_one)
{
    struct sheet codes = table_of(read_file(capture("diag/att-iphone.mi2log")), "packet_summary");
    assert_int_equal(where(codes, "name", "").rows, 0);
    assert_string_equal(rows_of(where(codes, "code", "0xB111"), "name,count"),
                        "LTE physical layer packet,81");
    struct sheet rows = table_of(read_file(capture("faults/encrypted.qmdl")), "encrypted_packets");
    assert_string_equal(rows_of(rows, "code"), "0xB80A 0xB80A 0xB80A 0xB80A 0xB80A");
}

RUN_TESTS(CASE(packet_summary_counts_the_packets_that_gave_a_row_of_another_table),
          CASE(packets_are_totalled_by_code_within_the_window),
          CASE(payload_is_a_last_column_on_request),
          CASE(well_known_event_has_a_name_that_the_user_can_replace),
          CASE(encrypted_packet_is_a_row_with_what_its_header_says),
          CASE(message_that_qxdm_stored_as_a_record_is_noted_as_not_decoded),
          CASE(log_with_no_findings_has_an_empty_table_of_them),
          CASE(table_of_a_user_keeps_the_name_findings),
          CASE(reference_logs_have_a_name_for_every_packet_and_a_row_for_each_encrypted_one))
