#include "seconds.h"

#include "message_feed.h"

/* A phone of the usual power class 3 can send with no more than this (3GPP TS 36.101, 6.2.2). */
enum { FULL_POWER_DBM = 23 };

/* Every source has these columns, and its own follow them. Only messages have no offset. */
enum { TIME, UTC, SUBSCRIPTION, OFFSET, OWN };

static const struct dc_problem untimed = {
    "untimed_transport_blocks", "transport blocks have no believed time, so throughput lacks them",
    .harmless = true};
static const struct dc_problem unknown_crc = {
    "throughput_may_hold_crc",
    "it is not known if this version of 0xB173 logs sizes with their CRC, so throughput may be "
    "3 bytes too high for each of these blocks",
    .harmless = true};

/* A row, with what is needed to add it. */
struct entry {
    struct seconds *seconds;
    const struct source *source;
    struct source_row row;
};

static inline struct dc_cell cell_at(const struct entry *entry, size_t column)
{
    return cell_of(entry->source, entry->row, column);
}

/* 0 if the cell is empty. */
static uint64_t number_at(const struct entry *entry, size_t column)
{
    return cell_at(entry, column).as.u;
}

static void report(const struct entry *entry, const struct dc_problem *problem)
{
    struct dc_host *host = entry->seconds->groups.host;
    host->report(host, problem, number_at(entry, OFFSET), 1, 0);
}

/* NULL if the row has no time, or the conversion has failed. */
static struct second *second_of(const struct entry *entry, enum technology technology)
{
    struct dc_cell time = cell_at(entry, TIME);
    if (!time.present)
        return NULL;
    uint64_t subscription = number_at(entry, SUBSCRIPTION);
    int64_t within_ns = (time.as.i % NANOSECONDS + NANOSECONDS) % NANOSECONDS;
    const struct dc_key key = {{(uint64_t)((time.as.i - within_ns) / NANOSECONDS) + SECOND_BIAS,
                                subscription ? subscription - 1 : 0, technology}};
    struct second *second = entry->seconds->latest;
    if (!second || second->key.word[0] != key.word[0] || sim_of(second) != key.word[1] ||
        technology_of(second) != technology)
        second = entry->seconds->latest = group_for(&entry->seconds->groups, key);
    if (second && !second->utc.present && cell_at(entry, UTC).present)
        second->utc = dc_time(cell_at(entry, UTC).as.i - within_ns / 1000);
    if (second && subscription)
        second->subscription = subscription;
    return second;
}

static void note_nr(const struct entry *entry, bool is_nr)
{
    uint64_t subscription = number_at(entry, SUBSCRIPTION);
    entry->seconds->shows_nr[(subscription ? subscription - 1 : 0) % SIM_SLOTS] |= is_nr;
}

static void add_level(struct second *second, enum level level, bool is_known, double value)
{
    if (second && is_known) {
        second->levels[level].sum += value;
        second->levels[level].count++;
    }
}

static struct second *add_block(const struct entry *entry, enum technology technology,
                                enum direction direction, enum layer layer, uint64_t new_bytes,
                                bool is_repeat)
{
    struct second *second = second_of(entry, technology);
    if (!second) {
        report(entry, &untimed);
        return NULL;
    }
    add_level(second, BYTES_OF(direction, layer), true, (double)new_bytes);
    add_level(second, REPEATS_OF(direction, layer), true, is_repeat);
    struct coverage *covered =
        &entry->seconds->coverage[sim_of(second) % SIM_SLOTS][technology][direction][layer];
    uint64_t now = second->key.word[0];
    covered->first = covered->first && covered->first < now ? covered->first : now;
    covered->last = covered->last > now ? covered->last : now;
    return second;
}

static enum direction direction_at(const struct entry *entry, size_t column)
{
    return dc_cell_is(cell_at(entry, column), "uplink") ? UPLINK : DOWNLINK;
}

/* ---- The sources. Each names its own columns in the order of the list below. ---- */

