/* The shipped layouts and what is summed up from them, on packets that are built bit by bit. */
#include "poked_packets.h"

/* ---- Signal ---- */

TEST(every_version_of_the_antenna_packet_has_its_own_offsets)
{
    static const struct {
        uint8_t version;
        size_t first, size;
        struct poke rsrp, rsrq, rssi; /* with no values */
        size_t snr;
    } versions[] = {
        {19, 8, 88, {24, 0, 12}, {32, 0, 20}, {40}, 64},
        {22, 8, 120, {28, 0, 12}, {40, 0, 10}, {52}, 76},
        {36, 8, 128, {32}, {44}, {56}, 80},
        {48, 12, 140, {36}, {48}, {60}, 92},
        {50, 12, 140, {36}, {48}, {60}, 92},
        {24, 8, 92, {24, 0, 12}, {32, 0, 20}, {40}, 64},
    };
    for (size_t index = 0; index < DC_COUNT(versions); index++) {
        uint8_t version = versions[index].version;
        size_t first = versions[index].first;
        size_t second = first + versions[index].size;
        struct bytes body =
            BYTES(second + versions[index].size, {0, 1300}, {4, 2}, {first, 7}, {first, 1, 12},
                  {second, 8}, {second, 1, 9},
                  {second + versions[index].rsrp.at, 1281, versions[index].rsrp.shift},
                  {second + versions[index].rsrq.at, 320, versions[index].rsrq.shift},
                  {second + versions[index].rssi.at, 648}, {second + versions[index].snr, 150},
                  {second + versions[index].snr, 199, 9});
        assert_string_equal(decoded(0xB193, subpacket(0x19, version, body), "cell_measurements",
                                    "cell,role,carrier,rsrp_dbm,rsrq_db,rssi_dbm,snr_db"),
                            "lte 1300/7,serving,0,,,, "
                            "lte 1300/8,neighbour,1,-99.9375,-10,-69.5,-0.1");
    }
}

TEST(newer_antenna_packets_have_a_lead_and_only_the_snr_whose_place_is_known)
{
    static const struct {
        uint8_t version;
        size_t size;
        const char *rows;
    } versions[] = {{50, 164, "7,,-100, 8,,,"},
                    {56, 164, "7,,-100, 8,,,"},
                    {59, 148, "7,serving,-100, 8,neighbour,,"},
                    {60, 148, "7,serving,-100,1.1 8,neighbour,,"},
                    {66, 144, "7,serving,-100, 8,neighbour,,"}};
    for (size_t index = 0; index < DC_COUNT(versions); index++) {
        size_t size = versions[index].size;
        struct bytes body = BYTES(8 + 2 * size, {4, 2}, {16, 0x8000 | 7}, {16 + 32, 640, 12},
                                  {16 + 36, 1280}, {16 + 92, 330}, {16 + 100, 491}, {16 + size, 8});
        assert_string_equal(decoded(0xB193, subpacket(0x19, versions[index].version, body),
                                    "cell_measurements", "pci,role,rsrp_dbm,snr_db"),
                            versions[index].rows);
    }
}

TEST(body_whose_size_fits_no_known_shape_gives_no_row)
{
    struct bytes log = record(0xB193, STAMP(0), subpacket(0x19, 50, BYTES(160, {4, 1})));
    put_bytes(&log, record(0xB193, STAMP(1), subpacket(0x19, 59, BYTES(172, {4, 1}))));
    const char *info = output_of("diagconv info --strict %s", write_file("log", log));
    assert_contains(info, "0xB193 version 50 with body_bytes 160 (1 packet), "
                          "0xB193 version 59 with body_bytes 172 (1 packet)");
    assert_lacks(info, "cell_measurements");
}

