/* What the layout language has for real modem packets: offsets, blocks, rows and derived values. */
#include "logs.h"
#include "program.h"

static void write_layouts(const char *elements)
{
    write_text("layout.xml", text_of("<layouts>\n%s\n</layouts>", elements));
}

static void write_layout(const char *items)
{
    write_layouts(text_of("<layout table='mine' code='0x1234'>%s</layout>", items));
}

static const char *decoded(struct bytes payload, const char *table, const char *columns)
{
    return rows_of(table_of(record(0x1234, STAMP(0), payload),
                            text_of("%s --layout layout.xml --format dlf", table)),
                   columns);
}

static const char *info(void)
{
    return output_of("diagconv info log --layout layout.xml --format dlf");
}

static void assert_refused_for(const char *cause)
{
    struct run result = run("diagconv info '%s' --layout layout.xml", FIXTURE("cells.dlf"));
    assert_refused(result, 1, cause);
    assert_contains(result.err, "layout.xml: line 2: ");
}

TEST(block_skips_its_rest_and_default_takes_any_other_value)
{
    write_layout("<repeat table='parts'><field name='id' type='u8'/><field name='size' type='u8'/>"
                 "<block length='size' less='2'><switch field='id'>"
                 "<case value='1'><field name='a' type='u8'/></case><default/>"
                 "</switch></block></repeat>");
    assert_string_equal(decoded(LITERAL("\1\4\7.\2\5...\1\3\6"), "parts", "id,a"), "1,7 2, 1,6");
    assert_string_equal(decoded(LITERAL("\1\2\1\3\6"), "parts", "a"), "");
    assert_contains(info(), "short_layout_packet: 1,");
}

TEST(at_counts_from_the_round_and_the_next_round_starts_behind_the_furthest_byte)
{
    write_layout("<repeat table='parts' at='1' count='2'><field name='a' type='u8' at='2'/>"
                 "<field name='b' type='u8' at='0'/></repeat><field name='c' type='u8'/>"
                 "<field name='d' type='u8' at='0'/>");
    assert_string_equal(decoded(LITERAL("\7\1.\2\3.\4\5"), "parts", "a,b"), "2,1 4,3");
    assert_string_equal(decoded(LITERAL("\7\1.\2\3.\4\5"), "mine", "c,d"), "5,7");
    assert_lacks(info(), "unread_layout_bytes");
}

TEST(stride_fixes_the_size_of_a_round_and_skip_takes_the_tail)
{
    write_layout("<field name='earfcn' type='u8'/><repeat table='cells' count='2' stride='3' "
                 "carry='earfcn'><field name='pci' type='u8' missing='0xFF'/></repeat><skip/>");
    assert_string_equal(decoded(LITERAL("\5\1..\xFF..tail"), "cells", "cells_index,earfcn,pci"),
                        "0,5,1 1,5,");
    assert_lacks(info(), "unread_layout_bytes");
}

TEST(encoding_gives_what_a_field_leaves_out)
{
    write_layouts("<encoding name='level' type='i16' width='8' scale='0.5' missing='-1'/>"
                  "<layout table='mine' code='0x1234'><field name='a' encoding='level'/>"
                  "<field name='b' encoding='level' at='0' shift='8'/>"
                  "<field name='c' encoding='level' scale='2'/></layout>");
    assert_string_equal(decoded(LITERAL("\xFD\xFF\3."), "mine", "a,b,c"), "-1.5,,6");
}

TEST(plmn_keeps_the_leading_zero_of_its_network_code)
{
    write_layout("<repeat table='networks'><field name='plmn' type='plmn'/></repeat>");
    assert_string_equal(
        decoded(LITERAL("\x13\x00\x14\x64\xF0\x10\xFF\xFF\xFF"), "networks", "plmn"),
        "310-410 460-01 ");
}

TEST(values_are_derived_from_fields)
{
    write_layout("<field name='a' type='i8' missing='0'/><field name='n' type='u8'/>"
                 "<set name='text' text='&lt;{a}:{n:n}>'/><set name='seven' number='7'/>"
                 "<greatest name='best' of='a n'/><header name='code'/>");
    const char *columns = "text,seven,best,code";
    assert_string_equal(decoded(LITERAL("\xFE\3"), "mine", columns), "<-2:003>,7,3,0x1234");
    assert_string_equal(decoded(LITERAL("\0\3"), "mine", columns), ",7,3,0x1234");
    assert_int_equal(strlen(decoded(LITERAL("\1\xFF"), "mine", "text")), 63);
}

