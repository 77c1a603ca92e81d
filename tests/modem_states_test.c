/* A modem's states and procedures, and the findings about them. */
#include "modem_packets.h"
#include "program.h"

#define JOURNEY FIXTURE("journey.qmdl")
#define OUTCOMES "procedure,status,duration_s,cause"

/* Something that the modem logs. `digits` is a message, or the EMM state and substate. */
struct step {
    uint16_t code;
    int pdu;
    const char *digits;
};

/* clang-format off */
static const struct step
    connection_request = {0xB0C0, LTE_UL_CCCH, "500000000008"},
    connection_setup = {0xB0C0, LTE_DL_CCCH, "6000"},
    connection_reject = {0xB0C0, LTE_DL_CCCH, "4000"},
    setup_complete = {0xB0C0, LTE_UL_DCCH, "2000"},
    release = {0xB0C0, LTE_DL_DCCH, "2802"},
    report = {0xB0C0, LTE_UL_DCCH, "0800"},
    handover = {0xB0C0, LTE_DL_DCCH, "2008"},
    reconfiguration_complete = {0xB0C0, LTE_UL_DCCH, "1000"},
    after_handover_failure = {0xB0C0, LTE_UL_CCCH, "000000000004"},
    paging = {0xB0C0, LTE_PCCH, "00"},
    system_information = {0xB0C0, LTE_BCCH, "00"},
    attach_request = {0xB0ED, 0, "0741"},
    attach_accept = {0xB0EC, 0, "0742"},
    attach_reject = {0xB0EC, 0, "07440b"},
    authentication_reject = {0xB0EC, 0, "0754"},
    update_request = {0xB0ED, 0, "0748"},
    update_accept = {0xB0EC, 0, "0749"},
    update_complete = {0xB0ED, 0, "074a"},
    update_reject = {0xB0EC, 0, "074b0a"},
    service_request = {0xB0ED, 0, "c7000000"},
    extended_service_request = {0xB0ED, 0, "074c"},
    service_reject = {0xB0EC, 0, "074e16"},
    registered = {0xB0EE, 0, "03 0000"},
    no_cell = {0xB0EE, 0, "03 0300"},
    updating = {0xB0EE, 0, "04 0000"},
    requesting_service = {0xB0EE, 0, "05 0000"},
    nr_setup_request = {0xB821, NR_UL_CCCH, "100000000006"},
    nr_setup = {0xB821, NR_DL_CCCH, "2000"},
    nr_setup_complete = {0xB821, NR_UL_DCCH, "1000"},
    nr_report = {0xB821, NR_UL_DCCH, "0000"},
    nr_release = {0xB821, NR_DL_DCCH, "1000"},
    registration_request = {0xB80B, 0, "7e0041"},
    registration_accept = {0xB80A, 0, "7e0042"},
    registration_reject = {0xB80A, 0, "7e00441b"},
    resume_request = {0xB0C0, LTE_UL_CCCH, "80"},
    resume = {0xB0C0, LTE_DL_DCCH, "60"},
    resume_complete = {0xB0C0, LTE_UL_DCCH, "98"},
    nb_iot_request = {0xB0C0, 50, "20"},
    nb_iot_setup = {0xB0C0, 48, "30"},
    nb_iot_setup_complete = {0xB0C0, 52, "10"},
    gsm_paging = {0x512F, 0, "83 21 03 150621"};
/* clang-format on */

struct logged {
    uint64_t at_ms;
    const struct step *step;
    uint16_t pci;
    uint32_t sim;
    bool is_of_1980; /* `at_ms` counts from the boot, as the modem has no time yet */
};

static struct bytes payload_of(struct logged logged)
{
    const struct step *step = logged.step;
    switch (step->code) {
    case 0xB0C0:
        return lte_rrc(logged.pci, step->pdu, 0, hex(step->digits));
    case 0xB821:
        return nr_rrc(logged.pci, step->pdu, 0, hex(step->digits));
    case 0xB0EE:
        return hex(text_of("02 %s 00f110 00 00 000000 0000 00 00000000", step->digits));
    case 0x512F:
        return hex(step->digits);
    default:
        return step->code > 0xB800 ? nr_nas(step->digits) : lte_nas(step->digits);
    }
}

