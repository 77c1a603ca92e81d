/* Converting again never costs the user a file, and never shows a log to more people. */
#include "logs.h"
#include "program.h"

static void write_logs(void)
{
    write_file("a", plain_records(2));
    write_file("b", plain_records(3));
    write_file("c", plain_records(4));
}

/* The different modes of the files that `find` finds with these arguments. */
static const char *modes_of(const char *arguments)
{
    return output_of("find %s -type f -printf '%%m\\n' | sort -u | xargs", arguments);
}

static size_t packets_in(const char *folder)
{
    return read_csv(text_of("out/%s/log_packets.csv", folder)).rows;
}

/* ---- Outputs that add up, and those that are out of date ---- */

TEST(outputs_of_the_same_content_and_options_add_up)
{
    write_logs();
    output_of("tar cf x.tar a && mkdir d && cp a d/");
    static const char *const inputs[][2] = {
        {"a", "a"},         {"x.tar", "x.tar/a"},    {"x.tar/a", "a"},
        {"- < a", "stdin"}, {"--merge a", "merged"}, {"--merge-folders d", "d/merged"}};
    for (size_t index = 0; index < DC_COUNT(inputs); index++) {
        const char *input = inputs[index][0];
        output_of("rm -rf out once; diagconv convert %s -o once --to csv,gantt,html,xml,paje",
                  input);
        output_of("diagconv convert %s -o out", input);
        assert_string_equal(run("diagconv convert %s -o out --to xml", input).err, "");
        output_of("diagconv convert %s -o out --to paje", input);
        output_of("diff -r -x .diagconv once out");
        assert_string_equal(index_of("report"), text_of("%s/report.html", inputs[index][1]));
    }
}

TEST(outputs_add_up_after_a_file_was_deleted_and_the_log_was_touched)
{
    write_logs();
    output_of("diagconv convert a -o out && rm out/a/packet_summary.csv && touch a");
    output_of("diagconv convert a -o out --to xml && test -s out/a/report.html");
    assert_lacks(read_text("out/a/manifest.json"), "packet_summary.csv");
}

TEST(what_is_out_of_date_goes_with_a_word)
{
    static const char *const changes[] = {"cp b a; diagconv convert a",
                                          "diagconv convert a --window 0:1"};
    for (size_t index = 0; index < DC_COUNT(changes); index++) {
        write_logs();
        output_of("rm -rf out; diagconv convert a -o out --to html,csv");
        struct run result = run("%s -o out --to csv", changes[index]);
        assert_int_equal(result.status, 0);
        assert_contains(result.err, "out of date: report.html\n");
        assert_false(exists("out/a/report.html"));
        assert_lacks(read_text("out/a/manifest.json"), "report.html");
    }
}

/* Their digests are taken as they are written, and those of small files by reading them back. */
TEST(large_output_is_replaced_unless_it_was_edited)
{
    write_file("a", plain_records(20000));
    output_of("diagconv convert a -o out --to csv,xml && test $(wc -c < out/a/log_packets.csv) -gt "
              "200000");
    output_of("printf X | dd of=out/a/log_packets.xml bs=1 seek=100000 conv=notrunc status=none");
    output_of("diagconv convert a -o out --to csv,xml --force");
    assert_string_equal(output_of("ls out/a | grep edited"), "log_packets.edited.xml\n");
}

TEST(edited_file_is_never_deleted)
{
    write_logs();
    output_of("diagconv convert a -o out && echo mine > out/a/report.html");
    output_of("touch -r a out/a/report.html && diagconv convert a -o out --to xml");
    assert_string_equal(read_text("out/a/report.html"), "mine\n");

    assert_contains(run("diagconv convert a -o out --to csv --window 0:1").err,
                    "report.html: it is out of date, but stays");
    assert_string_equal(read_text("out/a/report.html"), "mine\n");
    assert_lacks(read_text("out/a/manifest.json"), "report.html");

    assert_contains(run("diagconv convert a -o out").err, "kept as report.edited.html");
    output_of("echo again > out/a/report.html && diagconv convert a -o out --force");
    assert_string_equal(output_of("cat out/a/report.edited.html out/a/report.edited-2.html"),
                        "mine\nagain\n");
    assert_contains(read_text("out/a/report.html"), "<!DOCTYPE html>");
}

