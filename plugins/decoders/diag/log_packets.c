#include "log_packets.h"

#include "columns.h"
#include "diag_log.h"
#include "marker_packet.h"
#include "names.h"
#include "plugin_support.h"

#include <stdlib.h>

#define NAME_DESCRIPTION "What the code stands for, or else the part of the modem that it is from."

static const struct dc_column columns[] = {
    TIME_UTC_COLUMN,
    {"code", DC_CODE, DC_LABEL, .description = "The log code, which says what it holds.",
     .is_headline = true},
    {"name", DC_TEXT, .description = NAME_DESCRIPTION, .is_headline = true},
    {"length", DC_UINT, .unit = "bytes", .description = "Its size, with the 12-byte header."},
    OFFSET_COLUMN,
    TIME_S_COLUMN,
    SUBSCRIPTION_COLUMN,
    {"payload", DC_BYTES, .description = "What follows the header."}, /* only on request */
};

static const struct dc_column summary_columns[] = {
    {"code", DC_CODE, DC_LABEL, .description = "The log code.", .is_key = true},
    {"name", DC_TEXT, .description = NAME_DESCRIPTION, .is_key = true},
    {"count", DC_UINT, .description = "How many packets have this code.", .roll_up = DC_ROLL_SUM,
     .is_headline = true},
    {"bytes", DC_UINT, .unit = "bytes", .description = "Their size, with their headers.",
     .roll_up = DC_ROLL_SUM, .is_headline = true},
    {"decoded", DC_UINT, .description = "How many of them gave a row of another table.",
     .roll_up = DC_ROLL_SUM, .is_headline = true},
};

static const struct dc_schema summary_schema =
    DC_SCHEMA_WITH("packet_summary", DC_SUMMARY, summary_columns,
                   .description = "The log packets of one code.", .yields_name = true);

static const struct dc_column record_columns[] = {
    TIME_S_COLUMN,
    {"code", DC_CODE, DC_LABEL, .description = "The log code."},
    {"subscription", DC_UINT, DC_LANE, .description = "The SIM that it belongs to."},
    {"record", DC_BYTES, DC_LOG_RECORD, .description = "The header and the payload."},
};

static const struct dc_problem undecoded_record = {
    "undecoded_record",
    "QXDM has stored messages or replies as log packets, which are listed but not decoded",
    .harmless = true};

void start_log_packets(struct dc_host *host, struct log_packets *packets)
{
    struct dc_schema schema = DC_SCHEMA_WITH("log_packets", DC_EVENTS, columns,
                                             .description = "A log packet of the modem or DSP.");
    if (!host->option(host, "payload").as.u)
        schema.column_count--;
    packets->table = host->declare(host, &schema);
    static const struct dc_schema record_schema = DC_SCHEMA_WITH(
        "log_records", DC_EVENTS, record_columns, .description = "A log packet, byte for byte.",
        .is_internal = true, .yields_name = true);
    packets->decoded = dc_checked(host, malloc(DC_DIAG_EVENT * sizeof *packets->decoded));
    host->count_decoded(host, packets->decoded, DC_DIAG_EVENT);
    packets->records = host->declare(host, &record_schema);
    if (host->wanted(host, packets->records))
        packets->record = dc_checked(host, malloc(UINT16_MAX));
}

/* A stranger's reader may give only utc_us. The stamp is then the first within that microsecond. */
static uint64_t stamp_of(const struct dc_record *record)
{
    int64_t epoch_us = dc_stamp_utc_us(0);
    if (record->raw_stamp || record->utc_us <= epoch_us)
        return record->raw_stamp;
    return dc_stamp_after((uint64_t)(record->utc_us - epoch_us), 1000000 / DC_STEPS_PER_SECOND) + 1;
}

/* Returns DC_OPENING_PACKET or DC_CLOSING_PACKET for such a marker packet, and otherwise 0. */
static uint8_t run_edge_of(const struct dc_record *record)
{
    struct dc_cursor in = dc_cursor_over(record->payload, record->length);
    struct dc_marker_header header;
    return record->length == DC_MARKER_HEADER_BYTES && dc_read_marker_header(&in, &header) &&
                   header.magic == DC_MARKER_MAGIC && dc_opens_or_closes(&header)
               ? header.kind
               : 0;
}

