/* What RRC and NAS messages say, and what follows from it. The references are tshark, the results
 * that come with the reference captures, and messages that are built here bit by bit. */
#include "modem_packets.h"
#include "program.h"

#define SCRIPT(name) "WIRESHARK_CONFIG_DIR=none python3 -B " SOURCE_FOLDER "/tests/modem/" name
#define XIAOMI "diag/20201116_123435_Xiaomi-Mi10_46000.mi2log"

/* Unaligned PER: a text of 0s and 1s, in which 5:9 stands for the number 5 in nine bits. */
static struct bytes packed(const char *text)
{
    uint8_t *bytes = scratch(strlen(text) * 8);
    size_t count = 0;
    for (const char *word = text; *word; word += strspn(word, " ")) {
        size_t length = strcspn(word, " ");
        const char *colon = memchr(word, ':', length);
        uint64_t value = strtoull(word, NULL, colon ? 10 : 2);
        for (size_t width = colon ? strtoul(colon + 1, NULL, 10) : length; width--; count++)
            bytes[count / 8] |= (uint8_t)((value >> width & 1) << (7 - count % 8));
        word += length;
    }
    return bytes_of(bytes, (count + 7) / 8);
}

struct phone {
    struct bytes log;
    uint64_t now_ms;
    uint16_t pci;
};

static void log_packet_of(struct phone *phone, uint16_t code, struct bytes payload)
{
    put_packet(&phone->log, 0, phone->now_ms += 100, code, payload);
}

static void rrc(struct phone *phone, int pdu, const char *bits)
{
    log_packet_of(phone, 0xB0C0, lte_rrc(phone->pci, pdu, 0, packed(bits)));
}

static void nas(struct phone *phone, uint16_t code, const char *digits)
{
    log_packet_of(phone, code, code > 0xB800 ? nr_nas(digits) : lte_nas(digits));
}

static void damage(struct phone *phone)
{
    put_bytes(&phone->log, LITERAL("\x10 this frame fails its CRC\x7E"));
}

/* measId 3 is event A3 on EARFCN 66786, the carrier of all test packets. */
#define MEASURE_A3                                                                                 \
    "0 0100 00 0 000 100000 1 01010100000 0:5 0:5 0 00 0 000000 65535:16 011 0 01 "                \
    "0:5 0:5 0 0 0 0 010 36:6 0 00010 1000 0 1 011 0010 000 0:5 2:5 0:5 0:5 "                      \
    "0 000000 1 4:8 1 0:5 1 1250:18 0:7"
/* The serving cell is at -121 dBm, and PCI 8 at -104. */
#define REPORT "0 0001 0 000 0 0 1 2:5 20:7 10:6 0 00 0:3 0 8:9 0 11 37:7 21:6"
#define HANDOVER "0 0100 00 0 000 010000 0 0000 8:9 101 61:16 0:43"
#define COMPLETE "0 0010 00 0 0"
#define REESTABLISH(pci, cause) "0 0 0 61:16 " #pci ":9 0:16 " #cause ":2 00"

static struct phone reporting_phone(void)
{
    struct phone phone = {.pci = 7};
    rrc(&phone, LTE_DL_DCCH, MEASURE_A3);
    rrc(&phone, LTE_UL_DCCH, COMPLETE);
    rrc(&phone, LTE_UL_DCCH, REPORT);
    return phone;
}

static const char *table(struct phone phone, const char *name, const char *columns)
{
    return rows_of(table_of(phone.log, name), columns);
}

/* ---- Against references ---- */

TEST(every_field_of_the_real_logs_is_that_of_tshark)
{
    const char *logs = "";
    const char *const names[] = {XIAOMI,
                                 "diag/att-iphone.mi2log",
                                 "diag/attach_sample.dlf",
                                 "diag/attach_sample.mi2log",
                                 "diag/cmcc.mi2log",
                                 "diag/sprint.mi2log",
                                 "modem/data_sample.qmdl"};
    for (size_t index = 0; index < DC_COUNT(names); index++)
        logs = text_of("%s %s", logs, capture(names[index]));
    assert_string_equal(output_of(SCRIPT("against_tshark.py %s"), logs), "all agree\n");
}

