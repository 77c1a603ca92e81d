/* Seeded histories of two phones, whose logs are cut into numbered parts that may overlap or be
 * lost, and merged. */
#include "logs.h"
#include "program.h"

enum { RECORDS = 300, MOST_PARTS = 8, STEPS_A_SECOND = 800, HOUR = 3600 * STEPS_A_SECOND };

struct phone {
    uint16_t code; /* of all its packets */
    struct bytes log;
    size_t starts[RECORDS + 1];
    uint64_t last_step;

    size_t part_count, cuts[MOST_PARTS + 1];
    size_t repeated[MOST_PARTS];   /* the bytes at a part's start that the one before has too */
    const char *names[MOST_PARTS]; /* NULL for one that was dropped */
};

/* A record comes every second. The clock goes back an hour at record `step_back`, if there is one.
 */
static void record_log(struct phone *phone, uint64_t *seed, bool is_framed, uint64_t step,
                       size_t step_back)
{
    for (size_t index = 0; index < RECORDS; index++, step += STEPS_A_SECOND) {
        struct bytes payload = {0};
        put_noise(&payload, seed, 8 + random_below(seed, 200));
        step -= index == step_back ? HOUR : 0;
        phone->last_step = step > phone->last_step ? step : phone->last_step;
        struct bytes packet = record(phone->code, STAMP(step), payload);
        phone->starts[index] = phone->log.length;
        put_bytes(&phone->log, is_framed ? frame(log_packet(packet)) : packet);
    }
    phone->starts[RECORDS] = phone->log.length;
}

/* Cuts between records or within them. The first two parts stay, to show which way numbers count.
 */
static void write_parts(struct phone *phone, uint64_t *seed, const char *stem, size_t count)
{
    bool counts_down = count > 1 && random_below(seed, 3) == 0;
    phone->part_count = count;
    for (size_t index = 1; index < count; index++) {
        size_t at = phone->starts[index * RECORDS / count - random_below(seed, 10)];
        phone->cuts[index] = at + (random_below(seed, 2) ? random_below(seed, 20) : 0);
    }
    phone->cuts[count] = phone->log.length;
    for (size_t index = 0; index < count; index++) {
        if (index >= 2 && !random_below(seed, 4))
            continue;
        if (index && phone->names[index - 1] && !random_below(seed, 3))
            phone->repeated[index] = 500 + random_below(seed, 300);
        const size_t from = phone->cuts[index] - phone->repeated[index];
        phone->names[index] =
            write_file(text_of("logs/%s%zu.log", stem, counts_down ? 12 - index : index + 7),
                       bytes_of(phone->log.data + from, phone->cuts[index + 1] - from));
    }
}

/* Each record whose bytes are all there, as input,offset. */
static const char *expected_rows(const struct phone *phone)
{
    struct bytes rows = {0};
    for (size_t index = 0, part = 0; index < RECORDS; index++) {
        while (phone->starts[index] >= phone->cuts[part + 1])
            part++;
        bool is_cut = phone->starts[index + 1] > phone->cuts[part + 1];
        if (!phone->names[part] || (is_cut && !phone->names[part + 1]))
            continue;
        const char *row = text_of("%s%s,%zu", rows.length ? " " : "", phone->names[part],
                                  phone->starts[index] - phone->cuts[part] + phone->repeated[part]);
        put(&rows, row, strlen(row));
    }
    return (const char *)rows.data;
}

static size_t holes_in(const struct phone *phone)
{
    size_t holes = 0;
    for (size_t index = 1; index < phone->part_count; index++)
        holes += phone->names[index] && !phone->names[index - 1];
    return holes;
}

static void play(uint64_t number)
{
    uint64_t seed = number;
    struct phone phones[] = {{0x1230}, {0x1231}};
    bool is_framed = random_below(&seed, 2);
    bool are_one_series = random_below(&seed, 4) == 0;
    output_of("rm -rf logs && mkdir logs");
    record_log(&phones[0], &seed, is_framed, 2ULL * HOUR,
               RECORDS / 2 + random_below(&seed, RECORDS));
    record_log(&phones[1], &seed, is_framed,
               random_below(&seed, 2) ? phones[0].last_step + HOUR / 2
                                      : 2ULL * HOUR + random_below(&seed, 100ULL * STEPS_A_SECOND),
               RECORDS);
    write_parts(&phones[0], &seed, "phone1_", are_one_series ? 1 : 3 + random_below(&seed, 6));
    write_parts(&phones[1], &seed, "phone2_", are_one_series ? 1 : 1 + random_below(&seed, 6));
    if (are_one_series) {
        output_of("cd logs; mv phone1_7.log phone1.log; mv phone2_7.log phone2.log");
        phones[0].names[0] = "logs/phone1.log";
        phones[1].names[0] = "logs/phone2.log";
    }

    /* An archive takes the place of the folder, under its name. */
    if (random_below(&seed, 2))
        output_of("tar czf packed -C logs . && rm -r logs && mv packed logs");
    output_of("rm -rf out && diagconv convert --merge logs --to csv -o out");
    struct sheet packets = read_csv("out/merged/log_packets.csv");
    struct sheet summary = read_csv("out/merged/packet_summary.csv");
    for (size_t index = 0; index < DC_COUNT(phones); index++) {
        const char *code = text_of("0x%04X", phones[index].code);
        const char *rows = rows_of(where(packets, "code", code), "input,offset");
        if (strcmp(rows, expected_rows(&phones[index])) != 0)
            give_up("history %zu has\n%s\nand not\n%s", (size_t)number, rows,
                    expected_rows(&phones[index]));
        /* A summary has a row for each log, which is named after its first part. */
        struct sheet logs = where(summary, "code", code);
        assert_lacks(rows_of(logs, "input"), index ? "phone1" : "phone2");
        assert_in_range(logs.rows, 1 + holes_in(&phones[index]),
                        2 + holes_in(&phones[index]) - index);
    }
    assert_int_equal(count_of(output_of("diagconv info --merge logs"), "missing_part"),
                     holes_in(&phones[0]) + holes_in(&phones[1]));

    /* Beside the whole logs, the parts add nothing, whichever of them are missing. */
    write_file("whole_a", phones[0].log);
    write_file("whole_b", phones[1].log);
    summary = parse_csv(output_of("diagconv table --merge logs whole_? packet_summary --strict"));
    assert_string_equal(rows_of(summary, "count"), "300 300");
}

