/* Rows are the same whether a plugin gives and takes them one by one or as columns. */
#include "logs.h"
#include "program.h"

#define COPIER "tests/plugins/column_copier.c"

/* Enough for several batches, with spans of many lengths and some that lack an end. */
static void write_spans(void)
{
    struct bytes log = {0};
    uint64_t seed = 1;
    for (uint32_t index = 0; index < 3000; index++) {
        int event = (int)random_below(&seed, 40);
        uint64_t start = 100000ULL * index;
        PUT_MARKERS(&log, PACKET(.sequence = index), {event, START, start},
                    {index % 50 ? event : 99, END, start + random_below(&seed, 100000)});
    }
    write_file("log", log);
}

static const char *checksum_of(const char *arguments)
{
    return output_of("diagconv table log %s --plugin-dir mine | cksum", arguments);
}

TEST(table_that_is_copied_by_columns_equals_its_source)
{
    write_spans();
    build_plugin(COPIER, "");
    assert_string_equal(output_of("diagconv table log copy --plugin-dir mine | wc -l"), "3061\n");
    assert_string_equal(checksum_of("copy"), checksum_of("spans"));
    assert_string_equal(checksum_of("copy --window 1000:200000"),
                        checksum_of("spans --window 1000:200000"));
    assert_string_not_equal(checksum_of("copy --window 1000:200000"), checksum_of("copy"));
}

/* With a window, the analysis of markers emits row by row. */
TEST(gathered_columns_equal_single_rows)
{
    write_spans();
    build_plugin(COPIER, "");
    assert_string_equal(checksum_of("spans"), checksum_of("spans --window :1000000"));
    assert_string_equal(checksum_of("markers"), checksum_of("markers --window :1000000"));
}

TEST(emitted_columns_are_cleaned_like_rows)
{
    build_plugin(COPIER, "");
    write_file("log", plain_records(3));
    assert_string_equal(output_of("diagconv table log made --plugin-dir mine"),
                        "label,figure,count,nothing\nfft,0.5,7,\na\\x1B,,,\nfft,-2,9,\n");
}

TEST(index_outside_the_dictionary_is_refused)
{
    build_plugin(COPIER, "-DLAST_INDEX=3");
    write_file("log", plain_records(3));
    assert_refused(run("diagconv table log made --plugin-dir mine"), 1, "not in its dictionary");
}

RUN_TESTS(CASE(table_that_is_copied_by_columns_equals_its_source),
          CASE(gathered_columns_equal_single_rows), CASE(emitted_columns_are_cleaned_like_rows),
          CASE(index_outside_the_dictionary_is_refused))
