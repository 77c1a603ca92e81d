/* The record of what diagconv wrote into one folder. It tells a file that is as we wrote it, and
 * may go, from one that the user has changed, which is never deleted.
 *
 * A file's origin is a digest of the input's content and of the options. Files of one origin belong
 * together, whichever command wrote them.
 *
 * The record is saved before any file is replaced, and then knows both the files that are there and
 * those that come. So it is right wherever a run is killed. */
#ifndef DC_WRITTEN_H
#define DC_WRITTEN_H

#include "error.h"
#include "map.h"

#include <jansson.h>

/* Both maps lead to origins. The key of a content is a digest of a file's name and bytes. */
struct dc_written_files {
    json_t *names, *contents;
};

struct dc_written {
    const char *folder, *record_path;
    const char *origin; /* of the files that come; "" is like no other */
    struct dc_error *error;
    struct dc_written_files earlier, next;
    bool has_record;
    struct dc_map noted_digests; /* of the files that come: see output_digests.h */
};

struct dc_file_standing {
    bool is_ours;    /* we wrote a file of this name */
    bool is_edited;  /* and it has been changed since */
    bool is_current; /* it has the origin of the files that come */
};

/* Loads the record. The caller has filled in the first four fields. */
void dc_written_open(struct dc_written *written);
/* Takes in a file that a manifest lists. Releases 0.1 and 0.2 kept no record, so without one a file
 * counts as edited if it is newer than the manifest. */
void dc_written_adopt(struct dc_written *written, const char *name, const char *manifest_path);
/* Notes that the file or folder at `path` is to get this name. */
void dc_written_add(struct dc_written *written, const char *name, const char *path);
/* Looks at what has this name now, and keeps it in the record. */
struct dc_file_standing dc_written_examine(struct dc_written *written, const char *name);
/* If what was examined is a folder, this leaves only the user's files in it. */
void dc_written_remove_tiles(struct dc_written *written, const char *name);
/* Gives an edited file a free name, such as report.edited.html, and tells the user. */
void dc_written_set_aside(struct dc_written *written, const char *name);
/* `scratch_path` is a free name on the record's file system. */
void dc_written_save(struct dc_written *written, const char *scratch_path);
void dc_written_close(struct dc_written *written);

#endif
