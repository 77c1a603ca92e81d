/* The packets that explain a slow link, the throughput of each layer, and the findings on them. */
#include "modem_packets.h"
#include "poked_packets.h"

static struct bytes link_judgement(uint8_t t310)
{
    return BYTES(16, {0, 1}, {3, 1}, {12, t310});
}

/* One transmission, in version 161. */
static struct bytes pusch(uint64_t bytes, int power_dbm, bool is_repeat)
{
    return BYTES(108, {0, 161}, {1, 1, 9}, {8, is_repeat, 23}, {16, bytes}, {44, 1, 2},
                 {52, (uint64_t)power_dbm & 0x7F, 18});
}

static struct bytes nr_block(uint64_t bytes, bool has_passed)
{
    return BYTES(52, {0, 13}, {2, 3}, {7, 1}, {24, bytes, 5}, {32, has_passed});
}

static struct bytes pdsch(uint64_t bytes, bool has_passed)
{
    return BYTES(44, {0, 48}, {1, 1}, {7, 1}, {8, 1}, {16, has_passed, 7}, {20, bytes}, {24, 2});
}

static struct bytes mac_uplink(uint64_t bytes, uint64_t padding)
{
    return subpacket(8, 1, BYTES(16, {0, 1}, {5, bytes}, {8, padding}));
}

static struct bytes signal_of(int rsrp_dbm, int snr_db)
{
    return subpacket(0x19, 19,
                     BYTES(96, {4, 1}, {32, 16 * (uint64_t)(rsrp_dbm + 180), 12},
                           {72, 10 * (uint64_t)(snr_db + 20)}));
}

struct pdu {
    uint64_t low, high, bytes, status, bearer;
};

/* A subpacket with one PDU, of which `header` is logged. */
static struct bytes rlc(uint16_t code, struct pdu pdu, struct bytes header)
{
    bool is_uplink = code == 0xB092;
    size_t at = is_uplink ? 20 : 16;
    struct bytes body =
        BYTES(at + 7, {0, pdu.bearer}, {2, 10}, {6, pdu.low}, {is_uplink ? 8 : 10, pdu.high},
              {at - 2, 1}, {at + 2, pdu.bytes}, {at + 4, header.length}, {at + 6, pdu.status});
    put_bytes(&body, header);
    return subpacket(is_uplink ? 0x46 : 0x41, 3, body);
}

static struct bytes data_header(uint64_t sn, bool is_segment)
{
    return BYTES(2, {0, 1, 7}, {0, is_segment, 6}, {0, sn >> 8}, {1, sn & 0xFF});
}

static void add(struct bytes *log, uint64_t at_ms, uint16_t code, struct bytes payload)
{
    put_bytes(log, record(code, STAMP(at_ms * 4 / 5), payload));
}

/* ---- Packets ---- */

TEST(link_quality_has_both_error_rates_and_the_state_of_t310)
{
    const char *columns = "sfn,out_of_sync_bler_percent,in_sync_bler_percent,out_of_sync_count,"
                          "in_sync_count,t310_running,t310_expired";
    assert_string_equal(decoded(0xB18A,
                                BYTES(28, {0, 1}, {3, 2}, {4, 994}, {6, 16384}, {8, 8192}, {10, 20},
                                      {12, 1}, {22, 3, 5}, {24, 2}),
                                "link_quality", columns),
                        "994,50,25,20,0,1,0 0,0,0,0,3,0,1");
}

