/* The files of a run, each with its reader and a preview of its start, sorted into series. */
#ifndef DC_LOG_FILES_H
#define DC_LOG_FILES_H

#include "map.h"
#include "seam.h"

struct dc_log_files {
    struct dc_log_file *files; /* series by series, and by their numbers */
    size_t count;
    struct dc_series *series;
    size_t series_count;
    struct dc_map names; /* of the files and series, as its keys */
    size_t repeats; /* files that are left out, wholly or in part, as others have their bytes */
};

enum { DC_MOST_PARTS = 10000 };

bool dc_log_files_list(struct dc_log_files *list, const struct dc_previewer *previewer);
/* Sorts by series, and within one in the direction of its numbers. */
int dc_compare_places(const struct dc_log_file *a, const struct dc_log_file *b);
void dc_log_files_free(struct dc_log_files *list);

#endif