TEST(rows_of_several_codes_and_depths_share_a_table)
{
    write_layouts(
        "<table name='mine'><column name='channel'/><column name='pci'/><column name='x'/></table>"
        "<layout table='mine' code='0x1234'><field name='channel' type='u8'/>"
        "<row><field name='pci' type='u8'/><field name='x' type='u8'/></row>"
        "<field name='n' type='u8'/><repeat count='n'><row><field name='pci' type='u8'/></row>"
        "</repeat></layout><layout table='mine' code='0x1235'><field name='pci' type='u16'/>"
        "</layout>");
    struct bytes log = record(0x1234, STAMP(0), LITERAL("\5\1\7\2\2\3"));
    put_bytes(&log, record(0x1235, STAMP(1), LITERAL("\0\1")));
    struct sheet rows = table_of(log, "mine --layout layout.xml");
    assert_string_equal(rows_of(rows, "channel,pci,x"), "5,1,7 5,2, 5,3, ,256,");
    assert_int_equal(rows.columns, 4 + 3);
}

TEST(repeats_of_two_layouts_share_a_table)
{
    write_layouts(
        "<layout table='a' code='0x1234'><repeat table='cells'>"
        "<field name='pci' type='u8'/></repeat></layout>"
        "<layout table='b' code='0x1235'><field name='n' type='u8'/>"
        "<repeat table='cells' count='n'><field name='pci' type='u16'/></repeat></layout>");
    struct bytes log = record(0x1234, STAMP(0), LITERAL("\1\2"));
    put_bytes(&log, record(0x1235, STAMP(1), LITERAL("\1\0\1")));
    assert_string_equal(rows_of(table_of(log, "cells --layout layout.xml"), "pci"), "1 2 256");
}

TEST(event_payload_is_decoded)
{
    write_layouts("<layout table='rrc' event='1606'><field name='state' type='u8'>"
                  "<enum value='3' name='connecting'/></field></layout>");
    struct sheet states = table_of(read_file(FIXTURE("modem.qmdl")), "rrc --layout layout.xml");
    assert_int_equal(where(states, "state", "connecting").rows, 8);
}

TEST(columns_say_how_they_are_shown)
{
    write_layouts("<layout table='mine' code='0x1234' kind='samples' description='A level.'>"
                  "<field name='a' type='u8' scale='0.5' decimals='2' role='counter' unit='V' "
                  "plot-group='Supply rails' description='The level\n   of the rail.'/></layout>");
    assert_string_equal(decoded(LITERAL("\3"), "mine", "a"), "1.50");
    assert_contains(
        output_of("diagconv query 'select * from columns natural join (select "
                  "table_name, kind from tables)' log --csv --format dlf --layout layout.xml"),
        "V,The level of the rail.,samples");
}

TEST(impossible_value_is_empty_and_counted_by_its_column)
{
    write_layouts(
        "<table name='mine'><column name='a' possible='6 15..0x14'/><column name='b'/></table>"
        "<encoding name='half' type='i8' scale='0.5' possible='-1.5..2'/>"
        "<layout table='mine' code='0x1234'><repeat><row><field name='a' type='u8'/>"
        "<field name='b' encoding='half'/></row></repeat></layout>");
    assert_string_equal(decoded(LITERAL("\6\xFD\7\xFC\x14\4\x15\4"), "mine", "a,b"),
                        "6,-1.5 , 20,2 ,2");
    assert_contains(info(), "0x1234 a (2 values), 0x1234 b (1 value)");
    output_of("diagconv info log --layout layout.xml --format dlf --strict");
}

