/* --merge and --merge-folders: several logs as one run, and a rotated log as one log. */
#include "logs.h"
#include "program.h"

#include <math.h>
#include <stdlib.h>

enum { MARKER_CODE_OFFSET = 2, STEPS_A_SECOND = 800 };

static struct bytes packets_at(uint64_t first_second, size_t count)
{
    struct bytes log = {0};
    for (uint64_t second = first_second; second < first_second + count; second++)
        put_bytes(&log, record(0xB0C0, STAMP(second * STEPS_A_SECOND), LITERAL("payload!")));
    return log;
}

/* One span of a second from `start_s` of the clock, in a packet stamped `stamp_s` after noon. */
static struct bytes marked_span(uint32_t run, uint32_t rate, uint64_t start_s, uint64_t stamp_s)
{
    struct bytes packet = {0};
    PUT_MARKERS(&packet, PACKET(run, 1, .ticks_per_second = rate),
                {7, START, start_s * rate, 10, 10}, {7, END, (start_s + 1) * rate, 20, 20});
    uint16_t code = (uint16_t)(packet.data[MARKER_CODE_OFFSET] | packet.data[3] << 8);
    return record(code, STAMP(stamp_s * STEPS_A_SECOND),
                  bytes_of(packet.data + 12, packet.length - 12));
}

static const char *merged(const char *arguments, const char *columns)
{
    return rows_of(parse_csv(output_of("diagconv table --merge %s", arguments)), columns);
}

TEST(markers_are_tied_to_the_packets_of_their_own_log)
{
    struct bytes log = packets_at(0, 2);
    put_bytes(&log, marked_span(1, 1000, 500, 6));
    put_bytes(&log, marked_span(2, 32768, 7, 9));
    write_file("a.dlf", log);
    assert_string_equal(rows_of(table_of(log, "spans"), "start_s"), "5.000000000 8.000000000");
    assert_string_equal(merged("a.dlf spans", "start_s"), "5.000000000 8.000000000");
    assert_string_equal(rows_of(table_of(log, "spans --window 5.2:5.3"), "start_s"), "5.000000000");
    assert_string_equal(merged("a.dlf span_summary --window 0:1", "count"), "");
    assert_lacks(output_of("diagconv info a.dlf"), "separate_origins");
}

TEST(log_of_one_run_keeps_the_times_and_the_length_of_its_markers)
{
    struct bytes log = marked_span(1, 1000, 500, 6);
    assert_string_equal(rows_of(table_of(log, "spans"), "start_s"), "0.000000000");
    output_of("diagconv convert %s -o out", write_file("a.dlf", log));
    assert_string_equal(index_of("duration_s"), "1.000000");
}

TEST(markers_that_were_sent_late_still_start_their_merged_run)
{
    struct bytes log = {0};
    put_name(&log, PACKET(1, 1, .ticks_per_second = 1000), EVENT_NAME, 7, "fft");
    memcpy(log.data + 4, &(uint64_t){STAMP(0)}, sizeof(uint64_t));
    put_bytes(&log, marked_span(1, 1000, 500, 6));
    write_file("a.dlf", log);
    assert_string_equal(merged("a.dlf spans", "start_s"), "0.000000000");
    assert_string_equal(merged("a.dlf log_packets", "time_s"), "-5.000000 1.000000");
}

TEST(run_that_no_clock_ties_counts_from_its_own_start_with_a_note)
{
    struct bytes log = packets_at(0, 2);
    struct bytes unstamped = marked_span(1, 1000, 500, 0);
    memset(unstamped.data + 4, 0, sizeof(uint64_t));
    put_bytes(&log, unstamped);
    assert_string_equal(rows_of(table_of(log, "spans"), "start_s"), "0.000000000");
    write_file("a.dlf", log);
    assert_contains(run("diagconv table a.dlf spans --window 5:6").err, "different moments");
    assert_contains(output_of("diagconv info a.dlf"), "separate_origins");
}

TEST(marker_log_with_only_names_spoils_no_run)
{
    struct bytes names = {0};
    put_name(&names, PACKET(1, 1), EVENT_NAME, 7, "fft");
    const uint64_t stamps[] = {STAMP(0), 8000 << 16};
    for (size_t index = 0; index < DC_COUNT(stamps); index++) {
        memcpy(names.data + 4, &stamps[index], sizeof *stamps);
        write_file("names.dlf", names);
        assert_string_equal(
            merged(text_of("names.dlf '%s' samples", FIXTURE("sysmon.bin")), "time_s"),
            merged(text_of("'%s' samples", FIXTURE("sysmon.bin")), "time_s"));
    }
}

