/* Lists a DIAG log's packets, events and messages. */
#include "columns.h"
#include "commands.h"
#include "encrypted.h"
#include "findings.h"
#include "log_breaks.h"
#include "log_packets.h"
#include "messages.h"
#include "names.h"

/* The payload of this event is a byte, and the GUID of a message database that the log needs. */
enum { DATABASE_EVENT = 2865 };

static const struct dc_option options[] = {
    {"message_db", "files with the texts of hashed messages, one a line, as --message-db sets"},
    {"payload", "1 adds each packet's payload, as hex, to log_packets", "0", 1},
    {"identities", "1 keeps every event's payload, as --identities sets", "0", 1},
    {0},
};

static const struct dc_column event_columns[] = {
    TIME_UTC_COLUMN,
    {"event_id", DC_UINT, DC_LABEL, .description = "The id, which says what happened.",
     .is_headline = true},
    {"name", DC_TEXT, .description = "What the id stands for, if that is known.",
     .is_headline = true},
    {"length", DC_UINT, .unit = "bytes", .description = "The size of its payload."},
    {"payload", DC_BYTES,
     .description = "Its details, such as a new state. Empty where they might hold an identity.",
     .is_headline = true},
    OFFSET_COLUMN,
    TIME_S_COLUMN,
    SUBSCRIPTION_COLUMN,
};

struct diag {
    struct log_packets packets;
    struct dc_log_breaks breaks;
    struct dc_table *events;
    bool wants_identities;
    struct dc_table *encrypted; /* NULL until it is needed, as few logs have such packets */
    struct commands commands;
    struct messages messages;
};

static void *prepare(struct dc_host *host)
{
    struct dc_cell paths = host->option(host, "message_db");
    return paths.length ? load_databases(host, paths.as.text) : NULL;
}

static void discard(void *prepared)
{
    free_databases(prepared);
}

static void start(struct dc_host *host)
{
    static const struct dc_schema event_schema = DC_SCHEMA_WITH(
        "diag_events", DC_EVENTS, event_columns, .title = "DIAG events",
        .description = "Something that the modem reports, such as a change of state.");
    struct diag *diag = host->state;
    start_log_packets(host, &diag->packets);
    diag->events = host->declare(host, &event_schema);
    diag->wants_identities = host->option(host, "identities").as.u;
    start_messages(host, &diag->messages);
    host->claim(host, 0, DC_DIAG_PACKET + UINT8_MAX);
    host->claim(host, DC_DIAG_DATABASE_GUID, DC_DIAG_DATABASE_GUID);
}

/* Events carry SIP addresses, dialled numbers, IP addresses and positions, mostly in layouts that
 * we do not know. So a payload is harmless only if it is a small number, or has a known shape. */
static bool may_hold_identity(uint32_t id, const struct dc_record *record)
{
    enum { MOST_SHORT_BYTES = 3, SMALL_NUMBER_BYTES = 2 };
    static const struct {
        uint32_t id, length;
    } harmless[] = {
        {1605, 10}, /* an RRC timer */
        {1611, 5},  /* a new cell */
        {DATABASE_EVENT, 1 + DC_GUID_BYTES},
    };
    for (size_t index = 0; index < DC_COUNT(harmless); index++) {
        if (harmless[index].id == id && harmless[index].length == record->length)
            return false;
    }
    size_t used = record->length;
    while (used > SMALL_NUMBER_BYTES && !record->payload[used - 1])
        used--;
    return record->length > MOST_SHORT_BYTES && used > SMALL_NUMBER_BYTES;
}

static void take_event(struct dc_host *host, struct diag *diag, const struct dc_record *record)
{
    uint32_t id = record->code - DC_DIAG_EVENT;
    if (id == DATABASE_EVENT && record->length == 1 + DC_GUID_BYTES)
        take_database_guid(&diag->messages.hashed, record->payload + 1);
    if (!host->wanted(host, diag->events))
        return;
    struct dc_cell name = host->user_name(host, id);
    bool is_withheld = !diag->wants_identities && may_hold_identity(id, record);
    const struct dc_cell row[DC_COUNT(event_columns)] = {
        dc_time(record->utc_us),
        dc_uint(id),
        name.present ? name : dc_text(event_name(id)),
        dc_uint(record->length),
        is_withheld ? dc_text(NULL) : dc_data(record->payload, record->length),
        dc_uint(record->offset),
        dc_time(record->time_ns),
        subscription_of(record),
    };
    host->emit(host, diag->events, row);
}

static void take_packet(struct dc_host *host, struct diag *diag, const struct dc_record *record)
{
    enum dc_content content = dc_content_of((uint8_t)(record->code - DC_DIAG_PACKET));
    if (content == DC_MESSAGE) {
        take_message(host, &diag->messages, record);
    } else if (content == DC_ENCRYPTED_LOG) {
        if (!diag->encrypted)
            diag->encrypted = declare_encrypted_packets(host);
        emit_encrypted_packet(host, diag->encrypted, record);
    }
}

static void decode(struct dc_host *host, const struct dc_record *record)
{
    struct diag *diag = host->state;
    dc_emit_log_breaks(host, &diag->breaks, record);
    if (record->code == DC_DIAG_DATABASE_GUID) {
        if (record->length == DC_GUID_BYTES)
            take_database_guid(&diag->messages.hashed, record->payload);
        return;
    }
    count_command(&diag->commands, host, record);
    if (record->code < DC_DIAG_EVENT)
        take_log_packet(host, &diag->packets, record);
    else if (record->code < DC_DIAG_PACKET)
        take_event(host, diag, record);
    else
        take_packet(host, diag, record);
}

/* Tables that yield their names are declared this late so that a user's tables come first. */
static void finish(struct dc_host *host)
{
    const struct diag *diag = host->state;
    emit_command_counts(host, &diag->commands);
    emit_packet_summary(host, &diag->packets);
    if (host->lists_tables)
        declare_encrypted_packets(host);
    dc_declare_findings(host);
    report_missing_texts(host, &diag->messages.hashed);
}

static void release(struct dc_host *host)
{
    struct diag *diag = host->state;
    free_log_packets(&diag->packets);
    free_messages(&diag->messages);
}

DC_PLUGIN(.name = "diag", .version = DC_VERSION, .is_reusable = true,
          .description = "lists log packets, events and messages", .family = "diag",
          .options = options, .state_size = sizeof(struct diag), .start = start, .decode = decode,
          .finish = finish, .release = release, .prepare = prepare, .discard = discard);