static struct bytes random_messages(bool cuts)
{
    struct phone phone = {0};
    uint64_t seed = 1;
    char *text = text_of("%s", read_text(SOURCE_FOLDER "/tests/modem/random_messages.txt"));
    for (char *line; (line = strsep(&text, "\n")) && *line;) {
        if (*line == '#')
            continue;
        char *digits;
        int pdu = (int)strtol(strchr(line, ' '), &digits, 10);
        struct bytes message = hex(digits);
        if (cuts)
            message.length = 1 + random_below(&seed, message.length);
        log_packet_of(&phone, *line == 'l' ? 0xB0C0 : 0xB821,
                      (*line == 'l' ? lte_rrc : nr_rrc)(7, pdu, 0, message));
    }
    return phone.log;
}

TEST(every_field_of_random_messages_is_that_of_tshark)
{
    write_file("log", random_messages(false));
    assert_lacks(output_of("diagconv info log"), "unreadable_message");
    assert_string_equal(output_of(SCRIPT("against_tshark.py log")), "all agree\n");
}

TEST(the_real_logs_hold_what_tshark_found_in_them)
{
    capture("modem/contents.json");
    assert_string_equal(output_of(SCRIPT("stories.py contents " CAPTURES_FOLDER)), "9 logs\n");
}

TEST(every_made_up_journey_holds_at_several_seeds)
{
    assert_string_equal(output_of(SCRIPT("stories.py journeys %s 1 20 300 4000"),
                                  capture("../tools/make_journeys.py")),
                        "15 stories\n");
}

TEST(no_hole_adds_a_failure_or_lengthens_a_success)
{
    assert_string_equal(output_of(SCRIPT("stories.py holes 1 %d %s %s %s %s"),
                                  IS_SANITIZED ? 5 : 20, capture(XIAOMI),
                                  capture("diag/attach_sample.dlf"), capture("diag/cmcc.mi2log"),
                                  capture("diag/sprint.mi2log")),
                        "no fault\n");
}

static const char *findings_in(const char *name)
{
    return rows_of(table_of(read_file(capture(name)), "findings"), "finding,severity,count");
}

/* Each of these was read against the log's messages. In the Xiaomi log each SIM returns four times,
 * but for one of those returns damage hides when the phone had left. */
TEST(the_real_logs_give_only_true_findings)
{
    assert_string_equal(findings_in(XIAOMI),
                        "The 5G leg failed: t310-Expiry,failure,5 "
                        "The phone changed quickly back and forth between two cells,warning,7");
    const char *sprint = findings_in("diag/sprint.mi2log");
    assert_contains(sprint, "The LTE radio link broke: otherFailure,failure,2");
    assert_lacks(sprint, "lost its LTE cell");
    assert_lacks(sprint, "service_request");
    assert_lacks(findings_in("diag/cmcc.mi2log"), "tracking area update got no answer");
    struct sheet procedures = table_of(read_file(capture(XIAOMI)), "procedures --window 53.365:54");
    assert_string_equal(rows_of(where(procedures, "subscription", "2"), "status"), "aborted");
}

TEST(a_real_log_that_is_joined_to_itself_counts_once)
{
    const char *const logs[] = {"diag/cmcc.mi2log", "diag/attach_sample.dlf",
                                "modem/data_sample.qmdl"};
    const char *const tables[][2] = {{"procedure_summary", "procedure,count,failures"},
                                     {"cell_stays", "cell,stays"},
                                     {"cell_summary", "cell,role,measurements"}};
    for (size_t index = 0; index < DC_COUNT(logs); index++) {
        struct bytes once = read_file(capture(logs[index]));
        struct bytes twice = spliced(once, 0, 0, once);
        for (size_t each = 0; each < DC_COUNT(tables); each++)
            assert_string_equal(rows_of(table_of(twice, tables[each][0]), tables[each][1]),
                                rows_of(table_of(once, tables[each][0]), tables[each][1]));
        assert_int_equal(table_of(twice, "signalling").rows, 2 * table_of(once, "signalling").rows);
        assert_contains(rows_of(table_of(twice, "findings"), "finding,severity"),
                        "The log holds a stretch twice,note");
    }
}

