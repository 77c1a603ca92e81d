#include "contents.h"

#include "nas_names.h"
#include "plugin_support.h"
#include "reported_levels.h"

static const struct dc_problem unreadable_message = {
    "unreadable_message", "a signalling message does not parse, so its fields are left empty",
    .harmless = true};
static const struct dc_problem repeated_message = {
    "repeated_message", "the log holds a stretch twice, which the analyses count once",
    .harmless = true};

void declare_contents(struct dc_host *host, struct contents *self)
{
    declare_message_tables(host, &self->tables);
    declare_cells(host, &self->cells);
}

static struct connection *connection_of(struct contents *self, const struct dc_record *record)
{
    /* A message that was lost may have changed what the measIds stand for. */
    if (record->damage_count != self->damage_count)
        memset(self->connections, 0, sizeof self->connections);
    self->damage_count = record->damage_count;
    size_t sim = record->source ? record->source - 1 : 0;
    if (sim < FOLLOWED_SIMS && !record->is_repeat)
        return &self->connections[sim];
    self->unfollowed = (struct connection){0};
    return &self->unfollowed;
}

/* Once a log shows NR's own packets, those count. The first of them may repeat the report before.
 */
static bool is_copy_of_report(struct contents *self, const struct message *message)
{
    if (message->channel->technology == LTE) {
        self->nr_reports = self->nr_reports ? self->nr_reports : CARRIED_BY_LTE;
        return self->nr_reports == LOGGED_BY_ITSELF;
    }
    bool is_copy = self->nr_reports == CARRIED_BY_LTE;
    self->nr_reports = LOGGED_BY_ITSELF;
    return is_copy;
}

static void use_meaning(struct dc_host *host, struct contents *self, const struct dc_record *record,
                        const struct message *message, struct meaning *meaning)
{
    struct dc_message_contents *contents = &meaning->contents;
    if (contents->level_count && !(contents->levels[0].is_nr && is_copy_of_report(self, message)))
        emit_levels(host, &self->levels, record, contents);
    struct cell_identity identity;
    if (read_cell_identity(meaning->fields, &identity) && !record->is_repeat &&
        dc_is_in_window(host, record->time_ns, record->time_ns))
        add_cell(host, &self->cells, message, &identity);
    feed_message(host, &self->tables, record, message, meaning);
}

void take_message_contents(struct dc_host *host, struct contents *self,
                           const struct dc_record *record, const struct message *message)
{
    if (!self->tables.messages)
        declare_contents(host, self);
    struct nas_texts texts;
    struct meaning meaning;
    clear_meaning(&meaning, self->fields);
    bool is_rrc = message->channel->naming == BY_RRC_CHOICE;
    if (is_rrc) {
        read_rrc(host->prepared, connection_of(self, record), message, &meaning);
    } else if (message->channel->naming == BY_NAS_HEADER) {
        read_nas(message, &meaning, &texts);
    }
    if (meaning.contents.is_unreadable)
        host->report(host, &unreadable_message, record->offset, 1, 0);
    if (record->is_repeat)
        host->report(host, &repeated_message, record->offset, 1, 0);

    /* Damage that begins inside an RRC message turns it into another, as any bits are valid PER. */
    bool is_doubtful = record->suspect && is_rrc;
    if (is_doubtful) {
        meaning.fields.end = meaning.fields.first;
        dc_clear_contents(&meaning.contents);
    }
    emit_message(host, &self->tables, record, message, &meaning);
    if (!is_doubtful)
        use_meaning(host, self, record, message, &meaning);
}

void take_cdma_packet(struct dc_host *host, struct contents *self, const struct dc_record *record)
{
    static const struct channel channel = {CDMA, "cdma"};
    struct meaning meaning;
    clear_meaning(&meaning, self->fields);
    if (self->tables.feed)
        feed_message(host, &self->tables, record,
                     &(struct message){&channel, .pci = NO_NUMBER, .arfcn = NO_NUMBER}, &meaning);
}