TEST(connected_packet_gives_serving_neighbour_and_detected_cells)
{
    assert_string_equal(decoded(0xB179,
                                BYTES(56, {0, 3}, {4, 0xF9}, {8, 1300}, {10, 7}, {14, 1280},
                                      {18, 320}, {22, 1}, {23, 1}, {24, 8}, {26, 1120}, {36, 9}),
                                "cell_measurements", "role,carrier,arfcn,pci,rsrp_dbm,rsrq_db"),
                        "serving,1,1300,7,-100,-10 neighbour,1,1300,8,-110, detected,1,1300,9,,");
}

TEST(idle_packets_give_the_serving_cell_and_its_neighbours)
{
    const char *columns = "role,arfcn,pci,rsrp_dbm,rsrq_db,rssi_dbm";
    for (size_t version = 4, base = 8; version <= 5; version++, base += 4) {
        size_t after_earfcn = version == 4 ? 6 : 8;
        assert_string_equal(decoded(0xB17F,
                                    BYTES(40, {0, version}, {4, 6300}, {after_earfcn, 0xFE00 | 214},
                                          {base, 1280}, {base + 8, 320}, {base + 12, 640, 10}),
                                    "cell_measurements", columns),
                            "serving,6300,214,-100,-10,-70");
        assert_string_equal(decoded(0xB180,
                                    BYTES(base + 64, {0, version}, {4, 6300}, {after_earfcn, 2, 6},
                                          {base, 1}, {base + 32, 2}, {base + 32, 640, 9},
                                          {base + 32, 1280, 20}, {base + 40, 320, 12}),
                                    "cell_measurements", columns),
                            "neighbour,6300,1,,, neighbour,6300,2,-100,-10,-70");
    }
}

TEST(every_version_of_the_nr_packet_steps_over_its_beams)
{
    static const struct {
        uint64_t major, minor;
        size_t count_at, first, size, cells_at, beam;
    } versions[] = {{2, 6, 4, 8, 32, 4, 44},
                    {2, 7, 4, 16, 32, 4, 44},
                    {2, 9, 8, 20, 32, 5, 44},
                    {2, 10, 8, 20, 32, 5, 84},
                    {3, 0, 8, 20, 40, 5, 84}};
    for (size_t index = 0; index < DC_COUNT(versions); index++) {
        size_t carrier = versions[index].first;
        size_t cell = carrier + versions[index].size;
        size_t other_carrier = cell + 16 + 2 * versions[index].beam;
        size_t other_cell = other_carrier + versions[index].size;
        struct bytes payload =
            BYTES(other_cell + 16, {0, versions[index].minor}, {2, versions[index].major},
                  {versions[index].count_at, 2}, {carrier, 641760},
                  {carrier + versions[index].cells_at, 1}, {carrier + 6, 704}, {cell, 704},
                  {cell + 4, 2}, {cell + 8, (uint32_t)-12224}, {cell + 12, (uint32_t)-1408},
                  {other_carrier, 431070}, {other_carrier + versions[index].cells_at, 1},
                  {other_carrier + 6, 0xFFFF}, {other_cell, 9});
        assert_string_equal(
            decoded(0xB97F, payload, "cell_measurements", "cell,role,rsrp_dbm,rsrq_db"),
            "nr 641760/704,serving,-95.5,-11 nr 431070/9,neighbour,,");
    }
}

TEST(nr_packet_tells_its_carrier_from_version_2_9_on)
{
    struct bytes payload = BYTES(164, {0, 9}, {2, 2}, {8, 3}, {24, 0}, {25, 1}, {72, 1}, {73, 1},
                                 {120, 0xFF}, {121, 1});
    assert_string_equal(decoded(0xB97F, payload, "cell_measurements", "technology,carrier"),
                        "nr,0 nr,1 nr,");
}

/* ---- Cell and state ---- */

