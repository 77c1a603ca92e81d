#include "commands.h"

#include "diag_packet.h"
#include "plugin_support.h"

void count_command(struct commands *commands, const struct dc_host *host,
                   const struct dc_record *record)
{
    if (record->time_ns != DC_NO_TIME || record->utc_us != DC_NO_TIME) {
        commands->has_time = true;
        commands->latest_ns = record->time_ns;
    }
    if (record->code < DC_DIAG_PACKET)
        return;
    int64_t time_ns = commands->has_time ? commands->latest_ns : DC_NO_TIME;
    commands->has_packets = true;
    commands->counts[record->code - DC_DIAG_PACKET] += dc_is_in_window(host, time_ns, time_ns);
}

void emit_command_counts(struct dc_host *host, const struct commands *commands)
{
    static const struct dc_column columns[] = {
        {"command", DC_TEXT, .description = "The first byte of the packets.", .is_key = true},
        {"name", DC_TEXT, .description = "What such packets hold.", .is_headline = true},
        {"count", DC_UINT, .description = "How many there are.", .is_headline = true},
    };
    static const struct dc_schema schema =
        DC_SCHEMA_WITH("diag_commands", DC_SUMMARY, columns, .title = "DIAG commands",
                       .description = "The DIAG packets of one command.");
    static const char *const names[256] = {
        [DC_COMMAND_LOG] = "log packet",
        [DC_COMMAND_EVENTS] = "event report",
        [DC_COMMAND_TEXT] = "text message",
        [DC_COMMAND_HASHED] = "hashed message",
        [DC_COMMAND_HASHED_4] = "hashed message, version 4",
        [DC_COMMAND_TRACE] = "trace message",
        [DC_COMMAND_ENCRYPTED] = "encrypted log packet",
    };
    static const char digits[] = "0123456789ABCDEF";

    if (!commands->has_packets && !host->lists_tables)
        return;
    struct dc_table *table = host->declare(host, &schema);
    for (size_t command = 0; command < DC_COUNT(names); command++) {
        const char *other =
            dc_content_of((uint8_t)command) == DC_REPLY ? "reply" : "undecoded data";
        const char hex[] = {'0', 'x', digits[command >> 4], digits[command & 15]};
        const struct dc_cell row[] = {
            dc_data(hex, sizeof hex),
            dc_text(names[command] ? names[command] : other),
            dc_uint(commands->counts[command]),
        };
        if (commands->counts[command])
            host->emit(host, table, row);
    }
}