TEST(edited_file_outlasts_its_log)
{
    write_logs();
    output_of("mkdir in && mv a b in/ && diagconv convert in -o out");
    output_of("echo mine | tee -a out/in/a/log_packets.csv out/in/b/log_packets.csv");
    output_of(": > in/a && mv in/b in/renamed && diagconv convert in -o out");
    assert_string_equal(output_of("find out/in/a out/in/b -type f"),
                        "out/in/a/log_packets.csv\nout/in/b/log_packets.csv\n");
}

TEST(edited_index_and_roll_up_are_kept)
{
    write_logs();
    output_of("diagconv convert a -o out && diagconv convert b -o out");
    assert_string_equal(output_of("find out -name '*edited*'"), "");
    output_of("echo mine | tee -a out/index.csv out/index.packet_summary.csv");
    output_of("diagconv convert c -o out");
    assert_string_equal(output_of("tail -qn1 out/*.edited.csv"), "mine\nmine\n");
    assert_string_equal(index_of("folder"), "a b c");
}

TEST(without_a_record_a_file_that_is_newer_than_the_manifest_counts_as_edited)
{
    write_logs();
    output_of("diagconv convert a -o out && rm -r out/.diagconv/written");
    output_of("echo mine > out/a/report.html && touch -d '1 minute' out/a/report.html");
    output_of("cp b a && diagconv convert a -o out");
    assert_string_equal(output_of("cat $(find out -name '*edited*')"), "mine\n");
    assert_int_equal(packets_in("a"), 3);
}

/* ---- Inputs with no name ---- */

TEST(second_standard_input_keeps_the_first)
{
    write_logs();
    output_of("for log in a b a c b; do cat $log | diagconv convert - -o out || exit; done");
    assert_string_equal(index_of("folder"), "stdin stdin-2 stdin-3");
    assert_int_equal(packets_in("stdin"), 2);
    assert_int_equal(packets_in("stdin-2"), 3);
    assert_int_equal(packets_in("stdin-3"), 4);

    assert_int_equal(run("echo no log | diagconv convert - -o out").status, 1);
    output_of("tar c a | diagconv convert - -o out");
    output_of("cp b a && tar c a | diagconv convert - -o out");
    assert_int_equal(packets_in("stdin"), 2);
    assert_int_equal(packets_in("stdin-4/a"), 2);
    assert_int_equal(packets_in("stdin-4/a-2"), 3);
}

TEST(pipes_of_one_name_keep_each_other_even_at_the_same_time)
{
    write_logs();
    output_of("for log in a b c; do cat $log | diagconv convert /dev/stdin -o out & done; wait");
    assert_int_equal(packets_in("stdin") + packets_in("stdin-2") + packets_in("stdin-3"), 9);
}

TEST(merged_run_replaces_only_itself)
{
    write_logs();
    output_of("mkdir one two && cp a one/log && cp b two/log");
    output_of("diagconv convert --merge one -o out && diagconv convert --merge two -o out");
    assert_contains(output_of("diagconv convert --merge two -o out"), "1 unchanged");
    output_of("mv two moved && diagconv convert --merge moved -o out");
    output_of("cp c one/log && diagconv convert --merge ./one/ -o out");
    output_of("cp a merged && diagconv convert merged -o out");
    assert_string_equal(index_of("folder"), "merged merged-2 merged-3");
    assert_int_equal(packets_in("merged"), 4);
    assert_int_equal(packets_in("merged-2"), 3);
    assert_int_equal(packets_in("merged-3"), 2);
}

/* ---- Modes ---- */

