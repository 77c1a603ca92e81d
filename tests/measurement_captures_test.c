/* The measurements of real modem logs, against what a separate decoder found in them. */
#include "program.h"

#include <jansson.h>
#include <math.h>
#include <stdlib.h>

/* `fields` pairs the other decoder's names with our columns, where they differ. */
static const struct code {
    const char *code, *table, *fields;
} codes[] = {
    {"0xB061", "random_access_triggers", ""},
    {"0xB062", "random_access",
     " contention=contention_based power=preamble_power_dbm backoff=backoff_ms"
     " tc_rnti=temporary_c_rnti ta=timing_advance"},
    {"0xB063", "lte_mac_blocks", " size=size_bytes padding=padding_bytes header=header_bytes"},
    {"0xB064", "lte_mac_blocks", " size=size_bytes padding=padding_bytes header=header_bytes"},
    {"0xB0C1", "mib", " earfcn=arfcn dl_rb=resource_blocks"},
    {"0xB0C2", "lte_serving_cell",
     " dl_earfcn=downlink_earfcn ul_earfcn=uplink_earfcn dl_rb=downlink_bandwidth"
     " ul_rb=uplink_bandwidth"},
    {"0xB0EE", "lte_emm_state", ""},
    {"0xB173", "lte_pdsch_blocks",
     " rv=redundancy_version ndi=new_data crc_ok=crc_passed size=size_bytes rbs=resource_blocks"
     " qm=bits_per_symbol"},
    {"0xB179", "cell_measurements", " kind=role rsrp=rsrp_dbm rsrq=rsrq_db"},
    {"0xB17F", "cell_measurements",
     " earfcn=arfcn rsrp=rsrp_dbm rsrq=rsrq_db rssi=rssi_dbm avg_rsrp=filtered_rsrp_dbm"
     " avg_rsrq=filtered_rsrq_db"},
    {"0xB193", "cell_measurements",
     " earfcn=arfcn rsrp=rsrp_dbm rsrq=rsrq_db rssi=rssi_dbm rsrp0=rsrp_0_dbm rsrp1=rsrp_1_dbm"
     " rsrq0=rsrq_0_db rsrq1=rsrq_1_db rssi0=rssi_0_dbm rssi1=rssi_1_dbm snr0=snr_0_db"
     " snr1=snr_1_db rsrp_filtered=filtered_rsrp_dbm"},
};

/* The other decoder gives these as numbers. */
static const struct {
    const char *column, *name;
    double number;
} names[] = {{"reason", "connection", 0}, {"result", "success", 0}, {"state", "registered", 3},
             {"substate", "normal", 0},   {"rnti_type", "c", 0},    {"rnti_type", "p", 2}};

static const char *column_for(const struct code *code, const char *field)
{
    const char *pair = strstr(code->fields, text_of(" %s=", field));
    const char *column = pair ? strchr(pair, '=') + 1 : field;
    return text_of("%.*s", (int)strcspn(column, " "), column);
}

static double value_of(struct sheet rows, size_t row, const char *column)
{
    if (strcmp(column, "present") == 0)
        return (double)(number(rows, row, "has_message_1") +
                        2 * number(rows, row, "has_message_2") +
                        4 * number(rows, row, "has_message_3"));
    const char *text = cell(rows, row, column);
    for (size_t index = 0; index < DC_COUNT(names); index++) {
        if (strcmp(column, names[index].column) == 0 && strcmp(text, names[index].name) == 0)
            return names[index].number;
    }
    /* Where a raw 0 leaves our cell empty, the other decoder has the floor of the scale. */
    if (!*text && strncmp(column, "rsr", 3) == 0 &&
        strcmp(cell(rows, row, "role"), "detected") != 0)
        return column[3] == 'p' ? -180 : -30;
    char *end = NULL;
    double value = strtod(text, &end);
    assert_string_equal(end, "");
    return value;
}

static void assert_last_row_matches(struct sheet rows, const struct code *code, json_t *last)
{
    const char *field = NULL;
    json_t *value = NULL;
    json_object_foreach(last, field, value)
    {
        const char *column = column_for(code, field);
        if (strcmp(field, "version") == 0)
            continue; /* cell_measurements has no such column */
        if (!json_is_number(value))
            assert_string_equal(cell(rows, rows.rows - 1, column),
                                json_is_null(value) ? "" : json_string_value(value));
        else if (value_of(rows, rows.rows - 1, column) != json_number_value(value))
            give_up("%s: %s is not %g", code->code, column, json_number_value(value));
    }
}

