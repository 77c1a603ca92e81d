/* The tables that the analysis takes, and how their rows are read. */
#ifndef MODEM_SOURCES_H
#define MODEM_SOURCES_H

#include "observation.h"

#include <diagconv/columns.h>

enum source_kind { MESSAGES, EMM_REPORTS, SERVING_CELLS, MEASUREMENTS, SOURCE_KINDS };

enum field {
    TIME_S,
    TIME_UTC,
    SUBSCRIPTION,
    PCI,
    ARFCN,
    EARFCN,
    TECHNOLOGY,
    CODE,
    CHANNEL,
    MESSAGE,
    CAUSE,
    DIRECTION,
    CONTENTS,
    EMM_STATE,
    EMM_SUBSTATE,
    ROLE,
    CARRIER,
    RSRP,
    FIELDS,
};

struct source {
    const struct dc_table *table;
    enum source_kind kind;
    int columns[FIELDS]; /* set for the fields that this kind has */
};

/* A row is read where it lies in its batch, as few of its columns are needed. */
struct source_row {
    const struct source *source;
    const struct dc_array *arrays;
    size_t index;
};

/* False if the table is none of ours, even though a user may have given it such a name. */
bool recognise_source(struct source *source, const struct dc_table *table);

static inline struct dc_cell field_of(const struct source_row *row, enum field field)
{
    return dc_cell_at(&row->arrays[row->source->columns[field]], row->index);
}

static inline int64_t time_field_of(const struct source_row *row, enum field field)
{
    struct dc_cell time = field_of(row, field);
    return time.present ? time.as.i : DC_NO_TIME;
}

struct cell cell_of(const struct source_row *row);
/* Fills in all but its time. Returns false for a message that shows nothing of the phone. */
bool read_message(struct message *message, struct dc_message_contents *contents,
                  const struct source_row *row);
/* True for a measurement of the cell that the phone is on, and not of an added carrier. */
bool measures_primary_cell(const struct source_row *row);

#endif
