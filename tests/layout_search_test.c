/* Which layouts run: those that ship, those on the search path, and those of --layout. */
#include "logs.h"
#include "program.h"

#include <stdlib.h>

#define CELLS " '" FIXTURE("cells.dlf") "'"
#define DRIVE " '" FIXTURE("drive.dlf") "'"

/* A stand-in for lte_serving_cell that says where it came from. */
static void write_serving_cell(const char *folder, const char *origin)
{
    output_of("mkdir -p %s", folder);
    write_text(text_of("%s/mine.xml", folder),
               text_of("<layouts><table name='lte_serving_cell'><column name='origin'/></table>"
                       "<layout table='lte_serving_cell' code='0xB0C2'>"
                       "<set name='origin' text='%s'/><skip/></layout></layouts>",
                       origin));
}

static const char *origins(const char *before, const char *after)
{
    return rows_of(
        parse_csv(output_of("%s diagconv table" CELLS " lte_serving_cell %s", before, after)),
        "origin");
}

/* The decoder does not validate these when it runs. One more byte makes it do so. */
TEST(shipped_layouts_are_valid)
{
    output_of("mkdir valid && for file in $(find '%s/layouts' -name '*.xml'); do "
              "{ cat $file; echo; } >valid/${file##*/}; done",
              SOURCE_FOLDER);
    assert_string_equal(
        output_of("DIAGCONV_LAYOUT_PATH=valid diagconv table" DRIVE " cell_summary"),
        output_of("diagconv table" DRIVE " cell_summary"));
    output_of("sed -i 's/<skip/<skipp/' valid/mib.xml");
    assert_refused(run("DIAGCONV_LAYOUT_PATH=valid diagconv info" DRIVE), 1, "valid/mib.xml: line");
}

/* A version of 5G is a major and a minor number in one word, as 0x0003000D is 3.13. */
static void assert_versions_are_listed(const char *values, const char *code, const char *row)
{
    for (char *end = NULL; *values; values = end) {
        bool is_pair = strstr(values, "0x") != NULL;
        unsigned long value = strtoul(values, &end, 0);
        const char *version =
            is_pair ? text_of("%lu.%lu", value >> 16, value & 0xFFFF) : text_of("%lu", value);
        /* Version 1 also stands for the frame around subpackets. */
        if (value != 1 && !strstr(row, text_of(" %s,", version)) &&
            !strstr(row, text_of(" %s |", version)))
            give_up("the manual lacks version %s of %s", version, code);
    }
}

TEST(manual_says_of_each_version_how_it_was_checked)
{
    const char *manual = read_text(SOURCE_FOLDER "/docs/measurements.md");
    size_t lists = 0;
    for (const char *line = strstr(manual, "\n| 0x"); line; line = strstr(line + 1, "\n| 0x")) {
        const char *code = text_of("%.6s", line + strlen("\n| "));
        const char *row = text_of("%.*s", (int)strcspn(line + 1, "\n"), line + 1);
        const char *file =
            output_of("grep -rl '<layout .*%s' '%s/layouts' | tr -d '\\n'", code, SOURCE_FOLDER);
        for (int index = 1;; index++, lists++) {
            const char *values = xpath(
                file, text_of("string((//layout[contains(@code,'%s')]//switch[@field='version' or "
                              "@field='both']/case/@value)[%d])",
                              code, index));
            if (!*values)
                break;
            assert_versions_are_listed(values, code, row);
        }
    }
    assert_true(lists > 0);
    const char *codes =
        output_of("grep -rh '<layout ' '%s/layouts' | grep -o '0x....'", SOURCE_FOLDER);
    for (; *codes; codes += strlen("0xB193\n"))
        assert_contains(manual, text_of("\n| %.6s |", codes));
}

