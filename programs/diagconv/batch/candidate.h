/* A candidate is a file or an archive's member that may be a log. Its verdict is how it fared. */
#ifndef DC_CANDIDATE_H
#define DC_CANDIDATE_H

#include "batch_run.h"
#include "file_status.h"
#include "naming.h"

enum dc_status { DC_CONVERTED, DC_DAMAGED, DC_NOT_A_LOG, DC_FAILED };
enum { DC_STATUS_COUNT = DC_FAILED + 1 };

struct dc_candidate {
    struct dc_place place;
    struct dc_hash_text key; /* of its folder, and so the name of its cache entry */
    bool is_mine;            /* in this shard */
    bool is_named;           /* on the command line */
    bool is_archive, is_link;
    bool is_run; /* of several files: see folder_runs.h */

    /* A pipe and the run of --merge have no name that tells one from the next: see folders.h. */
    bool is_nameless;
    size_t name_length;           /* of its folder, without the number */
    struct dc_hash_text operands; /* a digest of the real paths that --merge was given, or "" */

    /* Of the file on disk that it is, or lies in. */
    struct dc_path source;
    struct dc_hash_text source_key;
    struct dc_hash_text stamp; /* "" where nothing shows that it is unchanged, as for a pipe */
    struct dc_access access;   /* that its output gets */

    struct dc_hash_text member;  /* a digest of its folder below that of its archive, or "" */
    struct dc_hash_text content; /* once it is read */
};

struct dc_verdict {
    enum dc_status status;
    bool has_output, is_unchanged;
    bool lacks_a_log;             /* it is a run with an output, but a failure too */
    struct dc_error trouble;      /* why it has no output; or, unless `failed`, a warning */
    const struct dc_model *model; /* of an output that has just been made, or NULL */
};

extern const char *const dc_status_names[DC_STATUS_COUNT];

/* The name of the cache entry for this folder below the output folder. */
struct dc_hash_text dc_key_of_folder(const char *folder);
bool dc_is_in_shard(const char *key, struct dc_shard shard);
/* Fills in the key and the shard from the place. */
void dc_candidate_identify(struct dc_candidate *candidate, struct dc_shard shard);
/* Fills in what the disk tells of a file, or of the one run of --merge. Returns its size. */
uint64_t dc_candidate_examine(struct dc_candidate *candidate, const struct dc_batch_order *batch);

/* The path that the system has for an operand, however it is spelled, and in whichever letter case
 * where that does not count. A link stays itself, wherever it leads today. */
struct dc_path dc_identity_of_operand(const char *input);
/* The file on disk that an input is, or lies in. */
struct dc_path dc_file_of_input(const char *input);

/* A stamp is a digest of a file's size, times and path, which changes whenever the file does. */
struct dc_hash_text dc_stamp_at(struct dc_file_status file, const char *path);
/* That of a split archive covers its volumes, and that of a folder the files right within it. */
struct dc_hash_text dc_stamp_of(const char *path);

#endif