TEST(every_version_of_the_uplink_packet_has_its_own_offsets)
{
    static const struct {
        uint64_t version;
        size_t size, bytes;
        struct poke blocks, repeat, modulation, power; /* with no values */
    } versions[] = {
        {23, 48, 12, {8, 0, 25}, {20, 0, 9}, {16, 0, 26}, {24}},
        {24, 48, 12, {8, 0, 25}, {20, 0, 9}, {16, 0, 26}, {24}},
        {26, 52, 12, {8, 0, 25}, {20, 0, 9}, {16, 0, 26}, {24}},
        {43, 64, 12, {8, 0, 25}, {20, 0, 26}, {20, 0, 15}, {24}},
        {102, 68, 8, {4, 0, 15}, {0, 0, 23}, {20}, {24}},
        {122, 68, 8, {4, 0, 14}, {0, 0, 23}, {20}, {24}},
        {124, 84, 8, {4, 0, 15}, {0, 0, 23}, {20}, {24}},
        {144, 100, 8, {4, 0, 15}, {0, 0, 23}, {36, 0, 2}, {40}},
        {145, 100, 8, {4, 0, 15}, {0, 0, 23}, {36, 0, 2}, {40}},
        {161, 100, 8, {4, 0, 15}, {0, 0, 23}, {36, 0, 2}, {44, 0, 18}},
        {162, 100, 8, {4, 0, 15}, {0, 0, 23}, {36, 0, 2}, {44, 0, 18}},
    };
    struct bytes log = {0};
    for (size_t index = 0; index < DC_COUNT(versions); index++) {
        size_t at = 8 + versions[index].size;
        add(&log, index, 0xB139,
            BYTES(at + versions[index].size, {0, versions[index].version}, {1, 2, 9}, {at, 5711},
                  {at + versions[index].bytes, 900},
                  {at + versions[index].blocks.at, 75, versions[index].blocks.shift},
                  {at + versions[index].repeat.at, 2, versions[index].repeat.shift},
                  {at + versions[index].modulation.at, 3, versions[index].modulation.shift},
                  {at + versions[index].power.at, 128 - 5, versions[index].power.shift}));
    }
    const char *rows =
        rows_of(table_of(log, "lte_pusch_blocks"),
                "sfn,subframe,bytes,resource_blocks,bits_per_symbol,tx_power_dbm,retransmission");
    assert_int_equal(count_of(rows, "0,0,0,0,,0,0 571,1,900,75,6,-5,1"), DC_COUNT(versions));
}

TEST(periodic_report_gives_only_the_value_that_its_type_has)
{
    struct bytes log = {0};
    for (uint64_t type = 1; type <= 4; type++)
        add(&log, type, 0xB14D,
            BYTES(12, {0, 142}, {1, 1, 14}, {1, type, 26}, {4, 9, 19}, {8, 1, 16}));
    add(&log, 5, 0xB14E, BYTES(12, {0, 164}, {1, 2, 14}, {1, 3, 28}, {5, 15, 7}));
    assert_string_equal(rows_of(table_of(log, "channel_quality"), "carrier,cqi,rank"),
                        "1,9, 1,,2 1,9, 2,15,4");
}

TEST(status_report_counts_the_missing_pdus_that_it_lists)
{
    /* The last lists two, of which the first has 30 bits of offsets, all ones. */
    const struct bytes reports[] = {LITERAL("\x00\x14"), LITERAL("\x00\x16\x01\x00"),
                                    LITERAL("\x00\x16\x01\x7F\xFF\xFF\xFF\x80\x60")};
    for (size_t nacks = 0; nacks < DC_COUNT(reports); nacks++)
        assert_string_equal(decoded(0xB092, rlc(0xB092, (struct pdu){0}, reports[nacks]),
                                    "lte_rlc_pdus", "control,sn,nacks,retransmission"),
                            text_of("1,,%zu,0", nacks));
}

TEST(retransmission_is_a_segment_a_duplicate_or_a_pdu_that_its_bearer_awaited)
{
    struct bytes log = {0};
    add(&log, 0, 0xB082, rlc(0xB082, (struct pdu){1020, 4}, data_header(3, false)));
    add(&log, 1, 0xB092, rlc(0xB092, (struct pdu){0}, data_header(1, false)));
    add(&log, 2, 0xB082, rlc(0xB082, (struct pdu){.bearer = 1}, data_header(1, false)));
    add(&log, 3, 0xB082, rlc(0xB082, (struct pdu){1020, 4}, data_header(1, false)));
    add(&log, 4, 0xB082, rlc(0xB082, (struct pdu){2, 2000}, data_header(4, false)));
    add(&log, 5, 0xB082, rlc(0xB082, (struct pdu){0}, data_header(5, false)));
    add(&log, 6, 0xB082, rlc(0xB082, (struct pdu){0}, data_header(600, true)));
    add(&log, 7, 0xB082, rlc(0xB082, (struct pdu){.status = 3}, data_header(7, false)));
    assert_string_equal(rows_of(table_of(log, "lte_rlc_pdus"), "sn,retransmission"),
                        "3,0 1,0 1,0 1,1 4,0 5,0 600,1 7,1");
}

