#include "logs.h"
#include "program.h"

static const char *named_events(struct bytes names, const char *options)
{
    struct bytes log = {0};
    PUT_MARKERS(&log, PACKET(0), {1, INSTANT}, {16, INSTANT}, {1000, INSTANT});
    const char *path = write_file("names.csv", names);
    return rows_of(table_of(log, text_of("markers --names %s %s", path, options)), "event");
}

static void assert_names_refused(const char *names, const char *cause)
{
    write_text("names.csv", names);
    struct run result = run("diagconv info '%s' --names names.csv", FIXTURE("pipeline.dlf"));
    assert_refused(result, 2, cause);
    assert_contains(result.err, "names.csv");
}

TEST(file_reads_alike_however_it_was_saved)
{
    static const char *const files[] = {
        "1,fft\n16,\"mél, log\"\n1000,dma\n",
        "id,name\r\n0x1,fft\r\n0X10,\"mél, log\"\r\n0x3e8,dma",
        "\uFEFF1;fft\n16;mél, log\n1000;dma\n",
        "Audio events, March\n\nEvent ID;Name;\n;;\n1;fft;\n 16 ; mél, log ;\n1000;dma;\n\n",
        "sep=;\nID;NAME\n1;fft\n16;mél, log\n1000;dma\n",
        "name\tid\rfft\t1\rmél, log\t16\rdma\t1000\r",
        "owner,id,name\nA,1.0,fft\nB,016,\"mél, log\"\nC,1000,dma\n",
        "id (hex),name\n1,fft\n10,\"mél, log\"\n3E8,dma\n",
        "1,fft\n1,fft\n16,\"mél, log\"\n1000,dma\n",
    };
    for (size_t index = 0; index < DC_COUNT(files); index++)
        assert_string_equal(named_events(bytes_of(files[index], strlen(files[index])), ""),
                            "fft mél, log dma");
}

TEST(other_encodings_are_named_by_the_user)
{
    assert_names_refused("1,fft\n16,m\xE9l\n", "line 2 is not UTF-8");
    assert_string_equal(named_events(LITERAL("16,m\xE9l\n"), "--encoding CP1252"), "1 mél 1000");
    assert_string_equal(named_events(LITERAL("\xFF\xFE"
                                             "1\0\t\0\xE9\0"),
                                     "--encoding UTF-16"),
                        "é 16 1000");
}

TEST(log_codes_are_named_too)
{
    struct sheet packets =
        table_of(plain_records(1), "log_packets --names '" FIXTURE("names.csv") "'");
    assert_string_equal(rows_of(packets, "name"), "RRC message");
}

TEST(doubtful_file_is_refused_with_its_line)
{
    assert_names_refused("id,name\n1,fft\n1,mel\n", "line 3");
    assert_names_refused("id,name\n1,fft\nseven,mel\n2,dma\n", "line 3");
    assert_names_refused("id,name\n4294967296,fft\n", "line 2");
    assert_names_refused("id;name\n1.000;fft\n", "line 2");
    assert_names_refused("just some words\n", "no line has an id and a name");
}

RUN_TESTS(CASE(file_reads_alike_however_it_was_saved), CASE(other_encodings_are_named_by_the_user),
          CASE(log_codes_are_named_too), CASE(doubtful_file_is_refused_with_its_line))
