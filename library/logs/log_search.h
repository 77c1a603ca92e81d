/* Does a job on each log that a command's operands stand for: in files, folders and archives.
 *
 * What is no log is passed over, unless it is an operand itself. What cannot be read has a result
 * that says why, and so has an operand that holds no log. */
#ifndef DC_LOG_SEARCH_H
#define DC_LOG_SEARCH_H

#include "map.h"
#include "runner.h"

#define DC_INTERRUPTED "the reading was interrupted"

/* Starts zeroed but for the fields before the gap. The client's `next_file` is set for you. */
struct dc_log_search {
    struct dc_client client;
    struct dc_runner *runner;
    struct dc_error *error;
    char *const *operands;
    size_t operand_count;
    bool repeats_files;  /* a file that two operands reach is read for each */
    bool merges_folders; /* the logs of each folder are one run, also within an archive */
    /* If it is not NULL, it stands for the files of the one operand, which is not listed anew. */
    const struct dc_log_list *listed_files;
    bool (*goes_on)(void *context); /* may be NULL. Its false fails the search */
    void *context;

    size_t operand; /* that the latest result belongs to */

    const struct dc_log_list *merged_files;
    struct dc_map seen;
    struct dc_log_list files; /* of the operand whose files are being given to the runner */
    size_t listed_count, given_count;
    bool is_listed, has_result, ends_operand;
    double asked_at_s; /* whether it goes on */
};

/* If the job has merged files, they are the only log. */
void dc_log_search_begin(struct dc_log_search *search, const struct dc_job *given);
/* Returns NULL after the last log, and when the search or its runner has failed. */
struct dc_result *dc_log_search_next(struct dc_log_search *search);
/* For long work between two results. Returns false if the search has failed. */
bool dc_log_search_goes_on(struct dc_log_search *search);
void dc_log_search_close(struct dc_log_search *search);

#endif
