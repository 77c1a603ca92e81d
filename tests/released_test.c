/* What was built against a release, or stored by it, keeps working. */
#include "program.h"

#define RELEASED FIXTURE("released/0.1")
#define RELEASED_0_2 FIXTURE("released/0.2")

static void build_plugins_of_0_1(const char *options)
{
    output_of(
        "mkdir mine && for part in READER DECODER; do "
        "$PLUGIN_CC -shared -fPIC -I '%s' -D$part %s '%s/plugin.c' -o mine/$part.$SO || exit; done",
        RELEASED, options, RELEASED);
}

TEST(plugin_that_uses_a_removed_call_is_told_to_rebuild)
{
    build_plugins_of_0_1("");
    assert_refused(run("printf 'OLD!a' | diagconv info - --plugin-dir mine"), 1,
                   "rebuild it with dispatch and emit in their place (plugin old_reader");
}

TEST(plugins_built_against_the_header_of_0_1_work)
{
    build_plugins_of_0_1("'-Ddispatch_all(host, record, count)=dispatch(host, record)' "
                         "'-Dneeds_cells(host, table)=wanted(host, table)'");
    write_text("names", "97,first\n");
    struct bytes log = LITERAL("OLD!b az");
    assert_string_equal(
        rows_of(table_of(log, "letters --plugin-dir mine --names names --set old_decoder.last=98"),
                "time_s,code,name,title,half"),
        "0.000000006,0x0061,first,letters,48.5 0.000000004,0x0062,,letters,49.0");
    const char *info = output_of("diagconv info log --plugin-dir mine");
    assert_contains(info, " 3 rows");
    assert_contains(info, "blank: 1, 1 byte, at offset 5");
    assert_refused(run("printf 'OLD!a!' | diagconv info - --plugin-dir mine"), 1,
                   "it shouts (plugin old_decoder, at offset 5)");
}

TEST(marker_log_of_0_1_gives_its_spans)
{
    assert_same_rows(table_of(read_file(RELEASED "/markers.dlf"), "spans"),
                     read_csv(RELEASED "/markers.spans.csv"));
}

TEST(text_files_of_0_1_are_read)
{
    assert_contains(output_of("diagconv table '%s/markers.dlf' spans --names '%s/names.csv'",
                              RELEASED, RELEASED),
                    "wait for microphone DMA");
    assert_contains(output_of("diagconv table '%s' metrics --metrics '%s/metrics.csv'",
                              FIXTURE("sysmon.bin"), RELEASED),
                    "instructions_per_packet");
    assert_contains(
        output_of("diagconv info '%s' --layout '%s/layout.xml'", FIXTURE("modem.dlf"), RELEASED),
        "lte_serving_cell");
}

TEST(output_folder_of_0_1_keeps_its_inputs_and_their_folders)
{
    output_of("cp -r '%s/output' out && chmod -R u+w out && diagconv index out", RELEASED);
    assert_string_equal(
        index_of("input,status,bytes"),
        "in/notes,not a log, in/workload.dlf,converted,4591 in/x.tgz/notes,not a log,");
    assert_string_equal(
        rows_of(where(read_csv("out/span_summary.csv"), "event", "FFT"), "worst_input"),
        "in/workload.dlf");
    output_of("mkdir in && cp '%s/markers.dlf' in && diagconv convert in -o out", RELEASED);
    assert_string_equal(rows_of(where(read_csv("out/index.csv"), "status", "converted"), "folder"),
                        "in-2/markers.dlf in/workload.dlf");
}

TEST(analysis_and_exporter_built_against_the_headers_of_0_2_work)
{
    output_of(
        "mkdir mine && for part in ANALYSIS EXPORTER; do "
        "$PLUGIN_CC -shared -fPIC -I '%s' -D$part '%s/plugin.c' -o mine/$part.$SO || exit; done",
        RELEASED_0_2, RELEASED_0_2);
    struct run result = run(
        "diagconv convert '%s/flows.dlf' --plugin-dir mine --to old_exporter -o out", RELEASED_0_2);
    assert_contains(result.err, "see old.txt");
    size_t flows = read_csv(RELEASED_0_2 "/flows.csv").rows;
    assert_string_equal(read_text("out/flows.dlf/old.txt"),
                        text_of("name=all flows=%zu second_s=1.0 dlf", flows));
    assert_string_equal(rows_of(read_csv("out/index.flow_count.csv"), "flows"),
                        text_of("%zu", flows));
}

TEST(marker_log_of_0_2_gives_its_flows)
{
    assert_same_rows(table_of(read_file(RELEASED_0_2 "/flows.dlf"), "flows"),
                     read_csv(RELEASED_0_2 "/flows.csv"));
}

TEST(rules_and_layout_of_0_2_are_read)
{
    struct run result =
        run("diagconv summary '%s' --rules '%s/rules.csv'", FIXTURE("workload.dlf"), RELEASED_0_2);
    assert_int_equal(result.status, 1);
    assert_contains(result.out, "failed: event FFT");
    output_of("sed 's/\"cell_measurements\"/\"kept\"/' '%s/layout.xml' >layout.xml", RELEASED_0_2);
    struct bytes log = read_file(RELEASED_0_2 "/drive.dlf");
    assert_string_equal(rows_of(table_of(log, "kept --layout layout.xml"), "time_s,pci,rsrp_dbm"),
                        rows_of(table_of(log, "cell_measurements"), "time_s,pci,rsrp_dbm"));
}