/* ---- Bad input ---- */

TEST(a_message_that_is_cut_has_all_its_values_or_none)
{
    struct sheet whole = table_of(random_messages(false), "signalling");
    struct sheet cut = table_of(random_messages(true), "signalling");
    size_t emptied = 0;
    for (size_t row = 0; row < whole.rows; row++) {
        const char *details = cell(cut, row, "details");
        assert_string_equal(cell(cut, row, "message"), cell(whole, row, "message"));
        emptied += !*details && *cell(whole, row, "details");
        /* A report's event and carriers come from earlier messages, which may have been cut. */
        if (*details && !strstr(details, "serving="))
            assert_string_equal(details, cell(whole, row, "details"));
    }
    assert_true(emptied > whole.rows / 4);
    assert_contains(output_of("diagconv info log"), "unreadable_message:");
}

TEST(an_unknown_extension_is_passed_over_and_a_number_out_of_range_is_not_given)
{
    struct phone phone = {.pci = 7};
    rrc(&phone, LTE_DL_DCCH,
        "0 0100 00 0 000 010000 1 0000 8:9 101 61:16 0:43 0 39:6 1 0:38 1 "
        "3:8 1 0 70000:18 0:4 2:8 65535:16");
    rrc(&phone, LTE_UL_CCCH, REESTABLISH(504, 2));
    assert_string_equal(table(phone, "signalling", "details"), "target=70000/8 ");
    assert_contains(output_of("diagconv info log"), "unreadable_message: 1");
}

/* ---- Reports, handovers and link failures ---- */

TEST(a_handover_has_the_event_and_the_levels_of_the_report_that_led_to_it)
{
    struct phone phone = reporting_phone();
    rrc(&phone, LTE_DL_DCCH, HANDOVER);
    assert_string_equal(table(phone, "handovers",
                              "source_pci,target_arfcn,target_pci,kind,trigger,source_rsrp_dbm,"
                              "target_rsrp_dbm"),
                        "7,66786,8,intra_frequency,A3,-121,-104");
    assert_string_equal(table(phone, "cell_summary", "cell,role,mean_rsrp_dbm,mean_rsrq_db"),
                        "lte 66786/7,serving,-121.00,-15.00 lte 66786/8,neighbour,-104.00,-9.50");
}

TEST(a_broken_link_is_told_with_the_neighbour_that_was_stronger)
{
    struct phone phone = reporting_phone();
    phone.pci = 8;
    rrc(&phone, LTE_UL_CCCH, REESTABLISH(7, 2));
    assert_string_equal(table(phone, "link_failures", "arfcn,pci,rsrp_dbm,neighbour_rsrp_dbm"),
                        "66786,7,-121,-104");
    assert_contains(table(phone, "findings", "evidence"),
                    "on LTE 66786/7 at -121 dBm, while LTE 66786/8 was 17 dB stronger and no "
                    "handover came");
}

TEST(a_failed_handover_is_blamed_on_its_source_and_a_strange_pci_has_no_carrier)
{
    struct phone phone = reporting_phone();
    rrc(&phone, LTE_DL_DCCH, HANDOVER);
    phone.pci = 8;
    rrc(&phone, LTE_UL_DCCH, COMPLETE);
    rrc(&phone, LTE_UL_CCCH, REESTABLISH(7, 1));
    rrc(&phone, LTE_UL_CCCH, REESTABLISH(99, 2));
    assert_string_equal(table(phone, "link_failures", "cause,arfcn,pci,neighbour_pci"),
                        "handoverFailure,66786,7,8 otherFailure,,99,");
    assert_string_equal(table(phone, "handovers", "status"), "failed");
    assert_contains(table(phone, "findings", "evidence"), "in a handover to LTE 66786/8");
}

