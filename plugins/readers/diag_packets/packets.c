#include "packets.h"

#include "diag_log.h"
#include "diag_packet.h"
#include "padding.h"

static const struct dc_problem malformed_packet = {"malformed_packet",
                                                   "a packet's lengths do not add up"};
static const struct dc_problem encrypted_packet = {"encrypted_packet",
                                                   "encrypted log packets cannot be decoded"};
static const struct dc_problem undecoded_packet = {
    "undecoded_packet", "messages, events or compressed data whose layout is not known"};
static const struct dc_problem command_reply = {
    "command_reply", "replies to commands are only counted", .harmless = true};

static void report_leftover(struct dc_host *host, const struct dc_record *record, size_t bytes)
{
    host->report(host, &malformed_packet, record->offset, 1, bytes);
}

static int64_t event_time(struct dc_packet_splitter *splitter, const struct dc_event *event)
{
    if (event->has_short_time && !splitter->has_event_stamp)
        return DC_NO_TIME;
    splitter->event_stamp = event->has_short_time ? dc_complete_short_time(splitter->event_stamp,
                                                                           (uint16_t)event->stamp)
                                                  : event->stamp;
    splitter->has_event_stamp = true;
    return dc_stamp_utc_us(splitter->event_stamp);
}

static void split_events(struct dc_host *host, struct dc_packet_splitter *splitter,
                         struct dc_record *record, struct dc_cursor in)
{
    dc_take(&in, 2);
    while (in.left) {
        size_t left = in.left;
        struct dc_event event;
        if (!dc_read_event(&in, &event)) {
            report_leftover(host, record, left);
            return;
        }
        record->code = DC_DIAG_EVENT + event.id;
        record->payload = event.payload;
        record->length = event.length;
        record->utc_us = event_time(splitter, &event);
        host->dispatch(host, record);
    }
}

/* No CRC guards a record in a DLF file, so its events are believed only if they fill their stated
 * length. A short time is completed from the record's own stamp. */
static void split_event_record(struct dc_host *host, struct dc_record *record, uint64_t stamp)
{
    struct dc_cursor report = dc_cursor_over(record->payload, record->length);
    struct dc_cursor rest = report;
    dc_take(&rest, dc_read_u16(&rest));
    report.left -= rest.left;
    if (!dc_cursor_ok(&rest) || !dc_events_add_up(report)) {
        report_leftover(host, record, record->length);
        return;
    }
    split_events(host, &(struct dc_packet_splitter){stamp, true}, record, report);
    if (!dc_are_zeros(rest.at, rest.left))
        report_leftover(host, record, rest.left);
}

void dc_dispatch_log_record(struct dc_host *host, struct dc_record *record, const uint8_t *bytes)
{
    struct dc_log_header header = dc_log_header_at(bytes);
    record->code = header.code;
    record->payload = bytes + DC_LOG_HEADER_BYTES;
    record->length = header.length - (size_t)DC_LOG_HEADER_BYTES;
    record->utc_us = dc_stamp_utc_us(header.stamp);
    record->raw_stamp = header.stamp;
    host->dispatch(host, record);
    if (header.code == DC_EVENT_REPORT_CODE)
        split_event_record(host, record, header.stamp);
}

/* The packet's own length is not needed: each record has one, and the frame sets the end. */
static void split_logs(struct dc_host *host, struct dc_record *record, struct dc_cursor in)
{
    dc_take(&in, 3);
    do {
        size_t left = in.left;
        const uint8_t *bytes = dc_read_log_record(&in);
        if (!bytes) {
            report_leftover(host, record, left);
            return;
        }
        dc_dispatch_log_record(host, record, bytes);
    } while (in.left);
}

static void pass_whole(struct dc_host *host, struct dc_record *record, uint8_t command,
                       struct dc_cursor in)
{
    enum dc_content content = dc_content_of(command);
    uint64_t stamp = 0;
    if (content == DC_MESSAGE && dc_read_message_stamp(in, command, &stamp))
        record->utc_us = dc_stamp_utc_us(stamp);
    else if (content == DC_ENCRYPTED_LOG)
        host->report(host, &encrypted_packet, record->offset, 1, in.left + 1);
    else if (content == DC_UNKNOWN_DATA)
        host->report(host, &undecoded_packet, record->offset, 1, in.left + 1);
    else if (content != DC_MESSAGE)
        host->report(host, &command_reply, record->offset, 1, 0);
    record->code = DC_DIAG_PACKET + command;
    record->payload = in.at;
    record->length = in.left;
    host->dispatch(host, record);
}

void dc_dispatch_packet(struct dc_host *host, struct dc_packet_splitter *splitter,
                        struct dc_cursor packet, uint64_t offset)
{
    struct dc_record record = {
        .size = sizeof record, .offset = offset, .utc_us = DC_NO_TIME, .time_ns = DC_NO_TIME};
    size_t length = packet.left;
    uint8_t command = dc_read_command(&packet, &record.source);
    if (!dc_cursor_ok(&packet) || packet.left > DC_MAX_PAYLOAD) {
        report_leftover(host, &record, length);
        return;
    }
    bool holds_events = packet.left > 2; /* else it is the reply to a command of the same number */
    if (command == DC_COMMAND_LOG) {
        split_logs(host, &record, packet);
    } else if (command == DC_COMMAND_EVENTS && holds_events) {
        split_events(host, splitter, &record, packet);
    } else {
        pass_whole(host, &record, command, packet);
        return;
    }
    record.code = DC_DIAG_PACKET + command;
    record.payload = packet.at;
    record.length = 0;
    record.utc_us = DC_NO_TIME;
    host->dispatch(host, &record);
}
