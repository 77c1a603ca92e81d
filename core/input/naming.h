/* Gives each input a folder of its own below the output folder, whatever its name. */
#ifndef DC_NAMING_H
#define DC_NAMING_H

#include "digest.h"
#include "map.h"

#include <limits.h>

struct dc_place {
    char input[PATH_MAX];  /* as the user knows it, such as day1.zip/car/run.dlf */
    char folder[PATH_MAX]; /* printable UTF-8, with no part that starts with a dot */
};

/* The folders that are taken. Two that differ only in letter case count as one. Starts zeroed. */
struct dc_naming {
    struct dc_map taken;
};

/* The place of what has this path in the folder or archive `outer`. Where its folder is taken, the
 * name gets -2, -3 and so on. An outer folder of "" stands for the output folder. */
bool dc_place_below(struct dc_place *place, struct dc_error *error, struct dc_naming *naming,
                    const struct dc_place *outer, const char *path);
void dc_naming_reserve(struct dc_naming *naming, struct dc_error *error, const char *folder);
void dc_naming_free(struct dc_naming *naming);

/* A digest of a folder's name, in which letter case does not count. */
struct dc_hash dc_folder_hash(struct dc_error *error, const char *folder);

#endif