TEST(a_stronger_neighbour_is_told_though_its_carrier_is_unknown)
{
    struct phone phone = {.pci = 7};
    rrc(&phone, LTE_UL_DCCH, REPORT);
    rrc(&phone, LTE_UL_CCCH, REESTABLISH(7, 2));
    assert_string_equal(table(phone, "link_failures", "neighbour_arfcn,neighbour_pci"), ",8");
    assert_contains(table(phone, "findings", "evidence"), "while PCI 8 was 17 dB stronger");
}

TEST(an_old_report_of_a_neighbour_does_not_hide_the_cells_last_level)
{
    struct phone phone = reporting_phone();
    phone.now_ms += 6000;
    rrc(&phone, LTE_UL_DCCH, "0 0001 0 000 0 0 0 2:5 5:7 10:6");
    rrc(&phone, LTE_UL_CCCH, REESTABLISH(7, 2));
    assert_string_equal(table(phone, "link_failures", "rsrp_dbm,neighbour_pci"), "-136,");
}

/* The phone is seen on cell 7, then after `pause_ms` on 8, and then on 7 again. */
static const char *findings_of_a_return(uint64_t pause_ms)
{
    struct phone phone = {.pci = 7};
    rrc(&phone, LTE_UL_DCCH, COMPLETE);
    for (int change = 0; change < 2; change++) {
        damage(&phone);
        phone.now_ms += change ? 0 : pause_ms;
        phone.pci = change ? 7 : 8;
        rrc(&phone, LTE_UL_DCCH, COMPLETE);
    }
    return table(phone, "findings", "finding");
}

TEST(across_damage_a_return_is_quick_only_if_the_cell_was_seen_shortly_before)
{
    assert_contains(findings_of_a_return(4000), "back and forth");
    assert_string_equal(findings_of_a_return(6000), "");
}

TEST(a_detach_by_the_network_without_a_cause_is_told_by_its_type)
{
    struct phone phone = {0};
    nas(&phone, 0xB0E2, "52 01 c1 01 09");
    nas(&phone, 0xB0EC, "0745 03");
    nas(&phone, 0xB0EC, "0745 01");
    nas(&phone, 0xB0EC, "0745 02");
    nas(&phone, 0xB80A, "7e0047 05");
    const char *findings = table(phone, "findings", "finding,severity");
    assert_contains(findings, "phone: IMSI detach,warning");
    assert_contains(findings, "phone: re-attach required,warning");
    assert_contains(findings, "phone: re-attach not required,failure");
    assert_contains(findings, "phone: re-registration required,warning");
    assert_string_equal(table(phone, "modem_states", "layer,duration_s"), "bearer,0.200000");
}

TEST(after_damage_a_measid_stands_for_nothing)
{
    struct phone phone = reporting_phone();
    damage(&phone);
    rrc(&phone, LTE_UL_DCCH, REPORT);
    assert_string_equal(table(phone, "cell_measurements", "arfcn,pci"),
                        "66786,7 66786,8 66786,7 ,8");
}

TEST(reports_and_the_modems_own_measurements_share_one_table)
{
    struct bytes reports = reporting_phone().log;
    struct bytes journey = read_file(FIXTURE("journey.qmdl"));
    size_t own = table_of(journey, "cell_measurements").rows;
    assert_int_equal(table_of(spliced(journey, 0, 0, reports), "cell_measurements").rows, own + 2);
    assert_int_equal(table_of(spliced(reports, 0, 0, journey), "cell_measurements").rows, own + 2);
}

