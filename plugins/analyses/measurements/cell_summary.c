#include "cell_summary.h"

#include <inttypes.h>

enum { TIME, TECHNOLOGY, ROLE, ARFCN, PCI, RSRP, RSRQ, SNR };
enum { LEVELS = SNR - RSRP + 1 };

static const struct source_column source_columns[MAX_SOURCE_COLUMNS] = {
    [TIME] = {"time_s", DC_SECONDS}, [TECHNOLOGY] = {"technology", DC_TEXT},
    [ROLE] = {"role", DC_TEXT},      [ARFCN] = {"arfcn", DC_UINT},
    [PCI] = {"pci", DC_UINT},        [RSRP] = {"rsrp_dbm", DC_REAL},
    [RSRQ] = {"rsrq_db", DC_REAL},   [SNR] = {"snr_db", DC_REAL},
};

#define COUNT_OF(what)                                                                             \
    DC_UINT, .description = "How many of the measurements have " what ".", .roll_up = DC_ROLL_SUM
#define LEVEL DC_REAL, .decimals = 2, .worse = DC_LOWER_IS_WORSE

static const struct dc_column columns[] = {
    {"cell", DC_TEXT, DC_LABEL, .text_form = DC_KEYWORDS,
     .description = "The cell, as technology, channel and PCI.", .is_key = true,
     .is_headline = true},
    {"role", DC_TEXT, .description = "What it was to the modem: serving, neighbour or detected.",
     .is_key = true, .is_headline = true},
    {"technology", DC_TEXT, .text_form = DC_KEYWORDS,
     .description = "The radio technology: lte or nr."},
    {"arfcn", DC_UINT, .description = "The downlink channel."},
    {"pci", DC_UINT, .description = "The physical cell id."},
    {"measurements", DC_UINT, .description = "How often it was measured in that role.",
     .roll_up = DC_ROLL_SUM, .is_headline = true},
    {"mean_rsrp_dbm", LEVEL, .unit = "dBm", .description = "The mean of its RSRP values in dBm.",
     .roll_up = DC_ROLL_MEAN, .weight = "rsrp_count", .is_headline = true},
    {"min_rsrp_dbm", LEVEL, .unit = "dBm", .description = "Its weakest RSRP.",
     .roll_up = DC_ROLL_LEAST, .is_headline = true},
    {"max_rsrp_dbm", LEVEL, .unit = "dBm", .description = "Its strongest RSRP.",
     .roll_up = DC_ROLL_GREATEST},
    {"mean_rsrq_db", LEVEL, .unit = "dB",
     .description = "The mean of its RSRQ values in dB, without those at the floor of the scale.",
     .roll_up = DC_ROLL_MEAN, .weight = "rsrq_count", .is_headline = true},
    {"mean_snr_db", LEVEL, .unit = "dB", .description = "The mean of its SNR values in dB.",
     .roll_up = DC_ROLL_MEAN, .weight = "snr_count", .is_headline = true},
    {"rsrp_count", COUNT_OF("an RSRP")},
    {"rsrq_count", COUNT_OF("an RSRQ")},
    {"snr_count", COUNT_OF("an SNR")},
};

static const struct dc_schema schema = DC_SCHEMA_WITH(
    "cell_summary", DC_SUMMARY, columns,
    .description = "The signal of one cell while it had one role.", .yields_name = true);

/* In the order of the table's rows. */
static const char *const roles[] = {"serving", "neighbour", "detected", "other"};

struct level {
    uint64_t count;
    double sum, least, greatest;
};

struct cell {
    struct dc_key key; /* the role and the technology, the channel, and the PCI */
    char technology[8];
    uint64_t measurements;
    struct level levels[LEVELS];
};

enum { ROLE_SHIFT = 56 };

static void add_level(struct level *level, struct level more)
{
    if (!more.count)
        return;
    level->least = level->count && level->least < more.least ? level->least : more.least;
    level->greatest =
        level->count && level->greatest > more.greatest ? level->greatest : more.greatest;
    level->sum += more.sum;
    level->count += more.count;
}

static void merge(void *total, const void *more)
{
    struct cell *cell = total;
    const struct cell *part = more;
    cell->measurements += part->measurements;
    for (size_t index = 0; index < LEVELS; index++)
        add_level(&cell->levels[index], part->levels[index]);
}