TEST(formula_follows_the_rules_of_arithmetic_and_is_empty_where_they_give_nothing)
{
    static const char *const cases[][2] = {
        {"A / 10", "4"},
        {"a%10 + 2*3", "13"},
        {"(a - 7) / 2 / 0x2", "10"},
        {"a - 7 - 1", "39"},
        {"minus + 5", "3"},
        {"a > 46 and a &lt;= 47", "1"},
        {"1 or 0 and 0", "1"},
        {"(a != 47) + (a >= 48) + (a &lt; 47) + (a = 40 + 7)", "1"},
        {"order or 0", "0"},
        {"a / order", ""},
        {"none + 1", ""},
        {"minus", ""},
        {"0x7FFFFFFFFFFFFFFF * a", ""},
    };
    for (size_t index = 0; index < DC_COUNT(cases); index++) {
        write_layout(
            text_of("<field name='a' type='u8'/><field name='minus' type='i8'/>"
                    "<field name='order' type='u8'/><field name='none' type='u8' missing='0'/>"
                    "<set name='b' formula='%s'/>",
                    cases[index][0]));
        assert_string_equal(decoded(LITERAL("\x2F\xFE\0\0"), "mine", "a,b"),
                            text_of("47,%s", cases[index][1]));
    }
}

TEST(formula_can_give_a_length)
{
    write_layout("<field name='words' type='u8'/><remaining name='rest'/>"
                 "<set name='bytes' formula='rest - 2 * words'/><skip length='bytes'/>"
                 "<repeat table='parts'><field name='a' type='u8'/></repeat>");
    assert_string_equal(decoded(LITERAL("\1\2\3\4\5\6"), "parts", "a"), "5 6");
}

/* The bits are 1, 101 1, 010 1, 111 0, and three spare ones. */
TEST(packed_fields_run_across_bytes_and_a_repeat_goes_on_while_a_field_is_set)
{
    write_layout("<field name='more' type='packed' width='1'/><repeat while='more' rounds='count'>"
                 "<row><field name='a' type='packed' width='3'/></row>"
                 "<field name='more' type='packed' width='1'/></repeat>"
                 "<row><field name='b' type='u8'/></row>");
    assert_string_equal(decoded(LITERAL("\xDA\xF7\x09"), "mine", "a,count,b"), "5,, 2,, 7,, ,3,9");
}

TEST(previous_gives_the_value_of_the_last_whole_packet_with_that_key)
{
    write_layout("<field name='key' type='u8'/><field name='a' type='u8'/>"
                 "<previous name='before' of='a' per='key' first='9'/><skip length='1'/>");
    struct bytes log = {0};
    const struct bytes payloads[] = {LITERAL("\1\5."), LITERAL("\2\6."), LITERAL("\1\7"),
                                     LITERAL("\1\3."), LITERAL("\2\4.")};
    for (size_t index = 0; index < DC_COUNT(payloads); index++)
        put_bytes(&log, record(0x1234, STAMP(index), payloads[index]));
    assert_string_equal(rows_of(table_of(log, "mine --layout layout.xml --format dlf"), "a,before"),
                        "5,9 6,9 3,5 4,6");
}

TEST(packet_with_more_rows_than_are_held_at_once_still_gives_all_or_none)
{
    enum { ROWS = 5000 };
    write_layout(
        "<repeat><row><field name='a' type='u16' possible='1..5000'/><set name='t' text='#{a}'/>"
        "<previous name='b' of='a'/></row></repeat>");
    struct bytes payload = {0};
    for (uint64_t row = 0; row < ROWS; row++)
        put_number(&payload, row, 2);
    struct bytes log = record(0x1234, STAMP(0), payload);
    put_bytes(&log, record(0x1234, STAMP(1), spliced(payload, 0, 3, LITERAL(""))));
    struct sheet rows = table_of(log, "mine --layout layout.xml --format dlf");
    assert_int_equal(rows.rows, ROWS);
    assert_string_equal(row_of(rows, 0, "t,b"), ",");
    for (size_t row = 2; row < ROWS; row++)
        assert_string_equal(row_of(rows, row, "t,b"), text_of("#%zu,%zu", row, row - 1));
}

TEST(partial_keeps_the_rows_before_a_misfit_and_counts_it)
{
    write_layout(
        "<partial><repeat count='3'><row><field name='a' type='u16'/></row></repeat></partial>");
    assert_string_equal(decoded(LITERAL("\1\0\2\0\3"), "mine", "a"), "1 2");
    assert_contains(info(), "partly_read_layout_packet: 1,");
}

