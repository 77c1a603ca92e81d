/* The levels in measurement reports, as rows of `cell_measurements`. */
#ifndef SIGNALLING_REPORTED_LEVELS_H
#define SIGNALLING_REPORTED_LEVELS_H

#include "message.h"

/* Declares `*table` with its first row. */
void emit_levels(struct dc_host *host, struct dc_table **table, const struct dc_record *record,
                 const struct dc_message_contents *contents);

#endif