static struct bytes log_of(const struct logged *steps, size_t count)
{
    struct bytes log = {0};
    for (const struct logged *each = steps; each < steps + count; each++) {
        uint16_t code = each->step->code;
        uint64_t boot_stamp = each->at_ms * 4 / 5 << 16;
        if (each->is_of_1980)
            put_bytes(&log, frame(log_packet(record(code, boot_stamp, payload_of(*each)))));
        else
            put_packet(&log, each->sim, each->at_ms, code, payload_of(*each));
    }
    return log;
}

#define LOG(...)                                                                                   \
    log_of((const struct logged[]){__VA_ARGS__}, DC_COUNT(((const struct logged[]){__VA_ARGS__})))

static const char *outcomes_of(struct bytes log)
{
    return rows_of(table_of(log, "procedures"), OUTCOMES);
}

static const char *layer_of(struct bytes log, const char *layer, const char *columns)
{
    return rows_of(where(table_of(log, "modem_states"), "layer", layer), columns);
}

static const char *findings_of(struct bytes log, const char *options)
{
    return rows_of(table_of(log, text_of("findings %s", options)), "finding,evidence");
}

/* The expected times are those of fixtures/generator/journey.py. */
TEST(the_journey_gives_its_procedures)
{
    assert_string_equal(
        rows_of(table_of(read_file(JOURNEY), "procedures"), "start_s," OUTCOMES ",pci"),
        "1.000000,attach,rejected,0.400000,No suitable cells in tracking area (#15),100 "
        "1.010000,rrc_setup,ok,0.080000,,100 11.000000,attach,ok,0.800000,,101 "
        "11.000000,pdn_connectivity,ok,0.800000,,101 "
        "11.010000,rrc_setup,ok,0.080000,,101 40.000000,service_request,ok,0.150000,,101 "
        "40.010000,rrc_setup,ok,0.080000,,101 60.000000,handover,ok,0.020000,,101 "
        "63.000000,handover,ok,0.020000,,102 91.500000,rrc_reestablishment,ok,0.060000,,102 "
        "119.000000,detach,ok,0.000000,,102");
}

TEST(the_journey_gives_its_connections_and_cells)
{
    struct bytes log = read_file(JOURNEY);
    assert_string_equal(layer_of(log, "rrc", "state,start_s"),
                        "idle,1.010000 connected,1.080000 idle,1.420000 connected,11.080000 "
                        "idle,22.000000 connected,40.080000 reestablishing,91.500000 "
                        "connected,91.550000");
    assert_string_equal(layer_of(log, "cell", "state,duration_s,seen"),
                        "lte 1300/100,10.000000,no_start lte 1300/101,50.020000,whole "
                        "lte 1300/102,3.000000,whole lte 1300/101,27.980000,whole "
                        "lte 1300/102,28.500000,whole");
    assert_contains(layer_of(log, "emm", "state,duration_s"),
                    "registered,50.840000 registered, no cell,0.570000 registered,27.430000");
    assert_string_equal(rows_of(table_of(log, "cell_stays"), "pci,stays,total_time_s"),
                        "101,2,78.000 102,2,31.500 100,1,10.000");
}

TEST(the_journey_gives_its_findings_with_evidence)
{
    const char *findings = findings_of(read_file(JOURNEY), "");
    assert_contains(findings, "LTE attach was rejected: No suitable cells in tracking area (#15),"
                              "It happened to 1 of 2, first at 1.0 s on LTE 1300/100.");
    assert_contains(findings,
                    "The LTE radio link broke: otherFailure,It happened once, first at 91.5 s on "
                    "LTE 1300/101 at -118 dBm. The phone asked LTE 1300/102 for re-establishment.");
    assert_contains(findings, "between LTE 1300/101 and LTE 1300/102: 1, the first at 60.0 s");
    assert_contains(findings,
                    "began at 70.0 s on LTE 1300/101, and lasted 20 s with a mean of -118.0");
    assert_lacks(findings, "attached anew");
    assert_lacks(findings, "lost its LTE cell");
}