TEST(nr_serving_cell_is_found_in_every_version)
{
    static const size_t versions[][4] = {{0, 4, 4, 6}, {3, 0, 4, 14}, {3, 2, 7, 17}, {3, 3, 7, 17}};
    for (size_t index = 0; index < DC_COUNT(versions); index++) {
        const size_t *version = versions[index]; /* major, minor, where the PCI is, and the rest */
        size_t at = version[3];
        struct bytes payload =
            BYTES(at + 32, {0, version[1]}, {2, version[0]}, {version[2], 669}, {at, 641760},
                  {at + 8, 90}, {at + 12, 1ULL << 35}, {at + 20, 262}, {at + 22, 2}, {at + 23, 1},
                  {at + 26, 70000}, {at + 30, 78});
        assert_string_equal(
            decoded(0xB823, payload, "nr_serving_cell",
                    "version,pci,downlink_arfcn,downlink_bandwidth_mhz,cell_id,plmn,tac,band"),
            text_of("%zu.%zu,669,641760,90,34359738368,262-01,70000,78", version[0], version[1]));
    }
}

TEST(master_information_of_lte_and_nr_shares_a_table)
{
    const char *columns = "technology,pci,arfcn,sfn,resource_blocks";
    assert_string_equal(
        decoded(0xB0C1, BYTES(9, {0, 1}, {1, 256}, {3, 1300}, {5, 84}, {8, 100}), "mib", columns),
        "lte,256,1300,84,100");
    assert_string_equal(decoded(0xB822,
                                BYTES(14, {2, 2}, {4, 336}, {6, 372750}, {10, 0xFC00 | 798}), "mib",
                                columns),
                        "nr,336,372750,798,");
}

TEST(emm_substate_is_named_by_its_state)
{
    assert_string_equal(decoded(0xB0EE,
                                BYTES(19, {0, 2}, {1, 1}, {2, 2}, {4, 0x140013}, {7, 1},
                                      {9, 0xFFFFFF}, {12, 65360}, {14, 22}, {15, 3231055223}),
                                "lte_emm_state", "state,substate,plmn,guti_plmn,mme_group,m_tmsi"),
                        "deregistered,attach_needed,310-410,,65360,");
}

TEST(random_access_has_the_cells_answer_only_if_it_came)
{
    static const size_t versions[][3] = {
        {2, 0, 8}, {4, 0, 9}, {3, 2, 10}, {49, 2, 10}, {50, 2, 13}};
    const char *columns = "result,preamble,preamble_power_dbm,temporary_c_rnti,timing_advance";
    for (size_t index = 0; index < DC_COUNT(versions); index++) {
        size_t at = versions[index][1];
        size_t answer = versions[index][2];
        struct bytes body = BYTES(20, {at, 1}, {at + 3, 7}, {at + 4, 27}, {at + 6, (uint16_t)-104},
                                  {answer + 3, 6691}, {answer + 5, 4});
        assert_string_equal(decoded(0xB062, subpacket(6, (uint8_t)versions[index][0], body),
                                    "random_access", columns),
                            "success,27,-104,6691,4");
    }
    assert_string_equal(decoded(0xB062, subpacket(6, 2, BYTES(16, {1, 1}, {3, 1}, {11, 99})),
                                "random_access", columns),
                        "failed_at_message_2,0,0,,");
    assert_string_equal(
        decoded(0xB061, subpacket(5, 2, BYTES(4, {2, 4})), "random_access_triggers", "reason"),
        "handover");
}

TEST(position_is_decoded_only_if_asked_for)
{
    const uint64_t half = 0x3FE0000000000000; /* 0.5 as a double: 28.6478898 degrees */
    struct bytes payload = BYTES(291, {0, 10}, {5, 2}, {23, 2356}, {40, half}, {56, 0x42C80000});
    assert_string_equal(decoded(0x1476, payload, "position --set layout.optional=position",
                                "source,gps_week,latitude_deg,height_m"),
                        "kalman,2356,28.6478898,100");
    assert_lacks(output_of("diagconv info log --format dlf"), "position");
    assert_refused(run("diagconv info log --format dlf --set layout.optional=nowhere"), 1,
                   "optional/nowhere.xml");
}

