/* The model of one input: its tables, who takes their rows, and what is known about the input as a
 * whole. The rows themselves only pass through. */
#ifndef DC_MODEL_H
#define DC_MODEL_H

#include "emitting.h"
#include "merged_log.h"
#include "sink.h"

/* What we add gets this in front of its name, where a user has taken that name. */
#define DC_YIELDED_PREFIX "diagconv_"

struct dc_model {
    struct dc_error error; /* of the sinks, and in the end of the whole conversion */
    const char *input;
    const char *output_folder; /* of the exporters */
    const char *index_link;    /* from there to the batch's index page; may be NULL */
    const char *format;
    bool is_no_log; /* which is why it failed */
    uint64_t input_bytes;
    struct dc_interval window; /* of time_s, in nanoseconds */
    bool counts_all_tables;    /* even those that nobody takes */
    bool keeps_identities;     /* else the columns that are marked as identities stay empty */

    struct dc_interval utc_us;  /* of the stamps that are believed */
    struct dc_interval time_ns; /* of the records that have a time */
    struct dc_problems problems;
    struct dc_clock_list clocks;
    struct dc_table *tables[DC_MAX_EXPORTED_TABLES], *internal_tables[DC_MAX_INTERNAL_TABLES];
    size_t table_count, internal_table_count;

    /* Of a merged run. */
    struct dc_merged_log *logs;
    size_t log_count;
    struct dc_input_tally *input_problems;
    size_t input_problem_count;
    /* Of one of its logs. */
    bool is_in_merged_run;
    const struct dc_placement *placement; /* NULL during its survey */
    struct dc_interval *gaps;
    size_t gap_count;

    struct dc_delivery delivery;
    struct dc_added_sink *sinks;
    struct dc_sink_group *sink_groups; /* the latest first */
    struct dc_stage stage;             /* of a program that emits rows itself */
};

/* The model must stay where it is. */
void dc_model_init(struct dc_model *model, const char *input, struct dc_interval window);
/* The model frees the sink, which was made with the model's error. NULL is one that failed. */
void dc_model_add_sink(struct dc_model *model, struct dc_sink *sink);
/* The sinks that are added from now on can run beside the earlier ones. They must be made with the
 * error that this returns. */
struct dc_error *dc_model_start_sink_group(struct dc_model *model);
/* For a sink with a stage of its own, which the caller finishes and frees. It is offered the tables
 * so far, and all later ones. */
void dc_model_connect(struct dc_model *model, struct dc_connection *connection);
void dc_model_disconnect(struct dc_model *model, struct dc_connection *connection);

void dc_model_open_stage(struct dc_model *model, struct dc_stage *stage, struct dc_error *error);
/* An `id` of NULL stands for the schema's name. Returns NULL on failure, which goes to the stage's
 * error. */
struct dc_table *dc_model_declare_for(struct dc_model *model, struct dc_stage *stage,
                                      const struct dc_schema *given, const char *id);
/* Takes over the row counts, problems and clocks of a stage that is done and settled, and frees its
 * batches. */
void dc_model_absorb(struct dc_model *model, struct dc_stage *stage);

/* These two are for a program that fills the model itself. */
struct dc_table *dc_model_declare(struct dc_model *model, const struct dc_schema *schema);
bool dc_model_emit(struct dc_model *model, const struct dc_table *table, const struct dc_cell *row);

/* NULL if there is no such table, or only an internal one. */
struct dc_table *dc_model_find(const struct dc_model *model, const char *name);
struct dc_table *dc_model_find_any(const struct dc_model *model, const char *name,
                                   bool is_internal);
struct dc_overview dc_model_overview(const struct dc_model *model);
/* True if it is a merged run from which a log had to be left out. */
bool dc_model_lacks_a_log(const struct dc_model *model);
/* Whether a log of a merged run has this kind of problem, rather than only the run itself. */
bool dc_is_problem_of_a_log(const struct dc_model *model, const char *kind);
/* Finishes the sinks. */
void dc_model_finish(struct dc_model *model);
void dc_model_free(struct dc_model *model);

#endif
