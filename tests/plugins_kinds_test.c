/* Analyses, exporters, clocks and `prepare`, with plugins that are built as a stranger would. */
#include "logs.h"
#include "profiles.h"
#include "program.h"

#define PIPELINE "'" FIXTURE("pipeline.dlf") "'"
#define MINE " --plugin-dir mine"

/* Keeps the plugin under its own name, so that another can be built beside it. */
static void build_row_counter(const char *name, const char *takes, const char *gives,
                              const char *options)
{
    build_plugin("tests/plugins/row_counter.c",
                 text_of("-DNAME='\"%s\"' -DTAKES='\"%s\"' -DGIVES='\"%s\"' %s", name, takes, gives,
                         options));
    output_of("mv mine/plugin.$SO mine/%s.$SO", name);
}

/* Spans of 3, 20 and 5 ms that start at 0, 10 and 40 ms, and one that never ends. */
static struct bytes four_spans(void)
{
    struct bytes log = {0};
    PUT_MARKERS(&log, PACKET(1, 1), {1, START, 0}, {1, END, 3}, {2, START, 10}, {2, END, 30},
                {1, START, 40}, {1, END, 45}, {3, START, 50});
    return log;
}

static const char *file_of_example(const char *name)
{
    const char *source = text_of("examples/%s.c", name);
    assert_in_range(count_of(read_text(text_of(SOURCE_FOLDER "/%s", source)), "\n"), 1, 40);
    return source;
}

TEST(example_analysis_turns_spans_into_a_table_of_its_own)
{
    build_plugin(file_of_example("slowest"), "");
    assert_string_equal(rows_of(table_of(four_spans(), "slowest_span" MINE), "duration_s"),
                        "0.020000000");
    output_of("diagconv convert log -o out --to csv,xml" MINE);
    assert_same_rows(read_xml("out/log/slowest_span.xml"), read_csv("out/log/slowest_span.csv"));
    assert_lacks(output_of("diagconv info '%s'" MINE, FIXTURE("sysmon.bin")), "slowest_span");
}

TEST(analysis_gets_the_rows_outside_the_window_too)
{
    build_row_counter("counter", "spans", "span_count", "");
    assert_int_equal(table_of(four_spans(), "spans --window 0.011:0.012").rows, 1);
    assert_string_equal(
        rows_of(table_of(four_spans(), "span_count --window 0.011:0.012" MINE), "rows"), "4");
}

TEST(analysis_finishes_after_those_whose_tables_it_takes)
{
    build_row_counter("a_last", "span_count", "count_count", "");
    build_row_counter("b_first", "spans", "span_count", "");
    assert_string_equal(rows_of(table_of(four_spans(), "count_count" MINE), "rows"), "1");
}

TEST(analyses_that_wait_for_each_other_are_refused)
{
    build_row_counter("hen", "eggs", "hens", "");
    build_row_counter("egg", "hens", "eggs", "");
    assert_refused(run("diagconv info " PIPELINE MINE), 1, "in a circle");
}

TEST(example_exporter_writes_its_file_only_when_asked)
{
    build_plugin(file_of_example("summaries"), "");
    write_file("log", four_spans());
    output_of("diagconv convert log -o asked --to Summaries" MINE);
    assert_string_equal(outputs_in("asked/log"), "manifest.json summaries.txt");
    assert_contains(read_text("asked/log/summaries.txt"),
                    "span_summary event_id=1 event=1 count=2");
    assert_lacks(read_text("asked/log/summaries.txt"), "\nspans ");

    output_of("diagconv convert log -o usual" MINE);
    assert_lacks(outputs_in("usual/log"), "summaries.txt");
    assert_refused(run("diagconv convert log --to summaries"), 2, "--to does not know");
}

TEST(exporter_gets_only_what_the_window_keeps)
{
    build_plugin("examples/summaries.c", "");
    write_file("log", four_spans());
    output_of("diagconv convert log -o out --to summaries --window 0.039:0.046" MINE);
    assert_contains(read_text("out/log/summaries.txt"), "event_id=1 event=1 count=1");
    assert_lacks(read_text("out/log/summaries.txt"), "event_id=2");
}

TEST(help_and_the_list_of_plugins_show_what_is_loaded)
{
    build_row_counter("counter", "spans", "span_count", "");
    build_plugin("examples/summaries.c", "");
    const char *help = output_of("diagconv convert --help" MINE);
    assert_contains(help, "summaries.txt, a line a row");
    assert_lacks(help, "counts rows");
    assert_lacks(output_of("diagconv convert --help"), "summaries.txt");
    const char *list = output_of("diagconv plugins" MINE);
    assert_contains(list, "summaries 1.0, exporter: ");
    assert_contains(list, "counter 2.0, analysis: counts rows");
    assert_refused(run("diagconv convert log --to counter" MINE), 2, "--to does not know");
}

TEST(check_runs_analyses_and_exporters_and_leaves_no_file)
{
    build_row_counter("counter", "spans", "span_count", "");
    build_plugin("examples/summaries.c", "");
    assert_contains(output_of("diagconv plugins check mine/counter.$SO"),
                    "table span_count: summary, 1 column\nok");
    assert_contains(output_of("mkdir spare && TMPDIR=spare diagconv plugins check mine/plugin.$SO"),
                    "file summaries.txt\nok");
    assert_string_equal(output_of("ls -A spare"), "");
}

TEST(check_finds_a_plugin_that_acts_against_its_kind)
{
    build_row_counter("exporter", "spans", "span_count", "-DKIND=DC_EXPORTER");
    assert_refused(run("diagconv plugins check mine/exporter.$SO"), 1,
                   "an exporter may not declare tables");
    build_row_counter("kindless", "spans", "span_count", "-DKIND=DC_DECODER");
    assert_refused(run("diagconv plugins check mine/kindless.$SO"), 1,
                   "DC_ANALYSIS or DC_EXPORTER");
}