TEST(no_output_is_more_readable_than_its_input)
{
    write_logs();
    output_of("tar cf x.tar a && mkdir d && cp a d/ && cp b d/ && chmod 600 a x.tar d/a");
    static const char *const inputs[] = {"a",     "x.tar",     "x.tar/a",
                                         "- < a", "--merge d", "--merge-folders d"};
    for (size_t index = 0; index < DC_COUNT(inputs); index++) {
        output_of("rm -rf out; umask 022; diagconv convert %s -o out --to csv,html,pcapng,sqlite",
                  inputs[index]);
        assert_string_equal(modes_of("out/* out/.diagconv/inputs out/.diagconv/summaries"),
                            "600\n");
    }
    output_of("rm -r out; umask 022; chmod 644 b; chmod 640 c; diagconv convert b c -o out");
    assert_string_equal(modes_of("out/b"), "644\n");
    assert_string_equal(modes_of("out/c out/index.*"), "640\n");
}

TEST(private_folder_keeps_outputs_private_that_leave_it)
{
    write_logs();
    output_of("mkdir -p private/logs && cp a private/logs && chmod 700 private");
    output_of("chmod 644 private/logs/a; umask 022; diagconv convert private/logs/a -o out");
    assert_string_equal(modes_of("out/*"), "600\n");
    output_of("umask 022; diagconv convert private/logs/a -o private/out");
    assert_string_equal(modes_of("private/out/*"), "644\n");
}

TEST(log_that_becomes_private_takes_its_earlier_outputs_along)
{
    write_logs();
    output_of("umask 022; tar cf x.tar a; diagconv convert a x.tar -o out; chmod 600 a x.tar");
    output_of("diagconv convert x.tar -o out && diagconv convert a -o out --to xml");
    assert_string_equal(modes_of("out/*"), "600\n");
}

TEST(converting_again_keeps_a_stricter_mode)
{
    write_logs();
    output_of("umask 022; chmod 644 a; diagconv convert a -o out");
    output_of("chmod 600 out/a/report.html out/a/manifest.json out/index.html");
    output_of("umask 022; diagconv convert a -o out --window 0:1");
    assert_string_equal(modes_of("out/a/report.html out/a/manifest.json out/index.html"), "600\n");
    assert_string_equal(modes_of("out/a/*.csv"), "644\n");
}

TEST(sdk_parser_keeps_a_private_capture_private_and_clears_what_a_killed_run_left)
{
    output_of("install -m 600 '" FIXTURE("sysmon.bin") "' capture");
    output_of("mkdir -p out/.diagconv-partial-killed out/.diagconv-partial-living");
    output_of("touch out/.diagconv-partial-killed/half.csv");
    output_of("umask 022; flock out/.diagconv-partial-living SysmonParser capture out user");
    assert_string_equal(modes_of("out"), "600\n");
    assert_string_equal(output_of("ls -d out/.diagconv-partial-*"),
                        "out/.diagconv-partial-living\n");
}

RUN_TESTS(CASE(outputs_of_the_same_content_and_options_add_up),
          CASE(outputs_add_up_after_a_file_was_deleted_and_the_log_was_touched),
          CASE(what_is_out_of_date_goes_with_a_word), CASE(edited_file_is_never_deleted),
          CASE(large_output_is_replaced_unless_it_was_edited), CASE(edited_file_outlasts_its_log),
          CASE(edited_index_and_roll_up_are_kept),
          CASE(without_a_record_a_file_that_is_newer_than_the_manifest_counts_as_edited),
          CASE(second_standard_input_keeps_the_first),
          CASE(pipes_of_one_name_keep_each_other_even_at_the_same_time),
          CASE(merged_run_replaces_only_itself), CASE(no_output_is_more_readable_than_its_input),
          CASE(log_that_becomes_private_takes_its_earlier_outputs_along),
          CASE(private_folder_keeps_outputs_private_that_leave_it),
          CASE(converting_again_keeps_a_stricter_mode),
          CASE(sdk_parser_keeps_a_private_capture_private_and_clears_what_a_killed_run_left))
