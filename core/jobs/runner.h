/* The runner does jobs in worker processes, several inputs at a time, and gives their results in
 * the order of the inputs, unless the job needs no order. Every command, and the library, is its
 * client:
 *
 *     struct dc_runner *runner = dc_runner_open(&error, options);
 *     dc_runner_begin(runner, &job, &client);
 *     for (struct dc_result *result; (result = dc_runner_next(runner));)
 *         ...
 *     dc_runner_close(runner);
 *
 * Plugins are loaded in the workers only. So a crash, a hang or a greed for memory costs the input
 * that was being read: its result says what happened, and a new worker goes on.
 *
 * A runner prints nothing, and shares nothing with other runners. One thread at a time may use it.
 * Workers get further inputs only while it is being called. */
#ifndef DC_RUNNER_H
#define DC_RUNNER_H

#include "result.h"

struct dc_runner_options {
    const char *program;            /* of the workers */
    struct dc_texts plugin_folders; /* which must outlive the runner */
    size_t cores;
    /* Gets a line for each plugin that is left out. May be NULL. */
    void (*tell_skipped)(void *context, const char *line);
    void *context;
    const char *working_folder; /* of the workers, or NULL for ours. It must outlive the runner */
};

/* A file that a job is to be done on. The runner copies all that it points to. */
struct dc_job_file {
    struct dc_job_input input; /* one that has a cause is not opened, and gets that as its result */
    uint64_t size;             /* for dc_runner_bytes_read, or 0 */
    void *context;
};

struct dc_client {
    /* Fills in the next file, or returns false if there is none left. */
    bool (*next_file)(struct dc_client *, struct dc_job_file *);
    /* Is asked about a log that a file holds: before it is unpacked, and again when its content is
     * known. One that is refused has no result. NULL admits all. */
    bool (*admits)(struct dc_client *, const struct dc_job_input *, void *context);
    /* Is called at least ten times a second while the runner waits. Returning false ends the job:
     * the results that are whole are still given, and the others are dropped. May be NULL. */
    bool (*goes_on)(struct dc_client *);
};

/* The worker program of the installation whose bin/ folder lies in `prefix`. */
struct dc_path dc_worker_program(const char *prefix);
/* The cores that this process may use. */
size_t dc_allotted_cores(void);

/* Returns NULL on failure. The runner's later failures, which end any job, also go to `error`. */
struct dc_runner *dc_runner_open(struct dc_error *error, struct dc_runner_options options);
/* Their descriptions, for choosing among them. */
const struct dc_plugins *dc_runner_plugins(const struct dc_runner *runner);

/* Drops what is left of an earlier job. The client must last until the job's last result. */
void dc_runner_begin(struct dc_runner *runner, const struct dc_job *job, struct dc_client *client);
/* The next result, or NULL after the last. It is valid until the runner's next call. The logs that
 * a file holds come before the result of the file itself. */
struct dc_result *dc_runner_next(struct dc_runner *runner);
/* If the job streams its rows, a result is given before it is whole. This waits for its next ROWS
 * message, which is the caller's to free. NULL means that the result is whole, or the job over. */
struct dc_message *dc_runner_next_rows(struct dc_runner *runner);
/* If so, the results have ended early, and the error that it was opened with has the cause. */
bool dc_runner_has_failed(const struct dc_runner *runner);
/* How much of this job's files has been read. */
uint64_t dc_runner_bytes_read(const struct dc_runner *runner);

/* Takes NULL. */
void dc_runner_close(struct dc_runner *runner);

#endif
