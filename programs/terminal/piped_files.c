#include "piped_files.h"

#include "environment.h"
#include "file_status.h"
#include "path.h"
#include "temporary.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define METRICS_VARIABLE "DIAGCONV_METRICS"

static void copy_content(struct dc_error *error, const char *path, int copy)
{
    char bytes[1 << 16];
    size_t total = 0;
    int source = dc_open_to_read(path);
    ptrdiff_t length = source < 0 ? -1 : 0;
    while (source >= 0 && !error->failed && (length = dc_read(source, bytes, sizeof bytes)) > 0) {
        total += (size_t)length;
        if (total > (size_t)DC_MOST_PIPED_MIB << 20)
            dc_fail(error, "%s: the pipe brings more than the limit of %d MiB", path,
                    DC_MOST_PIPED_MIB);
        else if (!dc_write_all(copy, bytes, (size_t)length))
            dc_fail(error, "%s: cannot copy it to a temporary file: %s", path, strerror(errno));
    }
    if (length < 0)
        dc_fail(error, "%s: cannot read it: %s", path, strerror(errno));
    if (source >= 0)
        dc_close(source);
}

/* Returns the path under which the pipe's content can be read any number of times. */
static struct dc_path rereadable(struct dc_error *error, struct dc_path path)
{
    int copy = dc_open_temporary(error, dc_temporary_folder());
    if (copy < 0)
        return path;
    copy_content(error, path.text, copy);
    return dc_keep_in_place_of_pipe(copy, path.text);
}

char *dc_copy_piped_files(struct dc_error *error, const char *assignment)
{
    char *result = dc_copy_text(error, assignment);
    size_t at = strcspn(assignment, "=");
    while (result && result[at] && !error->failed) {
        char *line = result + ++at;
        size_t length = strcspn(line, "\n");
        struct dc_path path = dc_path("%.*s", (int)length, line);
        if (dc_file_status(path.text).is_pipe) {
            char *earlier = result;
            path = rereadable(error, path);
            result = dc_format(error, "%.*s%s%s", (int)at, earlier, path.text, line + length);
            length = strlen(path.text);
            free(earlier);
        }
        at += length;
    }
    return result;
}

bool dc_copy_piped_metrics_variable(struct dc_error *error)
{
    const char *path = getenv(METRICS_VARIABLE);
    if (path && dc_file_status(path).is_pipe &&
        !dc_set_variable(METRICS_VARIABLE, rereadable(error, dc_path("%s", path)).text))
        dc_fail(error, "out of memory");
    return !error->failed;
}
