#include "gate_runs.h"
#include "logs.h"
#include "profiles.h"
#include "program.h"

#define CAMERA(name) "'" FIXTURE("camera" name) "'"

static const char *summary_of_stages(const char *names)
{
    build_plugin("tests/plugins/stages.c", "");
    return output_of("diagconv summary %s --plugin-dir mine",
                     write_text("log", text_of("STAGES\n%s", names)));
}

static void assert_in_order(const char *text, const char *const *parts)
{
    for (; *parts; parts++) {
        assert_contains(text, *parts);
        text = strstr(text, *parts) + strlen(*parts);
    }
}

#define ASSERT_IN_ORDER(text, ...) assert_in_order(text, (const char *const[]){__VA_ARGS__, NULL})

/* No character in these tests is wider than it has bytes. */
static void assert_fits_one_screen(const char *summary)
{
    assert_in_range(count_of(summary, "\n"), 1, 45);
    for (const char *line = summary; *line; line = strchr(line, '\n') + 1)
        assert_in_range(strcspn(line, "\n"), 0, 100);
    assert_lacks(summary, "\n\n\n");
    assert_lacks(summary, " \n");
}

TEST(strangers_table_is_shown_by_cost_aligned_and_with_units)
{
    assert_string_equal(summary_of_stages("parse\n変換\nentropy coder\n"),
                        "log: stages\n"
                        "\n"
                        "stages: A stage of the codec.\n"
                        "  stage          calls   total   idle\n"
                        "                        joules      %\n"
                        "  entropy coder     97   1,800  0.333\n"
                        "  変換              98   1,200  0.500\n"
                        "  parse             99     600      -\n"
                        "\n"
                        "damage: none\n");
}

TEST(long_table_is_cut_to_its_costliest_rows_and_says_so)
{
    const char *summary = summary_of_stages("a\nb\nc\nd\ne\nf\ng\nh\ni\nj\nk\nl\n");
    ASSERT_IN_ORDER(summary, "stages (10 of 12 rows)", "\n  l ", "\n  k ", "\n  c ",
                    "the rest: `diagconv table INPUT TABLE`");
    assert_lacks(summary, "\n  b ");
}

TEST(table_of_one_row_takes_one_line)
{
    assert_contains(summary_of_stages("parse\n"),
                    "\nstages: stage parse, calls 99, total 600 joules\n");
}

TEST(wide_table_shortens_its_numbers_and_names_to_fit)
{
    struct bytes log = {0};
    PUT_MARKERS(&log, PACKET(1, 1), {71, START, 0, 0, 0}, {71, END, 1000, 999600000, 1234567890},
                {72, START, 1000, 999600000, 1234567890}, {72, END, 1001, 999612345, 1234599999});
    write_text("names.csv", "id,name\n71,camera::pipeline::stages::TemporalFilter::run\n");
    const char *summary =
        output_of("diagconv summary %s --names names.csv", write_file("log", log));
    assert_fits_one_screen(summary);
    ASSERT_IN_ORDER(summary, "...Filter::run ", " 1.00G ", " 1.23G ", "\n  72 ", " 12.3k ",
                    " 32.1k ");
}

TEST(every_kind_of_log_fits_one_screen)
{
    static const char *const operands[] = {
        CAMERA(".dlf"),
        CAMERA("_sysmon.bin"),
        CAMERA("_tlp.bin"),
        "'" FIXTURE("journey.qmdl") "'",
        "'" FIXTURE("drive.dlf") "'",
        "--merge " CAMERA("_tlp.bin") " " CAMERA(".dlf") " " CAMERA("_sysmon.bin"),
    };
    for (size_t index = 0; index < DC_COUNT(operands); index++)
        assert_fits_one_screen(output_of("diagconv summary %s", operands[index]));
}

TEST(procedure_that_failed_comes_before_a_more_frequent_one)
{
    ASSERT_IN_ORDER(output_of("diagconv summary '%s'", FIXTURE("journey.qmdl")), "technology lte)",
                    "\n  attach ", "\n  rrc_setup ");
}

