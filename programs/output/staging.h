/* Output is written into a hidden folder, and gets its final names only when it is whole. */
#ifndef DC_STAGING_H
#define DC_STAGING_H

#include "access.h"
#include "error.h"
#include "folder_lock.h"
#include "own_files.h"

struct dc_staging {
    char *folder; /* write here */
    char *target;
    const char *flat_input;  /* NULL unless it was opened flat */
    char *outer_folder;      /* around `folder`, if edited files are kept; else NULL */
    struct dc_access access; /* that the files get */
    struct dc_folder_lock lock;
};

/* For files that are expected in `folder` itself. They have no manifest, and replace their
 * namesakes, unless one of those is `input`. What a killed run has left staged there is removed. */
bool dc_staging_open_flat(struct dc_staging *staging, struct dc_error *error, const char *folder,
                          const char *input);
/* Call this before anything is staged. Files in the way that the user has edited are then set
 * aside, for which a record is left in the target. */
void dc_staging_keep_edited_files(struct dc_staging *staging, struct dc_error *error);
/* Makes the files no more readable than this log, which may be the member of an archive. The
 * `input` of dc_staging_open_flat counts already. */
void dc_staging_add_input(struct dc_staging *staging, const char *input);
/* Of a flat staging. A file that replaces one with a stricter mode gets that mode. */
bool dc_staging_commit(struct dc_staging *staging, struct dc_error *error);
/* Removes whatever was not committed. */
void dc_staging_close(struct dc_staging *staging);

/* Keeps out all who may not read the log `input`, or the archive that it lies in. */
void dc_access_narrow_to_log(struct dc_access *access, const char *input);

#endif