TEST(bearer_has_a_type_and_a_class_only_if_the_packet_names_it)
{
    struct bytes log = {0};
    add(&log, 0, 0xB0E5, BYTES(20, {0, 1}, {1, 1}, {2, 7}, {3, 2}, {10, 1}, {11, 1}));
    add(&log, 1, 0xB0E5, BYTES(20, {0, 1}, {1, 9}, {2, 5}, {3, 1}, {11, 8}));
    add(&log, 2, 0xB0E5, BYTES(20, {0, 1}, {10, 1}, {11, 8}));
    assert_string_equal(rows_of(table_of(log, "lte_bearers"), "bearer,type,state,qci"),
                        "7,dedicated,active,1 5,,activating, ,,inactive,");
}

TEST(nr_block_has_its_slot_size_and_result)
{
    assert_string_equal(
        decoded(0xB887,
                BYTES(52, {0, 13}, {2, 3}, {7, 1}, {16, 1000, 5}, {16, 19, 15}, {20, 800},
                      {24, 150000, 5}, {24, 27, 26}, {28, 217}, {28, 15, 11}, {28, 3, 29}, {32, 1}),
                "nr_pdsch_blocks", "sfn,slot,pci,bytes,mcs,resource_blocks,harq,layers,crc_passed"),
        "1000,19,800,150000,27,217,15,4,1");
}

TEST(mac_blocks_before_a_walk_that_goes_astray_are_kept)
{
    struct bytes payload = BYTES(56, {0, 50}, {4, 3}, {8, 100}, {24, 0xABCDEF01}, {40, 300});
    assert_string_equal(decoded(0xB063, payload, "lte_mac_blocks", "size_bytes"), "100");
    assert_contains(output_of("diagconv info log --format dlf"), "partly_read_layout_packet: 1,");
}

/* A short packet is counted whenever it is walked, so this shows that it is not. */
TEST(packets_are_not_walked_if_nobody_wants_their_table)
{
    const uint16_t codes[] = {0xB18A, 0xB139, 0xB887, 0xB082};
    const struct bytes whole[] = {link_judgement(0), pusch(1, 0, false), nr_block(1, true),
                                  rlc(0xB082, (struct pdu){0}, data_header(0, false))};
    struct bytes log = {0};
    for (size_t index = 0; index < DC_COUNT(codes); index++) {
        add(&log, 10 * index, codes[index], whole[index]);
        add(&log, 10 * index + 5, codes[index],
            bytes_of(whole[index].data, whole[index].length - 1));
    }
    write_file("log", log);
    assert_contains(output_of("diagconv info log"), "short_layout_packet: 4,");
    assert_contains(run("diagconv table log link_quality").err, "short_layout_packet: 1,");
    assert_string_equal(run("diagconv table log log_packets").err, "");
}

/* ---- Throughput ---- */

static const char *throughput_of(struct bytes log)
{
    return rows_of(table_of(log, "throughput_summary"), "technology,direction,layer,bytes");
}

TEST(throughput_comes_from_the_best_layer_that_the_log_has)
{
    struct bytes log = {0};
    add(&log, 0, 0xB082, rlc(0xB082, (struct pdu){.bytes = 100}, data_header(0, false)));
    add(&log, 0, 0xB082, rlc(0xB082, (struct pdu){.bytes = 20}, data_header(1, true)));
    add(&log, 0, 0xB082,
        rlc(0xB082, (struct pdu){.bytes = 100, .status = 3}, data_header(0, false)));
    add(&log, 0, 0xB082, rlc(0xB082, (struct pdu){.bytes = 2}, LITERAL("\x00\x14")));
    add(&log, 0, 0xB092, rlc(0xB092, (struct pdu){.bytes = 50}, data_header(0, false)));
    add(&log, 0, 0xB092, rlc(0xB092, (struct pdu){.bytes = 25}, data_header(0, true)));
    assert_string_equal(throughput_of(log), "lte,downlink,rlc,120 lte,uplink,rlc,50");
    add(&log, 1000, 0xB139, pusch(60, 0, false));
    add(&log, 1000, 0xB139, pusch(60, 0, true));
    add(&log, 1000, 0xB887, nr_block(70000, true));
    add(&log, 1000, 0xB887, nr_block(9000, false));
    assert_string_equal(throughput_of(log),
                        "lte,downlink,rlc,120 lte,uplink,phy,60 nr,downlink,phy,70000");
    add(&log, 2000, 0xB064, mac_uplink(61, 0));
    add(&log, 2000, 0xB173, pdsch(130, true));
    assert_string_equal(rows_of(table_of(log, "throughput"),
                                "time_s,technology,direction,layer,bytes,block_error_percent"),
                        "1.000000,nr,downlink,phy,70000,50.00 2.000000,lte,downlink,phy,130,0.00 "
                        "2.000000,lte,uplink,mac,61,");
}