TEST(ids_are_shown_where_names_do_not_tell_rows_apart)
{
    assert_contains(summary_of_stages("same\nsame\n"), "stage_id  stage");
}

TEST(text_from_a_log_stays_text_and_within_its_column)
{
    const char *long_name = memset(scratch(501), 'x', 500);
    const char *summary = summary_of_stages(text_of("\x1B[2Ja\tb\n%send\n", long_name));
    assert_contains(summary, "\\x1B[2Ja b");
    assert_contains(summary, text_of("  %.18s...%.16send  ", long_name, long_name));
}

TEST(markers_give_the_events_by_cost)
{
    struct bytes log = {0};
    PUT_MARKERS(&log, PACKET(1, 1), {71, START, 0, 0, 0}, {71, END, 1, 10, 20},
                {72, START, 2, 10, 20}, {72, END, 3, 5010, 9020});
    ASSERT_IN_ORDER(output_of("diagconv summary %s", write_file("log", log)), "span_summary",
                    "  72 ", "5,000", "  71 ");
}

TEST(sysmon_gives_the_headline_metrics_of_the_whole_run_and_the_peaks)
{
    const char *summary = output_of("diagconv summary " CAMERA("_sysmon.bin"));
    ASSERT_IN_ORDER(summary, "\npeaks", "0.500", "data stalls", "0.800", "HVX", "\nfindings",
                    "The load peaks for 0.120 s", "\ndamage: none");
    ASSERT_IN_ORDER(summary, "metric_summary", "pcpp", "cycles/packet", "dsp_usage_of_run_percent");
    assert_lacks(summary, "iu_stall_mcps");
    assert_lacks(summary, "event");
    assert_int_equal(count_of(output_of("diagconv summary '%s'", FIXTURE("sysmon.bin")), " pcpp "),
                     1);
}

TEST(tlp_gives_the_threads_by_cycles)
{
    ASSERT_IN_ORDER(output_of("diagconv summary " CAMERA("_tlp.bin")), "thread_summary", "denoise",
                    "preview", "detector");
}

TEST(modem_log_gives_its_cells_and_procedures_and_no_list_of_packets)
{
    const char *summary = output_of("diagconv summary '%s'", capture("diag/attach_sample.dlf"));
    ASSERT_IN_ORDER(summary, "cell_stays", "lte 5230/312", "lte 2425/102", "lte 976/289");
    ASSERT_IN_ORDER(summary, "procedure_summary", "attach");
    assert_lacks(summary, "log_packets");
}

TEST(merged_run_is_one_summary_with_the_findings_last)
{
    const char *summary = output_of("diagconv summary --merge " CAMERA("_tlp.bin") " " CAMERA(
        ".dlf") " " CAMERA("_sysmon.bin"));
    ASSERT_IN_ORDER(summary, "merged: 3 logs, 1.000 s", "tlp, from 0.200 to 1.000 s",
                    "data stalls  denoise   temporal filter", "\nfindings",
                    "no room for: ", "span_metrics");
    assert_int_equal(count_of(summary, "\ndamage"), 1);
}

TEST(finding_of_one_log_of_a_run_names_that_log)
{
    struct bytes capture = sysmon_header(0x68, CDSP);
    put_core_clock(&capture, 0, 1000);
    put_sample(&capture, SAMPLE(0, 20, 19000000));
    const char *summary = output_of("diagconv summary --merge %s", write_file("cdsp", capture));
    ASSERT_IN_ORDER(summary, "\nfindings", "near its clock's limit", "From cdsp.",
                    "The load peaks");
    assert_int_equal(count_of(summary, "From "), 1);
}