static void assert_code_matches(const struct code *code, json_t *expected)
{
    const char *path = text_of("out/log/%s.csv", code->table);
    struct sheet rows = exists(path) ? read_csv(path) : (struct sheet){0};
    if (rows.rows && strstr(read_text(path), ",code,"))
        rows = where(rows, "code", code->code);
    assert_int_equal(rows.rows, json_integer_value(json_object_get(expected, "rows")));
    assert_last_row_matches(rows, code, json_object_get(expected, "last"));
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(expected, key, value)
    {
        if (strncmp(key, "sum_of_", strlen("sum_of_")) != 0)
            continue;
        const char *column = column_for(code, key + strlen("sum_of_"));
        double sum = 0;
        for (size_t row = 0; row < rows.rows; row++)
            sum += value_of(rows, row, column);
        if (sum != json_number_value(value))
            give_up("%s: %s is %f", code->code, key, sum);
    }
}

static void convert_capture(const char *name)
{
    output_of("rm -rf out; cp -f '%s' log && diagconv convert log -o out --to csv", capture(name));
}

static void assert_log_matches(const char *name, json_t *expected)
{
    json_t *measurements = json_object_get(expected, "measurements");
    size_t compared = 0;
    convert_capture(name);
    for (const struct code *code = codes; code < codes + DC_COUNT(codes); code++) {
        if (strstr(name, "pixel5") && strcmp(code->code, "0xB063") == 0)
            continue; /* the other decoder lacks this version, so a test below checks it */
        assert_code_matches(code, json_object_get(measurements, code->code));
        compared += json_object_get(measurements, code->code) != NULL;
    }
    assert_int_equal(compared, json_object_size(measurements));
    assert_lacks(read_text("out/log/manifest.json"), "_layout_");
}

TEST(real_logs_give_the_expected_rows_last_values_and_sums)
{
    json_t *logs = json_load_file(capture("modem/expected.json"), 0, NULL);
    const char *name = NULL;
    json_t *expected = NULL;
    assert_true(json_object_size(logs) > 0);
    json_object_foreach(logs, name, expected)
    {
        assert_log_matches(name, expected);
    }
    assert_log_matches("diag/attach_sample.dlf",
                       json_object_get(logs, "diag/attach_sample.mi2log"));
    json_decref(logs);
}

static double better(struct sheet rows, size_t row, const char *level, const char *unit)
{
    return fmax(strtod(cell(rows, row, text_of("%s_0_%s", level, unit)), NULL),
                strtod(cell(rows, row, text_of("%s_1_%s", level, unit)), NULL));
}

TEST(each_level_of_a_real_cell_is_that_of_its_better_antenna)
{
    static const char *const logs[] = {"diag/att-iphone.mi2log", "modem/pixel5.qmdl"};
    for (size_t index = 0; index < DC_COUNT(logs); index++) {
        struct sheet rows =
            where(table_of(read_file(capture(logs[index])), "cell_measurements"), "code", "0xB193");
        for (size_t row = 0; row < rows.rows; row++) {
            assert_true(value_of(rows, row, "rsrp_dbm") == better(rows, row, "rsrp", "dbm"));
            assert_true(value_of(rows, row, "rsrq_db") == better(rows, row, "rsrq", "db"));
            assert_true(value_of(rows, row, "rssi_dbm") == better(rows, row, "rssi", "dbm"));
            assert_true(value_of(rows, row, "snr_db") == better(rows, row, "snr", "db"));
        }
    }
}

static uint64_t sum_of(struct sheet rows, const char *column)
{
    uint64_t sum = 0;
    for (size_t row = 0; row < rows.rows; row++)
        sum += number(rows, row, column);
    return sum;
}

TEST(real_download_counts_its_good_blocks_less_their_crc)
{
    convert_capture("modem/data_sample.qmdl");
    struct sheet good =
        where(where(read_csv("out/log/lte_pdsch_blocks.csv"), "rnti_type", "c"), "crc_passed", "1");
    struct sheet seconds = where(read_csv("out/log/throughput.csv"), "direction", "downlink");
    assert_int_equal(sum_of(seconds, "bytes"), sum_of(good, "size_bytes") - 3 * good.rows);
    assert_int_equal(sum_of(seconds, "failed_blocks"), 456);
}

TEST(real_packet_of_another_shape_is_a_note)
{
    assert_contains(output_of("diagconv info --strict '%s'", capture("modem/pixel5.qmdl")),
                    "0xB082 version 48 (1 packet)");
}

TEST(real_mac_blocks_of_version_49_are_blocks_that_the_physical_layer_passed)
{
    const char *columns = "sfn,subframe,harq,size_bytes";
    convert_capture("modem/pixel5.qmdl");
    struct sheet mac = where(read_csv("out/log/lte_mac_blocks.csv"), "code", "0xB063");
    const char *physical = rows_of(read_csv("out/log/lte_pdsch_blocks.csv"), columns);
    assert_true(mac.rows >= 3);
    for (size_t row = 0; row < mac.rows; row++)
        assert_contains(physical, row_of(mac, row, columns));
}