TEST(logs_that_overlap_are_lined_up_by_utc_in_any_order)
{
    write_file("modem.dlf", packets_at(10, 20));
    write_file("marks.dlf", marked_span(1, 1000, 3, 15));
    assert_string_equal(merged("marks.dlf modem.dlf spans", "start_s,input"),
                        "4.000000000,marks.dlf");
    output_of(
        "diagconv convert --merge marks.dlf modem.dlf -o one && "
        "diagconv convert --merge modem.dlf marks.dlf -o two && diff -r one/merged two/merged");
}

TEST(timers_of_one_boot_stay_exact_however_late_their_packets_were)
{
    struct bytes log = marked_span(1, DC_CHIP_TIMER_HZ, 100, 1);
    struct bytes late = marked_span(2, DC_CHIP_TIMER_HZ, 103, 4);
    late.data[6] += 100; /* steps of 1.25 ms */
    put_bytes(&log, late);
    write_file("a.dlf", log);
    assert_string_equal(merged("a.dlf spans", "start_s"), "0.000000000 3.000000000");
    /* Without --merge, time_s counts from the first packet, which follows its span. */
    assert_string_equal(rows_of(table_of(log, "spans"), "start_s"), "-1.000000000 2.000000000");
}

TEST(logs_that_no_clock_ties_are_refused_until_an_offset_places_them)
{
    write_file("modem.dlf", packets_at(0, 3));
    output_of("cp '%s' sysmon.bin", FIXTURE("sysmon.bin"));
    struct run refusal = run("diagconv convert --merge modem.dlf sysmon.bin -o out");
    assert_refused(refusal, 1, "--offset");
    assert_contains(refusal.err, "modem.dlf runs from 2025-03-04T12:00:00");
    assert_contains(refusal.err, "of the chip's timer");
    assert_false(exists("out/merged"));
    assert_string_equal(
        merged("modem.dlf sysmon.bin log_packets --offset modem.dlf=0.25", "time_s"),
        "0.250000 1.250000 2.250000");
    assert_refused(run("diagconv info --merge modem.dlf --offset modme.dlf=1"), 1, "modme.dlf");
    assert_refused(run("diagconv info modem.dlf --offset modem.dlf=1"), 2, "needs --merge");
    assert_refused(run("diagconv info --merge modem.dlf --offset modem.dlf"), 2, "INPUT=SECONDS");
}

TEST(captures_that_do_not_overlap_get_a_warning)
{
    write_file("modem.dlf", packets_at(0, 3));
    struct run result =
        run("diagconv info --merge modem.dlf '%s' --offset sysmon.bin=60", FIXTURE("sysmon.bin"));
    assert_int_equal(result.status, 0);
    assert_contains(result.err, "probably not of one run");
}

TEST(same_log_twice_counts_once)
{
    write_file("a.dlf", packets_at(0, 2));
    output_of("cp a.dlf copy.dlf && gzip -k a.dlf");
    assert_string_equal(merged("a.dlf ./a.dlf copy.dlf a.dlf.gz log_packets", "time_s"),
                        "0.000000 1.000000");
}

TEST(unreadable_log_is_named_and_spoils_no_other)
{
    write_file("a.dlf", packets_at(0, 2));
    write_text("notes.txt", "no log at all\n");
    for (int round = 0; round < 2; round++) {
        struct run result = run("diagconv convert --merge a.dlf notes.txt gone.dlf -o out");
        assert_int_equal(result.status, 1);
        assert_contains(result.err, "notes.txt: left out: unknown format");
        assert_contains(result.err, "gone.dlf: left out: cannot open");
        assert_int_equal(read_csv("out/merged/log_packets.csv").rows, 2);
    }
    assert_contains(output_of("rm -r out; diagconv info --merge . --strict"), "not_a_log");
}

/* Returns the names in random order. They are numbered in order, or not at all. */
static const char *cut_up(struct bytes log, uint64_t seed, size_t count, bool is_numbered)
{
    const char *names = "";
    output_of("rm -rf parts && mkdir parts");
    for (size_t index = 0, from = 0; index < count; index++) {
        size_t share = log.length / count;
        size_t to =
            index + 1 < count ? index * share + share / 2 + random_below(&seed, share) : log.length;
        const char *name = is_numbered ? text_of("parts/log.%zu", index)
                                       : text_of("parts/x%08x", random_below(&seed, UINT32_MAX));
        write_file(name, bytes_of(log.data + from, to - from));
        names =
            random_below(&seed, 2) ? text_of("%s %s", names, name) : text_of("%s %s", name, names);
        from = to;
    }
    return names;
}

