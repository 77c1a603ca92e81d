#include "cells.h"

#include "plugin_support.h"

static const struct dc_column columns[] = {
    {"technology", DC_TEXT, .text_form = DC_KEYWORDS, .description = "Either lte or nr.",
     .is_key = true},
    {"arfcn", DC_UINT, .description = "The number of its downlink frequency.", .is_key = true},
    {"pci", DC_UINT, .description = "The physical cell id.", .is_key = true},
    {"plmn", DC_TEXT, .description = "Its first operator, as MCC-MNC.", .is_key = true},
    {"tac", DC_UINT, .description = "Its tracking area code.", .is_key = true},
    {"cell_id", DC_UINT, .description = "Its identity in that network.", .is_key = true},
    {"band", DC_UINT, .description = "The first frequency band that it names.", .is_key = true},
    {"broadcasts", DC_UINT, .description = "How often the phone read this.",
     .roll_up = DC_ROLL_SUM},
};

static const struct dc_schema schema = DC_SCHEMA_WITH(
    "cells", DC_SUMMARY, columns,
    .description = "A row is a cell whose system information the phone read.", .yields_name = true);

/* One channel and PCI can stand for several cells, so all of this tells cells apart. */
struct cell_key {
    int64_t technology, arfcn, pci;
    struct cell_identity identity;
};

struct seen_cell {
    struct cell_key key;
    uint64_t broadcasts;
};

bool read_cell_identity(struct fields fields, struct cell_identity *identity)
{
    const struct field *network = first_field(fields, FIELD_network);
    const struct field *cell_id = first_field(fields, FIELD_cell_id);
    if (!network || !cell_id)
        return false;
    const struct field *band = first_field(fields, FIELD_wide_band);
    band = band ? band : first_field(fields, FIELD_band);
    *identity =
        (struct cell_identity){.tac = cell_id[-1].id == FIELD_tac ? cell_id[-1].value : NO_NUMBER,
                               cell_id->value,
                               band ? band->value : NO_NUMBER};
    if (network[1].id != FIELD_mcc_digit)
        return true;
    char *out = identity->plmn;
    for (const struct field *digit = network + 1;
         digit->id == FIELD_mcc_digit || digit->id == FIELD_mnc_digit; digit++) {
        if (digit->id != digit[-1].id && digit->id == FIELD_mnc_digit)
            *out++ = '-';
        *out++ = (char)('0' + digit->value);
    }
    return true;
}

void declare_cells(struct dc_host *host, struct cells *cells)
{
    cells->table = host->declare(host, &schema);
}

void add_cell(struct dc_host *host, struct cells *cells, const struct message *message,
              const struct cell_identity *identity)
{
    const struct cell_key key = {message->channel->technology, message->arfcn, message->pci,
                                 *identity};
    struct seen_cell *cell = dc_map_value(host, &cells->seen, &key, sizeof key, sizeof *cell);
    if (cell)
        *cell = (struct seen_cell){key, cell->broadcasts + 1};
}

void emit_cells(struct dc_host *host, const struct cells *cells)
{
    for (const struct seen_cell *cell = NULL; (cell = dc_map_next(&cells->seen, cell));) {
        const struct cell_identity *identity = &cell->key.identity;
        const struct dc_cell row[DC_COUNT(columns)] = {
            dc_text(cell->key.technology == NR ? "nr" : "lte"),
            number_cell(cell->key.arfcn),
            number_cell(cell->key.pci),
            dc_text(identity->plmn[0] ? identity->plmn : NULL),
            number_cell(identity->tac),
            number_cell(identity->cell_id),
            number_cell(identity->band),
            dc_uint(cell->broadcasts),
        };
        host->emit(host, cells->table, row);
    }
}
