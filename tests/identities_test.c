/* Who and where a subscriber is stays out of every table and page, unless the user asks. */
#include "logs.h"
#include "program.h"

#define M_TMSI "3231055223"

/* Writes a log with one report of the EMM state, which holds a GUTI. */
static void write_emm_state(const char *name)
{
    static const uint8_t payload[] = {2,    1,    2,    0,    0x13, 0,    0x14, 1,    0,   0x13,
                                      0x00, 0x14, 0x50, 0xFF, 22,   0x77, 0xFD, 0x95, 0xC0};
    struct bytes bytes = {0};
    put_bytes(&bytes, (struct bytes){(uint8_t *)payload, sizeof payload});
    struct bytes log = plain_records(3);
    put_bytes(&log, record(0xB0EE, STAMP(2400), bytes));
    write_file(name, log);
}

TEST(no_output_holds_the_temporary_identity_unless_it_is_asked_for)
{
    write_emm_state("run.dlf");
    static const char *const merges[] = {"", "--merge"};
    for (size_t index = 0; index < DC_COUNT(merges); index++) {
        const char *call = text_of("diagconv convert run.dlf %s --to csv,xml,html", merges[index]);
        output_of("rm -rf out; %s -o out", call);
        assert_string_equal(run("grep -rl " M_TMSI " out").out, "");
        output_of("%s -o out --identities", call);
        assert_contains(output_of("cat out/*/lte_emm_state.csv"), M_TMSI);
        assert_contains(output_of("cat out/*/lte_emm_state.xml"), M_TMSI);
        output_of("%s -o out", call);
        assert_string_equal(run("grep -rl " M_TMSI " out").out, "");
    }
}

TEST(no_answer_holds_the_temporary_identity_unless_it_is_asked_for)
{
    write_emm_state("run.dlf");
    static const char *const calls[] = {
        "diagconv table run.dlf lte_emm_state",
        "cat run.dlf | diagconv table --follow - lte_emm_state",
        "diagconv query 'select * from lte_emm_state' run.dlf",
    };
    for (size_t index = 0; index < DC_COUNT(calls); index++) {
        assert_lacks(output_of("%s", calls[index]), M_TMSI);
        assert_contains(output_of("%s --identities", calls[index]), M_TMSI);
    }
}

RUN_TESTS(CASE(no_output_holds_the_temporary_identity_unless_it_is_asked_for),
          CASE(no_answer_holds_the_temporary_identity_unless_it_is_asked_for))