TEST(name_of_a_plugin_hides_only_those_of_its_kind)
{
    build_row_counter("csv", "spans", "span_count", "");
    write_file("log", four_spans());
    output_of("diagconv convert log -o out --to csv" MINE);
    assert_string_equal(rows_of(read_csv("out/log/span_count.csv"), "rows"), "4");
}

TEST(table_that_yields_its_name_gets_a_prefix_and_a_note)
{
    build_row_counter("counter", "spans", "markers", "-DYIELDS=true");
    assert_string_equal(rows_of(table_of(four_spans(), "diagconv_markers" MINE), "rows"), "4");
    assert_int_equal(table_of(four_spans(), "markers" MINE).rows, 7);
    assert_contains(strstr(output_of("diagconv info log" MINE), "notes"), "table_renamed: 1");
}

TEST(decoder_on_the_chip_timer_gets_its_times_from_the_host)
{
    static const uint64_t stamps[] = {38400000, 48000000, 38400000 + 19200000 * 3ULL + 192};
    struct bytes log = {0};
    for (size_t index = 0; index < DC_COUNT(stamps); index++)
        put_bytes(&log, record(0x0D21, STAMP(index), bytes_of(&stamps[index], sizeof *stamps)));
    build_plugin("tests/plugins/timed.c", "");
    assert_string_equal(rows_of(table_of(log, "interrupts" MINE), "time_s"),
                        "0.000000000 0.500000000 3.000010000");
    assert_string_equal(rows_of(table_of(log, "interrupts --window 0.4:1" MINE), "stamp"),
                        "48000000");
}

TEST(decoder_on_the_chip_timer_is_lined_up_with_sysmon)
{
    struct bytes log = {0};
    for (uint64_t ms = 25; ms <= 75; ms += 25)
        put_bytes(&log, record(0x0D21, STAMP(ms * 4 / 5), bytes_of(&(uint64_t){MS(ms)}, 8)));
    build_plugin("tests/plugins/timed.c", "");
    const char *table = output_of("diagconv table --merge %s %s interrupts" MINE,
                                  write_file("log", log), write_file("sysmon", plain_capture(100)));
    assert_string_equal(rows_of(parse_csv(table), "time_s"), "0.025000000 0.050000000 0.075000000");
}

static void convert_three_with_prepared_plugin(const char *build_options)
{
    build_plugin("tests/plugins/prepared.c", build_options);
    output_of("mkdir in");
    for (size_t count = 3; count < 6; count++)
        write_file(text_of("in/%zu.dlf", count), plain_records(count));
    output_of("diagconv convert in -o out -j 1 --to csv --set prepared.number=42" MINE);
    assert_string_equal(rows_of(read_csv("out/in/5.dlf/prepared.csv"), "number"), "42");
}

/* This also fails if one of our own plugins does not say that it is reusable. */
TEST(worker_prepares_once_for_all_its_inputs)
{
    convert_three_with_prepared_plugin("-DIS_REUSABLE=true");
    assert_string_equal(read_text("diary"), "prepare start start start discard ");
    assert_string_equal(rows_of(read_csv("out/in/5.dlf/prepared.csv"), "starts"), "3");
}

TEST(plugin_that_is_not_reusable_has_fresh_static_variables_for_each_input)
{
    convert_three_with_prepared_plugin("");
    assert_int_equal(count_of(read_text("diary"), "prepare"), 3);
    assert_int_equal(count_of(read_text("diary"), "discard"), 3);
    assert_string_equal(rows_of(read_csv("out/in/5.dlf/prepared.csv"), "starts"), "1");
}

TEST(single_input_is_prepared_for_too)
{
    build_plugin("tests/plugins/prepared.c", "");
    assert_string_equal(rows_of(table_of(plain_records(3), "prepared" MINE), "number"), "7");
    assert_string_equal(read_text("diary"), "prepare start discard ");
}

TEST(failure_to_prepare_fails_only_the_inputs_that_need_the_plugin)
{
    build_plugin("tests/plugins/prepared.c", "");
    struct run result =
        run("diagconv convert " PIPELINE " '%s' -o out --to csv --set prepared.number=0" MINE,
            FIXTURE("sysmon.bin"));
    assert_int_equal(result.status, 1);
    assert_contains(result.err, "there is no number (plugin prepared)");
    assert_string_equal(outputs_in("out"), "sysmon.bin");
}

RUN_TESTS(CASE(example_analysis_turns_spans_into_a_table_of_its_own),
          CASE(analysis_gets_the_rows_outside_the_window_too),
          CASE(analysis_finishes_after_those_whose_tables_it_takes),
          CASE(analyses_that_wait_for_each_other_are_refused),
          CASE(example_exporter_writes_its_file_only_when_asked),
          CASE(exporter_gets_only_what_the_window_keeps),
          CASE(help_and_the_list_of_plugins_show_what_is_loaded),
          CASE(check_runs_analyses_and_exporters_and_leaves_no_file),
          CASE(check_finds_a_plugin_that_acts_against_its_kind),
          CASE(name_of_a_plugin_hides_only_those_of_its_kind),
          CASE(table_that_yields_its_name_gets_a_prefix_and_a_note),
          CASE(decoder_on_the_chip_timer_gets_its_times_from_the_host),
          CASE(decoder_on_the_chip_timer_is_lined_up_with_sysmon),
          CASE(worker_prepares_once_for_all_its_inputs),
          CASE(plugin_that_is_not_reusable_has_fresh_static_variables_for_each_input),
          CASE(single_input_is_prepared_for_too),
          CASE(failure_to_prepare_fails_only_the_inputs_that_need_the_plugin))
