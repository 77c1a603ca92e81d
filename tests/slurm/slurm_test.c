/* The shipped script on a real Slurm of two nodes. */
#include "campaign.h"
#include "program.h"

TEST(two_nodes_give_the_same_tables_and_index_as_one_machine)
{
    write_campaign();
    output_of("mv in \"it's in\" && diagconv convert it* -o whole --to csv,html");
    const char *jobs = output_of(
        "'%s/tests/slurm/with-cluster' timeout 200 sh -c 'diagconv-slurm --wait --comment=\"a b\" "
        "4 \"my out\" it* --to csv,html && scontrol show job'",
        SOURCE_FOLDER);
    assert_int_equal(count_of(jobs, "JobState=COMPLETED"), 5);
    assert_int_equal(count_of(jobs, "Comment=a b"), 5);
    assert_contains(jobs, " NodeList=one");
    assert_contains(jobs, " NodeList=two");
    assert_int_equal(read_csv("my out/index.csv").rows, CAMPAIGN_INPUTS);
    output_of("diff -r -x .diagconv whole 'my out' >&2");
}

TEST(wrong_call_submits_nothing)
{
    assert_int_equal(run("diagconv-slurm many out in").status, 2);
    assert_refused(run("diagconv-slurm 2 out in --to pdf"), 2, "pdf");
    assert_false(exists("out"));
}

RUN_TESTS(CASE(two_nodes_give_the_same_tables_and_index_as_one_machine),
          CASE(wrong_call_submits_nothing))
