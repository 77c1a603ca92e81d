#include "program.h"

#define PIPELINE FIXTURE("pipeline.dlf")

static void assert_skipped_alone(const char *cause)
{
    struct run result = run("diagconv table --plugin-dir mine '%s' spans", PIPELINE);
    assert_refused(result, 0, cause);
    assert_contains(result.err, "mine/plugin.");
    assert_int_equal(parse_csv(result.out).rows, read_csv(FIXTURE("pipeline.spans.csv")).rows);
    assert_refused(run("diagconv plugins check mine/plugin.$SO"), 1, cause);
}

TEST(example_decoder_reaches_csv_xml_and_the_chart)
{
    assert_in_range(count_of(read_text(SOURCE_FOLDER "/examples/jobs.c"), "\n"), 1, 40);
    build_plugin("examples/jobs.c", "");
    output_of("diagconv convert '%s' --plugin-dir mine --to csv,xml,gantt -o out",
              FIXTURE("jobs.dlf"));
    struct sheet jobs = read_csv("out/jobs.dlf/jobs.csv");
    assert_int_equal(jobs.rows, 9);
    assert_string_equal(row_of(jobs, 4, "time_s,job,start_packets,end_packets"),
                        "0.005000000,convolve,4000,4600");
    assert_same_rows(read_xml("out/jobs.dlf/jobs.xml"), jobs);
    assert_string_equal(row_of(read_xml("out/jobs.dlf/gantt.xml"), 4, "label,start,length"),
                        "convolve,4000,600");
    assert_string_equal(xpath("out/jobs.dlf/gantt.svg", "count(//*[@class='ok'][*])"), "9");
    assert_contains(xpath("out/jobs.dlf/gantt.svg", "/*"), "convolve");
}

TEST(strangers_reader_gets_options_and_writes_every_type)
{
    build_plugin("tests/plugins/lines.c", "");
    struct bytes input = LITERAL("LINES and more");
    assert_string_equal(rows_of(table_of(input, "types --plugin-dir mine"),
                                "whole,signed,real,no_real,text,code,bytes,time_s,time_utc,empty"),
                        "18446744073709551615,-9223372036854775808,-2.50,,hello,0x00B0,00ff,"
                        "-1.500000000,2000-02-29T00:00:00.000001Z,");
    assert_string_equal(
        rows_of(table_of(input, "types --plugin-dir mine --set lines.greeting=a=b"), "text"),
        "a=b");
    assert_contains(output_of("diagconv info log --plugin-dir mine"),
                    "unread_bytes: 1, 9 bytes, at offset 5");
}

TEST(plugins_lists_files_and_options)
{
    const char *list = output_of("diagconv plugins");
    assert_contains(list, "/dlf.");
    assert_contains(list, "--set marker.code=0x0D1A");
}

TEST(every_built_in_plugin_passes_its_check)
{
    assert_contains(
        output_of("for file in '%s'/*; do diagconv plugins check \"$file\" || exit; done",
                  PLUGIN_FOLDER),
        "table log_packets");
}

TEST(path_and_data_folder_are_searched_but_not_the_working_folder)
{
    build_plugin("examples/jobs.c", "");
    assert_contains(output_of("DIAGCONV_PLUGIN_PATH=absent:mine diagconv plugins"), "jobs 1.0");
    assert_lacks(output_of("cd mine && DIAGCONV_PLUGIN_PATH=: diagconv plugins"), "jobs");
    output_of("mkdir -p .local/share/diagconv && mv mine .local/share/diagconv/plugins");
    assert_contains(output_of("diagconv plugins"), "jobs 1.0");
    assert_lacks(output_of("XDG_DATA_HOME=$PWD diagconv plugins"), "jobs");
}

TEST(file_that_is_no_library_is_skipped)
{
    output_of("mkdir mine && echo notes >mine/plugin.$SO");
    assert_skipped_alone("not a plugin");
}

TEST(library_without_a_descriptor_is_skipped)
{
    build_plugin("tests/plugins/faulty.c", "-Ddiagconv_plugin=other");
    assert_skipped_alone("does not export diagconv_plugin");
}

TEST(half_copied_plugin_is_skipped)
{
    build_faulty("NONE");
    output_of("truncate -s 2000 mine/plugin.$SO");
    assert_skipped_alone("plugin.");
}

TEST(too_new_plugin_is_refused_by_name_and_version)
{
    build_faulty("TOO_NEW");
    assert_skipped_alone("plugin faulty 9.9 is too new");
}

TEST(first_of_two_namesakes_wins)
{
    build_faulty("TAKEN_NAME");
    struct run result = run("diagconv plugins --plugin-dir mine");
    assert_refused(result, 0, "a plugin named marker is already loaded, from mine/plugin.");
    assert_contains(result.out, "marker 9.9");
    assert_contains(result.out, "qmdl");
}

TEST(check_finds_faults_that_loading_does_not)
{
    build_faulty("BAD_TABLE_NAME");
    assert_refused(run("diagconv plugins check mine/plugin.$SO"), 1, "name");
    build_faulty("CLAIMS_NOTHING");
    assert_refused(run("diagconv plugins check mine/plugin.$SO"), 1, "claims no records");
}

TEST(other_columns_under_a_taken_table_name_are_an_error)
{
    build_faulty("OTHER_COLUMNS");
    assert_refused(run("diagconv info --plugin-dir mine '%s'", PIPELINE), 1,
                   "spans is already declared with other columns");
}

RUN_TESTS(CASE(example_decoder_reaches_csv_xml_and_the_chart),
          CASE(strangers_reader_gets_options_and_writes_every_type),
          CASE(plugins_lists_files_and_options), CASE(every_built_in_plugin_passes_its_check),
          CASE(path_and_data_folder_are_searched_but_not_the_working_folder),
          CASE(file_that_is_no_library_is_skipped), CASE(library_without_a_descriptor_is_skipped),
          CASE(half_copied_plugin_is_skipped), CASE(too_new_plugin_is_refused_by_name_and_version),
          CASE(first_of_two_namesakes_wins), CASE(check_finds_faults_that_loading_does_not),
          CASE(other_columns_under_a_taken_table_name_are_an_error))
