#include "votes.h"

#include "sample_columns.h"

static const struct dc_column clock_columns[] = {
    {"time_s", DC_SECONDS, DC_START, DC_TIME, .unit = "s",
     .description = "When the clocks changed."},
    {"source", DC_TEXT, DC_LABEL, .text_form = DC_KEYWORDS,
     .description = "The kind of record that told of the change."},
    DC_CLOCK_COLUMNS,
};

static const struct dc_column client_columns[] = {
    {"time_s", DC_SECONDS, DC_START, DC_TIME, .unit = "s", .description = "When the client voted."},
    {"client", DC_UINT, DC_LABEL, .description = "The id of the client."},
    {"thread", DC_UINT, .description = "The id of its thread."},
    {"class", DC_UINT, .description = "The class that the client gave for itself."},
    {"request", DC_UINT, .description = "The type of its request."},
    {"dcvs_enabled", DC_UINT, .description = "1 if it allows dynamic clock and voltage scaling."},
    {"active", DC_UINT, .description = "1 if the client is active."},
    {"core_vote_mhz", DC_REAL, .decimals = 3, .unit = "MHz",
     .description = "Its vote for the core clock."},
    {"bus_vote_mhz", DC_REAL, .decimals = 3, .unit = "MHz",
     .description = "Its vote for the bus clock."},
    {"core_corner", DC_TEXT, .description = "The voltage corner that it wants for the core."},
    {"min_core_corner", DC_TEXT, .description = "The lowest corner that it allows for the core."},
    {"max_core_corner", DC_TEXT, .description = "The highest corner that it allows for the core."},
    {"bus_corner", DC_TEXT, .description = "The voltage corner that it wants for the bus."},
    {"min_bus_corner", DC_TEXT, .description = "The lowest corner that it allows for the bus."},
    {"max_bus_corner", DC_TEXT, .description = "The highest corner that it allows for the bus."},
    {"timestamp", DC_UINT, .unit = "ticks",
     .description = "The chip's 19.2 MHz timer at the vote."},
    {"dcvs_state", DC_UINT, .description = "The state of dynamic clock and voltage scaling."},
    {"latency", DC_UINT, .description = "The latency that the client allows."},
};

static const struct dc_column npa_columns[] = {
    {"time_s", DC_SECONDS, DC_START, DC_TIME, .unit = "s",
     .description = "When the vote was made."},
    {"timestamp", DC_UINT, .unit = "ticks",
     .description = "The chip's 19.2 MHz timer at the vote."},
    {"core_clock_mhz", DC_REAL, .decimals = 3, .unit = "MHz",
     .description = "The clock of the core."},
    {"bus_vote_mhz", DC_REAL, .decimals = 3, .unit = "MHz",
     .description = "The vote for the bus clock."},
    {"raw_bus_vote_mhz", DC_REAL, .decimals = 3, .unit = "MHz",
     .description = "The vote for the bus clock, before any adjustment."},
};

void votes_open(struct votes *votes, struct dc_host *host)
{
    static const struct dc_schema clocks =
        DC_SCHEMA_WITH("clocks", DC_EVENTS, clock_columns,
                       .description = "All clocks and votes, after one of them changed.");
    static const struct dc_schema clients = DC_SCHEMA_WITH(
        "dcvs_clients", DC_EVENTS, client_columns,
        .description = "The vote of one client of dynamic clock and voltage scaling.");
    static const struct dc_schema npa_votes = DC_SCHEMA_WITH(
        "npa_votes", DC_EVENTS, npa_columns,
        .description = "A vote for the core and bus clocks, through the node power architecture.");
    votes->clocks = host->declare(host, &clocks);
    votes->clients = host->declare(host, &clients);
    votes->npa_votes = host->declare(host, &npa_votes);
}

static struct dc_cell corner(uint8_t level)
{
    static const char *const names[] = {"DISABLE", "SVS2",     "SVS",   "SVS_PLUS",
                                        "NOM",     "NOM_PLUS", "TURBO", "TURBO_PLUS"};
    return dc_text(level < DC_COUNT(names) ? names[level] : "MAX");
}

static void emit_client(struct votes *votes, struct dc_host *host, const struct dc_record *record)
{
    struct dc_dcvs_client client;
    dc_read_dcvs_client(dc_cursor_over(record->payload, record->length), &client);
    const struct dc_cell row[DC_COUNT(client_columns)] = {
        dc_time(record->time_ns),
        dc_uint(client.id),
        dc_uint(client.thread),
        dc_uint(client.class),
        dc_uint(client.request),
        dc_uint(client.is_enabled),
        dc_uint(client.is_active),
        dc_real_if(true, client.core_vote_khz / 1e3),
        dc_real_if(true, client.bus_vote_khz / 1e3),
        corner(client.corners[0]),
        corner(client.corners[1]),
        corner(client.corners[2]),
        corner(client.corners[3]),
        corner(client.corners[4]),
        corner(client.corners[5]),
        dc_uint(client.timestamp),
        dc_uint(client.state),
        dc_uint(client.latency),
    };
    host->emit(host, votes->clients, row);
}

static struct dc_cell clock_cell(const struct dc_clocks *clocks, enum dc_clock_field clock)
{
    return dc_real_if(clocks->known >> clock & 1,
                      clocks->values[clock] / dc_clock_units_per_million(clock));
}

static void emit_npa_vote(struct votes *votes, struct dc_host *host, const struct dc_record *record,
                          const struct dc_clocks *clocks)
{
    const struct dc_cell row[DC_COUNT(npa_columns)] = {
        dc_time(record->time_ns),
        dc_uint(dc_u64_at(record->payload)),
        clock_cell(clocks, DC_CORE_CLOCK),
        clock_cell(clocks, DC_BUS_VOTE),
        clock_cell(clocks, DC_RAW_BUS_VOTE),
    };
    host->emit(host, votes->npa_votes, row);
}

void votes_take(struct votes *votes, struct dc_host *host, const struct dc_record *record,
                const struct dc_clocks *clocks)
{
    static const char *const sources[DC_SYSMON_UNKNOWN + 1] = {
        [DC_SYSMON_NPA] = "npa",
        [DC_SYSMON_DCVS] = "dcvs",
        [DC_SYSMON_DSPPM] = "dsppm",
        [DC_SYSMON_MEASURED] = "measured",
    };
    enum dc_sysmon_kind kind = dc_sysmon_shape_of(record->code).kind;
    if (record->suspect)
        return;
    if (kind == DC_SYSMON_NPA)
        emit_npa_vote(votes, host, record, clocks);
    if (kind == DC_SYSMON_CLIENT)
        emit_client(votes, host, record);
    if (memcmp(&votes->shown, clocks, sizeof *clocks) == 0)
        return;
    votes->shown = *clocks;
    if (!sources[kind])
        return; /* the clocks were only forgotten, after damage or at another header */
    struct dc_cell row[DC_COUNT(clock_columns)] = {dc_time(record->time_ns),
                                                   dc_text(sources[kind])};
    for (enum dc_clock_field clock = 0; clock < DC_CLOCK_FIELDS; clock++)
        row[2 + clock] = clock_cell(clocks, clock);
    host->emit(host, votes->clocks, row);
}