TEST(lower_layer_stands_in_before_and_after_the_time_that_a_better_one_is_logged)
{
    struct bytes log = {0};
    for (uint64_t second = 0; second < 10; second++) {
        add(&log, 1000 * second, 0xB139, pusch(100, 0, false));
        if (second == 4 || second == 5)
            add(&log, 1000 * second, 0xB064, mac_uplink(100, 0));
    }
    assert_string_equal(rows_of(table_of(log, "throughput"), "time_s,layer"),
                        "0.000000,phy 1.000000,phy 4.000000,mac 5.000000,mac 8.000000,phy "
                        "9.000000,phy");
}

/* ---- Findings ---- */

/* Seconds that are all alike, with 25 blocks of each kind that has a size. */
struct scene {
    int seconds, rsrp_dbm, snr_db, power_dbm;
    uint64_t downlink_bytes, nr_bytes, uplink_bytes, padding_bytes;
    int failures; /* of the 25 */
    uint8_t t310;
};

static struct bytes log_of(const struct scene *scenes, size_t count)
{
    struct bytes log = {0};
    uint64_t ms = 0;
    for (const struct scene *scene = scenes; scene < scenes + count; scene++) {
        for (int step = 0; step < 25 * scene->seconds; step++, ms += 40) {
            bool fails = step % 25 < scene->failures;
            if (scene->rsrp_dbm)
                add(&log, ms, 0xB193, signal_of(scene->rsrp_dbm, scene->snr_db));
            if (scene->downlink_bytes)
                add(&log, ms, 0xB173, pdsch(scene->downlink_bytes, !fails));
            if (scene->nr_bytes)
                add(&log, ms, 0xB887, nr_block(scene->nr_bytes, !fails));
            if (scene->uplink_bytes) {
                add(&log, ms, 0xB139, pusch(scene->uplink_bytes, scene->power_dbm, fails));
                add(&log, ms, 0xB064, mac_uplink(scene->uplink_bytes, scene->padding_bytes));
            }
            if (scene->t310)
                add(&log, ms, 0xB18A, link_judgement(scene->t310));
        }
    }
    return log;
}

static struct sheet findings_of(const struct scene *scenes, size_t count, const char *options)
{
    return table_of(log_of(scenes, count), text_of("findings %s", options));
}

TEST(each_cause_of_a_slow_link_is_found_alone_and_none_where_the_log_cannot_tell)
{
    static const struct {
        struct scene scene;
        const char *finding;
    } cases[] = {
        {{4, -118, 0, .downlink_bytes = 100}, "The LTE link was limited by a weak signal"},
        {{4, -80, -2, .downlink_bytes = 100}, "The LTE link was limited by interference"},
        {{4, .power_dbm = 27, .uplink_bytes = 100}, "The LTE uplink ran at the phone's full power"},
        {{4, .downlink_bytes = 100, .failures = 8}, "The LTE downlink needed many retransmissions"},
        {{4, .nr_bytes = 100, .failures = 8}, "The 5G downlink needed many retransmissions"},
        {{4, .uplink_bytes = 100, .failures = 8}, "The LTE uplink needed many retransmissions"},
        {{4, -80, 20, .downlink_bytes = 10, .uplink_bytes = 9000, .padding_bytes = 8900},
         "The LTE uplink had little or no data to send"},
        /* Padding says nothing beside an upload, a 5G download, or an unknown downlink. */
        {{4, .downlink_bytes = 10, .uplink_bytes = 9000, .padding_bytes = 900}, ""},
        {{4, .downlink_bytes = 10, .nr_bytes = 9000, .uplink_bytes = 100, .padding_bytes = 60}, ""},
        {{4, .uplink_bytes = 100, .padding_bytes = 60}, ""},
        {{1, .t310 = 1}, "The LTE link fell out of sync"},
        /* A healthy link, with the errors that a network aims for. */
        {{4, -80, 20, 10, .downlink_bytes = 9000, .uplink_bytes = 100, .padding_bytes = 60,
          .failures = 3},
         ""},
        /* A low rate alone may be a full cell as well as an idle user. */
        {{4, -80, 20, .downlink_bytes = 10}, ""},
        /* An idle phone has no link to be slow. */
        {{4, -80, -2}, ""},
        /* Between weak and strong, poor quality may have either cause. */
        {{4, -105, -2, .downlink_bytes = 100}, ""},
        {{4, -115, 12, .downlink_bytes = 100}, ""},
        {{2, -80, -2, 27, .uplink_bytes = 100}, ""},
    };
    for (size_t index = 0; index < DC_COUNT(cases); index++)
        assert_string_equal(rows_of(findings_of(&cases[index].scene, 1, ""), "finding"),
                            cases[index].finding);
}

