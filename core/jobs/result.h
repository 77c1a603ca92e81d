/* What a job gives for one input: what a manifest says, and the rows of the selected tables. */
#ifndef DC_RESULT_H
#define DC_RESULT_H

#include "protocol.h"

#include <stdio.h>

/* A result holds so many bytes of rows in memory. Then its worker must wait, or else the further
 * rows go into a temporary file. */
enum { DC_RESULT_BUFFER_BYTES = 1 << 20 };

struct dc_result {
    struct dc_job_input input;
    void *context; /* that came with the file which it is, or lies in */
    bool is_whole; /* the worker is done with it; until then only some tables are known */
    struct dc_outcome outcome;
    /* It only describes the log, and takes no sinks. Its error says why there is no log, or why the
     * log failed. It lists all tables, but only those that the job selects or describes have
     * columns. */
    struct dc_model model;

    struct dc_table *tables[DC_MAX_TABLES]; /* that were sent, in the order of their declaring */
    size_t table_count;

    /* The rest belongs to result.c. */
    struct dc_message *descriptions; /* which the tables and the model point into */
    struct dc_message *rows, *last_rows;
    size_t row_bytes;
    FILE *overflow; /* has the rows that follow those in memory */
    uint64_t overflow_bytes;
    bool is_reading_overflow;
};

/* Takes over a TABLE, ROWS or END message. With an overflow folder, no rows may be taken before the
 * result is whole. */
void dc_result_add(struct dc_result *result, struct dc_error *error, struct dc_message *message,
                   const char *overflow_folder);
/* The next ROWS message that has arrived, for the caller to free, or NULL. */
struct dc_message *dc_result_take_rows(struct dc_result *result);

void dc_result_close(struct dc_result *result);

#endif
