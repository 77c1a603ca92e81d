#include "logs.h"
#include "program.h"

#include <jansson.h>

static void copy_fixture(const char *fixture, const char *name)
{
    write_file(name, read_file(fixture));
}

TEST(convert_writes_csv_gantt_and_html_by_default)
{
    output_of("diagconv convert '%s'", FIXTURE("pipeline.dlf"));
    assert_string_equal(
        output_of("cd diagconv-out/pipeline.dlf && LC_ALL=C ls -A | xargs"),
        "call_tree.csv gantt.csv gantt.svg "
        "gantt.xml log_packets.csv manifest.json markers.csv "
        "packet_summary.csv report.html span_summary.csv spans.csv thread_summary.csv\n");
}

TEST(an_empty_table_has_no_file_and_is_not_listed_but_can_be_asked_for)
{
    write_file("log", plain_records(3));
    output_of("diagconv convert log -o out --to csv,xml,gantt");
    assert_string_equal(
        output_of("cd out/log && find . -name '*.*v' -o -name 'gantt*' | sort | xargs"),
        "./log_packets.csv ./packet_summary.csv\n");
    assert_false(exists("out/log/markers.xml"));
    assert_int_equal(count_of(output_of("diagconv table log markers"), "\n"), 1);
    assert_string_equal(output_of("diagconv query 'select count(*) n from markers' log"), "n\n0\n");
    assert_string_equal(output_of("diagconv table log | awk '{print $1, $2}' | xargs"),
                        "log_packets 3 packet_summary 1\n");
    assert_contains(output_of("diagconv table --merge ./log"), "log_packets");
}

TEST(info_json_is_what_the_manifest_holds)
{
    write_file("cut.dlf", spliced(plain_records(10), 197, 3, LITERAL("")));
    output_of("diagconv convert cut.dlf -o out");
    json_t *info = json_loads(output_of("diagconv info cut.dlf --json"), 0, NULL);
    json_t *manifest = json_load_file("out/cut.dlf/manifest.json", 0, NULL);
    assert_false(json_object_del(manifest, "files"));
    assert_true(json_equal(info, manifest));
    const char *input = NULL;
    const char *format = NULL;
    int rows = 0;
    assert_false(json_unpack(info, "{ss ss s{s{si}}}", "input", &input, "format", &format, "tables",
                             "log_packets", "rows", &rows));
    assert_string_equal(text_of("%s %s %d", input, format, rows), "cut.dlf dlf 9");
    json_decref(info);
    json_decref(manifest);
}

TEST(format_is_chosen_by_content_from_a_file_or_a_pipe)
{
    copy_fixture(FIXTURE("modem.qmdl"), "stream.dlf");
    copy_fixture(FIXTURE("modem.dlf"), "records.qmdl");
    assert_contains(output_of("diagconv info stream.dlf"), "format    qmdl");
    assert_contains(output_of("cat records.qmdl | diagconv convert - -o out"), "out/stdin: dlf");
    assert_string_equal(read_text("out/stdin/log_packets.csv"),
                        output_of("diagconv table records.qmdl log_packets"));
    assert_refused(run("diagconv info records.qmdl --format qmdl"), 1, "no qmdl record");
}

TEST(damage_is_told_in_one_line_a_kind_and_fails_only_when_strict)
{
    struct bytes log = {0};
    for (int index = 0; index < 100; index++) {
        put_bytes(&log, plain_records(5));
        put_zeros(&log, 50);
    }
    write_file("log", log);
    assert_refused(run("diagconv convert log"), 0,
                   "log: zero_padding: 100, 5000 bytes, first at offsets 100, 250, 400, 550, 700");
    assert_int_equal(run("diagconv convert log --strict").status, 1);
    assert_int_equal(run("diagconv info log --strict").status, 1);
    assert_int_equal(run("diagconv info '%s' --strict", FIXTURE("modem.qmdl")).status, 0);
}

TEST(input_that_cannot_be_converted_leaves_no_output)
{
    write_text("empty.dlf", "");
    write_text("text.dlf", "These are the notes of a drive test, not its log.\n");
    write_text("session.ISF", "\1\2\3\4");
    write_text("session.hdf", "\1\2\3\4");
    static const char *const cases[][2] = {
        {"empty.dlf", "empty.dlf: it is empty"}, {"text.dlf", "text.dlf: unknown format"},
        {"absent.dlf", "No such file"},          {"session.ISF", "export it as DLF"},
        {"session.hdf", "export it as DLF"},
    };
    for (size_t index = 0; index < DC_COUNT(cases); index++) {
        assert_refused(run("diagconv convert %s -o out", cases[index][0]), 1, cases[index][1]);
        assert_string_equal(outputs_in("out"), "");
    }
}

TEST(one_bad_input_does_not_stop_the_others)
{
    assert_int_equal(run("diagconv convert absent '%s' -o out", FIXTURE("modem.dlf")).status, 1);
    assert_int_equal(read_csv("out/modem.dlf/log_packets.csv").rows, 80);
}