TEST(shipped_table_appears_only_with_rows_and_a_given_one_always)
{
    const char *info = output_of("diagconv info" CELLS);
    assert_contains(info, "lte_serving_cell");
    assert_lacks(info, "nr_serving_cell");
    assert_lacks(info, "throughput");
    assert_contains(output_of("diagconv info" CELLS " --layout '%s/layouts/nr_serving_cell.xml'",
                              SOURCE_FOLDER),
                    "nr_serving_cell");
}

TEST(earlier_folder_replaces_later_and_the_flag_replaces_all)
{
    write_serving_cell(".local/share/diagconv/layouts", "home");
    assert_string_equal(origins("", ""), "home home home home");
    write_serving_cell("a", "a");
    write_serving_cell("b", "b");
    assert_string_equal(origins("DIAGCONV_LAYOUT_PATH=none:a:b", ""), "a a a a");
    assert_string_equal(origins("DIAGCONV_LAYOUT_PATH=a", "--layout b/mine.xml"), "b b b b");
}

TEST(working_folder_is_not_searched)
{
    write_serving_cell(".", "here");
    assert_lacks(output_of("DIAGCONV_LAYOUT_PATH=: diagconv table" CELLS " lte_serving_cell"),
                 "here");
}

TEST(moved_installation_finds_its_layouts)
{
    output_of(
        "mkdir moved && cd '%s/..' && cp -r --parents bin/diagconv lib/diagconv libexec share "
        "$OLDPWD/moved",
        PROGRAM_FOLDER);
    assert_contains(output_of("moved/bin/diagconv info" CELLS), "lte_serving_cell");
    output_of("rm moved/share/diagconv/layouts/lte_serving_cell.xml");
    assert_lacks(output_of("moved/bin/diagconv info" CELLS), "lte_serving_cell");
}

TEST(layout_of_release_0_1_replaces_ours_and_keeps_its_columns)
{
    struct sheet cells =
        table_of(read_file(FIXTURE("cells.dlf")),
                 "lte_serving_cell --layout '" FIXTURE("released/0.1/layout.xml") "'");
    assert_int_equal(cells.columns, 4 + 13);
    assert_string_equal(rows_of(cells, "pci"), "100 101 102 103");
}

TEST(users_table_keeps_a_name_of_ours)
{
    write_text("mine.xml", "<layouts><layout table='cell_measurements' code='0xB0C2'>"
                           "<field name='v' type='u8'/><skip/></layout>"
                           "<layout table='throughput' code='1'/></layouts>");
    output_of("diagconv convert" DRIVE " --layout mine.xml --to csv -o out");
    assert_string_equal(rows_of(read_csv("out/drive.dlf/cell_measurements.csv"), "v"), "3 3");
    assert_int_equal(read_csv("out/drive.dlf/diagconv_cell_measurements.csv").rows, 80);
    assert_int_equal(read_csv("out/drive.dlf/diagconv_throughput.csv").rows, 40);
    assert_int_equal(read_csv("out/drive.dlf/cell_summary.csv").rows, 5);
}

TEST(user_adds_a_version_with_no_compiler)
{
    struct bytes log = read_file(FIXTURE("drive.dlf"));
    for (size_t at = 0; at < log.length; at += log.data[at] | (size_t)log.data[at + 1] << 8) {
        if (log.data[at + 2] == 0x73)
            log.data[at + 12] = 25;
    }
    assert_string_equal(rows_of(table_of(log, "throughput_summary"), "direction"), "uplink");
    output_of("sed 's/\"24 32\"/\"24 25 32\"/; s/\"16 24\"/\"16 24 25\"/' "
              "'%s/layouts/lte_transport_blocks.xml' >mine.xml",
              SOURCE_FOLDER);
    /* 200 blocks of 5000 bytes, of which 8 fail. */
    assert_string_equal(rows_of(table_of(log, "throughput_summary --layout mine.xml"), "bytes"),
                        "960000 10000");
}