static void assert_parts_give_the_whole(const char *path, size_t count, bool is_numbered)
{
    output_of("rm -rf whole && diagconv convert --merge '%s' --to csv -o whole", path);
    for (uint64_t seed = 1; seed <= 2; seed++) {
        output_of("rm -rf out && diagconv convert --merge %s --to csv -o out",
                  cut_up(read_file(path), seed, count, is_numbered));
        /* The last column names the file, and `offset` counts within it. */
        output_of("rows() { awk -F, -v OFS=, 'NR == 1 { for (n = 1; n < NF; n++) "
                  "if ($n == \"offset\") at = n } { if (at) $at = 0; $NF = 0; print }' $1; }; "
                  "cd whole/merged && for table in *.csv; do rows $table >../a; "
                  "rows ../../out/merged/$table | cmp - ../a || exit 1; done");
    }
}

TEST(parts_cut_at_random_bytes_give_the_tables_of_the_whole)
{
    struct bytes log = {0};
    for (uint32_t second = 0; second < 300; second++)
        put_bytes(&log, marked_span(1 + second % 3, 1000, second, second + 1));
    assert_parts_give_the_whole(write_file("marked.dlf", log), 9, false);
    assert_parts_give_the_whole(FIXTURE("workload.dlf"), 7, true);
    assert_parts_give_the_whole(FIXTURE("sysmon.bin"), 6, false);
}

TEST(real_log_in_parts_with_no_telling_names_gives_the_tables_of_the_whole)
{
    assert_parts_give_the_whole(capture("modem/pixel5.qmdl"), 12, false);
    assert_parts_give_the_whole(capture("diag/attach_sample.dlf"), 12, false);
}

TEST(parts_that_no_probe_knows_go_to_the_reader_of_the_first)
{
    struct bytes log = {0};
    for (uint32_t index = 0; index < 400; index++)
        put_bytes(&log, record(0xB0C0, 0, LITERAL("a packet with no time")));
    cut_up(log, 1, 5, true);
    struct bytes noise = {0};
    put_noise(&noise, &(uint64_t){1}, 100000);
    write_file("parts/photo", noise);
    assert_string_equal(merged("parts packet_summary --strict", "count"), "400");
    assert_contains(output_of("diagconv info --merge parts"), "not_a_log: 1");
}

TEST(capture_that_starts_within_a_record_is_no_part_of_one_from_hours_before)
{
    struct bytes late = packets_at(7200, 31);
    write_file("morning.dlf", packets_at(0, 20));
    write_file("noon.dlf", bytes_of(late.data + 15, late.length - 15));
    assert_string_equal(merged("morning.dlf noon.dlf packet_summary", "count,input"),
                        "20,morning.dlf 30,noon.dlf");
}

TEST(fragment_within_one_record_is_placed_by_its_number_alone)
{
    struct bytes log = packets_at(0, 20);
    write_file("c", bytes_of(log.data, 203));
    write_file("a", bytes_of(log.data + 203, 9));
    write_file("b", bytes_of(log.data + 212, log.length - 212));
    assert_contains(run("diagconv info --merge a b c").err, "number them in their order");
    output_of("mv c log.1; mv a log.2; mv b log.3");
    assert_string_equal(merged("log.? packet_summary --strict", "count"), "20");
}

TEST(short_last_part_of_a_log_that_was_cut_off_completes_its_record)
{
    struct bytes log = packets_at(0, 20);
    write_file("log.1", bytes_of(log.data, 213));
    write_file("log.2", bytes_of(log.data + 213, 12));
    assert_string_equal(merged("log.1 log.2 packet_summary", "count"), "11");
}

TEST(phones_half_an_hour_apart_are_two_logs_whatever_their_names)
{
    struct bytes second = packets_at(1820, 31);
    write_file("phone1.dlf", bytes_of(packets_at(0, 21).data, 407));
    write_file("phone2.dlf", bytes_of(second.data + 15, second.length - 15));
    assert_string_equal(merged("phone?.dlf packet_summary", "count,input"),
                        "20,phone1.dlf 30,phone2.dlf");
}

TEST(silence_joins_files_only_if_the_log_has_had_one_as_long)
{
    struct bytes first = packets_at(0, 5);
    put_bytes(&first, packets_at(60, 5));
    write_file("log1.dlf", first);
    write_file("log2.dlf", packets_at(110, 5));
    assert_string_equal(merged("log?.dlf packet_summary", "count"), "15");
    write_file("log2.dlf", packets_at(200, 5));
    assert_string_equal(merged("log?.dlf packet_summary", "count"), "10 5");
}