TEST(every_row_is_there_in_order_and_names_its_file_and_no_two_phones_are_joined)
{
    for (uint64_t number = 1; number <= 30; number++)
        play(number);
}

TEST(parts_go_by_their_numbers_when_the_clock_steps_back_between_two)
{
    for (uint64_t part = 0; part < 4; part++) {
        struct bytes log = {0};
        for (uint64_t index = 0; index < 10; index++) {
            uint64_t step = (part < 2 ? HOUR : 0) + (10 * part + index) * STEPS_A_SECOND;
            put_bytes(&log, record(0xB0C0, STAMP(step), LITERAL("payload!")));
        }
        write_file(text_of("log_%d.dlf", (int)part + 1), log);
    }
    assert_string_equal(
        rows_of(parse_csv(output_of("diagconv table --merge . packet_summary")), "input,count"),
        "./log_1.dlf,20 ./log_3.dlf,20");
}

/* Ten records, a second apart. */
static void write_seconds(const char *name, uint16_t code, uint64_t first_step)
{
    struct bytes bytes = {0};
    for (uint64_t second = 0; second < 10; second++)
        put_bytes(&bytes,
                  record(code, STAMP(first_step + second * STEPS_A_SECOND), LITERAL("12345678")));
    write_file(name, bytes);
}

TEST(part_that_is_still_open_continues_its_log)
{
    write_seconds("log_1.dlf", 0x1230, HOUR);
    write_seconds("log_2.dlf", 0x1230, HOUR + 10 * STEPS_A_SECOND);
    write_seconds("log_3.dlf.tmp", 0x1230, HOUR + 20 * STEPS_A_SECOND);
    output_of("diagconv table --merge log_* packet_summary >rows");
    assert_string_equal(rows_of(read_csv("rows"), "count"), "30");
}

TEST(counted_parts_that_go_on_under_another_name_are_not_split_in_silence)
{
    write_seconds("log_10-58", 0x1230, HOUR);
    write_seconds("log_10-59", 0x1230, HOUR + 10 * STEPS_A_SECOND);
    write_seconds("log_11-00", 0x1230, HOUR + 20 * STEPS_A_SECOND);
    assert_contains(output_of("diagconv info --merge log_*"), "unordered_parts");
}

TEST(dated_parts_of_two_phones_at_one_time_are_never_joined_crosswise)
{
    for (uint64_t lag = 8; lag < 10ULL * STEPS_A_SECOND; lag += STEPS_A_SECOND - 2) {
        for (uint64_t part = 0; part < 3; part++) {
            const uint64_t start = HOUR + part * 10 * STEPS_A_SECOND;
            write_seconds(text_of("log_1200%d0", (int)part), 0x1230, start);
            write_seconds(text_of("log_1200%d9", (int)part), 0x1231, start + lag);
        }
        const struct sheet logs =
            parse_csv(output_of("diagconv table --merge log_* packet_summary"));
        assert_lacks(rows_of(where(logs, "code", "0x1230"), "input"), "9");
        assert_int_equal(count_of(rows_of(where(logs, "code", "0x1231"), "input"), "9"),
                         where(logs, "code", "0x1231").rows);
    }
    assert_contains(output_of("diagconv info --merge log_*"), "unordered_parts");
}

TEST(equal_records_without_stamps_at_a_seam_are_no_overlap)
{
    struct bytes unstamped = {0};
    for (int index = 0; index < 5; index++)
        put_bytes(&unstamped, record(0x1231, 0, LITERAL("12345678")));
    write_file("unstamped", unstamped);
    write_seconds("first", 0x1230, HOUR);
    write_seconds("second", 0x1230, HOUR + 10 * STEPS_A_SECOND);
    output_of("cat first unstamped >log_1 && cat unstamped second >log_2");
    assert_int_equal(parse_csv(output_of("diagconv table --merge log_* log_packets")).rows, 30);
}

TEST(charts_draw_a_rotated_log_as_one)
{
    output_of(
        "split -n 3 -d '%s' part && diagconv convert --merge part* --to csv,html,perfetto -o out",
        FIXTURE("drive.dlf"));
    assert_contains(read_text("out/merged/cell_measurements.csv"), "part02");
    assert_contains(read_text("out/merged/trace.json"), "part00");
    assert_lacks(read_text("out/merged/trace.json"), "part02");
    assert_contains(read_text("out/merged/report.html"), "\"key\":[\"part00");
    assert_lacks(read_text("out/merged/report.html"), "\"key\":[\"part02");
}

RUN_TESTS(CASE(part_that_is_still_open_continues_its_log),
          CASE(counted_parts_that_go_on_under_another_name_are_not_split_in_silence),
          CASE(dated_parts_of_two_phones_at_one_time_are_never_joined_crosswise),
          CASE(equal_records_without_stamps_at_a_seam_are_no_overlap),
          CASE(charts_draw_a_rotated_log_as_one),
          CASE(every_row_is_there_in_order_and_names_its_file_and_no_two_phones_are_joined),
          CASE(parts_go_by_their_numbers_when_the_clock_steps_back_between_two))
