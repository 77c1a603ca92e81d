/* The files that every index has, and how to tell them from a user's files of those names. */
#ifndef DC_INDEX_FILES_H
#define DC_INDEX_FILES_H

#include <stdbool.h>

struct dc_index_file {
    const char *name;
    const char *start; /* by which ours is told from a namesake */
};

/* Ended by one with no name. */
extern const struct dc_index_file dc_index_files[];
bool dc_index_file_is_ours(const char *folder, const struct dc_index_file *file);

#endif