static void add_pdsch_block(const struct entry *entry)
{
    enum { SIZE = OWN, RNTI_TYPE, CRC_PASSED, CRC_BYTES };
    if (!dc_cell_is(cell_at(entry, RNTI_TYPE), "c") || !cell_at(entry, SIZE).present)
        return;
    bool has_passed = number_at(entry, CRC_PASSED);
    uint64_t size = number_at(entry, SIZE);
    uint64_t crc = number_at(entry, CRC_BYTES);
    if (add_block(entry, LTE, DOWNLINK, PHY, has_passed && size > crc ? size - crc : 0,
                  !has_passed) &&
        has_passed && !cell_at(entry, CRC_BYTES).present)
        report(entry, &unknown_crc);
}

static void add_nr_block(const struct entry *entry)
{
    enum { BYTES = OWN, CRC_PASSED };
    bool has_passed = number_at(entry, CRC_PASSED);
    uint64_t bytes = has_passed ? number_at(entry, BYTES) : 0;
    add_block(entry, NR, DOWNLINK, PHY, bytes, !has_passed);
    note_nr(entry, true);
}

/* A transmission of no bytes is only a channel report. */
static void add_pusch_block(const struct entry *entry)
{
    enum { BYTES = OWN, RETRANSMISSION, POWER };
    uint64_t bytes = number_at(entry, BYTES);
    bool is_repeat = number_at(entry, RETRANSMISSION);
    struct second *second =
        bytes ? add_block(entry, LTE, UPLINK, PHY, is_repeat ? 0 : bytes, is_repeat)
              : second_of(entry, LTE);
    struct dc_cell power = cell_at(entry, POWER);
    add_level(second, TX_POWER_DBM, power.present, (double)power.as.i);
    add_level(second, AT_FULL_POWER, power.present, power.as.i >= FULL_POWER_DBM);
}

/* Up to two bytes of padding only fill a gap that is too small for a header (TS 36.321, 6.1.2). */
static void add_mac_block(const struct entry *entry)
{
    enum { SIZE = OWN, RNTI_TYPE, DIRECTION, PADDING };
    if (!dc_cell_is(cell_at(entry, RNTI_TYPE), "c") || !cell_at(entry, SIZE).present)
        return;
    enum direction direction = direction_at(entry, DIRECTION);
    uint64_t size = number_at(entry, SIZE);
    uint64_t padding = number_at(entry, PADDING);
    struct second *second = add_block(entry, LTE, direction, MAC, size, false);
    add_level(second, IS_PADDED, direction == UPLINK && cell_at(entry, PADDING).present,
              padding > 2);
    add_level(second, UPLINK_DATA, direction == UPLINK && size > padding, (double)(size - padding));
}

/* What the phone sends again is nothing new. What it receives in a retransmission is, as the first
 * copy was lost, unless it is a duplicate. */
static void add_rlc_pdu(const struct entry *entry)
{
    enum { BYTES = OWN, DIRECTION, CONTROL, RETRANSMISSION, DUPLICATE };
    enum direction direction = direction_at(entry, DIRECTION);
    bool is_new = !number_at(entry, direction == UPLINK ? RETRANSMISSION : DUPLICATE);
    if (!number_at(entry, CONTROL))
        add_block(entry, LTE, direction, RLC, is_new ? number_at(entry, BYTES) : 0,
                  number_at(entry, RETRANSMISSION));
}

static void add_cell_measurement(const struct entry *entry)
{
    enum { TECHNOLOGY = OWN, ROLE, CARRIER, RSRP, SNR };
    bool is_nr = dc_cell_is(cell_at(entry, TECHNOLOGY), "nr");
    note_nr(entry, is_nr);
    if (!dc_cell_is(cell_at(entry, ROLE), "serving") || number_at(entry, CARRIER) ||
        !(is_nr || dc_cell_is(cell_at(entry, TECHNOLOGY), "lte")))
        return;
    struct second *second = second_of(entry, is_nr ? NR : LTE);
    add_level(second, RSRP_DBM, cell_at(entry, RSRP).present, cell_at(entry, RSRP).as.real);
    add_level(second, SNR_DB, cell_at(entry, SNR).present, cell_at(entry, SNR).as.real);
}

static void add_channel_report(const struct entry *entry)
{
    enum { CARRIER = OWN, QUALITY };
    add_level(second_of(entry, LTE), CQI,
              cell_at(entry, QUALITY).present && !number_at(entry, CARRIER),
              (double)number_at(entry, QUALITY));
}