TEST(rows_name_their_log_even_if_the_other_log_has_no_room)
{
    struct bytes heavy = {0};
    for (uint16_t event = 1; event <= 10; event++)
        PUT_MARKERS(&heavy, PACKET(1, event), {event, START, 0, 0, 0}, {event, END, 9, 900, 900});
    struct bytes light = {0};
    PUT_MARKERS(&light, PACKET(2, 1), {1, START, 0, 0, 0}, {1, END, 1, 1, 1});
    const char *summary =
        output_of("diagconv summary --merge %s %s --offset light=0 --offset heavy=0",
                  write_file("heavy", heavy), write_file("light", light));
    ASSERT_IN_ORDER(summary, "span_summary (10 of 11 rows", "input\n", "heavy\n", "thread_summary");
}

TEST(each_log_of_a_folder_or_archive_is_summarised_and_a_bad_one_spoils_no_other)
{
    output_of("mkdir in && cp " CAMERA("_tlp.bin") " in/a.bin && cp " CAMERA(
        ".dlf") " b.dlf && "
                "tar cf in/b.tar b.dlf && echo notes >in/c.txt");
    struct run result = run("diagconv summary absent in");
    assert_refused(result, 1, "absent");
    ASSERT_IN_ORDER(result.out, "in/a.bin: tlp", "\n\nin/b.tar/b.dlf: dlf");
    assert_int_equal(count_of(result.out, "\ndamage"), 2);
}

TEST(damage_is_shown_and_fails_only_strictly)
{
    write_file("log", spliced(plain_records(9), 60, 0, LITERAL("\xFF\xFF\xFF\xFF\xFF")));
    ASSERT_IN_ORDER(output_of("diagconv summary log"), "\ndamage\n", "5 bytes, at offset 60");
    assert_refused(run("diagconv summary log --strict"), 1, "--strict");
}

TEST(json_has_the_costliest_rows_and_the_verdicts_of_budgets)
{
    struct bytes log = {0};
    for (uint16_t event = 1; event <= 12; event++)
        PUT_MARKERS(&log, PACKET(1, event), {event, START, 0, 0, 0},
                    {event, END, 9, 100ULL * event, 900});
    write_file("log", log);
    const char *json = output_of("diagconv summary log --json");
    assert_json(json, "tables/span_summary/rows", "12");
    assert_json(json, "tables/span_summary/first_rows/0/total_packets", "1200");
    assert_json(json, "tables/span_summary/first_rows/9/total_time_s", "0.009");
    write_text("rules.csv", "name,measure,budget\n12,max_packets,1000\n");
    struct run judged = run("diagconv summary log --json --rules rules.csv");
    assert_int_equal(judged.status, 1);
    assert_json(judged.out, "budgets/0/verdict", "failed");
    assert_json(judged.out, "budgets/0/value", "1200");
}

RUN_TESTS(CASE(json_has_the_costliest_rows_and_the_verdicts_of_budgets),
          CASE(strangers_table_is_shown_by_cost_aligned_and_with_units),
          CASE(long_table_is_cut_to_its_costliest_rows_and_says_so),
          CASE(table_of_one_row_takes_one_line),
          CASE(wide_table_shortens_its_numbers_and_names_to_fit),
          CASE(every_kind_of_log_fits_one_screen),
          CASE(procedure_that_failed_comes_before_a_more_frequent_one),
          CASE(ids_are_shown_where_names_do_not_tell_rows_apart),
          CASE(text_from_a_log_stays_text_and_within_its_column),
          CASE(markers_give_the_events_by_cost),
          CASE(sysmon_gives_the_headline_metrics_of_the_whole_run_and_the_peaks),
          CASE(tlp_gives_the_threads_by_cycles),
          CASE(modem_log_gives_its_cells_and_procedures_and_no_list_of_packets),
          CASE(merged_run_is_one_summary_with_the_findings_last),
          CASE(finding_of_one_log_of_a_run_names_that_log),
          CASE(rows_name_their_log_even_if_the_other_log_has_no_room),
          CASE(each_log_of_a_folder_or_archive_is_summarised_and_a_bad_one_spoils_no_other),
          CASE(damage_is_shown_and_fails_only_strictly))