TEST(options_and_the_window_decide_what_is_a_finding)
{
    struct bytes log = read_file(JOURNEY);
    assert_contains(findings_of(log, "--set modem_states.weak_below_minus_dbm=105"), "lasted 26 s");
    assert_lacks(findings_of(log, "--set modem_states.weak_for_s=21"), "weak");
    assert_lacks(findings_of(log, "--set modem_states.quick_return_s=3"), "back and forth");
    assert_string_equal(findings_of(log, "--window 5:50"), "");
    assert_string_equal(
        rows_of(table_of(log, "procedure_summary --window 5:50"), "procedure,count"),
        "rrc_setup,2 attach,1 service_request,1 pdn_connectivity,1");
    assert_string_equal(rows_of(table_of(log, "cell_stays --window 62:70"), "pci,total_time_s"),
                        "101,6.980 102,1.020");
}

TEST(the_default_chart_shows_states_and_failures)
{
    output_of("diagconv convert %s -o out", JOURNEY);
    const char *chart = read_text("out/journey.qmdl/gantt.svg");
    assert_contains(chart, "attach rejected: No suitable cells in tracking area (#15)");
    assert_contains(chart, ">lte 1300/102<");
    assert_contains(chart, ">connected<");
}

TEST(a_request_without_an_answer_fails_unless_the_log_ends_first)
{
    assert_string_equal(
        outcomes_of(LOG({0, &attach_request}, {15000, &attach_request}, {105000, &attach_accept},
                        {170000, &update_request}, {170100, &update_request},
                        {170200, &attach_request}, {175000, &paging})),
        "attach,no_answer,, attach,no_answer,, attach,ok,, tracking_area_update,aborted,, "
        "tracking_area_update,aborted,, attach,no_end,,");
    assert_string_equal(outcomes_of(LOG({0, &connection_request}, {500, &connection_request},
                                        {550, &connection_reject}, {1000, &connection_request},
                                        {1050, &connection_setup}, {40000, &paging})),
                        "rrc_setup,no_answer,, rrc_setup,rejected,0.050000, rrc_setup,failed,,");
}

TEST(an_answer_counts_without_its_request_but_not_twice)
{
    struct bytes log = LOG({0, &attach_accept}, {6000, &attach_accept}, {9000, &update_reject});
    assert_string_equal(rows_of(table_of(log, "procedures"), "start_s," OUTCOMES),
                        ",attach,ok,, ,tracking_area_update,rejected,,Implicitly detached (#10)");
    assert_int_equal(table_of(log, "procedures --window 1:5").rows, 0);
}

TEST(a_reject_counts_though_the_release_or_the_state_is_logged_first)
{
    assert_string_equal(
        outcomes_of(LOG({0, &updating}, {0, &update_request}, {100, &release}, {100, &registered},
                        {105, &update_reject}, {5000, &extended_service_request}, {5100, &release},
                        {5105, &service_reject}, {9000, &attach_request},
                        {9200, &authentication_reject})),
        "tracking_area_update,rejected,0.105000,Implicitly detached (#10) "
        "extended_service_request,rejected,0.105000,Congestion (#22) "
        "attach,rejected,0.200000,Authentication reject authentication,rejected,,");
}

TEST(a_service_request_needs_its_bearers_and_is_unknown_without_rrc)
{
    assert_string_equal(outcomes_of(LOG({0, &paging}, {0, &requesting_service},
                                        {0, &service_request}, {10, &setup_complete},
                                        {400, &registered}, {3000, &reconfiguration_complete})),
                        "service_request,no_answer,, rrc_setup,ok,,");
    struct bytes only_nas =
        LOG({0, &requesting_service}, {0, &service_request}, {400, &registered});
    assert_string_equal(outcomes_of(only_nas), "service_request,unknown,,");
    assert_string_equal(findings_of(only_nas, ""), "");
}

TEST(a_handover_fails_if_the_phone_says_so_afterwards)
{
    assert_string_equal(outcomes_of(LOG({0, &handover, 1}, {20, &reconfiguration_complete, 2},
                                        {900, &after_handover_failure, 1})),
                        "handover,failed,0.900000,handoverFailure rrc_reestablishment,no_end,,");
}

TEST(a_target_that_was_never_reached_is_no_change_back_and_forth)
{
    struct bytes failed = LOG({0, &handover, 1}, {20, &reconfiguration_complete, 2},
                              {900, &after_handover_failure, 1});
    assert_lacks(findings_of(failed, ""), "back and forth");
    struct bytes reached = LOG({0, &handover, 1}, {20, &reconfiguration_complete, 2},
                               {500, &handover, 2}, {900, &after_handover_failure, 1});
    assert_contains(findings_of(reached, ""), "back and forth");
}

