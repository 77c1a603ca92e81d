#include "sources.h"

#include "row.h"

enum {
    OF_MESSAGES = 1 << MESSAGES,
    OF_EMM_REPORTS = 1 << EMM_REPORTS,
    OF_SERVING_CELLS = 1 << SERVING_CELLS,
    OF_MEASUREMENTS = 1 << MEASUREMENTS,
    OF_ALL = (1 << SOURCE_KINDS) - 1,
};

static const char *const table_names[SOURCE_KINDS] = {"modem_messages", "lte_emm_state",
                                                      "lte_serving_cell", "cell_measurements"};

static const struct {
    const char *name;
    enum dc_type type;
    unsigned kinds;
} fields[FIELDS] = {
    [TIME_S] = {"time_s", DC_SECONDS, OF_ALL},
    [TIME_UTC] = {"time_utc", DC_UTC, OF_ALL},
    [SUBSCRIPTION] = {"subscription", DC_UINT, OF_ALL},
    [PCI] = {"pci", DC_UINT, OF_ALL & ~OF_EMM_REPORTS},
    [ARFCN] = {"arfcn", DC_UINT, OF_MESSAGES | OF_MEASUREMENTS},
    [EARFCN] = {"downlink_earfcn", DC_UINT, OF_SERVING_CELLS},
    [TECHNOLOGY] = {"technology", DC_TEXT, OF_MESSAGES | OF_MEASUREMENTS},
    [CODE] = {"code", DC_CODE, OF_MESSAGES},
    [CHANNEL] = {"channel", DC_TEXT, OF_MESSAGES},
    [MESSAGE] = {"message", DC_TEXT, OF_MESSAGES},
    [CAUSE] = {"cause", DC_TEXT, OF_MESSAGES},
    [DIRECTION] = {"direction", DC_TEXT, OF_MESSAGES},
    [CONTENTS] = {"contents", DC_BYTES, OF_MESSAGES},
    [EMM_STATE] = {"state", DC_TEXT, OF_EMM_REPORTS},
    [EMM_SUBSTATE] = {"substate", DC_TEXT, OF_EMM_REPORTS},
    [ROLE] = {"role", DC_TEXT, OF_MEASUREMENTS},
    [CARRIER] = {"carrier", DC_UINT, OF_MEASUREMENTS},
    [RSRP] = {"rsrp_dbm", DC_REAL, OF_MEASUREMENTS},
};

static bool find_columns(struct source *source)
{
    for (enum field field = 0; field < FIELDS; field++) {
        if (!(fields[field].kinds & 1U << source->kind))
            continue;
        int column = dc_column_named(source->table, fields[field].name);
        if (column == DC_NO_COLUMN || source->table->columns[column]->type != fields[field].type)
            return false;
        source->columns[field] = column;
    }
    return true;
}

bool recognise_source(struct source *source, const struct dc_table *table)
{
    for (enum source_kind kind = 0; kind < SOURCE_KINDS; kind++) {
        *source = (struct source){table, kind};
        if (dc_has_id(table, table_names[kind]))
            return find_columns(source);
    }
    return false;
}

static enum technology technology_of(const struct source_row *row)
{
    if (row->source->kind == SERVING_CELLS)
        return LTE;
    const struct dc_cell name = field_of(row, TECHNOLOGY);
    for (enum technology technology = LTE; technology <= CDMA; technology++) {
        if (dc_cell_is(name, technology_name(technology)))
            return technology;
    }
    return NO_TECHNOLOGY;
}

struct cell cell_of(const struct source_row *row)
{
    struct dc_cell pci = field_of(row, PCI);
    struct dc_cell arfcn = field_of(row, row->source->kind == SERVING_CELLS ? EARFCN : ARFCN);
    struct dc_cell subscription = field_of(row, SUBSCRIPTION);
    struct cell cell = {technology_of(row), pci.present && arfcn.present,
                        .subscription = subscription.present ? (uint32_t)subscription.as.u : 0};
    if (cell.is_identified) {
        cell.pci = (uint32_t)pci.as.u;
        cell.arfcn = (uint32_t)arfcn.as.u;
    }
    return cell;
}

/* Protected copies of NAS messages are not listed, as they repeat the plain ones. */
static const struct channel {
    struct dc_cell name;
    enum channel_use use;
    bool is_nb_iot;
} channels[] = {
    {TEXT("pcch"), PAGED},
    {TEXT("dl.dcch"), CONNECTED_DOWNLINK},
    {TEXT("ul.dcch"), CONNECTED_UPLINK},
    {TEXT("dl.ccch"), CAMPED},
    {TEXT("ul.ccch"), CAMPED},
    {TEXT("ul.ccch1"), CAMPED},
    {TEXT("emm"), NAS},
    {TEXT("esm"), NAS},
    {TEXT("5gmm"), NAS},
    {TEXT("5gsm"), NAS},
    {TEXT("cdma"), FALLBACK},
    {TEXT("ccch"), CAMPED},
    {TEXT("dcch"), CAMPED},
    {TEXT("sacch"), CAMPED},
    {TEXT("pcch.nb"), PAGED, true},
    {TEXT("dl.dcch.nb"), CONNECTED_DOWNLINK, true},
    {TEXT("ul.dcch.nb"), CONNECTED_UPLINK, true},
    {TEXT("dl.ccch.nb"), CAMPED, true},
    {TEXT("ul.ccch.nb"), CAMPED, true},
};

static struct dc_cell without_release(struct dc_cell name)
{
    const uint32_t ending = sizeof "-r13" - 1;
    if (name.length > ending && memcmp(name.as.text + name.length - ending, "-r", 2) == 0)
        name.length -= ending;
    return name;
}

bool read_message(struct message *message, struct dc_message_contents *contents,
                  const struct source_row *row)
{
    enum { SECOND_SIM_GSM_CODE = 0x5B2F }; /* its rows do not say which SIM they are of */
    const struct channel *channel = channels;
    const struct channel *end = channels + DC_COUNT(channels);
    const struct dc_cell channel_name = field_of(row, CHANNEL);
    while (channel < end && !is_same_text(channel->name, channel_name))
        channel++;
    if (channel == end || field_of(row, CODE).as.u == SECOND_SIM_GSM_CODE)
        return false;
    message->cell = cell_of(row);
    message->use = channel->use;
    message->is_nb_iot = channel->is_nb_iot;
    message->name = without_release(field_of(row, MESSAGE));
    message->cause = field_of(row, CAUSE);
    message->is_downlink = dc_cell_is(field_of(row, DIRECTION), "downlink");
    message->contents = contents;
    dc_read_contents(contents, field_of(row, CONTENTS));
    return message->cell.technology != NO_TECHNOLOGY;
}

bool measures_primary_cell(const struct source_row *row)
{
    struct dc_cell carrier = field_of(row, CARRIER);
    return dc_cell_is(field_of(row, ROLE), "serving") && (!carrier.present || carrier.as.u == 0);
}