TEST(finding_counts_its_stretches_and_gives_the_figures_of_the_longest)
{
    const struct scene scenes[] = {{2, -80, 20, .downlink_bytes = 100},
                                   {3, -80, 1, .downlink_bytes = 100},
                                   {1},
                                   {5, -90, -4, .downlink_bytes = 100}};
    struct sheet found = findings_of(scenes, DC_COUNT(scenes), "");
    assert_string_equal(rows_of(found, "severity,count,evidence"),
                        "warning,2,In 8 of the log's seconds. The clearest case is between 6 s and "
                        "11 s: mean RSRP -90.0 dBm, mean SNR -4.0 dB.");
    assert_int_equal(number(found, 0, "start_s"), 2);
    assert_int_equal(number(found, 0, "duration_s"), 3);
    assert_string_equal(rows_of(findings_of(scenes, DC_COUNT(scenes), "--window 0:5"), "count"),
                        "1");
}

TEST(stretch_that_was_logged_twice_counts_once_in_throughput)
{
    struct bytes log = log_of(&(struct scene){80, .downlink_bytes = 100, .uplink_bytes = 10}, 1);
    put_bytes(&log, bytes_of(log.data, log.length));
    add(&log, 80000, 0xB173, pdsch(7, true));
    assert_string_equal(throughput_of(log), "lte,downlink,phy,200007 lte,uplink,mac,20000");
}

TEST(padding_says_nothing_in_a_log_that_shows_5g)
{
    const struct scene idle = {4, .downlink_bytes = 10, .uplink_bytes = 100, .padding_bytes = 60};
    struct bytes log = log_of(&idle, 1);
    assert_contains(rows_of(table_of(log, "findings"), "finding"), "little or no data");
    add(&log, 4000, 0xB821, nr_rrc(1, NR_UL_DCCH, 0, hex("0000")));
    assert_string_equal(rows_of(table_of(log, "signalling"), "technology"), "nr");
    assert_int_equal(table_of(log, "findings").rows, 0);
}

TEST(link_that_broke_is_told_with_its_cause)
{
    const struct scene scenes[] = {{2, -105, 5, .t310 = 1}, {1}, {1, -125, -8, .t310 = 2}};
    assert_contains(rows_of(findings_of(scenes, DC_COUNT(scenes), ""), "evidence"),
                    "between 3 s and 4 s: T310 ran out and the link broke, with a weak signal");
}

RUN_TESTS(CASE(link_quality_has_both_error_rates_and_the_state_of_t310),
          CASE(every_version_of_the_uplink_packet_has_its_own_offsets),
          CASE(periodic_report_gives_only_the_value_that_its_type_has),
          CASE(status_report_counts_the_missing_pdus_that_it_lists),
          CASE(retransmission_is_a_segment_a_duplicate_or_a_pdu_that_its_bearer_awaited),
          CASE(bearer_has_a_type_and_a_class_only_if_the_packet_names_it),
          CASE(nr_block_has_its_slot_size_and_result),
          CASE(mac_blocks_before_a_walk_that_goes_astray_are_kept),
          CASE(packets_are_not_walked_if_nobody_wants_their_table),
          CASE(throughput_comes_from_the_best_layer_that_the_log_has),
          CASE(lower_layer_stands_in_before_and_after_the_time_that_a_better_one_is_logged),
          CASE(each_cause_of_a_slow_link_is_found_alone_and_none_where_the_log_cannot_tell),
          CASE(finding_counts_its_stretches_and_gives_the_figures_of_the_longest),
          CASE(stretch_that_was_logged_twice_counts_once_in_throughput),
          CASE(padding_says_nothing_in_a_log_that_shows_5g),
          CASE(link_that_broke_is_told_with_its_cause))