TEST(a_reestablishment_that_a_new_connection_follows_got_no_answer)
{
    assert_string_equal(outcomes_of(LOG({0, &after_handover_failure}, {2000, &connection_request},
                                        {2050, &connection_setup}, {2060, &setup_complete})),
                        "rrc_reestablishment,no_answer,, rrc_setup,ok,0.060000,");
}

TEST(a_missing_complete_is_no_failure_if_the_connection_goes_on)
{
    assert_string_equal(
        outcomes_of(LOG({0, &connection_request}, {50, &connection_setup}, {5000, &handover},
                        {16000, &release}, {60000, &connection_request})),
        "rrc_setup,unknown,, handover,unknown,, rrc_setup,no_end,,");
}

TEST(an_answer_that_the_modem_did_not_log_is_no_failure)
{
    assert_string_equal(outcomes_of(LOG({0, &updating}, {0, &update_request}, {10, &setup_complete},
                                        {200, &registered}, {210, &update_complete})),
                        "tracking_area_update,ok,0.210000, rrc_setup,ok,,");
    assert_string_equal(
        outcomes_of(LOG({0, &requesting_service}, {0, &service_request}, {10, &setup_complete},
                        {200, &registered}, {9000, &release})),
        "service_request,unknown,, rrc_setup,ok,,");
}

TEST(a_request_that_ends_with_its_connection_or_its_timer_got_no_answer)
{
    assert_contains(outcomes_of(LOG({0, &updating}, {0, &update_request}, {10, &setup_complete},
                                    {200, &release}, {300, &registered}, {9000, &release})),
                    "tracking_area_update,no_answer");
    assert_contains(
        outcomes_of(LOG({0, &updating}, {0, &update_request}, {10, &setup_complete},
                        {300, &registered}, {2000, &connection_request}, {9000, &release})),
        "tracking_area_update,no_answer");
    assert_contains(outcomes_of(LOG({0, &updating}, {0, &update_request}, {10, &setup_complete},
                                    {15000, &registered}, {16000, &release})),
                    "tracking_area_update,no_answer");
}

TEST(a_clock_that_is_set_back_gives_no_wrong_duration)
{
    struct bytes log = LOG({0, &paging}, {1000, &attach_request}, {2000, &paging}, {1500, &paging},
                           {2500, &attach_accept}, {9000, &attach_request}, {9800, &attach_accept},
                           {100000, &paging});
    assert_string_equal(outcomes_of(log), "attach,ok,, attach,ok,0.800000,");
    assert_string_equal(rows_of(table_of(log, "procedure_summary"), "count,timed,mean_duration_s"),
                        "2,1,0.800000");
    assert_string_equal(layer_of(log, "cell", "duration_s"), "100.000000");
}

TEST(no_span_ends_before_it_starts)
{
    struct bytes log =
        LOG({0, &paging, 1}, {10000, &attach_request}, {10000, &paging, 2}, {12000, &paging, 2},
            {5000, &attach_accept}, {6000, &paging, 3}, {20000, &paging, 3});
    assert_string_equal(rows_of(table_of(log, "procedures"), "status,start_s,end_s,duration_s"),
                        "ok,10.000000,12.000000,");
    assert_string_equal(layer_of(log, "cell", "start_s,end_s,seen"),
                        "0.000000,10.000000,no_start 10.000000,12.000000,no_end "
                        "6.000000,20.000000,no_end");
}

#define AFTER_BOOT(at_ms, step)                                                                    \
    {                                                                                              \
        at_ms, &(step), 1, .is_of_1980 = true                                                      \
    }

TEST(procedures_before_the_modem_has_the_time_have_outcomes_and_durations)
{
    struct bytes log = LOG(AFTER_BOOT(7000, attach_request), AFTER_BOOT(22000, attach_request),
                           AFTER_BOOT(23500, attach_accept), {0, &paging, 1}, {1000, &paging, 1});
    assert_string_equal(rows_of(table_of(log, "procedures"), "start_s," OUTCOMES),
                        ",attach,no_answer,, ,attach,ok,1.500000,");
}