TEST(sequence_numbers_join_marker_logs_over_any_silence_and_part_two_runs)
{
    for (uint32_t sequence = 0; sequence < 2; sequence++) {
        struct bytes parts[2] = {0};
        PUT_MARKERS(&parts[0], PACKET(1, 1, 0), {7, START, 0, 1, 1}, {8, INSTANT, 1, 2, 2});
        PUT_MARKERS(&parts[1], PACKET(1, 1, sequence), {8, INSTANT, 9, 3, 3}, {7, END, 10, 4, 4});
        const uint64_t stamps[] = {STAMP(0), STAMP(sequence ? 3600 * STEPS_A_SECOND : 8)};
        for (size_t index = 0; index < 2; index++) {
            memcpy(parts[index].data + 4, &stamps[index], sizeof *stamps);
            write_file(text_of("log%zu.dlf", index), parts[index]);
        }
        assert_string_equal(merged("log?.dlf spans", "status"),
                            sequence ? "ok" : "no_end no_start");
    }
}

TEST(part_from_before_the_time_was_known_does_not_get_the_run_refused)
{
    struct bytes undated = {0};
    for (uint64_t step = 1; step <= 3; step++)
        put_bytes(&undated, record(0xB0C0, step << 24, LITERAL("payload!")));
    write_file("log1.dlf", undated);
    write_file("log3.dlf", packets_at(0, 2));
    assert_string_equal(merged("log?.dlf log_packets", "time_s,input"),
                        ",log1.dlf ,log1.dlf ,log1.dlf 0.000000,log3.dlf 1.000000,log3.dlf");
}

TEST(damage_beside_a_seam_is_no_missing_part)
{
    struct bytes stream = {0};
    size_t starts[40];
    for (size_t second = 0; second < DC_COUNT(starts); second++) {
        starts[second] = stream.length;
        put_bytes(&stream, frame(log_packet(packets_at(second, 1))));
    }
    stream.data[starts[20] + 18] ^= 1;
    const struct {
        const char *first, *second;
        size_t cut;
    } cases[] = {{"z", "a", starts[19] + 9}, {"log.1", "log.2", starts[20] + 9}};
    for (size_t index = 0; index < DC_COUNT(cases); index++) {
        size_t cut = cases[index].cut;
        write_file(cases[index].first, bytes_of(stream.data, cut));
        write_file(cases[index].second, bytes_of(stream.data + cut, stream.length - cut));
        const char *info =
            output_of("diagconv info --merge %s %s", cases[index].second, cases[index].first);
        assert_contains(info, " 39 rows");
        assert_lacks(info, "missing_part");
    }
}

TEST(missing_part_is_a_gap_and_spans_across_it_say_so)
{
    struct bytes parts[3] = {0};
    PUT_MARKERS(&parts[0], PACKET(1, 1, 0), {7, START, 1, 1, 1}, {8, START, 2, 2, 2});
    PUT_MARKERS(&parts[1], PACKET(1, 1, 1), {8, END, 3, 3, 3});
    PUT_MARKERS(&parts[2], PACKET(1, 1, 2), {7, END, 4, 4, 4});
    for (size_t index = 0; index < DC_COUNT(parts); index++)
        write_file(text_of("log%zu.dlf", index + 9), parts[index]);
    assert_string_equal(merged("log*.dlf spans --strict", "status"), "ok ok");
    assert_contains(output_of("diagconv info --merge log9.dlf log11.dlf"), "missing_part: 1");
    assert_lacks(merged("log9.dlf log11.dlf spans", "status"), "ok");
}

TEST(span_across_a_missing_part_adds_nothing_to_the_load)
{
    struct bytes parts[2] = {0};
    PUT_MARKERS(&parts[0], PACKET(1, 1, 0, .ticks_per_second = 1000), {7, START, 0, 1, 1},
                {7, END, 1, 1000001, 2}, {7, START, 2, 2000000, 3});
    PUT_MARKERS(&parts[1], PACKET(1, 1, 2, .ticks_per_second = 1000), {7, END, 1000, 9000000, 4});
    write_file("log1.dlf", parts[0]);
    write_file("log3.dlf", parts[1]);
    assert_string_equal(merged("log?.dlf thread_summary", "self_packets,elapsed_mpps"),
                        "1000000,1.000000");
}

static void write_parts(const char *const *names, size_t count)
{
    output_of("rm -rf parts && mkdir parts");
    for (size_t index = 0; index < count; index++)
        write_file(text_of("parts/%s", names[index]), packets_at(10 * index, 10));
}

