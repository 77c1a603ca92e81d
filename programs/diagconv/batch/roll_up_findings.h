/* Findings are texts, which do not add up. So their roll-up has a row for each log that has one. */
#ifndef DC_ROLL_UP_FINDINGS_H
#define DC_ROLL_UP_FINDINGS_H

#include "census.h"
#include "database.h"
#include "model.h"

#define DC_FINDINGS_TABLE "findings"

/* Appends an object for each finding of a log to a JSON array, which its cache entry keeps. */
struct dc_sink *dc_findings_sink(struct dc_error *error, json_t *findings);

/* The logs' findings wait in a temporary database. */
void dc_findings_open(struct dc_database *found, struct dc_error *error);
void dc_findings_add(struct dc_database *found, const struct dc_listed_output *log,
                     const json_t *findings);
/* Declares and fills the table, if there are findings, and closes `found`. Failures come first, and
 * among those the finding that most logs have. */
void dc_findings_emit(struct dc_database *found, struct dc_model *model);

#endif
