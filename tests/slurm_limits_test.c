/* diagconv-slurm against stand-ins for Slurm's commands. tests/slurm/ has the real ones. */
#include "program.h"

static const char *array_for(int shards)
{
    write_text("scontrol", "#!/bin/sh\necho 'MaxArraySize            = 1001'\n");
    write_text("sbatch", "#!/bin/sh\necho \"$*\" >>asked; cat >>asked; echo 7\n");
    return output_of("chmod +x scontrol sbatch; rm -f asked; "
                     "PATH=$PWD:$PATH diagconv-slurm %d out in >/dev/null && "
                     "grep -o -e 'array=[0-9-]*' -e 'TASK_ID/[0-9]*' asked",
                     shards);
}

TEST(there_are_no_more_shards_than_an_array_may_have)
{
    assert_string_equal(array_for(1000), "array=1-1000\nTASK_ID/1000\n");
    assert_string_equal(array_for(1001), "array=1-1000\nTASK_ID/1000\n");
    assert_string_equal(array_for(16), "array=1-16\nTASK_ID/16\n");
}

RUN_TESTS(CASE(there_are_no_more_shards_than_an_array_may_have))