TEST(missing_part_is_seen_among_names_that_count_down_or_are_compressed)
{
    write_parts((const char *[]){"a.dlf.3", "a.dlf.2", "a.dlf.1", "a.dlf"}, 4);
    output_of("gzip parts/a.dlf.3");
    assert_string_equal(run("diagconv table --merge parts log_packets").err, "");
    assert_contains(output_of("rm parts/a.dlf.2; diagconv info --merge parts"), "missing_part: 1");
}

TEST(copy_of_a_part_and_an_empty_part_leave_no_hole)
{
    write_parts((const char *[]){"log1.dlf", "log2.dlf", "log4.dlf"}, 3);
    output_of("cp parts/log2.dlf parts/backup.dlf; touch parts/log3.dlf");
    assert_string_equal(merged("parts packet_summary --strict", "count,input"),
                        "30,parts/log1.dlf");
}

TEST(part_with_no_number_may_start_or_end_a_series)
{
    const char *namings[][3] = {{"a.dlf", "a.1.dlf", "a.2.dlf"},
                                {"a.dlf", "a (2).dlf", "a (3).dlf"},
                                {"a-1.dlf", "a-2.dlf", "a.dlf"},
                                {"a_2.dlf", "a_1.dlf", "a.dlf"}};
    for (size_t index = 0; index < DC_COUNT(namings); index++) {
        write_parts(namings[index], 3);
        assert_string_equal(merged("parts packet_summary --strict", "count"), "30");
    }
    write_parts((const char *[]){"b.dlf", "a.1.dlf", "a.2.dlf"}, 3);
    assert_string_equal(merged("parts packet_summary", "count"), "10 20");
}

TEST(copies_that_were_taken_while_a_log_grew_count_once)
{
    struct bytes log = packets_at(0, 30);
    output_of("mkdir logs");
    write_file("logs/a.dlf", bytes_of(log.data, log.length / 3));
    write_file("logs/m.dlf", log);
    write_file("logs/z.dlf", bytes_of(log.data, log.length / 2 + 5));
    assert_string_equal(merged("logs packet_summary --strict", "count,input"), "30,logs/m.dlf");
}

TEST(whole_log_beside_its_own_parts_counts_once)
{
    const char *namings[][3] = {{"a_1.dlf", "a_2.dlf", "a_3.dlf"},
                                {"a_3.dlf", "a_2.dlf", "a_1.dlf"},
                                {"a.dlf.1", "a.dlf.2", "a.dlf.3"},
                                {"a.dlf.3", "a.dlf.2", "a.dlf.1"}};
    const size_t lengths[] = {15, 20, 30, 35};
    for (size_t naming = 0; naming < DC_COUNT(namings); naming++) {
        write_parts(namings[naming], 3);
        for (size_t index = 0; index < DC_COUNT(lengths); index++) {
            write_file("parts/a.dlf", packets_at(0, lengths[index]));
            assert_string_equal(merged("parts packet_summary --strict", "count"),
                                lengths[index] > 30 ? "35" : "30");
        }
    }
}

TEST(parts_that_overlap_count_each_packet_once_whatever_their_names)
{
    const char *namings[][2] = {{"a.1", "a.2"}, {"a.2", "a.1"}, {"a.1", "a.5"}, {"x", "b"}};
    for (size_t naming = 0; naming < DC_COUNT(namings); naming++) {
        for (size_t shared = 1; shared < 10; shared += 4) {
            output_of("rm -rf parts && mkdir parts");
            write_file(text_of("parts/%s", namings[naming][0]), packets_at(0, 10));
            write_file(text_of("parts/%s", namings[naming][1]),
                       packets_at(10 - shared, 20 + shared));
            assert_string_equal(merged("parts packet_summary --strict", "count"), "30");
        }
    }
    assert_contains(output_of("diagconv info --merge parts"), "repeated_input");
}

TEST(marker_log_whose_packets_have_no_stamps_counts_once_beside_copies_and_in_overlapping_parts)
{
    const size_t spans =
        parse_csv(output_of("diagconv table '%s' spans", FIXTURE("workload.dlf"))).rows;
    output_of("cp '%s' whole && head -c 2300 whole >p.0 && tail -c +111 whole >p.1",
              FIXTURE("workload.dlf"));
    assert_int_equal(parse_csv(output_of("diagconv table --merge p.? spans --strict")).rows, spans);
    assert_int_equal(parse_csv(output_of("diagconv table --merge p.0 whole spans --strict")).rows,
                     spans);
}

