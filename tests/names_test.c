#include "logs.h"
#include "program.h"

#include <stdlib.h>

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

static const char *events_named_by(const char *header, const char *ids)
{
    struct bytes log = {0};
    uint32_t sequence = 0;
    for (char *end = NULL; *ids; ids = end, sequence++)
        PUT_MARKERS(&log, PACKET(.sequence = sequence),
                    {(int)strtoul(ids, &end, 0), INSTANT, sequence});
    write_text("events.h", header);
    return rows_of(table_of(log, "markers --names events.h"), "event");
}

TEST(header_gives_the_values_that_a_compiler_gives)
{
    static const char *const names[] = {"IDLE",   "DECODE", "RENDER", "MIX",   "FFT",  "DMA",
                                        "SUMMED", "OCTAL",  "LETTER", "LATER", "HIGH", "MASKED"};
    const char *header = "/* Audio's events. enum { NOT_THIS = 1 }; */\r\n"
                         "#ifndef EVENTS_H\r\n"
                         "#define EVENTS_H 1\r\n"
                         "#include <stdint.h>\n"
                         "#define AUDIO_BASE (1u << 8) // of \"audio\"\n"
                         "#define TITLE \"enum { NOR_THIS }\"\n"
                         "#define GAIN 2.5f\n"
                         "#define TWICE(x) 2\n"
                         "#define SUM 30 + 4\n"
                         "typedef enum event {\n"
                         "    IDLE, DECODE /* ,\n */, RENDER,\n"
                         "#if 0\n"
                         "    DROPPED,\n"
                         "#endif\n"
                         "    MIX,\n"
                         "    FFT = AUDIO_BASE, DMA,\n"
                         "    EVENT_LAST = DMA, SUMMED = SUM * 2\n"
                         "} event_t;\n"
                         "static inline enum event first(void) { return IDLE; }\n"
                         "  #  define OCTAL 017 /* over\n two lines */ + 1\n"
                         "#define LETTER 'A'\n"
                         "#define LATER (HIGH - \\\n  FFT / 2)\n"
                         "#define HIGH ((uint32_t)0x80000000UL | DMA)\n"
                         "#define MASKED (0xFFFF & ~0xF0 ^ 1)\n"
                         "#endif\n";
    const char *prints = "";
    const char *expected = "";
    for (size_t index = 0; index < DC_COUNT(names); index++) {
        prints = text_of("%s printf(\" %%u\", (unsigned)(%s));", prints, names[index]);
        expected = text_of("%s %s", expected, names[index]);
    }
    write_text("print.c", text_of("#include <stdio.h>\n%s int main(void) {%s}", header, prints));
    assert_string_equal(events_named_by(header, output_of("cc -w print.c && ./a.out")),
                        expected + 1);
    assert_contains(output_of("cat events.h | diagconv table log markers --names /dev/stdin"),
                    ",MASKED,");
}

TEST(header_never_picks_one_of_two_names_or_values)
{
    assert_string_equal(events_named_by("enum class Stage : unsigned { decode = 1, render };\n"
                                        "#define CHANNELS 2\n"
                                        "#ifdef NEW\n#define MIX 3\n#else\n#define MIX 4\n#endif\n"
                                        "#define AFTER (MIX + 2)\n#define ELSEWHERE (OTHER + 7)\n"
                                        "#define PING PONG\n#define PONG PING\n",
                                        "1 2 3 4 5 6 7"),
                        "decode render or CHANNELS 3 4 5 6 7");
}

TEST(enum_whose_values_need_more_than_the_header_is_refused_with_its_line)
{
    assert_names_refused("enum {\nA,\nB = OTHER + 1 };", "line 3: the value of \"B\"");
    assert_names_refused("enum { A,\n#ifdef X\nB = 5,\n#endif\nC };", "line 5: the value of \"C\"");
    assert_names_refused("enum {\nEVENTS(AS_ENUM) };", "line 2: the value of \"EVENTS\"");
    assert_names_refused("enum { A = 1 / 0 };", "line 1");
    assert_names_refused("enum { A = 1 };\nenum { A = 2 };", "line 2: A is defined on line 1");
}

RUN_TESTS(CASE(header_gives_the_values_that_a_compiler_gives),
          CASE(header_never_picks_one_of_two_names_or_values),
          CASE(enum_whose_values_need_more_than_the_header_is_refused_with_its_line),
          CASE(file_reads_alike_however_it_was_saved), CASE(other_encodings_are_named_by_the_user),
          CASE(log_codes_are_named_too), CASE(doubtful_file_is_refused_with_its_line))