TEST(a_state_is_drawn_from_when_the_modem_has_the_time_until_it_reboots)
{
    struct bytes log = LOG(AFTER_BOOT(7000, paging), AFTER_BOOT(8000, registered), {0, &paging, 1},
                           {1000, &paging, 1}, {50000, &paging, 1}, AFTER_BOOT(9000, updating),
                           AFTER_BOOT(9500, registered), {80000, &paging, 1}, {90000, &paging, 1});
    assert_string_equal(layer_of(log, "emm", "state,start_s,duration_s,seen"),
                        "registered,0.000000,50.000000,neither_end "
                        "updating tracking area,,0.500000,whole "
                        "registered,80.000000,10.000000,neither_end");
}

TEST(each_sim_has_its_own_procedures)
{
    struct bytes log = LOG({0, &attach_request, .sim = 1}, {100, &attach_request, .sim = 2},
                           {300, &attach_reject, .sim = 2}, {500, &attach_accept, .sim = 1},
                           {600, &attach_accept, .sim = 77});
    assert_string_equal(rows_of(table_of(log, "procedures"), "subscription,status,duration_s"),
                        "1,ok,0.500000 2,rejected,0.200000");
    assert_contains(output_of("diagconv info log"), "too_many_sims: 1");
    assert_contains(findings_of(log, ""), "first at 0.1 s with SIM 2.");
}

TEST(standalone_nr_has_its_own_connection_and_registration)
{
    struct bytes log =
        LOG({0, &registration_request}, {10, &nr_setup_request, 7}, {40, &nr_setup, 7},
            {50, &nr_setup_complete, 7}, {300, &registration_reject}, {320, &nr_release, 7},
            {20000, &registration_request}, {20500, &registration_accept});
    assert_string_equal(rows_of(table_of(log, "procedures"), "technology," OUTCOMES),
                        "nr,registration,rejected,0.300000,N1 mode not allowed (#27) "
                        "nr,rrc_setup,ok,0.040000, nr,registration,ok,0.500000,");
    assert_string_equal(layer_of(log, "rrc", "technology,state,duration_s"),
                        "nr,idle,0.030000 nr,connected,0.280000 nr,idle,20.180000");
}

TEST(a_resume_shares_the_reject_of_a_setup)
{
    assert_string_equal(
        outcomes_of(LOG({0, &resume_request}, {50, &connection_reject}, {2000, &resume_request},
                        {2050, &resume}, {2060, &resume_complete})),
        "rrc_resume,rejected,0.050000, rrc_resume,ok,0.060000,");
}

TEST(nb_iot_may_take_minutes_to_answer)
{
    assert_string_equal(
        outcomes_of(LOG({0, &attach_request}, {10, &nb_iot_request}, {40000, &nb_iot_setup},
                        {41010, &nb_iot_setup_complete}, {90000, &attach_accept})),
        "attach,ok,90.000000, rrc_setup,ok,41.000000,");
}

TEST(nothing_lasts_across_a_missing_file_of_a_rotated_log)
{
    struct bytes parts[4] = {0};
    for (uint64_t second = 0; second < 400; second++) {
        const struct step *step = second == 199 ? &attach_request : &paging;
        put_bytes(&parts[second / 100], LOG({1000 * second, step, 1}));
    }
    write_file("log_1.qmdl", parts[0]);
    write_file("log_2.qmdl", parts[1]);
    write_file("log_4.qmdl", parts[3]);
    output_of("diagconv convert --merge log_*.qmdl -o out");
    assert_string_equal(rows_of(read_csv("out/merged/modem_states.csv"), "start_s,duration_s,seen"),
                        "0.000000,199.000000,neither_end 300.000000,99.000000,neither_end");
    assert_string_equal(rows_of(read_csv("out/merged/procedures.csv"), OUTCOMES), "attach,gap,,");
}

TEST(a_users_table_keeps_its_name_and_ours_still_feeds_the_analysis)
{
    write_text("mine.xml", "<layout table='signalling' code='0xB0EE'>"
                           "<field name='version' type='u8'/></layout>");
    struct sheet ours = table_of(read_file(JOURNEY), "procedures --layout mine.xml");
    assert_int_equal(ours.rows, 11);
}