TEST(zeros_on_both_sides_of_a_cut_are_no_overlap)
{
    static const uint8_t zeros[100];
    struct bytes log = {0};
    for (uint64_t second = 0; second < 20; second++)
        put_bytes(&log, record(0xB0C0, STAMP(second * STEPS_A_SECOND), bytes_of(zeros, 100)));
    write_file("a.1", bytes_of(log.data, 1120 + 62));
    write_file("a.2", bytes_of(log.data + 1120 + 62, 1120 - 62));
    assert_string_equal(merged("a.1 a.2 packet_summary --strict", "count"), "20");
}

TEST(numbers_that_skip_between_separate_logs_are_no_damage)
{
    write_file("phone1.dlf", packets_at(0, 10));
    write_file("phone3.dlf", packets_at(1800, 5));
    assert_string_equal(merged("phone?.dlf packet_summary --strict", "count"), "10 5");
    assert_contains(output_of("diagconv info --merge phone?.dlf"), "skipped_number");
}

TEST(ring_of_files_is_joined_by_a_cut_record_and_else_gets_a_warning)
{
    write_parts((const char *[]){"r2.dlf", "r3.dlf", "r0.dlf", "r1.dlf"}, 4);
    assert_contains(run("diagconv info --merge parts").err,
                    "whether parts/r0.dlf continues parts/r3.dlf");
    output_of("cd parts; head -c 7 r0.dlf >>r3.dlf; tail -c +8 r0.dlf >x; mv x r0.dlf");
    assert_string_equal(merged("parts packet_summary --strict", "count,input"), "40,parts/r2.dlf");
}

TEST(times_of_day_in_names_are_no_missing_parts)
{
    write_parts((const char *[]){"a_1158.dlf", "a_1159.dlf", "a_1200.dlf"}, 3);
    output_of("diagconv info --merge parts --strict");
    write_parts((const char *[]){"a_000010.dlf", "a_000020.dlf", "a_000030.dlf"}, 3);
    output_of("diagconv info --merge parts --strict");
}

TEST(files_that_only_their_times_join_get_a_warning)
{
    write_parts((const char *[]){"camera.dlf", "audio.dlf"}, 2);
    assert_contains(run("diagconv info --merge parts").err,
                    "parts/audio.dlf is read as a further part of parts/camera.dlf");
    assert_string_equal(run("diagconv info --merge parts --offset audio.dlf=10").err, "");
}

TEST(logs_that_rotate_side_by_side_keep_their_own_parts)
{
    write_file("dev1_1.dlf", packets_at(0, 10));
    write_file("dev1_2.dlf", packets_at(10, 10));
    struct bytes other = {0};
    for (uint64_t second = 1; second < 16; second++)
        put_bytes(&other, record(0xB0C0, STAMP(second * STEPS_A_SECOND), LITERAL("phone 2!")));
    write_file("dev2_1.dlf", bytes_of(other.data, 180));
    write_file("dev2_2.dlf", bytes_of(other.data + 200, 100));
    assert_string_equal(merged("dev*.dlf packet_summary", "count,input"),
                        "20,dev1_1.dlf 14,dev2_1.dlf");
}

TEST(sysmon_capture_with_a_header_is_no_part_of_the_one_before)
{
    enum { HEADER_BYTES = 20, SUBSYSTEM_OFFSET = 16, SAMPLE_WORDS = 19 };
    struct bytes header = bytes_of(read_file(FIXTURE("sysmon.bin")).data, HEADER_BYTES);
    for (uint32_t capture = 0; capture < 2; capture++) {
        struct bytes log = {0};
        put_bytes(&log, header);
        log.data[SUBSYSTEM_OFFSET] = capture ? 0 : 3;
        for (uint32_t sample = 10 * capture; sample < 10 * capture + 8; sample++) {
            const uint32_t words[SAMPLE_WORDS] = {0xdead1000, 0, 1, (sample + 1) * 19200, 0, 19200};
            put_bytes(&log, bytes_of(words, sizeof words));
        }
        write_file(text_of("sysmon%u.bin", capture), log);
    }
    assert_string_equal(merged("sysmon?.bin capture", "subsystem,input"),
                        "CDSP,sysmon0.bin ADSP,sysmon1.bin");
}

