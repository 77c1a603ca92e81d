/* The tables `procedures`, `handovers` and `procedure_summary`, and the findings about procedures.
 */
#ifndef MODEM_PROCEDURE_TABLE_H
#define MODEM_PROCEDURE_TABLE_H

#include "procedure_tally.h"

struct procedure_table {
    struct dc_host *host;
    struct dc_table *rows, *summary, *handovers;
    struct dc_spool *spool; /* puts them into the order in which they began */
    uint64_t begun;
};

/* Declares the tables, and returns whether anybody wants one of them. */
bool declare_procedure_tables(struct procedure_table *table, struct dc_host *host);
void add_procedure(struct procedure_table *table, const struct procedure *procedure);
void emit_procedures(struct procedure_table *table);

#endif