TEST(users_layout_of_emm_states_needs_no_substates)
{
    write_text("mine.xml",
               "<layouts><table name='lte_emm_state'/>"
               "<layout table='lte_emm_state' code='0xB0EE'>"
               "<field name='state' type='u8' at='1'><enum value='3' name='registered'/>"
               "<enum value='4' name='busy'/></field><skip/></layout></layouts>");
    struct bytes log = LOG({0, &registered}, {1000, &updating}, {3000, &registered});
    assert_string_equal(rows_of(table_of(log, "modem_states --layout mine.xml"), "state,end_s"),
                        "registered,1.000000 another state,3.000000 registered,3.000000");
}

TEST(handover_from_5g_has_the_5g_cell_as_its_source)
{
    static const struct step from_nr = {0xB821, NR_DL_DCCH, "4000"};
    struct bytes log = LOG({0, &nr_setup, 7}, {1000, &from_nr, 7}, {1005, &handover, 2},
                           {1040, &reconfiguration_complete, 2});
    assert_string_equal(rows_of(table_of(log, "handovers"), "technology,source_pci,status"),
                        "lte,7,ok");
}

TEST(only_a_cell_that_serves_the_phone_is_a_stay)
{
    assert_string_equal(layer_of(LOG({0, &paging, 1}, {1000, &system_information, 2},
                                     {2000, &nr_report, 3}, {3000, &paging, 1}, {4000, &gsm_paging},
                                     {6000, &paging, 4}, {7000, &paging, 4}),
                                 "cell", "state,duration_s,seen"),
                        "lte 66786/1,4.000000,no_start gsm,2.000000,whole "
                        "lte 66786/4,1.000000,no_end");
}

TEST(a_connection_whose_release_is_missing_ends_where_it_was_last_seen)
{
    assert_string_equal(layer_of(LOG({0, &connection_setup}, {10, &setup_complete}, {2000, &report},
                                     {50000, &connection_request}, {50100, &connection_setup},
                                     {51000, &release}, {51005, &report}, {52000, &paging}),
                                 "rrc", "state,duration_s,seen"),
                        "connected,2.000000,no_end idle,0.100000,no_start connected,0.900000,whole "
                        "idle,1.000000,no_end");
}

TEST(lost_service_and_an_attach_without_a_detach_are_findings)
{
    const char *findings = findings_of(LOG({0, &update_request}, {100, &update_accept},
                                           {200, &paging, 1}, {1000, &no_cell}, {31000, &paging, 1},
                                           {32000, &attach_request}, {33000, &attach_accept}),
                                       "");
    assert_contains(findings, "began at 1.0 s on LTE 66786/1, and lasted 30 s");
    assert_contains(findings, "That was so for 1 of 1 attaches, first at 32.0 s");
    assert_lacks(findings, "back and forth");
}

TEST(a_long_silence_is_a_finding)
{
    struct bytes log = LOG({0, &paging}, {1000, &paging}, {599000, &paging}, {600000, &paging},
                           {1500000, &paging}, {1501000, &paging});
    assert_contains(findings_of(log, ""),
                    "or more once. The longest silence began at 600.0 s, and lasted 900 s.");
    assert_string_equal(findings_of(log, "--window 0:500"), "");
    struct bytes out_of_order = LOG({0, &paging}, {500000, &paging}, {1000000, &paging},
                                    {5000, &paging}, {6000, &paging}, {906000, &paging});
    assert_contains(findings_of(out_of_order, ""), "began at 6.0 s, and lasted 900 s.");
}

TEST(a_pause_of_hours_is_no_stay_and_no_failure)
{
    struct bytes log = LOG({0, &paging}, {5000, &attach_request}, {7205000, &paging},
                           {7206000, &attach_request}, {8106000, &paging}, {8107000, &paging});
    assert_string_equal(rows_of(table_of(log, "cell_stays"), "stays,total_time_s"), "2,907.000");
    assert_string_equal(outcomes_of(log), "attach,gap,, attach,gap,,");
    assert_string_equal(
        rows_of(table_of(log, "cell_stays --set modem_states.assumed_for_minutes=120"),
                "stays,total_time_s"),
        "1,8107.000");
}

