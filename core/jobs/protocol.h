/* The messages between the runner and a worker. This is the one format in which jobs go out and
 * results come back.
 *
 *     runner                      worker
 *     LOAD      ->
 *               <-  PLUGINS
 *     JOB       ->                what to do with each of the following inputs
 *     INPUT     ->
 *               <-  TABLE, ROWS   any number, if the input is a log
 *               <-  FOUND         or, for each log that the input holds:
 *     ANSWER    ->                  whether it is wanted, and where to unpack it
 *               <-  UNPACKED        which the runner then gives to a worker, as an input
 *               <-  END
 *
 * ADVICE can come at any time. After END the worker takes another JOB or INPUT, unless one of its
 * plugins forbids that. */
#ifndef DC_PROTOCOL_H
#define DC_PROTOCOL_H

#include "marshal.h"
#include "merge/parts.h"
#include "model.h"
#include "path.h"
#include "walk.h"

enum dc_message_kind {
    DC_LOAD_MESSAGE,
    DC_PLUGINS_MESSAGE,
    DC_JOB_MESSAGE,
    DC_INPUT_MESSAGE,
    DC_TABLE_MESSAGE,
    DC_ROWS_MESSAGE,
    DC_FOUND_MESSAGE,
    DC_ANSWER_MESSAGE,
    DC_UNPACKED_MESSAGE,
    DC_ADVICE_MESSAGE,
    DC_END_MESSAGE,
};

struct dc_message_header {
    uint64_t kind;
    uint64_t length; /* of what follows it */
};

/* A message as it was received. It is one block from malloc. */
struct dc_message {
    struct dc_message *next;
    struct dc_message_header header;
    _Alignas(8) char bytes[];
};

/* Starts a message behind those that are written already. Returns what dc_message_end needs. */
size_t dc_message_begin(struct dc_marshal *marshal, enum dc_message_kind kind);
void dc_message_end(struct dc_marshal *marshal, size_t start);
/* Room for the message that has this header. Returns NULL on failure. */
struct dc_message *dc_message_create(struct dc_error *error, struct dc_message_header header);
struct dc_marshal dc_message_open(struct dc_error *error, struct dc_message *message);
/* Frees the message, and all that follow it. */
void dc_messages_free(struct dc_message *first);

/* ---- LOAD and PLUGINS ---- */

struct dc_plugin_search {
    struct dc_texts folders; /* that come before the standard ones */
    struct dc_texts fatal;   /* the files that killed a worker as it opened them */
};

struct dc_plugin_report {
    /* In the runner's process, these only describe the plugins. Their calls cannot be made. */
    struct dc_plugins plugins;
    struct dc_texts skipped; /* a line for each file or folder that is left out */
    struct dc_error error;   /* a folder that the user named cannot be listed */
};

void dc_marshal_plugin_search(struct dc_marshal *marshal, struct dc_plugin_search *search);
void dc_marshal_plugin_report(struct dc_marshal *marshal, struct dc_plugin_report *report);

/* ---- JOB ---- */

/* Plugins go by their names, which are looked up in `plugins` when reading. */
void dc_marshal_job(struct dc_marshal *marshal, struct dc_job *job,
                    const struct dc_plugins *plugins);

/* ---- INPUT, FOUND and UNPACKED ---- */

/* What a job is done on: a file, or what a worker has found in one. */
struct dc_job_input {
    const char *name;   /* as the user knows it, such as day1.zip/car/run.dlf */
    const char *folder; /* its place below a batch's output folder: see naming.h */
    enum dc_find_kind kind;
    const char *cause; /* why it is no stream; for a stream, the damage of its container */
    bool is_member, is_run;
    bool is_only_opened; /* for the logs that it holds: if it is one itself, it is not read */

    const char *copy;            /* the temporary file that it is, or is to be, unpacked into */
    struct dc_hash_text content; /* this digest also covers the damage of its container */
    struct dc_imprint imprint;
    struct dc_log_list files; /* of a merged run, or of a folder whose logs are taken as runs */
    struct dc_parts parts;    /* of a run that a worker has found */
    const char *output_folder;
};

/* The one input that these files are together. */
struct dc_job_input dc_merged_input(const struct dc_log_list *files);
struct dc_place dc_place_of(const struct dc_job_input *input);
void dc_marshal_input(struct dc_marshal *marshal, struct dc_job_input *input,
                      const struct dc_plugins *plugins);

/* ---- TABLE and END ---- */

/* Returns the table that was read, or `given` when writing. */
struct dc_table *dc_marshal_table(struct dc_marshal *marshal, const struct dc_table *given);

/* A file whose records are in a merged run. */
struct dc_run_file {
    const char *name;
    size_t log; /* among those of the model */
    struct dc_imprint imprint;
};

/* How the work on an input ended, besides what its model says. */
struct dc_outcome {
    enum dc_find_kind kind;
    bool is_damaged; /* its container is */
    struct dc_hash_text content;
    struct dc_imprint imprint;     /* unless it is a run */
    struct dc_run_file *run_files; /* if the job digests content */
    size_t run_file_count;
    const char *member_folder; /* if its name leads into an archive: see dc_convert_file */
    struct dc_plugins checked; /* the one plugin of DC_CHECK_PLUGIN */
    bool is_last;              /* the worker takes no further input */
};

/* Of the model, it takes all but the tables, which must have come before. */
void dc_marshal_end(struct dc_marshal *marshal, struct dc_outcome *outcome, struct dc_model *model);

#endif
