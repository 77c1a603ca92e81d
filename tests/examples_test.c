/* The example plugins, built as C++. */
#include "program.h"

TEST(plugin_examples_are_cpp20_too)
{
    output_of("mkdir mine && for name in jobs slowest summaries; do "
              "c++ -std=c++20 -Wall -Wpedantic -Werror -shared -fPIC -I '%s/core/include' "
              "-x c++ '%s'/examples/$name.c -o mine/$name.so || exit; done",
              SOURCE_FOLDER, SOURCE_FOLDER);
    assert_int_equal(table_of(read_file(FIXTURE("jobs.dlf")), "jobs --plugin-dir mine").rows, 9);
    output_of("diagconv convert '%s' --plugin-dir mine --to summaries -o out",
              FIXTURE("pipeline.dlf"));
    assert_contains(read_text("out/pipeline.dlf/summaries.txt"), "slowest_span duration_s=");
}

RUN_TESTS(CASE(plugin_examples_are_cpp20_too))