TEST(standalone_nr_has_handovers_too)
{
    struct phone phone = {0};
    log_packet_of(&phone, 0xB821, nr_rrc(7, NR_DL_CCCH, 0, hex("2000")));
    log_packet_of(&phone, 0xB821,
                  nr_rrc(7, NR_DL_DCCH, 0,
                         packed("0 0000 00 0 00001 10000000 10:8 0 0000100 00 0 01000 0 10 "
                                "0 110000000000 900:10 0 10 0 1 632448:22 0:11")));
    log_packet_of(&phone, 0xB821, nr_rrc(900, NR_UL_DCCH, 0, hex("0800")));
    assert_string_equal(
        table(phone, "handovers", "technology,source_pci,target_arfcn,target_pci,status"),
        "nr,7,632448,900,ok");
}

/* ---- NAS ---- */

TEST(a_voice_call_is_a_state_until_its_default_bearer_goes)
{
    struct phone phone = {0};
    nas(&phone, 0xB0E2, "62 02 c1 0105 0403696d73 05010a000001");
    nas(&phone, 0xB0E2, "72 00 c5 06 0101 0120");
    nas(&phone, 0xB0E3, "72 00 c6");
    nas(&phone, 0xB0E2, "82 00 c5 06 0102 0120");
    nas(&phone, 0xB0E3, "82 00 c7 1a");
    nas(&phone, 0xB0E2, "62 00 cd 24");
    assert_string_equal(table(phone, "modem_states", "layer,state,duration_s"),
                        "bearer,bearer 6, QCI 5, IMS,0.500000 "
                        "bearer,bearer 7, QCI 1, voice call,0.400000");
    assert_string_equal(table(phone, "procedures", "procedure,status,cause"),
                        "pdn_connectivity,ok, dedicated_bearer,ok, "
                        "dedicated_bearer,rejected,Insufficient resources (#26)");
}

TEST(a_voice_call_does_not_outlast_a_connection_that_stays_away)
{
    struct phone phone = {0};
    nas(&phone, 0xB0E2, "72 00 c5 06 0101 0120");
    rrc(&phone, LTE_DL_DCCH, "0 0101 00 0 00 000 01");
    phone.now_ms += 100000;
    rrc(&phone, LTE_PCCH, "0");
    rrc(&phone, LTE_PCCH, "0");
    struct sheet bearers = where(table_of(phone.log, "modem_states"), "layer", "bearer");
    assert_string_equal(rows_of(bearers, "duration_s,seen"), "0.100000,no_end");
}

TEST(a_session_request_that_the_network_sends_back_is_rejected)
{
    struct phone phone = {0};
    nas(&phone, 0xB80B, "7e0067 01 0006 2e0509c1ffff 1205");
    nas(&phone, 0xB80A, "7e0068 01 0006 2e0509c1ffff 1205 585a");
    assert_string_equal(table(phone, "procedures", "procedure,status,duration_s,cause"),
                        "pdu_session,rejected,0.100000,Payload was not forwarded (#90)");
}

TEST(a_long_cause_stays_whole_and_a_call_for_new_numbers_is_no_failure)
{
    struct phone phone = {0};
    nas(&phone, 0xB0EC, "0752");
    nas(&phone, 0xB0ED, "075c 15");
    nas(&phone, 0xB0EC, "0745 02 53 08");
    assert_string_equal(table(phone, "procedures", "status,trigger"),
                        "aborted, no_end,EPS services and non-EPS services not allowed (#8)");
}

TEST(across_damage_an_accept_is_a_gap_and_a_reject_has_no_duration)
{
    struct phone phone = {0};
    nas(&phone, 0xB0ED, "0748");
    damage(&phone);
    nas(&phone, 0xB0EC, "0749");
    nas(&phone, 0xB0ED, "0748");
    damage(&phone);
    nas(&phone, 0xB0EC, "074b0a");
    nas(&phone, 0xB0ED, "0748");
    damage(&phone);
    phone.now_ms += 100000;
    log_packet_of(&phone, 0x4116, LITERAL("not signalling"));
    log_packet_of(&phone, 0x4116, LITERAL("not signalling"));
    assert_string_equal(table(phone, "procedures", "status,duration_s"), "gap, rejected, gap,");
}

/* ---- The log as a whole ---- */