TEST(users_layout_of_a_state_packet_feeds_the_analyses)
{
    struct bytes log = read_file(FIXTURE("cells.dlf"));
    const char *stays = rows_of(table_of(log, "cell_stays"), "cell,total_time_s");
    assert_contains(stays, "lte 1300/");
    const char *old = "cell_stays --layout " FIXTURE("released/0.1/layout.xml");
    assert_string_equal(rows_of(table_of(log, old), "cell,total_time_s"), stays);
    for (size_t at = 0; at < log.length; at += log.data[at])
        log.data[at + 12] = 4;
    output_of("sed 's/value=\"3\"/value=\"3 4\"/' '%s/layouts/lte_serving_cell.xml' >mine.xml",
              SOURCE_FOLDER);
    assert_string_equal(rows_of(table_of(log, "cell_stays --layout mine.xml"), "cell,total_time_s"),
                        stays);
}

/* Release 0.2 had no table of this name, so a user may have taken it. */
TEST(stored_layout_keeps_its_table_where_a_later_release_has_one_of_that_name)
{
    static const char *const files[] = {
        "<layout table='link_quality' code='0xB0C2'><field name='sfn' type='i8'/><skip/></layout>",
        "<layouts><table name='link_quality'><column name='sfn'/></table><layout "
        "table='link_quality' code='0xB0C2'>"
        "<field name='sfn' type='i8'/><skip/></layout></layouts>"};
    struct bytes log = record(0xB18A, STAMP(0), LITERAL("\1\0\0\1\7\0\0\0\0\0\0\0\0\0\0\0"));
    put_bytes(&log, record(0xB0C2, STAMP(1), LITERAL("\xFF")));
    write_file("log", log);
    for (size_t index = 0; index < 2 * DC_COUNT(files); index++) {
        output_of("rm -rf out; mkdir -p mine");
        write_text("mine/a.xml", files[index / 2]);
        output_of(index % 2 ? "diagconv convert log -o out --to csv --layout mine/a.xml"
                            : "DIAGCONV_LAYOUT_PATH=mine diagconv convert log -o out --to csv");
        assert_int_equal(read_csv("out/log/link_quality.csv").columns, 5);
        assert_string_equal(rows_of(read_csv("out/log/link_quality.csv"), "sfn"), "-1");
        assert_string_equal(rows_of(read_csv("out/log/diagconv_link_quality.csv"), "sfn"), "7");
    }
}

TEST(unwanted_layout_stops_looking_and_counts_nothing)
{
    struct bytes log = record(0xB0C2, STAMP(0), LITERAL("\3"));
    put_bytes(&log, read_file(FIXTURE("cells.dlf")));
    write_file("log", log);
    assert_string_equal(run("diagconv table log log_packets").err, "");
    assert_contains(run("diagconv table log lte_serving_cell").err, "short_layout_packet: 1,");
}

TEST(changed_layout_on_the_path_makes_a_batch_convert_again)
{
    const char *convert = "DIAGCONV_LAYOUT_PATH=a diagconv convert in -o out --to csv";
    output_of("mkdir in && cp" CELLS " in/log");
    write_serving_cell("a", "first");
    output_of("%s", convert);
    write_serving_cell("a", "other");
    output_of("%s", convert);
    assert_contains(read_text("out/in/log/lte_serving_cell.csv"), "other");
}

RUN_TESTS(CASE(shipped_layouts_are_valid), CASE(manual_says_of_each_version_how_it_was_checked),
          CASE(shipped_table_appears_only_with_rows_and_a_given_one_always),
          CASE(earlier_folder_replaces_later_and_the_flag_replaces_all),
          CASE(working_folder_is_not_searched), CASE(moved_installation_finds_its_layouts),
          CASE(layout_of_release_0_1_replaces_ours_and_keeps_its_columns),
          CASE(users_table_keeps_a_name_of_ours), CASE(user_adds_a_version_with_no_compiler),
          CASE(users_layout_of_a_state_packet_feeds_the_analyses),
          CASE(stored_layout_keeps_its_table_where_a_later_release_has_one_of_that_name),
          CASE(unwanted_layout_stops_looking_and_counts_nothing),
          CASE(changed_layout_on_the_path_makes_a_batch_convert_again))