TEST(a_batch_totals_procedures_and_names_the_log_with_most_failures)
{
    write_file("slow", LOG({0, &attach_request}, {3000, &attach_accept}, {9000, &update_request},
                           {9400, &update_accept}));
    write_file("refused",
               LOG({0, &attach_request}, {100, &attach_reject}, {20000, &attach_request},
                   {21000, &attach_accept}, {29000, &update_request}, {29200, &update_accept}));
    output_of("diagconv convert refused slow -o out");
    struct sheet totals = read_csv(output_of("printf %%s out/*procedure_summary.csv"));
    assert_string_equal(
        rows_of(totals, "procedure,logs,count,failures,mean_duration_s,max_duration_s,worst_input"),
        "attach,2,3,1,2.000000,3.000000,refused tracking_area_update,2,2,0,0.300000,0.400000,slow");
}

/* Counted in the logs with tshark: the requests, and the rejects among their answers. */
TEST(real_logs_give_a_procedure_for_each_request)
{
    struct sheet sprint = table_of(read_file(capture("diag/sprint.mi2log")), "procedure_summary");
    assert_string_equal(rows_of(sprint, "procedure,count"),
                        "rrc_setup,691 rrc_reestablishment,2 handover,78 attach,83 "
                        "tracking_area_update,11 service_request,599 authentication,23 "
                        "pdn_connectivity,166");
    struct sheet cmcc = table_of(read_file(capture("diag/cmcc.mi2log")), "procedures");
    assert_string_equal(rows_of(where(cmcc, "status", "rejected"), "procedure,cause"),
                        "tracking_area_update,Implicitly detached (#10) "
                        "attach,No suitable cells in tracking area (#15)");
}

/* Its secondary carrier is at -121 dBm, and its primary one at -105. */
TEST(a_weak_secondary_carrier_is_no_weak_signal)
{
    struct bytes log = read_file(capture("modem/data_sample.qmdl"));
    assert_string_equal(findings_of(log, "--set modem_states.weak_for_s=1"), "");
    assert_contains(findings_of(log, "--set modem_states.weak_below_minus_dbm=100"),
                    "on LTE 850/279");
}

RUN_TESTS(CASE(a_weak_secondary_carrier_is_no_weak_signal), CASE(the_journey_gives_its_procedures),
          CASE(the_journey_gives_its_connections_and_cells),
          CASE(the_journey_gives_its_findings_with_evidence),
          CASE(options_and_the_window_decide_what_is_a_finding),
          CASE(the_default_chart_shows_states_and_failures),
          CASE(a_request_without_an_answer_fails_unless_the_log_ends_first),
          CASE(an_answer_counts_without_its_request_but_not_twice),
          CASE(a_reject_counts_though_the_release_or_the_state_is_logged_first),
          CASE(a_service_request_needs_its_bearers_and_is_unknown_without_rrc),
          CASE(a_handover_fails_if_the_phone_says_so_afterwards),
          CASE(a_target_that_was_never_reached_is_no_change_back_and_forth),
          CASE(a_clock_that_is_set_back_gives_no_wrong_duration),
          CASE(a_reestablishment_that_a_new_connection_follows_got_no_answer),
          CASE(a_missing_complete_is_no_failure_if_the_connection_goes_on),
          CASE(an_answer_that_the_modem_did_not_log_is_no_failure),
          CASE(a_request_that_ends_with_its_connection_or_its_timer_got_no_answer),
          CASE(no_span_ends_before_it_starts),
          CASE(procedures_before_the_modem_has_the_time_have_outcomes_and_durations),
          CASE(a_state_is_drawn_from_when_the_modem_has_the_time_until_it_reboots),
          CASE(a_pause_of_hours_is_no_stay_and_no_failure), CASE(each_sim_has_its_own_procedures),
          CASE(a_long_silence_is_a_finding), CASE(a_resume_shares_the_reject_of_a_setup),
          CASE(nb_iot_may_take_minutes_to_answer),
          CASE(nothing_lasts_across_a_missing_file_of_a_rotated_log),
          CASE(a_users_table_keeps_its_name_and_ours_still_feeds_the_analysis),
          CASE(standalone_nr_has_its_own_connection_and_registration),
          CASE(users_layout_of_emm_states_needs_no_substates),
          CASE(handover_from_5g_has_the_5g_cell_as_its_source),
          CASE(only_a_cell_that_serves_the_phone_is_a_stay),
          CASE(a_connection_whose_release_is_missing_ends_where_it_was_last_seen),
          CASE(lost_service_and_an_attach_without_a_detach_are_findings),
          CASE(a_batch_totals_procedures_and_names_the_log_with_most_failures),
          CASE(real_logs_give_a_procedure_for_each_request))
