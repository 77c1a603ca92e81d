/* The words that pages show in place of names. */
#include "testing.h"
#include "title.h"

TEST(name_loses_only_a_last_word_that_repeats_its_unit)
{
    static const char *const cases[][3] = {
        {"axi_read_mbps", "MB/s", "AXI read"},
        {"mean_mbps", "Mbit/s", "mean"},
        {"min_rsrp_dbm", "dBm", "min RSRP"},
        {"stall_percent", "%", "stall"},
        {"total_packets", "packets", "total packets"},
        {"mpps", "Mpackets/s", "MPPS"},
        {"mips", "Minstructions/s", "MIPS"},
        {"maps", "", "maps"},
        {"wait_ms", NULL, "wait ms"},
        {"wait_ms", "s", "wait ms"},
        {"ms_of_wait", "ms", "ms of wait"},
        {"lte_rlc_pdus", NULL, "LTE RLC PDUs"},
        {"no_message_db", NULL, "no message DB"},
    };
    for (size_t index = 0; index < DC_COUNT(cases); index++)
        assert_string_equal(dc_name_in_words(cases[index][0], cases[index][1]).text,
                            cases[index][2]);
}

TEST(title_that_a_plugin_gives_is_taken_as_it_is)
{
    struct dc_column column = {"max_time_s", DC_SECONDS};
    assert_string_equal(dc_column_title(&column).text, "max time");
    column.title = "longest_wait";
    assert_string_equal(dc_column_title(&column).text, "longest_wait");
    assert_string_equal(dc_table_title(&(struct dc_table){.name = "a", .title = "Jobs"}).text,
                        "Jobs");
}

TEST(only_names_count_as_keywords)
{
    assert_string_equal(
        dc_keywords_in_words(dc_text("rrc_setup no_answer: My_Cause lte 1300/7"), dc_text(NULL))
            .text,
        "RRC setup no_answer: My_Cause LTE 1300/7");
}

TEST(channel_is_spelled_as_in_the_standards)
{
    assert_string_equal(dc_keywords_in_words(dc_text("bcch.dl.sch a.bin"), dc_text(NULL)).text,
                        "BCCH-DL-SCH a.bin");
}

RUN_TESTS(CASE(channel_is_spelled_as_in_the_standards),
          CASE(name_loses_only_a_last_word_that_repeats_its_unit),
          CASE(title_that_a_plugin_gives_is_taken_as_it_is), CASE(only_names_count_as_keywords))