TEST(inputs_of_one_name_get_folders_of_their_own)
{
    output_of("mkdir a b");
    write_file("a/log", plain_records(3));
    write_file("b/log", plain_records(4));
    output_of("diagconv convert a/log b/log -o out");
    assert_int_equal(read_csv("out/log/log_packets.csv").rows, 3);
    assert_int_equal(read_csv("out/log-2/log_packets.csv").rows, 4);
}

TEST(failed_write_keeps_the_earlier_output_whole)
{
    write_file("log", plain_records(3));
    output_of("diagconv convert log -o out");
    write_file("log", plain_records(3000));
    assert_refused(run("ulimit -f 100; diagconv convert log -o out"), 1, "File too large");
    assert_string_equal(outputs_in("out"), "log");
    assert_int_equal(read_csv("out/log/log_packets.csv").rows, 3);
}

TEST(full_standard_output_is_a_failure)
{
    write_file("log", plain_records(3));
    assert_refused(run("diagconv table log log_packets >/dev/full"), 1, "No space left");
    assert_refused(run("diagconv info log >/dev/full"), 1, "No space left");
    assert_refused(run("diagconv plugins >/dev/full"), 1, "No space left");
}

TEST(second_conversion_replaces_our_files_and_spares_the_users)
{
    write_file("log", plain_records(3));
    output_of("diagconv convert log -o out && echo mine >out/log/notes.txt");
    output_of("diagconv convert log -o out --to xml --window 0:1");
    assert_true(exists("out/log/log_packets.xml"));
    assert_false(exists("out/log/log_packets.csv"));
    assert_string_equal(read_text("out/log/notes.txt"), "mine\n");
}

TEST(input_is_never_replaced_by_its_output)
{
    struct bytes log = plain_records(3);
    assert_refused(run("diagconv convert %s -o .", write_file("log", log)), 1,
                   "choose another with -o");
    assert_memory_equal(read_file("log").data, log.data, log.length);
}

TEST(unknown_table_is_answered_with_the_known_ones)
{
    assert_refused(run("diagconv table '%s' span", FIXTURE("pipeline.dlf")), 1,
                   "spans, span_summary");
}

TEST(wrong_calls_exit_with_2)
{
    static const char *const cases[][2] = {
        {"", "no command"},
        {"konvert log", "unknown command"},
        {"convert", "usage: diagconv convert INPUT"},
        {"table log a b", "usage: diagconv table INPUT [TABLE]"},
        {"plugins check", "usage"},
        {"convert log --fast", "unknown option --fast"},
        {"convert log -x", "unknown option -x"},
        {"convert log -o", "needs its DIR"},
        {"convert log --strict=yes", "takes no value"},
        {"convert log --to csv,pdf", "\"pdf\""},
        {"convert log --axis depth", "\"depth\""},
        {"convert log --window 3", "START:END"},
        {"convert log --window 1,5:2", "START:END"},
        {"convert log --window 3:2", "ends before it starts"},
        {"convert log --set marker.kode=1", "unknown option"},
        {"convert log --set marker.code=0x10000", "0 to 65535"},
        {"convert log --format marker", "no reader"},
        {"convert log --plugin-dir absent", "No such file"},
        {"convert log --names absent.csv", "absent.csv"},
        {"convert log -j 0", "-j takes"},
        {"convert log --shard 0/2", "K from 1 to N"},
        {"convert log --shard 3/2", "K from 1 to N"},
        {"convert log --hang-limit soon", "whole number"},
        {"info log --to csv", "info does not take --to"},
    };
    write_file("log", plain_records(3));
    for (size_t index = 0; index < DC_COUNT(cases); index++)
        assert_refused(run("diagconv %s", cases[index][0]), 2, cases[index][1]);
    assert_false(exists("diagconv-out"));
}

TEST(help_shows_examples_and_version_shows_the_version)
{
    assert_contains(output_of("diagconv --help"), "Examples:\n  diagconv convert");
    assert_contains(output_of("diagconv table --help"), "Examples:\n  diagconv table");
    assert_string_equal(output_of("diagconv --version"), "diagconv " DC_VERSION "\n");
}

RUN_TESTS(CASE(convert_writes_csv_gantt_and_html_by_default),
          CASE(an_empty_table_has_no_file_and_is_not_listed_but_can_be_asked_for),
          CASE(info_json_is_what_the_manifest_holds),
          CASE(format_is_chosen_by_content_from_a_file_or_a_pipe),
          CASE(damage_is_told_in_one_line_a_kind_and_fails_only_when_strict),
          CASE(input_that_cannot_be_converted_leaves_no_output),
          CASE(one_bad_input_does_not_stop_the_others),
          CASE(inputs_of_one_name_get_folders_of_their_own),
          CASE(failed_write_keeps_the_earlier_output_whole),
          CASE(full_standard_output_is_a_failure),
          CASE(second_conversion_replaces_our_files_and_spares_the_users),
          CASE(input_is_never_replaced_by_its_output),
          CASE(unknown_table_is_answered_with_the_known_ones), CASE(wrong_calls_exit_with_2),
          CASE(help_shows_examples_and_version_shows_the_version))