static void assert_radio_table_matches(const char *table, json_t *expected)
{
    const char *path = text_of("out/log/%s.csv", table);
    struct sheet rows = exists(path) ? read_csv(path) : (struct sheet){0};
    assert_int_equal(rows.rows, json_integer_value(json_object_get(expected, "rows")));
    const char *column = NULL;
    json_t *value = NULL;
    json_object_foreach(json_object_get(expected, "sums"), column, value)
    {
        double sum = 0;
        for (size_t row = 0; row < rows.rows; row++)
            sum += strtod(cell(rows, row, column), NULL);
        if (sum != json_number_value(value))
            give_up("%s: the sum of %s is %f", table, column, sum);
    }
    json_object_foreach(json_object_get(expected, "counts"), column, value)
    {
        const char *text = NULL;
        json_t *count = NULL;
        json_object_foreach(value, text, count)
        {
            assert_int_equal(where(rows, column, text).rows, json_integer_value(count));
        }
    }
}

TEST(real_logs_give_the_expected_rows_and_sums_of_the_radio_packets)
{
    static const char *const tables[] = {"link_quality", "lte_pusch_blocks", "channel_quality",
                                         "lte_rlc_pdus", "lte_bearers",      "nr_pdsch_blocks"};
    json_t *logs = json_load_file(capture("modem/radio.json"), 0, NULL);
    const char *name = NULL;
    json_t *expected = NULL;
    assert_true(json_object_size(logs) > 0);
    json_object_foreach(logs, name, expected)
    {
        convert_capture(name);
        for (size_t index = 0; index < DC_COUNT(tables); index++)
            assert_radio_table_matches(tables[index], json_object_get(expected, tables[index]));
        /* These links are all in good order, so nothing may be blamed. */
        if (exists("out/log/findings.csv"))
            assert_lacks(read_text("out/log/findings.csv"), "of the log's seconds");
    }
    json_decref(logs);
}

static void assert_rows_match(const char *name, struct sheet rows, json_t *expected)
{
    assert_int_equal(rows.rows, json_array_size(expected));
    for (size_t row = 0; row < rows.rows; row++) {
        const char *column = NULL;
        json_t *value = NULL;
        json_object_foreach(json_array_get(expected, row), column, value)
        {
            const char *text = cell(rows, row, column);
            bool matches =
                json_is_number(value)
                    ? *text && fabs(strtod(text, NULL) - json_number_value(value)) <= 0.001
                    : strcmp(text, json_is_null(value) ? "" : json_string_value(value)) == 0;
            if (!matches)
                give_up("%s, row %zu: %s is \"%s\"", name, row, column, text);
        }
    }
}

TEST(made_up_logs_of_other_versions_give_their_rows_at_any_seed)
{
    const char *generator = capture("../tools/make_versions.py");
    for (int seed = 1; seed <= (IS_SANITIZED ? 1 : 4); seed++) {
        output_of("rm -rf made out; python3 -B '%s' made --seed %d && diagconv convert made/*.qmdl "
                  "-o out --to csv --strict --set layout.optional=position",
                  generator, seed);
        json_t *logs = json_load_file("made/expected.json", 0, NULL);
        const char *name = NULL;
        json_t *log = NULL;
        assert_true(json_object_size(logs) > 0);
        json_object_foreach(logs, name, log)
        {
            const char *table = NULL;
            json_t *rows = NULL;
            json_object_foreach(json_object_get(log, "tables"), table, rows)
            {
                assert_rows_match(name, read_csv(text_of("out/%s/%s.csv", name, table)), rows);
            }
        }
        json_decref(logs);
    }
}

TEST(serving_cell_of_version_2_is_decoded)
{
    struct sheet cells = table_of(read_file(capture("faults/cell_v2.dlf")), "lte_serving_cell");
    assert_string_equal(rows_of(cells, "pci,downlink_earfcn"), "7,1300 7,1300 7,1300");
}

RUN_TESTS(CASE(real_logs_give_the_expected_rows_last_values_and_sums),
          CASE(each_level_of_a_real_cell_is_that_of_its_better_antenna),
          CASE(real_download_counts_its_good_blocks_less_their_crc),
          CASE(real_mac_blocks_of_version_49_are_blocks_that_the_physical_layer_passed),
          CASE(real_logs_give_the_expected_rows_and_sums_of_the_radio_packets),
          CASE(made_up_logs_of_other_versions_give_their_rows_at_any_seed),
          CASE(real_packet_of_another_shape_is_a_note), CASE(serving_cell_of_version_2_is_decoded))
