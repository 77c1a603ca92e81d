#include "index_files.h"

#include "file_status.h"
#include "path.h"

#include <stdio.h>
#include <string.h>

const struct dc_index_file dc_index_files[] = {
    {"span_summary.csv", "event,event_id,logs,count,"},
    {"index.csv", "input,status,format,first_utc,"},
    {"index.html", "<!DOCTYPE html>\n<!-- diagconv index -->"},
    {NULL},
};

bool dc_index_file_is_ours(const char *folder, const struct dc_index_file *file)
{
    char start[64] = "";
    struct dc_path path = dc_path("%s/%s", folder, file->name);
    FILE *stream = dc_file_status(path.text).is_file ? fopen(path.text, "re") : NULL;
    if (!stream)
        return false;
    size_t length = fread(start, 1, strlen(file->start), stream);
    fclose(stream);
    return length && strcmp(start, file->start) == 0;
}
