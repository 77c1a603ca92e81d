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

TEST(payload_of_an_event_is_withheld_unless_it_is_known_to_be_harmless)
{
    const struct {
        unsigned id;
        struct bytes payload;
    } events[] = {{1424, LITERAL("sip:310410")},
                  {1633, LITERAL("\3\0\0\0")},
                  {1633, LITERAL("\x77\xFD\x95\xC0")},
                  {1611, LITERAL("\0\x94\x16\x95\1")},
                  {1611, LITERAL("310410")}};
    struct bytes list = {0};
    for (size_t index = 0; index < DC_COUNT(events); index++) {
        put_number(&list, 0x6000 | events[index].id, 2);
        put_number(&list, STAMP(1600), 8);
        put_number(&list, events[index].payload.length, 1);
        put_bytes(&list, events[index].payload);
    }
    struct bytes report = {0};
    put_number(&report, list.length, 2);
    put_bytes(&report, list);
    struct bytes log = plain_records(3);
    put_bytes(&log, record(0x1FFB, STAMP(1600), report));
    assert_string_equal(rows_of(table_of(log, "diag_events"), "length,payload"),
                        "10, 4,03000000 4, 5,0094169501 6,");
    assert_string_equal(rows_of(table_of(log, "diag_events --identities"), "payload"),
                        "7369703a333130343130 03000000 77fd95c0 0094169501 333130343130");
}

RUN_TESTS(CASE(payload_of_an_event_is_withheld_unless_it_is_known_to_be_harmless),
          CASE(no_output_holds_the_temporary_identity_unless_it_is_asked_for),
          CASE(no_answer_holds_the_temporary_identity_unless_it_is_asked_for))