bool open_for_cell_summary(struct cell_summary *summary, struct dc_host *host,
                           const struct dc_table *table)
{
    if (!open_source(&summary->source, table, "cell_measurements", source_columns))
        return false;
    summary->cells = (struct groups){host, sizeof(struct cell), merge};
    summary->table = host->declare(host, &schema);
    return host->wanted(host, summary->table);
}

static struct dc_key key_of(const struct source *source, struct source_row row)
{
    struct dc_cell technology = cell_of(source, row, TECHNOLOGY);
    uint64_t role = 0;
    while (role < DC_COUNT(roles) - 1 && !dc_cell_is(cell_of(source, row, ROLE), roles[role]))
        role++;
    uint64_t letters = 0;
    for (size_t at = 0; technology.present && at < technology.length && at < ROLE_SHIFT / 8; at++)
        letters = letters << 8 | (uint8_t)technology.as.text[at];
    return (struct dc_key){{role << ROLE_SHIFT | letters, cell_of(source, row, ARFCN).as.u,
                            cell_of(source, row, PCI).as.u}};
}

void add_measurement(struct cell_summary *summary, struct source_row row)
{
    const struct source *source = &summary->source;
    struct dc_cell time = cell_of(source, row, TIME);
    int64_t time_ns = time.present ? time.as.i : DC_NO_TIME;
    if (!dc_is_in_window(summary->cells.host, time_ns, time_ns) ||
        !cell_of(source, row, ARFCN).present || !cell_of(source, row, PCI).present)
        return;
    struct cell *cell = group_for(&summary->cells, key_of(source, row));
    if (!cell)
        return;
    struct dc_cell technology = cell_of(source, row, TECHNOLOGY);
    if (!cell->measurements++ && technology.present)
        snprintf(cell->technology, sizeof cell->technology, "%.*s", (int)technology.length,
                 technology.as.text);
    for (size_t index = 0; index < LEVELS; index++) {
        struct dc_cell value = cell_of(source, row, RSRP + index);
        add_level(&cell->levels[index],
                  (struct level){value.present, value.as.real, value.as.real, value.as.real});
    }
}

static struct dc_cell mean_of(struct level level)
{
    return dc_real_if(level.count > 0, level.count ? level.sum / (double)level.count : 0);
}

static void emit_cell(const struct cell_summary *summary, const struct cell *cell)
{
    const struct level *levels = cell->levels;
    char name[64];
    snprintf(name, sizeof name, "%s %" PRIu64 "/%" PRIu64, cell->technology, cell->key.word[1],
             cell->key.word[2]);
    const struct dc_cell row[DC_COUNT(columns)] = {
        dc_text(name),
        dc_text(roles[cell->key.word[0] >> ROLE_SHIFT]),
        dc_text(cell->technology),
        dc_uint(cell->key.word[1]),
        dc_uint(cell->key.word[2]),
        dc_uint(cell->measurements),
        mean_of(levels[0]),
        dc_real_if(levels[0].count > 0, levels[0].least),
        dc_real_if(levels[0].count > 0, levels[0].greatest),
        mean_of(levels[RSRQ - RSRP]),
        mean_of(levels[SNR - RSRP]),
        dc_uint(levels[0].count),
        dc_uint(levels[RSRQ - RSRP].count),
        dc_uint(levels[SNR - RSRP].count),
    };
    summary->cells.host->emit(summary->cells.host, summary->table, row);
}

/* Serving cells come first, and within a role those that were measured most. */
void emit_cell_summary(struct cell_summary *summary)
{
    struct dc_host *host = summary->cells.host;
    if (!summary->table)
        return;
    struct dc_spool *ranked = host->spool_open(host);
    end_groups(&summary->cells);
    for (struct cell cell; next_group(&summary->cells, &cell);) {
        const struct dc_key rank = {{cell.key.word[0] >> ROLE_SHIFT, ~cell.measurements}};
        host->spool_append(ranked, &rank, &cell, sizeof cell);
    }
    host->spool_replay(ranked);
    for (struct dc_item item; host->spool_next(ranked, &item);)
        emit_cell(summary, item.data);
    host->spool_close(ranked);
}