/* ---- Bad input ---- */

TEST(unknown_version_is_a_note_that_names_code_and_version)
{
    struct bytes log = record(0xB193, STAMP(0), subpacket(0x19, 37, BYTES(200, {4, 1})));
    put_bytes(&log, record(0xB97F, STAMP(1), BYTES(200, {0, 8}, {2, 2})));
    put_bytes(&log, record(0xB97F, STAMP(2), BYTES(200, {0, 8}, {2, 2})));
    put_bytes(&log, record(0xB0C2, STAMP(3), BYTES(29, {0, 4})));
    put_bytes(&log, record(0xB17F, STAMP(4), BYTES(40, {0, 5}, {4, 3, 18})));
    const char *info = output_of("diagconv info --strict %s", write_file("log", log));
    assert_contains(info, "0xB193 version 37 (1 packet), 0xB97F version 2.8 (2 packets), "
                          "0xB0C2 version 4 (1 packet), 0xB17F version 5 with earfcn_excess 3");
    assert_contains(info, "5, 745 bytes, first at offsets 0, 228, 440, 652, 693");
    assert_lacks(info, "cell_measurements");
}

TEST(any_number_of_unknown_versions_is_counted_in_one_note)
{
    struct bytes log = {0};
    for (uint64_t version = 100; version < 200; version++)
        put_bytes(&log, record(0xB0C2, STAMP(version), BYTES(8, {0, version})));
    const char *info = output_of("diagconv info --strict %s", write_file("log", log));
    assert_contains(info, "version_without_layout: 100, 2000 bytes");
    assert_contains(info, "version 123 (1 packet), others");
}

TEST(length_that_passes_the_end_costs_that_packet_alone)
{
    struct bytes good = subpacket(0x19, 19, BYTES(96, {4, 1}, {8, 7}));
    struct bytes log = record(0xB193, STAMP(0), good);
    put_bytes(&log, record(0xB193, STAMP(1), subpacket(0x19, 19, BYTES(96, {4, 2}))));
    put_bytes(&log, record(0xB193, STAMP(2), spliced(good, 14, 1, LITERAL("\xFF"))));
    put_bytes(&log, record(0xB193, STAMP(3), spliced(good, 14, 1, LITERAL("\3"))));
    put_bytes(&log, record(0xB193, STAMP(4), good));
    assert_string_equal(rows_of(table_of(log, "cell_measurements"), "packet,pci"), "0,7 4,7");
    assert_string_equal(problems_of(log), "short_layout_packet:3@124+372");
}

TEST(damaged_packets_are_decoded_or_counted)
{
    struct bytes drive = read_file(FIXTURE("drive.dlf"));
    struct bytes log = {0};
    for (uint64_t seed = 1, round = 0; round < 20; round++) {
        for (size_t at = 0, length; at < drive.length; at += length) {
            length = drive.data[at] | (size_t)drive.data[at + 1] << 8;
            struct bytes packet = bytes_of(drive.data + at, length);
            packet.data[12 + random_below(&seed, length - 12)] = (uint8_t)random_below(&seed, 256);
            packet.data[4] = (uint8_t)round; /* in the stamp, so that no packet repeats another */
            put_bytes(&log, packet);
        }
    }
    output_of("diagconv convert %s --to csv,html,perfetto -o out", write_file("log", log));
    struct sheet cells = read_csv("out/log/cell_summary.csv");
    uint64_t measurements = 0;
    for (size_t row = 0; row < cells.rows; row++)
        measurements += number(cells, row, "measurements");
    struct sheet rows = read_csv("out/log/cell_measurements.csv");
    assert_int_equal(measurements, rows.rows - where(rows, "cell", "").rows);
}

/* ---- Sums ---- */