TEST(only_packets_with_the_same_stamps_are_a_repeat)
{
    struct bytes once = read_file(FIXTURE("journey.qmdl"));
    struct bytes twice = spliced(once, 0, 0, once);
    assert_same_rows(table_of(twice, "procedures"), table_of(once, "procedures"));
    assert_same_rows(table_of(twice, "cell_summary"), table_of(once, "cell_summary"));
    struct phone phone = {0};
    for (uint64_t round = 0; round < 2; round++) {
        phone.now_ms = 5 * round;
        nas(&phone, 0xB0ED, "0748");
        nas(&phone, 0xB0EC, "0749");
    }
    assert_string_equal(table(phone, "procedure_summary", "count"), "2");
}

TEST(the_summary_says_what_share_of_the_packets_was_decoded)
{
    struct phone phone = {0};
    for (int count = 0; count < 3; count++)
        log_packet_of(&phone, 0x4116, LITERAL("not known"));
    assert_contains(output_of("diagconv summary %s", write_file("log", phone.log)),
                    "decoded: 0 of 3 log packets (0%)");
    rrc(&phone, LTE_PCCH, "0");
    assert_contains(output_of("diagconv summary %s", write_file("log", phone.log)),
                    "decoded: 1 of 4 log packets (25%)");
}

TEST(a_stay_keeps_its_time_when_the_clock_is_set_back)
{
    struct phone phone = {.pci = 7};
    const uint64_t times_s[] = {100, 101, 130, 50, 51, 60};
    for (size_t index = 0; index < DC_COUNT(times_s); index++) {
        phone.now_ms = 1000 * times_s[index];
        rrc(&phone, LTE_PCCH, "0");
    }
    assert_string_equal(table(phone, "cell_stays", "stays,total_time_s"), "1,40.000");
    assert_string_equal(table(phone, "findings", "finding,severity"),
                        "The log's clock steps back,note");
}

RUN_TESTS(CASE(only_packets_with_the_same_stamps_are_a_repeat),
          CASE(the_summary_says_what_share_of_the_packets_was_decoded),
          CASE(a_voice_call_does_not_outlast_a_connection_that_stays_away),
          CASE(every_field_of_the_real_logs_is_that_of_tshark),
          CASE(every_field_of_random_messages_is_that_of_tshark),
          CASE(the_real_logs_hold_what_tshark_found_in_them),
          CASE(every_made_up_journey_holds_at_several_seeds),
          CASE(no_hole_adds_a_failure_or_lengthens_a_success),
          CASE(the_real_logs_give_only_true_findings),
          CASE(a_real_log_that_is_joined_to_itself_counts_once),
          CASE(a_message_that_is_cut_has_all_its_values_or_none),
          CASE(an_unknown_extension_is_passed_over_and_a_number_out_of_range_is_not_given),
          CASE(a_handover_has_the_event_and_the_levels_of_the_report_that_led_to_it),
          CASE(a_broken_link_is_told_with_the_neighbour_that_was_stronger),
          CASE(a_failed_handover_is_blamed_on_its_source_and_a_strange_pci_has_no_carrier),
          CASE(a_stronger_neighbour_is_told_though_its_carrier_is_unknown),
          CASE(across_damage_a_return_is_quick_only_if_the_cell_was_seen_shortly_before),
          CASE(a_detach_by_the_network_without_a_cause_is_told_by_its_type),
          CASE(an_old_report_of_a_neighbour_does_not_hide_the_cells_last_level),
          CASE(after_damage_a_measid_stands_for_nothing),
          CASE(reports_and_the_modems_own_measurements_share_one_table),
          CASE(standalone_nr_has_handovers_too),
          CASE(a_voice_call_is_a_state_until_its_default_bearer_goes),
          CASE(a_session_request_that_the_network_sends_back_is_rejected),
          CASE(a_long_cause_stays_whole_and_a_call_for_new_numbers_is_no_failure),
          CASE(across_damage_an_accept_is_a_gap_and_a_reject_has_no_duration),
          CASE(a_stay_keeps_its_time_when_the_clock_is_set_back))
