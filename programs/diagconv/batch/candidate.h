/* A candidate is a file or an archive's member that may be a log, and its verdict is how it fared.
 */
#ifndef DC_CANDIDATE_H
#define DC_CANDIDATE_H

#include "access.h"
#include "naming.h"
#include "state.h"

enum dc_status { DC_CONVERTED, DC_DAMAGED, DC_NOT_A_LOG, DC_FAILED };
enum { DC_STATUS_COUNT = DC_FAILED + 1 };

struct dc_candidate {
    struct dc_place place;
    struct dc_hash_text key; /* of its folder, and so the name of its cache entry */
    bool is_mine;            /* in this shard */
    bool is_named;           /* on the command line */
    bool is_archive;
    bool is_run; /* of several files: see folder_runs.h */

    /* See nameless.h. */
    bool is_nameless;
    size_t name_length;           /* of its folder, without the number */
    struct dc_hash_text operands; /* a digest of the real paths that --merge was given, or "" */

    /* Of the file on disk that it is, or lies in. */
    struct dc_path source;
    struct dc_hash_text source_key;
    struct dc_hash_text stamp; /* "" where nothing shows that it is unchanged, as for a pipe */
    struct dc_access access;   /* that its output gets */

    bool is_link;
    struct dc_hash_text moved_from; /* a digest of its source before the latest move, or "" */
    struct dc_hash_text content;    /* once it is read */
    struct dc_hash_text member;     /* for one that is named: see dc_cache_entry_member */
};

struct dc_verdict {
    enum dc_status status;
    bool has_output, is_unchanged;
    bool lacks_a_log;        /* it is a run with an output, but a failure too */
    struct dc_error trouble; /* why it has no output */
    char result[128];        /* what the output holds */
    char problems[8192];     /* a line for each kind */
};

#endif