static struct bytes pdsch_block(uint64_t steps, uint8_t version, uint64_t size, bool passed,
                                uint8_t rnti_type)
{
    size_t block = version < 36 ? 10 : 16;
    return record(0xB173, STAMP(steps),
                  BYTES(44, {0, version}, {1, 1}, {8, 1}, {block, passed, 7},
                        {block + 1, rnti_type}, {block + (version < 36 ? 2 : 4), size}));
}

static struct bytes mac_downlink_block(uint64_t steps, uint64_t size)
{
    return record(0xB063, STAMP(steps), subpacket(7, 4, BYTES(16, {0, 1}, {9, size})));
}

#define SECOND_COLUMNS "time_s,direction,bytes,mbps,block_error_percent"

TEST(throughput_counts_good_blocks_of_own_data_less_their_crc)
{
    struct bytes log = pdsch_block(0, 24, 1003, true, 0);
    put_bytes(&log, pdsch_block(1, 16, 503, true, 0));
    put_bytes(&log, pdsch_block(2, 24, 9000, false, 0));
    put_bytes(&log, pdsch_block(3, 24, 9000, true, 5));
    put_bytes(&log, pdsch_block(800, 48, 125, true, 0));
    put_bytes(&log, pdsch_block(799, 48, 500, true, 0));
    put_bytes(&log, mac_downlink_block(1600, 125));
    put_bytes(&log, record(0xB064, STAMP(2800), subpacket(8, 1, BYTES(16, {0, 1}, {5, 250}))));
    assert_string_equal(rows_of(table_of(log, "throughput"), SECOND_COLUMNS),
                        "0.000000,downlink,2000,0.016000,25.00 1.000000,downlink,125,0.001000,0.00 "
                        "3.000000,uplink,250,0.004000,");
    assert_string_equal(rows_of(table_of(log, "throughput_summary"),
                                "direction,bytes,active_s,max_mbps,block_error_percent"),
                        "downlink,2125,2,0.016,20.00 uplink,250,0.5,0.004,");
    assert_lacks(output_of("diagconv info --strict log"), "throughput_may_hold_crc");
}

TEST(downlink_comes_from_the_mac_layer_where_the_physical_one_is_not_logged)
{
    struct bytes log = mac_downlink_block(0, 100);
    put_bytes(&log, mac_downlink_block(400, 25));
    assert_string_equal(rows_of(table_of(log, "throughput"), SECOND_COLUMNS),
                        "0.000000,downlink,125,0.002000,");
}

TEST(rate_is_over_the_part_of_a_second_that_the_log_covers)
{
    struct bytes log = mac_downlink_block(0, 500);
    put_bytes(&log, mac_downlink_block(1000, 750));
    assert_string_equal(rows_of(table_of(log, "throughput"), "duration_s,mbps"),
                        "1.000000,0.004000 0.250000,");
    const char *totals = "active_s,mean_mbps,max_mbps";
    assert_string_equal(rows_of(table_of(log, "throughput_summary"), totals), "1,0.004,0.004");
    put_bytes(&log, mac_downlink_block(1400, 750));
    assert_string_equal(rows_of(table_of(log, "throughput"), "duration_s,mbps"),
                        "1.000000,0.004000 0.750000,0.016000");
}

TEST(size_that_may_hold_a_crc_is_counted_with_a_note)
{
    struct bytes log = pdsch_block(0, 36, 1000, true, 0);
    put_bytes(&log, pdsch_block(1, 5, 1000, true, 0));
    assert_string_equal(rows_of(table_of(log, "throughput"), "bytes"), "2000");
    assert_contains(output_of("diagconv info --strict log"), "throughput_may_hold_crc: 2,");
}

TEST(subscriptions_have_a_throughput_each)
{
    struct bytes log = {0};
    const struct bytes records[] = {pdsch_block(0, 48, 100, true, 0), mac_downlink_block(1, 7)};
    for (size_t index = 0; index < DC_COUNT(records); index++) {
        struct bytes wrapped = BYTES(8, {0, 0x98}, {1, 1}, {4, index + 1});
        put_bytes(&wrapped, log_packet(records[index]));
        put_bytes(&log, frame(wrapped));
    }
    assert_string_equal(rows_of(table_of(log, "throughput"), "subscription,bytes"), "1,100 2,7");
}

