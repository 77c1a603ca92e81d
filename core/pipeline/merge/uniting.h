/* Passes the rows of each log's model on to the model of the whole run.
 *
 * Tables of one merged name become one table, with the columns of them all, matched by name, and a
 * last column that says which log a row is from. Where a namesake is of another kind, or has a
 * column of another type, it is another plugin's, and its table gets a number: samples_2. */
#ifndef DC_UNITING_H
#define DC_UNITING_H

#include "map.h"
#include "model.h"

struct dc_draft;

/* Adds a survey's tables to a list of drafts, which starts as NULL. Returns true if it had a table
 * or a column that is new, and then the survey must outlive the drafts. */
bool dc_draft_tables(struct dc_draft **drafts, struct dc_error *error,
                     const struct dc_model *survey);
/* The map leads from the name of each further part to that of its log, and must outlive the rows.
 */
void dc_declare_drafts(struct dc_model *run, struct dc_draft *drafts,
                       const struct dc_map *logs_of_parts);
void dc_drafts_free(struct dc_draft **drafts);

struct dc_forwarder {
    struct dc_sink sink;
    struct dc_connection connection;
    struct dc_error error;
    struct dc_stage stage; /* on the run's model */
    struct dc_model *run, *log;
    const struct dc_log_part *parts; /* of a rotated log: a row with an offset names its part */
    size_t part_count;
    struct dc_forwarded_table *tables[DC_MAX_TABLES]; /* by their index in the log's model */
};

/* From now on the log's rows go to the run. It must stay where it is. */
void dc_forwarder_open(struct dc_forwarder *self, struct dc_model *run, struct dc_model *log);
/* Adds the log's rows and problems to the run's counts, and any failure to the run's error. */
void dc_forwarder_close(struct dc_forwarder *self);

#endif