static void emit_record(struct dc_host *host, const struct log_packets *packets,
                        const struct dc_record *record)
{
    size_t length = DC_LOG_HEADER_BYTES + record->length;
    if (length > UINT16_MAX) {
        host->fail(host, "a log packet is too long for the 16 bits of its header's length");
        return;
    }
    const uint8_t head[] = {(uint8_t)length, (uint8_t)(length >> 8), (uint8_t)record->code,
                            (uint8_t)(record->code >> 8)};
    memcpy(packets->record, head, sizeof head);
    dc_log_set_stamp(packets->record, stamp_of(record));
    memcpy(packets->record + DC_LOG_HEADER_BYTES, record->payload, record->length);
    const struct dc_cell row[DC_COUNT(record_columns)] = {
        dc_time(record->time_ns), dc_uint(record->code), subscription_of(record),
        dc_data(packets->record, length)};
    host->emit(host, packets->records, row);
}

struct dc_cell name_of_code(struct dc_host *host, uint32_t code)
{
    struct dc_cell name = host->user_name(host, code);
    return name.present ? name : dc_text(log_code_name(code));
}

/* NULL if the conversion has failed. */
static struct code_total *total_of(struct dc_host *host, struct log_packets *packets, uint32_t code)
{
    struct code_total **block = &packets->blocks[code / CODES_IN_A_BLOCK];
    if (!*block) {
        *block = dc_checked(host, calloc(CODES_IN_A_BLOCK, sizeof **block));
        memset(packets->decoded + code - code % CODES_IN_A_BLOCK, 0,
               CODES_IN_A_BLOCK * sizeof *packets->decoded);
    }
    struct code_total *total = *block ? *block + code % CODES_IN_A_BLOCK : NULL;
    if (total && !total->name.present)
        total->name = name_of_code(host, code);
    return total;
}

/* This waits for the first packet, so that users' layouts and plugins declare their tables first.
 */
static void begin_summary(struct dc_host *host, struct log_packets *packets)
{
    packets->has_begun = true;
    if (!host->wanted(host, host->declare(host, &summary_schema)))
        host->count_decoded(host, NULL, 0);
}

void take_log_packet(struct dc_host *host, struct log_packets *packets,
                     const struct dc_record *record)
{
    struct code_total *total = total_of(host, packets, record->code);
    size_t length = DC_LOG_HEADER_BYTES + record->length;
    if (!total)
        return;
    if (!packets->has_begun)
        begin_summary(host, packets);
    if (dc_is_in_window(host, record->time_ns, record->time_ns)) {
        total->count++;
        total->bytes += length;
        if (run_edge_of(record)) /* it is understood, but gives no row */
            packets->decoded[record->code]++;
    }
    if (dc_is_stored_packet(record->code) && record->code != DC_EVENT_REPORT_CODE)
        host->report(host, &undecoded_record, record->offset, 1, 0);
    /* A window may cut off the closing packet of a run of markers, which would then look killed. */
    if (packets->record &&
        (host->window_end_ns == INT64_MAX || run_edge_of(record) != DC_OPENING_PACKET))
        emit_record(host, packets, record);
    if (!host->wanted(host, packets->table))
        return;
    const struct dc_cell row[DC_COUNT(columns)] = {
        dc_time(record->utc_us),
        dc_uint(record->code),
        total->name,
        dc_uint(length),
        dc_uint(record->offset),
        dc_time(record->time_ns),
        subscription_of(record),
        dc_data(record->payload, record->length),
    };
    host->emit(host, packets->table, row);
}

void emit_packet_summary(struct dc_host *host, const struct log_packets *packets)
{
    struct dc_table *table = host->declare(host, &summary_schema);
    for (uint32_t block = 0; block < DC_COUNT(packets->blocks); block++) {
        for (uint32_t index = 0; packets->blocks[block] && index < CODES_IN_A_BLOCK; index++) {
            const struct code_total *total = &packets->blocks[block][index];
            uint32_t code = block * CODES_IN_A_BLOCK + index;
            const struct dc_cell row[DC_COUNT(summary_columns)] = {
                dc_uint(code), total->name, dc_uint(total->count), dc_uint(total->bytes),
                dc_uint(packets->decoded[code])};
            if (total->count)
                host->emit(host, table, row);
        }
    }
}

void free_log_packets(struct log_packets *packets)
{
    for (size_t block = 0; block < DC_COUNT(packets->blocks); block++)
        free(packets->blocks[block]);
    free(packets->record);
    free(packets->decoded);
}