TEST(faults_are_refused_with_line_and_cause)
{
    static const char *const faults[][2] = {
        {"<field name='a'/>", "'type' is required"},
        {"<field name='a' type='u8' shift='4' width='5'/>", "within its 8 bits"},
        {"<field name='a' type='f32' shift='4'/>", "only an integer"},
        {"<field name='a' type='u8' missing='256'/>", "does not fit"},
        {"<field name='a' type='text' missing='0'/>", "only a number"},
        {"<field name='a' encoding='none'/>", "no earlier encoding"},
        {"<field name='a' type='text' role='counter'/>", "cannot be a counter"},
        {"<field name='a' type='u8' possible='5..1'/>", "lower end"},
        {"<field name='a' type='u8' possible='1-5'/>", "possible"},
        {"<field name='a' type='text' possible='1'/>", "only a number"},
        {"<field name='a' type='packed'/>", "needs a width"},
        {"<skip width='57'/>", "1 to 56 bits"},
        {"<set name='a' formula='1 +'/>", "at its end"},
        {"<set name='a' formula='(1'/>", "needs a )"},
        {"<set name='a' formula='1.5'/>", "needs a sign"},
        {"<set name='a' formula='12ab'/>", "whole number"},
        {"<set name='a' formula='a'/>", "no earlier field"},
        {"<set name='a'/>", "either a text or a number"},
        {"<set name='a' text='{b'/>", "with no }"},
        {"<set name='a' text='{b}'/>", "no earlier field"},
        {"<field name='a' type='text'/><greatest name='b' of='a'/>", "no number"},
        {"<field name='a' type='u8'/><switch field='a'><case/></switch>", "'value' or 'equals'"},
        {"<field name='a' type='u8'/><repeat carry='a'/>", "needs carry"},
        {"<row><field name='a' type='u8'/></row><field name='b' type='u8' at='c'/>", "no earlier"},
    };
    for (size_t index = 0; index < DC_COUNT(faults); index++) {
        write_layout(faults[index][0]);
        assert_refused_for(faults[index][1]);
    }
    output_of("{ echo '<layouts>'; seq -f \"<layout table='a' code='%%.0f'/>\" -s '' 1000; "
              "echo '</layouts>'; } >layout.xml");
    assert_refused_for("up to 1000 layouts");
    write_layouts("<layout table='a'/>");
    assert_refused_for("'code' or 'event'");
    write_layouts("<layout table='a' code='1'/><layout table='a' code='1'/>");
    assert_refused_for("already a table named a");
    write_layouts("<table name='cell_measurements'/><layout table='cell_measurements' code='1'>"
                  "<field name='rsrp_dmb' type='u8' scale='1'/></layout>");
    assert_refused_for("rsrp_dmb is no <column> of table cell_measurements");
}

RUN_TESTS(CASE(block_skips_its_rest_and_default_takes_any_other_value),
          CASE(at_counts_from_the_round_and_the_next_round_starts_behind_the_furthest_byte),
          CASE(stride_fixes_the_size_of_a_round_and_skip_takes_the_tail),
          CASE(encoding_gives_what_a_field_leaves_out),
          CASE(plmn_keeps_the_leading_zero_of_its_network_code),
          CASE(values_are_derived_from_fields),
          CASE(rows_of_several_codes_and_depths_share_a_table),
          CASE(repeats_of_two_layouts_share_a_table), CASE(event_payload_is_decoded),
          CASE(columns_say_how_they_are_shown),
          CASE(impossible_value_is_empty_and_counted_by_its_column),
          CASE(formula_follows_the_rules_of_arithmetic_and_is_empty_where_they_give_nothing),
          CASE(formula_can_give_a_length),
          CASE(packed_fields_run_across_bytes_and_a_repeat_goes_on_while_a_field_is_set),
          CASE(previous_gives_the_value_of_the_last_whole_packet_with_that_key),
          CASE(packet_with_more_rows_than_are_held_at_once_still_gives_all_or_none),
          CASE(partial_keeps_the_rows_before_a_misfit_and_counts_it),
          CASE(faults_are_refused_with_line_and_cause))
