/* The table `cells`: what each cell says of itself in SIB1. */
#ifndef SIGNALLING_CELLS_H
#define SIGNALLING_CELLS_H

#include "map.h"
#include "message.h"

/* Of the first network and the first band that the cell names. */
struct cell_identity {
    char plmn[sizeof "310-410"]; /* empty if the country is left out */
    int64_t tac, cell_id, band;  /* each may be NO_NUMBER */
};

struct cells {
    struct dc_table *table;
    struct dc_map seen; /* how often each was read */
};

/* Returns false if the fields are not those of a SIB1. */
bool read_cell_identity(struct fields fields, struct cell_identity *identity);

void declare_cells(struct dc_host *host, struct cells *cells);
void add_cell(struct dc_host *host, struct cells *cells, const struct message *message,
              const struct cell_identity *identity);
void emit_cells(struct dc_host *host, const struct cells *cells);

#endif
