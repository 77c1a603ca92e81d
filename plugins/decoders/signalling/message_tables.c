#include "message_tables.h"

#include "details.h"
#include "digits.h"
#include "number.h"
#include "row.h"

enum { MICROSECONDS = 6 };

static const struct dc_column message_columns[] = {
    {"time_utc", DC_UTC, .description = "When the modem logged the message, by its own clock."},
    {"time_s", DC_SECONDS, DC_START, DC_TIME, MICROSECONDS, "s", "The time since the log began."},
    {"subscription", DC_UINT, .description = "The SIM, on a modem that has several."},
    {"code", DC_CODE, .description = "The log code of the packet that held the message."},
    {"technology", DC_TEXT, .text_form = DC_KEYWORDS,
     .description = "One of gsm, umts, lte and nr."},
    {"channel", DC_TEXT, .text_form = DC_KEYWORDS,
     .description = "The logical channel, such as dl.dcch, or the NAS protocol, such as emm."},
    {"direction", DC_TEXT, .description = "Uplink is from the phone, and downlink is to it."},
    {"message", DC_TEXT, DC_LABEL,
     .description = "The name that the standard gives an LTE or NR message."},
    {"pci", DC_UINT, .description = "The physical cell id, or in 3G the scrambling code."},
    {"arfcn", DC_UINT, .description = "The number of the cell's downlink frequency."},
    {"length", DC_UINT, .unit = "bytes", .description = "The length of the message alone."},
    {"cause", DC_TEXT,
     .description = "The reason that a request, a reject or a release gives for itself."},
    {"offset", DC_UINT, DC_OFFSET, .unit = "bytes",
     .description = "Where its packet starts in the input."},
    {"details", DC_TEXT, .text_form = DC_NAMED_VALUES,
     .description = "Its main fields, such as the target of a handover."},
};

static const struct dc_column feed_columns[] = {
    {"time_utc", DC_UTC, .description = "When the modem logged the message, by its own clock."},
    {"time_s", DC_SECONDS, DC_START, DC_TIME, MICROSECONDS, "s", "The time since the log began."},
    {"subscription", DC_UINT, .description = "The SIM, on a modem that has several."},
    {"code", DC_CODE, .description = "The log code of the packet that held the message."},
    {"technology", DC_TEXT, .text_form = DC_KEYWORDS,
     .description = "One of gsm, umts, lte, nr and cdma."},
    {"channel", DC_TEXT, .text_form = DC_KEYWORDS,
     .description = "The logical channel, or the NAS protocol."},
    {"direction", DC_TEXT, .description = "Uplink is from the phone, and downlink is to it."},
    {"message", DC_TEXT, .description = "The name that the standard gives an LTE or NR message."},
    {"pci", DC_UINT, .description = "The physical cell id."},
    {"arfcn", DC_UINT, .description = "The number of the cell's downlink frequency."},
    {"cause", DC_TEXT, .description = "The reason that the message gives for itself."},
    {"contents", DC_BYTES, .description = "Its fields, as a struct dc_message_contents."},
};

static const struct dc_column packet_columns[] = {
    {"time_utc", DC_UTC, .description = "When the modem logged the message, by its own clock."},
    {"time_s", DC_SECONDS, DC_START, DC_TIME, MICROSECONDS, "s", "The time since the log began."},
    {"dissector", DC_TEXT, DC_DISSECTOR, .description = "Wireshark's dissector for the message."},
    {"packet", DC_BYTES, DC_PACKET, .description = "The message as that dissector takes it."},
    {"direction", DC_TEXT, .description = "Uplink is from the phone, and downlink is to it."},
    {"comment", DC_TEXT, DC_LABEL, .description = "The log code and the cell."},
};

static const struct dc_schema message_schema = DC_SCHEMA_WITH(
    "signalling", DC_EVENTS, message_columns,
    .description = "A row is one RRC or NAS message between the phone and the network.",
    .yields_name = true);
static const struct dc_schema packet_schema =
    DC_SCHEMA_WITH("signalling_packets", DC_EVENTS, packet_columns,
                   .description = "A row is the bytes of one RRC or NAS message.",
                   .is_internal = true, .yields_name = true);

static const struct dc_schema feed_schema =
    DC_SCHEMA_WITH("modem_messages", DC_EVENTS, feed_columns,
                   .description = "A row is what one RRC or NAS message says.", .is_internal = true,
                   .yields_name = true);

static const struct dc_cell directions[] = {
    [DOWNLINK] = TEXT("downlink"), [UPLINK] = TEXT("uplink")};