TEST(header_in_each_part_costs_no_record)
{
    struct bytes log = read_file(FIXTURE("journey.qmdl"));
    const uint8_t *frame_end = memchr(log.data + log.length / 2, 0x7E, log.length / 2);
    size_t rows =
        parse_csv(output_of("diagconv table '%s' log_packets", FIXTURE("journey.qmdl"))).rows;
    for (size_t into_frame = 0; into_frame <= 5; into_frame += 5) {
        const size_t cuts[] = {0, (size_t)(frame_end + 1 - log.data) + into_frame, log.length};
        for (size_t index = 0; index < 2; index++) {
            struct bytes part = {0};
            put_bytes(&part, LITERAL("\x1a\0\0\0\1\1\1\0\0\0a GUID, 16 bytes"));
            put_bytes(&part, bytes_of(log.data + cuts[index], cuts[index + 1] - cuts[index]));
            write_file(text_of("log%zu.qmdl2", index), part);
        }
        const char *table = output_of("diagconv table --merge log?.qmdl2 log_packets --strict");
        assert_int_equal(parse_csv(table).rows, rows);
        size_t next_frame =
            (size_t)((uint8_t *)memchr(log.data + cuts[1], 0x7E, log.length / 4) + 1 - log.data);
        assert_int_equal(number(where(parse_csv(table), "input", "log1.qmdl2"), 0, "offset"),
                         26 + (into_frame ? next_frame - cuts[1] : 0));
    }
}

static void make_field_archive(void)
{
    output_of("mkdir -p field/car1 field/car2/day1 field/empty packed/bus");
    struct bytes log = packets_at(0, 20);
    static const char *const folders[] = {"field/car1", "field/car2/day1", "packed/bus"};
    for (size_t index = 0; index < DC_COUNT(folders); index++) {
        write_file(text_of("%s/log1.dlf", folders[index]), bytes_of(log.data, 205));
        write_file(text_of("%s/log2.dlf", folders[index]), bytes_of(log.data + 205, 195));
    }
    write_text("field/car1/README", "driven in the rain\n");
    output_of("gzip field/car1/log2.dlf && cd packed && tar czf ../field/car2/more.tgz bus");
}

#define FIELD_INDEX                                                                                \
    "field/car1,converted,field/car1/merged field/car2/day1,converted,field/car2/day1/merged "     \
    "field/car2/more.tgz/bus,converted,field/car2/more.tgz/bus/merged"

TEST(each_folder_is_a_run_and_only_a_changed_one_is_converted_again)
{
    make_field_archive();
    output_of("diagconv convert --merge-folders field -o out --strict");
    assert_string_equal(index_of("input,status,folder"), FIELD_INDEX);
    assert_int_equal(read_csv("out/field/car2/more.tgz/bus/merged/log_packets.csv").rows, 20);
    assert_contains(output_of("diagconv convert --merge-folders field -o out"), "(3 unchanged");
    write_file("field/car1/log3.dlf", packets_at(20, 2));
    assert_contains(output_of("diagconv convert --merge-folders field -o out"), "(2 unchanged");
    assert_int_equal(read_csv("out/field/car1/merged/log_packets.csv").rows, 22);
}

TEST(renamed_folder_replaces_its_earlier_output)
{
    output_of("mkdir -p field/car1 field/car2");
    write_file("field/car1/a.dlf", marked_span(1, 1000, 0, 1));
    write_file("field/car2/a.dlf", marked_span(2, 1000, 0, 1));
    output_of("diagconv convert --merge-folders field -o out && mv field/car2 field/van && "
              "diagconv convert --merge-folders field -o out");
    assert_string_equal(index_of("input"), "field/car1 field/van");
    assert_string_equal(rows_of(read_csv("out/span_summary.csv"), "logs,count"), "2,2");
}

TEST(shards_share_out_the_folders)
{
    make_field_archive();
    output_of("for shard in 1 2 3; do diagconv convert --merge-folders field -o out "
              "--shard $shard/3; done; diagconv index out");
    assert_string_equal(index_of("input,status,folder"), FIELD_INDEX);
    output_of("rm -r out; tar cf all.tar field/car1 field/car2/day1; for shard in 1 2; do "
              "diagconv convert --merge-folders all.tar -o out --shard $shard/2; done; "
              "diagconv index out");
    assert_string_equal(index_of("input"), "all.tar/field/car1 all.tar/field/car2/day1");
}

TEST(crash_costs_one_folder_of_an_archive)
{
    make_field_archive();
    build_faulty("CRASHES");
    struct run result = run("diagconv convert --merge-folders field -o out --plugin-dir mine");
    assert_int_equal(result.status, 1);
    assert_int_equal(count_of(result.err, "plugin faulty crashed"), 3);
}

TEST(run_does_not_count_beside_its_own_logs)
{
    write_file("a.dlf", marked_span(1, 1000, 0, 1));
    output_of("diagconv convert a.dlf -o out && diagconv convert --merge a.dlf -o out");
    assert_string_equal(rows_of(read_csv("out/span_summary.csv"), "logs,count"), "1,1");
}

