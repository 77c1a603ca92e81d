/* The inputs that a runner has at hand, in the order of their results.
 *
 * A file's entry is added at the end. What a worker finds in that file gets an entry right in front
 * of the file's own. So with two archives the order may be a.zip/1, a.zip/2, a.zip, b.zip/1, b.zip.
 */
#ifndef DC_WORKLOAD_H
#define DC_WORKLOAD_H

#include "path.h"
#include "result.h"

/* A temporary file that one worker unpacks into, and that others read. */
struct dc_copy {
    int descriptor;
    struct dc_path path;
    size_t users;
};

struct dc_entry {
    struct dc_result result;
    struct dc_message *input_message; /* which the result's input points into */
    char *output_folder;
    struct dc_copy *copy;       /* or NULL */
    struct dc_entry *container; /* the file that it lies in, or NULL */
    uint64_t size;
    bool is_started;
    bool is_dropped;
    struct dc_entry *next;
};

/* Starts zeroed but for its first two fields. */
struct dc_workload {
    struct dc_error *error;
    const struct dc_plugins *plugins;
    struct dc_entry *first;
    size_t count;
};

/* Both return NULL on failure. The second takes over a FOUND or UNPACKED message. */
struct dc_entry *dc_workload_add_file(struct dc_workload *workload, struct dc_job_input input);
struct dc_entry *dc_workload_add(struct dc_workload *workload, struct dc_entry *container,
                                 struct dc_message *message);
/* Also frees the entry. */
void dc_workload_remove(struct dc_workload *workload, struct dc_entry *entry);
/* True if the entries hold so much that no more should be added before the first is taken. */
bool dc_workload_is_full(const struct dc_workload *workload, size_t cores);

/* Makes the entry's result whole, as no worker adds to it any more. */
void dc_entry_finish(struct dc_entry *entry);

/* The caller is its first user. Returns NULL on failure. */
struct dc_copy *dc_copy_create(struct dc_error *error, const char *folder);
/* Takes NULL. */
void dc_copy_release(struct dc_copy *copy);

#endif