static const struct {
    struct dc_cell name;
    const char *pci_key, *arfcn_key; /* in a packet's comment */
} technologies[] = {
    [GSM] = {TEXT("gsm"), " bsic=", " arfcn="},
    [UMTS] = {TEXT("umts"), " psc=", " uarfcn="},
    [LTE] = {TEXT("lte"), " pci=", " earfcn="},
    [NR] = {TEXT("nr"), " pci=", " nrarfcn="},
    [CDMA] = {TEXT("cdma")},
};

static void emit_row(struct dc_host *host, struct dc_table *table, const struct dc_record *record,
                     const struct message *message, const struct meaning *meaning)
{
    const struct channel *channel = message->channel;
    size_t logged_length = message->bytes.length - (message->lead_in != NULL);
    char details[DETAILS_BYTES];
    const struct dc_cell row[DC_COUNT(message_columns)] = {
        dc_time(record->utc_us),
        dc_time(record->time_ns),
        dc_uint_if(record->source != 0, record->source),
        dc_uint(record->code),
        technologies[channel->technology].name,
        dc_text(channel->name),
        directions[message->direction],
        dc_text(meaning->name),
        number_cell(message->pci),
        number_cell(message->arfcn),
        dc_uint(logged_length),
        dc_text(meaning->cause),
        dc_uint(record->offset),
        table->is_taken ? details_of(details, meaning) : dc_text(NULL),
    };
    host->emit(host, table, row);
}

static char *put_field(char *out, const char *key, int64_t number)
{
    return number == NO_NUMBER ? out : dc_put_uint(stpcpy(out, key), (uint64_t)number);
}

/* Such as "0xB0C0 pci=192 earfcn=5230". Only a SIM other than the first is named. */
static char *put_comment(char *out, const struct dc_record *record, const struct message *message)
{
    static const struct dc_column code_column = {"code", DC_CODE};
    const struct dc_cell code = dc_uint(record->code);
    enum technology technology = message->channel->technology;
    out = dc_put_number(out, &code_column, &code);
    out = put_field(out, technologies[technology].pci_key, message->pci);
    out = put_field(out, technologies[technology].arfcn_key, message->arfcn);
    if (record->source > 1)
        out = put_field(out, " subscription=", record->source);
    if (message->lead_in && message->lead_in->remark)
        out = stpcpy(stpcpy(out, " "), message->lead_in->remark);
    return out;
}

static void emit_packet(struct dc_host *host, struct dc_table *table,
                        const struct dc_record *record, const struct message *message)
{
    char comment[5 * DC_NUMBER_BYTES];
    const struct dc_cell row[DC_COUNT(packet_columns)] = {
        dc_time(record->utc_us),
        dc_time(record->time_ns),
        dc_text(message->channel->dissector),
        dc_data(message->bytes.data, message->bytes.length),
        directions[message->direction],
        dc_data(comment, (size_t)(put_comment(comment, record, message) - comment)),
    };
    host->emit(host, table, row);
}

void declare_message_tables(struct dc_host *host, struct message_tables *tables)
{
    tables->messages = host->declare(host, &message_schema);
    tables->packets = host->declare(host, &packet_schema);
    tables->feed = host->declare(host, &feed_schema);
}

void emit_message(struct dc_host *host, const struct message_tables *tables,
                  const struct dc_record *record, const struct message *message,
                  const struct meaning *meaning)
{
    if (host->wanted(host, tables->messages))
        emit_row(host, tables->messages, record, message, meaning);
    if (host->wanted(host, tables->packets))
        emit_packet(host, tables->packets, record, message);
}

void feed_message(struct dc_host *host, const struct message_tables *tables,
                  const struct dc_record *record, const struct message *message,
                  struct meaning *meaning)
{
    enum { MESSAGE_COLUMN = 7, CAUSE_COLUMN = 10 };
    if (!host->wanted(host, tables->feed))
        return;
    bool has_contents = meaning->fields.first != meaning->fields.end ||
                        meaning->contents.is_unreadable || meaning->contents.bearer != NO_NUMBER;
    struct dc_cell row[DC_COUNT(feed_columns)] = {
        dc_time(record->utc_us),
        dc_time(record->time_ns),
        dc_uint_if(record->source != 0, record->source),
        dc_uint(record->code),
        technologies[message->channel->technology].name,
        dc_text(message->channel->name),
        directions[message->direction],
        dc_text(meaning->name),
        number_cell(message->pci),
        number_cell(message->arfcn),
        dc_text(meaning->cause),
        has_contents ? dc_contents_cell(&meaning->contents) : dc_text(NULL),
    };
    host->emit(host, tables->feed, row);
    if (!meaning->inner_name)
        return;
    meaning->contents.is_inner = true;
    row[MESSAGE_COLUMN] = dc_text(meaning->inner_name);
    row[CAUSE_COLUMN] = dc_text(meaning->inner_cause);
    host->emit(host, tables->feed, row);
}