static void assert_near(const char *seconds, double expected)
{
    if (fabs(strtod(seconds, NULL) - expected) > 1e-3)
        give_up("%s is not %g", seconds, expected);
}

/* The times are those of its truth.json. */
TEST(three_captures_of_the_reference_run_start_where_they_truly_do)
{
    const char *folder = capture("run");
    const char *text =
        output_of("cd '%s' && diagconv info --merge sysmontlp.bin *.dlf sysmon.bin", folder);
    static const double starts[] = {0, 0.3, 1.9};
    for (size_t index = 0; index < DC_COUNT(starts); index++) {
        text = strstr(text, "; from ") + strlen("; from ");
        assert_near(text, starts[index]);
    }
    struct sheet packets = parse_csv(output_of("diagconv table --merge '%s' log_packets", folder));
    assert_near(cell(where(packets, "code", "0x0D40"), 0, "time_s"), 4.8);
}

RUN_TESTS(
    CASE(markers_are_tied_to_the_packets_of_their_own_log),
    CASE(log_of_one_run_keeps_the_times_and_the_length_of_its_markers),
    CASE(markers_that_were_sent_late_still_start_their_merged_run),
    CASE(run_that_no_clock_ties_counts_from_its_own_start_with_a_note),
    CASE(marker_log_with_only_names_spoils_no_run),
    CASE(logs_that_overlap_are_lined_up_by_utc_in_any_order),
    CASE(timers_of_one_boot_stay_exact_however_late_their_packets_were),
    CASE(logs_that_no_clock_ties_are_refused_until_an_offset_places_them),
    CASE(captures_that_do_not_overlap_get_a_warning), CASE(same_log_twice_counts_once),
    CASE(unreadable_log_is_named_and_spoils_no_other),
    CASE(parts_cut_at_random_bytes_give_the_tables_of_the_whole),
    CASE(real_log_in_parts_with_no_telling_names_gives_the_tables_of_the_whole),
    CASE(parts_that_no_probe_knows_go_to_the_reader_of_the_first),
    CASE(capture_that_starts_within_a_record_is_no_part_of_one_from_hours_before),
    CASE(fragment_within_one_record_is_placed_by_its_number_alone),
    CASE(short_last_part_of_a_log_that_was_cut_off_completes_its_record),
    CASE(phones_half_an_hour_apart_are_two_logs_whatever_their_names),
    CASE(silence_joins_files_only_if_the_log_has_had_one_as_long),
    CASE(sequence_numbers_join_marker_logs_over_any_silence_and_part_two_runs),
    CASE(part_from_before_the_time_was_known_does_not_get_the_run_refused),
    CASE(damage_beside_a_seam_is_no_missing_part),
    CASE(missing_part_is_a_gap_and_spans_across_it_say_so),
    CASE(span_across_a_missing_part_adds_nothing_to_the_load),
    CASE(missing_part_is_seen_among_names_that_count_down_or_are_compressed),
    CASE(copy_of_a_part_and_an_empty_part_leave_no_hole),
    CASE(part_with_no_number_may_start_or_end_a_series),
    CASE(copies_that_were_taken_while_a_log_grew_count_once),
    CASE(parts_that_overlap_count_each_packet_once_whatever_their_names),
    CASE(
        marker_log_whose_packets_have_no_stamps_counts_once_beside_copies_and_in_overlapping_parts),
    CASE(zeros_on_both_sides_of_a_cut_are_no_overlap),
    CASE(whole_log_beside_its_own_parts_counts_once),
    CASE(numbers_that_skip_between_separate_logs_are_no_damage),
    CASE(ring_of_files_is_joined_by_a_cut_record_and_else_gets_a_warning),
    CASE(times_of_day_in_names_are_no_missing_parts),
    CASE(files_that_only_their_times_join_get_a_warning),
    CASE(logs_that_rotate_side_by_side_keep_their_own_parts),
    CASE(sysmon_capture_with_a_header_is_no_part_of_the_one_before),
    CASE(header_in_each_part_costs_no_record),
    CASE(each_folder_is_a_run_and_only_a_changed_one_is_converted_again),
    CASE(renamed_folder_replaces_its_earlier_output), CASE(shards_share_out_the_folders),
    CASE(crash_costs_one_folder_of_an_archive), CASE(run_does_not_count_beside_its_own_logs),
    CASE(three_captures_of_the_reference_run_start_where_they_truly_do))