TEST(seconds_add_up_when_there_are_more_than_memory_holds)
{
    enum { SECONDS = 4200 };
    struct bytes log = {0};
    for (uint64_t second = 0; second < SECONDS; second++) {
        put_bytes(&log, pdsch_block(800 * second + 800, 48, 1, true, 0));
        put_bytes(&log, pdsch_block(800 * second + 799, 48, 2, true, 0));
    }
    /* Time counts from the first stamp, so each step back lands in the second before. */
    struct sheet seconds = table_of(log, "throughput");
    assert_int_equal(seconds.rows, SECONDS + 1);
    assert_int_equal(where(seconds, "bytes", "3").rows, SECONDS - 1);
    assert_string_equal(row_of(seconds, 0, "time_s,bytes"), "-0.001250,2");
}

/* In the drive, cell 101 falls from -85 dBm by 1 dB a second, and 102 rises so from -104. */
TEST(cell_summary_gives_each_cell_and_role_with_serving_cells_first)
{
    struct bytes drive = read_file(FIXTURE("drive.dlf"));
    const char *columns = "cell,role,measurements,mean_rsrp_dbm,min_rsrp_dbm,mean_snr_db";
    assert_string_equal(rows_of(table_of(drive, "cell_summary --strict"), columns),
                        "nr 641760/500,serving,20,-95.00,-95.00, "
                        "lte 1300/101,serving,20,-89.50,-94.00,15.50 "
                        "lte 1300/102,serving,20,-89.50,-94.00,15.50 "
                        "lte 1300/101,neighbour,10,-99.50,-104.00, "
                        "lte 1300/102,neighbour,10,-99.50,-104.00,");
    struct sheet first = where(table_of(drive, "cell_summary --window 0:1.9"), "pci", "101");
    assert_string_equal(rows_of(first, columns), "lte 1300/101,serving,4,-85.50,-86.00,19.50");
}

RUN_TESTS(CASE(every_version_of_the_antenna_packet_has_its_own_offsets),
          CASE(newer_antenna_packets_have_a_lead_and_only_the_snr_whose_place_is_known),
          CASE(body_whose_size_fits_no_known_shape_gives_no_row),
          CASE(connected_packet_gives_serving_neighbour_and_detected_cells),
          CASE(idle_packets_give_the_serving_cell_and_its_neighbours),
          CASE(every_version_of_the_nr_packet_steps_over_its_beams),
          CASE(nr_serving_cell_is_found_in_every_version),
          CASE(master_information_of_lte_and_nr_shares_a_table),
          CASE(emm_substate_is_named_by_its_state),
          CASE(random_access_has_the_cells_answer_only_if_it_came),
          CASE(nr_packet_tells_its_carrier_from_version_2_9_on),
          CASE(position_is_decoded_only_if_asked_for),
          CASE(unknown_version_is_a_note_that_names_code_and_version),
          CASE(any_number_of_unknown_versions_is_counted_in_one_note),
          CASE(length_that_passes_the_end_costs_that_packet_alone),
          CASE(damaged_packets_are_decoded_or_counted),
          CASE(throughput_counts_good_blocks_of_own_data_less_their_crc),
          CASE(downlink_comes_from_the_mac_layer_where_the_physical_one_is_not_logged),
          CASE(rate_is_over_the_part_of_a_second_that_the_log_covers),
          CASE(size_that_may_hold_a_crc_is_counted_with_a_note),
          CASE(subscriptions_have_a_throughput_each),
          CASE(seconds_add_up_when_there_are_more_than_memory_holds),
          CASE(cell_summary_gives_each_cell_and_role_with_serving_cells_first))