static void add_link_judgement(const struct entry *entry)
{
    enum { RUNNING = OWN, EXPIRED };
    struct second *second = second_of(entry, LTE);
    add_level(second, T310_RUNS, true, (double)number_at(entry, RUNNING));
    add_level(second, T310_EXPIRES, true, (double)number_at(entry, EXPIRED));
}

static void add_message(const struct entry *entry)
{
    enum { TECHNOLOGY = OFFSET, CONTENTS };
    enum dc_leg_change leg = dc_leg_change_in(cell_at(entry, CONTENTS));
    if (dc_cell_is(cell_at(entry, TECHNOLOGY), "nr") || leg == DC_LEG_SYNCED ||
        leg == DC_LEG_ADJUSTED)
        note_nr(entry, true);
}

#define COLUMNS(...)                                                                               \
    {                                                                                              \
        {"time_s", DC_SECONDS}, {"time_utc", DC_UTC}, {"subscription", DC_UINT},                   \
            {"offset", DC_UINT}, __VA_ARGS__                                                       \
    }

static const struct {
    const char *table;
    enum source_use use;
    void (*add)(const struct entry *);
    struct source_column columns[MAX_SOURCE_COLUMNS]; /* DC_UINT where no type is given */
} kinds[SECOND_SOURCES] = {
    {"lte_pdsch_blocks", FOR_TRAFFIC, add_pdsch_block,
     COLUMNS({"size_bytes"}, {"rnti_type", DC_TEXT}, {"crc_passed"}, {"crc_bytes"})},
    {"lte_rlc_pdus", FOR_TRAFFIC, add_rlc_pdu,
     COLUMNS({"bytes"}, {"direction", DC_TEXT}, {"control"}, {"retransmission"}, {"duplicate"})},
    {"cell_measurements", FOR_LEVELS, add_cell_measurement,
     COLUMNS({"technology", DC_TEXT}, {"role", DC_TEXT}, {"carrier"}, {"rsrp_dbm", DC_REAL},
             {"snr_db", DC_REAL})},
    {"nr_pdsch_blocks", FOR_TRAFFIC, add_nr_block, COLUMNS({"bytes"}, {"crc_passed"})},
    {"lte_pusch_blocks", FOR_TRAFFIC, add_pusch_block,
     COLUMNS({"bytes"}, {"retransmission"}, {"tx_power_dbm", DC_INT})},
    {"lte_mac_blocks", FOR_TRAFFIC, add_mac_block,
     COLUMNS({"size_bytes"}, {"rnti_type", DC_TEXT}, {"direction", DC_TEXT}, {"padding_bytes"})},
    {"link_quality", FOR_LEVELS, add_link_judgement, COLUMNS({"t310_running"}, {"t310_expired"})},
    {"channel_quality", FOR_LEVELS, add_channel_report, COLUMNS({"carrier"}, {"cqi"})},
    {"modem_messages",
     FOR_LEVELS,
     add_message,
     {{"time_s", DC_SECONDS},
      {"time_utc", DC_UTC},
      {"subscription"},
      {"technology", DC_TEXT},
      {"contents", DC_BYTES}}},
};

void merge_seconds(void *total, const void *more)
{
    struct second *second = total;
    const struct second *part = more;
    for (enum level level = 0; level < LEVELS; level++) {
        second->levels[level].sum += part->levels[level].sum;
        second->levels[level].count += part->levels[level].count;
    }
    second->subscription |= part->subscription; /* they are equal, or one is 0 */
}

enum source_use open_for_seconds(struct seconds *seconds, const struct dc_table *table)
{
    for (size_t index = 0; index < SECOND_SOURCES; index++) {
        if (open_source(&seconds->sources[index], table, kinds[index].table, kinds[index].columns))
            return kinds[index].use;
    }
    return NO_USE;
}

void add_to_second(struct seconds *seconds, struct source_row row)
{
    for (size_t index = 0; index < SECOND_SOURCES; index++) {
        if (row.part->table == seconds->sources[index].table) {
            kinds[index].add(&(struct entry){seconds, &seconds->sources[index], row});
            return;
        }
    }
}
