#include "messages.h"

#include "columns.h"
#include "plugin_support.h"

#include <stdlib.h>

static const struct dc_column columns[] = {
    TIME_UTC_COLUMN,
    {"kind", DC_TEXT, .text_form = DC_KEYWORDS,
     .description = "How it was sent: text, hashed, hashed_v4 or trace."},
    {"text", DC_TEXT, DC_LABEL,
     .description = "Its format with the arguments filled in; a hashed one needs --message-db.",
     .is_headline = true},
    {"file", DC_TEXT, .description = "The source file that printed it.", .is_headline = true},
    {"line", DC_UINT, .description = "The line in that file.", .is_headline = true},
    {"subsystem", DC_UINT, .description = "The id of the part of the firmware that printed it."},
    {"level_mask", DC_UINT, .description = "Its levels of importance, as a bit for each."},
    {"hash", DC_UINT, .description = "The number that stands for its format in the database."},
    {"format", DC_TEXT, .description = "Its text before the arguments are filled in."},
    {"arguments", DC_TEXT, .description = "Its arguments, as unsigned numbers."},
    {"dropped", DC_UINT, .description = "How many messages the modem dropped before this one."},
    {"time_type", DC_UINT, .description = "The firmware's code for the kind of its stamp."},
    OFFSET_COLUMN,
    TIME_S_COLUMN,
    SUBSCRIPTION_COLUMN,
    {"tick", DC_UINT, .unit = "ticks",
     .description = "All the time that a trace has: a counter of unknown rate."},
    {"level", DC_UINT, .description = "The importance of a trace."},
    {"client", DC_TEXT, .description = "The part of the firmware that a trace is from."},
    {"tag", DC_TEXT, .description = "The topic of a trace within its client."},
};

static const struct dc_problem malformed_message = {"malformed_message",
                                                    "a message is shorter than its fields"};

void start_messages(struct dc_host *host, struct messages *messages)
{
    static const struct dc_schema schema = DC_SCHEMA_WITH(
        "messages", DC_EVENTS, columns, .description = "A debug message of the firmware.");
    messages->table = host->declare(host, &schema);
    messages->hashed.databases = host->prepared;
}

/* What the packet says of a message's source, and for the rest what the database says. */
static struct database_entry source_of(const struct dc_message *message,
                                       const struct database_entry *entry)
{
    struct database_entry source = {.file = message->file, .format = message->format};
    if (entry)
        source = *entry;
    if (message->has_origin) {
        source.has_line = source.has_level = source.has_subsystem = true;
        source.line = message->line;
        source.level = message->level_mask;
        source.subsystem = message->subsystem;
    }
    return source;
}

static bool make_room(struct dc_host *host, struct messages *messages)
{
    if (!messages->text) {
        messages->text = dc_checked(host, malloc(sizeof *messages->text));
        messages->arguments = dc_checked(host, malloc(sizeof *messages->arguments));
    }
    return messages->text && messages->arguments;
}

void take_message(struct dc_host *host, struct messages *messages, const struct dc_record *record)
{
    static const char *const kinds[UINT8_MAX + 1] = {[DC_COMMAND_TEXT] = "text",
                                                     [DC_COMMAND_HASHED] = "hashed",
                                                     [DC_COMMAND_HASHED_4] = "hashed_v4",
                                                     [DC_COMMAND_TRACE] = "trace"};
    uint8_t command = (uint8_t)(record->code - DC_DIAG_PACKET);
    struct dc_cursor in = dc_cursor_over(record->payload, record->length);
    struct dc_message message;
    if (!dc_read_message(&in, command, &message)) {
        host->report(host, &malformed_message, record->offset, 1, record->length + 1);
        return;
    }
    if (!host->wanted(host, messages->table))
        return;
    bool is_hashed = !message.format;
    bool is_trace = command == DC_COMMAND_TRACE;
    const struct database_entry source = source_of(
        &message,
        is_hashed ? look_up_text(&messages->hashed, command, &message, record->offset) : NULL);
    struct dc_cell text = {0};
    struct dc_cell arguments = {0};
    if (messages->table->is_taken && make_room(host, messages)) {
        if (source.format)
            text = format_message(messages->text, source.format, &message);
        arguments = format_arguments(messages->arguments, &message);
    }
    const struct dc_cell row[DC_COUNT(columns)] = {
        dc_time(record->utc_us),
        dc_text(kinds[command]),
        text,
        dc_text(source.file),
        dc_uint_if(source.has_line, source.line),
        dc_uint_if(source.has_subsystem, source.subsystem),
        dc_uint_if(source.has_level && !is_trace, source.level),
        dc_uint_if(is_hashed, message.hash),
        dc_text(source.format),
        arguments,
        dc_uint_if(!is_trace, message.dropped),
        dc_uint_if(!is_trace, message.time_type),
        dc_uint(record->offset),
        dc_time(record->time_ns),
        subscription_of(record),
        dc_uint_if(is_trace, message.tick),
        dc_uint_if(source.has_level && is_trace, source.level),
        dc_text(source.client),
        dc_text(source.tag),
    };
    host->emit(host, messages->table, row);
}

void free_messages(struct messages *messages)
{
    free(messages->text);
    free(messages->arguments);
}
