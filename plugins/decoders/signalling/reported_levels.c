#include "reported_levels.h"

#include "digits.h"

#define DBM DC_REAL, .unit = "dBm"
#define DB DC_REAL, .unit = "dB"
#define SNR DC_REAL, .decimals = 1, .unit = "dB"

/* We share the table with layouts/cell_measurements.xml, so these must be its columns. */
static const struct dc_column columns[] = {
    {"time_utc", DC_UTC, .description = "The time of day that the packet is stamped with."},
    {"time_s", DC_SECONDS, DC_START, DC_TIME, 6, "s", "The packet's time since the log began."},
    {"offset", DC_UINT, DC_OFFSET,
     .description = "The byte of the input at which the packet lies."},
    {"packet", DC_UINT, .description = "The packet's number among those of its code, from 0."},
    {"code", DC_CODE, .description = "The packet's log code."},
    {"technology", DC_TEXT, .text_form = DC_KEYWORDS,
     .description = "The radio technology: lte or nr."},
    {"role", DC_TEXT, DC_LABEL,
     .description = "What the cell is to the modem: serving, neighbour or detected."},
    {"carrier", DC_UINT, .description = "0 on the primary carrier, and more on secondary ones."},
    {"arfcn", DC_UINT, .description = "The downlink channel: an EARFCN or an NR-ARFCN."},
    {"pci", DC_UINT, .description = "The physical cell id."},
    {"rsrp_dbm", DBM, .role = DC_COUNTER, .description = "The reference signal's received power.",
     .worse = DC_LOWER_IS_WORSE, .plot_group = "Signal strength", .is_headline = true},
    {"rsrq_db", DB, .role = DC_COUNTER, .description = "The reference signal's received quality.",
     .worse = DC_LOWER_IS_WORSE, .plot_group = "Signal quality"},
    {"rssi_dbm", DBM, .role = DC_COUNTER, .plot_group = "Power on the channel",
     .description = "All power received on the channel, noise included."},
    {"snr_db", SNR, .role = DC_COUNTER, .worse = DC_LOWER_IS_WORSE, .is_headline = true,
     .description = "The better antenna's signal to noise ratio.", .plot_group = "Signal to noise"},
    {"cell", DC_TEXT, DC_LANE, .text_form = DC_KEYWORDS,
     .description = "The cell, as technology, channel and PCI."},
    {"sfn", DC_UINT, .description = "The system frame in which it was measured."},
    {"subframe", DC_UINT, .description = "The subframe of that frame."},
    {"filtered_rsrp_dbm", DBM, .description = "The modem's own mean of the RSRP."},
    {"filtered_rsrq_db", DB, .description = "The modem's own mean of the RSRQ."},
    {"rsrp_0_dbm", DBM, .description = "The RSRP at antenna 0."},
    {"rsrp_1_dbm", DBM, .description = "The RSRP at antenna 1."},
    {"rsrq_0_db", DB, .description = "The RSRQ at antenna 0."},
    {"rsrq_1_db", DB, .description = "The RSRQ at antenna 1."},
    {"rssi_0_dbm", DBM, .description = "The RSSI at antenna 0."},
    {"rssi_1_dbm", DBM, .description = "The RSSI at antenna 1."},
    {"snr_0_db", SNR, .description = "The SNR at antenna 0."},
    {"snr_1_db", SNR, .description = "The SNR at antenna 1."},
    {"subscription", DC_UINT,
     .description = "The SIM that the packet is about, where the log tells."},
};

static const struct dc_schema schema =
    DC_SCHEMA_WITH("cell_measurements", DC_SAMPLES, columns,
                   .description = "One measurement of one cell's signal.", .yields_name = true);

/* Such as "lte 1300/101", or "lte ?/101" if the carrier is not known. */
static const char *name_of(char *name, const struct dc_level *level)
{
    char *out = stpcpy(name, level->is_nr ? "nr " : "lte ");
    out = level->cell.arfcn == NO_NUMBER ? stpcpy(out, "?")
                                         : dc_put_uint(out, (uint64_t)level->cell.arfcn);
    *dc_put_uint(stpcpy(out, "/"), (uint64_t)level->cell.pci) = '\0';
    return name;
}

void emit_levels(struct dc_host *host, struct dc_table **table, const struct dc_record *record,
                 const struct dc_message_contents *contents)
{
    if (!*table)
        *table = host->declare(host, &schema);
    for (size_t index = 0; index < contents->level_count && host->wanted(host, *table); index++) {
        const struct dc_level *level = &contents->levels[index];
        char name[64];
        const struct dc_cell row[DC_COUNT(columns)] = {
            dc_time(record->utc_us),
            dc_time(record->time_ns),
            dc_uint(record->offset),
            dc_text(NULL),
            dc_uint(record->code),
            dc_text(level->is_nr ? "nr" : "lte"),
            dc_text(level->is_serving ? "serving" : "neighbour"),
            dc_uint_if(level->is_serving, level->carrier),
            number_cell(level->cell.arfcn),
            number_cell(level->cell.pci),
            dc_real_if(true, level->rsrp_dbm),
            dc_real_if(true, level->rsrq_db),
            dc_text(NULL),
            dc_real_if(true, level->sinr_db),
            dc_text(level->cell.pci == NO_NUMBER ? NULL : name_of(name, level)),
            [DC_COUNT(columns) - 1] = dc_uint_if(record->source != 0, record->source),
        };
        host->emit(host, *table, row);
    }
}
