/* The output of `diagconv table`: one table as CSV, on standard output. */
#ifndef DC_PRINTED_TABLE_H
#define DC_PRINTED_TABLE_H

#include "job.h"
#include "model.h"

/* Adds the sinks. The one argument of the job's output is the table's name. */
void dc_print_table(struct dc_model *model, const struct dc_job *job);

#endif