/* The phone of journey.qmdl attaches twice, and is rejected once. */
TEST(output_folder_of_0_2_keeps_its_runs_and_roll_ups)
{
    output_of("cp -r '%s/output' out && chmod -R u+w out && diagconv index out", RELEASED_0_2);
    assert_string_equal(index_of("input,status,format"),
                        "car,converted,merged workload.dlf,converted,dlf");
    struct sheet procedures = read_csv("out/index.procedure_summary.csv");
    assert_string_equal(
        rows_of(where(procedures, "procedure", "attach"), "count,failures,worst_input"), "2,1,car");
}

TEST(index_of_0_2_that_the_user_changed_is_kept)
{
    output_of("cp -r '%s/output' out && chmod -R u+w out && cd out && "
              "echo input,status,format,first_utc,last_utc >index.csv && "
              "echo old | tee index.procedure_summary.csv >index.packet_summary.csv && "
              "find . -exec touch -t 202001010000 {} + && "
              "echo mine | tee -a index.csv index.procedure_summary.csv && diagconv index .",
              RELEASED_0_2);
    assert_string_equal(output_of("cd out; grep -lx mine *.edited.*; ls *.edited.* | grep -c ."),
                        "index.edited.csv\nindex.procedure_summary.edited.csv\n2\n");
}

/* The samples name no file of this machine, so this tells the state where its log lies. */
static void take_output_of_0_1(void)
{
    output_of(
        "cp -r '%s/output' out && chmod -R u+w out && mkdir day && cp '%s' day/ && "
        "sed -i \"/workload/s/\\\"source\\\":\\\"/&$(printf %%s \"$(pwd -P)/day/workload.dlf\" | "
        "od -An -v -tx1 | tr -d ' \\n')/\" out/.diagconv/inputs/*",
        RELEASED, FIXTURE("workload.dlf"));
}

/* The log has 6 frames. */
static const char *logs_and_frames(void)
{
    return rows_of(where(read_csv("out/span_summary.csv"), "event", "frame"), "logs,count");
}

TEST(log_of_0_1_gets_a_digest_and_is_known_after_a_later_renaming)
{
    take_output_of_0_1();
    output_of("diagconv index out && ! grep '\"diagconv_state\":1' out/.diagconv/inputs/*");
    assert_false(exists("out/.diagconv/events"));
    output_of("mv day/workload.dlf day/renamed && diagconv convert day -o out");
    assert_string_equal(index_of("folder"), "day/renamed");
    assert_string_equal(logs_and_frames(), "1,6");
}

TEST(log_of_0_1_that_was_renamed_before_counts_once_and_keeps_its_output)
{
    take_output_of_0_1();
    output_of("mv day/workload.dlf day/renamed && diagconv convert day -o out");
    assert_string_equal(index_of("folder,in_totals"), "day/renamed,1 in/workload.dlf,0");
    assert_contains(index_of("explanation"), "taken for a copy of day/renamed");
    assert_string_equal(logs_and_frames(), "1,6");
}

TEST(migration_that_is_killed_goes_on)
{
    build_plugin("tests/programs/kill_at_rename.c", "-D_GNU_SOURCE");
    output_of(
        "cp -r '%s/output' old && chmod -R u+w old && cp -r old whole && diagconv index whole",
        RELEASED_0_2);
    for (int step = 1; step <= 4; step++) { /* two renames for each of its two logs */
        assert_int_equal(
            run("rm -rf out count; cp -r old out; KILL_AT=%d LD_PRELOAD=mine/plugin.so "
                "ASAN_OPTIONS=verify_asan_link_order=0 diagconv index out; exit $?",
                step)
                .status,
            128 + 9);
        output_of("diagconv index out && diff -r whole out >&2");
    }
    /* That release kept no findings for the index. */
    assert_string_equal(index_of("failures,in_totals"), ",1 ,1");
}

RUN_TESTS(CASE(log_of_0_1_gets_a_digest_and_is_known_after_a_later_renaming),
          CASE(log_of_0_1_that_was_renamed_before_counts_once_and_keeps_its_output),
          CASE(index_of_0_2_that_the_user_changed_is_kept), CASE(migration_that_is_killed_goes_on),
          CASE(analysis_and_exporter_built_against_the_headers_of_0_2_work),
          CASE(marker_log_of_0_2_gives_its_flows), CASE(rules_and_layout_of_0_2_are_read),
          CASE(output_folder_of_0_2_keeps_its_runs_and_roll_ups),
          CASE(plugin_that_uses_a_removed_call_is_told_to_rebuild),
          CASE(plugins_built_against_the_header_of_0_1_work),
          CASE(marker_log_of_0_1_gives_its_spans), CASE(text_files_of_0_1_are_read),
          CASE(output_folder_of_0_1_keeps_its_inputs_and_their_folders))
