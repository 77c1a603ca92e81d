/* The table `handovers`: the procedures of that kind, with where they led and why. */
#ifndef MODEM_HANDOVER_TABLE_H
#define MODEM_HANDOVER_TABLE_H

#include "procedure.h"

struct dc_table *declare_handovers(struct dc_host *host);
void emit_handover(struct dc_host *host, struct dc_table *table, const struct procedure *procedure);

#endif
