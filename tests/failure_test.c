/* The machine fails: no memory, no disk, no reader of the output, no right to write. */
#include "logs.h"
#include "program.h"

#include <stdlib.h>

/* Each file under a final name is that of the whole output, but for the index, which tells. */
static void assert_nothing_is_half_written(const char *what)
{
    const char *differences =
        run("diff -rq -x '.diagconv*' -x 'index.*' -x span_summary.csv whole out | "
            "grep -v '^Only in whole'; "
            "find out -name manifest.json | while read -r path; do path=${path%%/*}; "
            "diff -rq whole${path#out} $path; done")
            .out;
    if (differences[0])
        give_up("%s: %s", what, differences);
}

/* ALLOCATION_STEP=1 tries every allocation, which takes minutes. */
static void fail_allocations_of(const char *command)
{
    if (IS_SANITIZED)
        skip(); /* the sanitizer has its own malloc */
    const char *setting = getenv("ALLOCATION_STEP");
    size_t longest_step = setting ? strtoul(setting, NULL, 10) : 240;
    uint64_t seed = 7;
    build_plugin("tests/programs/fail_allocation.c", "");
    output_of("rm -rf whole out; mkdir out; %s >out/stdout && mv out whole", command);
    for (size_t number = 1; number == 1 || exists("failed");
         number += 1 + random_below(&seed, longest_step)) {
        struct run result = run("rm -rf failed out; mkdir out; FAIL_AT=%zu "
                                "LD_PRELOAD=mine/plugin.so %s >printed; exit $?",
                                number, command);
        const char *what = text_of("allocation %zu of %s: %s", number, command, result.err);
        if (result.status == 0 &&
            run("mv printed out/stdout; diff -r -x .diagconv whole out").status)
            give_up("%s: the output differs", what);
        /* libarchive leaves a few allocations unchecked. */
        bool is_told = strstr(result.err, "crashed") ? strstr(result.err, "unpacking crashed")
                                                     : strcasestr(result.err, "memory");
        if (result.status > 2 || (result.status && !is_told))
            give_up("%s: status %d", what, result.status);
        assert_nothing_is_half_written(what);
    }
}

#define ALL_EXPORTS " -q -j 1 -o out --to csv,xml,gantt,html,perfetto,paje,mspdi,pcapng,parquet,dlf"

TEST(failed_allocation_is_told_for_markers)
{
    fail_allocations_of("diagconv convert '" FIXTURE("pipeline.dlf") "' --names '" FIXTURE(
        "names.csv") "'" ALL_EXPORTS);
    fail_allocations_of("diagconv compare '" FIXTURE("pipeline.dlf") "' '" FIXTURE(
        "workload.dlf") "' --json --html out/page");
}

TEST(failed_allocation_is_told_for_archives)
{
    output_of(
        "mkdir in && cp '%s' '%s' . && zip -q x.zip modem.qmdl && tar czf in/x x.zip sysmontlp.bin",
        FIXTURE("modem.qmdl"), FIXTURE("sysmontlp.bin"));
    fail_allocations_of("diagconv convert in" ALL_EXPORTS);
}

TEST(failed_allocation_is_told_for_sysmon)
{
    fail_allocations_of("sysmon_parser '" FIXTURE("sysmon.bin") "' --outdir out");
}

TEST(failed_allocation_is_told_for_layouts)
{
    fail_allocations_of("diagconv info '" FIXTURE("modem.dlf") "' --json --layout '" SOURCE_FOLDER
                                                               "/tests/fuzz/every_feature.xml'");
}

TEST(full_disk_is_told_at_any_size_and_a_second_run_mends_it)
{
    if (run("mkdir disk && unshare -rm mount -t tmpfs none disk").status)
        skip();
    output_of("cp '%s' '%s' . && tar czf x pipeline.dlf sysmon.bin && diagconv convert x -o whole",
              FIXTURE("pipeline.dlf"), FIXTURE("sysmon.bin"));
    for (int kilobytes = 4; kilobytes < 600; kilobytes += kilobytes / 2 + 4) {
        struct run result =
            run("rm -rf out; unshare -rm sh -c 'mount -t tmpfs -o size=%dk none disk; "
                "diagconv convert x -o disk; status=$?; cp -r disk out; exit $status'",
                kilobytes);
        assert_int_equal(result.status, 1);
        assert_contains(result.err, "No space left on device");
        assert_nothing_is_half_written(result.err);
        output_of("diagconv convert x -o out && diff -r -x .diagconv whole out >&2");
    }
}

TEST(missing_temporary_folder_is_told)
{
    struct bytes log = {0};
    /* The events all differ, so that their spans cannot be packed into little. */
    for (int event = 0; event < 20000; event++)
        PUT_MARKERS(&log, PACKET(.sequence = (uint32_t)event), {event, START, 2 * (uint64_t)event},
                    {event, END, 2 * (uint64_t)event + 1});
    write_file("log", log);
    assert_refused(run("TMPDIR=absent diagconv convert log -o out"), 1,
                   "TMPDIR chooses the folder");
    assert_string_equal(outputs_in("out"), "");
}

TEST(closed_pipe_fails_with_no_message)
{
    write_file("log", plain_records(20000));
    const struct run results[] = {
        run("(diagconv table log log_packets; echo $? >status) | head -n 1; exit $(cat status)"),
        run("mkfifo pipe; exec 3<>pipe 4>pipe 3<&-; diagconv convert log -o out >&4"),
        run("exec 3<>pipe 4>pipe 3<&-; diagconv info log >&4"),
    };
    for (size_t index = 0; index < DC_COUNT(results); index++) {
        assert_int_equal(results[index].status, 1);
        assert_string_equal(results[index].err, "");
    }
    assert_string_equal(index_of("status,rows"), "converted,20001");
}

TEST(folders_that_may_not_be_written_or_read_are_told)
{
    const char *as_user =
        "$(test $(id -u) = 0 && echo setpriv --bounding-set=-dac_override,-dac_read_search)";
    output_of(
        "mkdir -p locked in/closed && chmod 555 locked && chmod 0 in/closed && cp '%s' in/log",
        FIXTURE("sysmon.bin"));
    struct run results[] = {
        run("%s diagconv convert in/log -o locked", as_user),
        run("%s diagconv convert in/log -o locked/below/it", as_user),
        run("%s sysmon_parser in/log --outdir locked", as_user),
        run("%s diagconv convert in -o out", as_user),
    };
    output_of("chmod 755 locked in/closed");
    for (size_t index = 0; index < DC_COUNT(results); index++)
        assert_refused(results[index], 1, "Permission denied");
    assert_string_equal(output_of("ls -A locked"), "");
    assert_string_equal(index_of("input,status"), "in/closed,failed in/log,converted");
}

RUN_TESTS(CASE(failed_allocation_is_told_for_markers), CASE(failed_allocation_is_told_for_archives),
          CASE(failed_allocation_is_told_for_sysmon), CASE(failed_allocation_is_told_for_layouts),
          CASE(full_disk_is_told_at_any_size_and_a_second_run_mends_it),
          CASE(missing_temporary_folder_is_told), CASE(closed_pipe_fails_with_no_message),
          CASE(folders_that_may_not_be_written_or_read_are_told))
