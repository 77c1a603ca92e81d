#include "piped_files.h"

#include "path.h"
#include "temporary.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define DESCRIPTOR_FOLDER "/dev/fd/"
#define METRICS_VARIABLE "DIAGCONV_METRICS"

static bool is_pipe(const char *path)
{
    struct stat file;
    return stat(path, &file) == 0 && S_ISFIFO(file.st_mode);
}

static void copy_content(struct dc_error *error, const char *path, int copy)
{
    char bytes[1 << 16];
    size_t total = 0;
    int source = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t length = source < 0 ? -1 : 0;
    while (source >= 0 && !error->failed && (length = read(source, bytes, sizeof bytes)) > 0) {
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
        close(source);
}

/* Returns the path under which the pipe's content can be read any number of times. */
static struct dc_path rereadable(struct dc_error *error, struct dc_path path)
{
    int copy = dc_open_temporary(error, dc_temporary_folder());
    if (copy < 0)
        return path;
    copy_content(error, path.text, copy);
    /* The copy takes the place of a shell's /dev/fd/63, so that messages name it as it was given.
     */
    if (strstr(path.text, DESCRIPTOR_FOLDER) == path.text) {
        int given = (int)strtol(path.text + strlen(DESCRIPTOR_FOLDER), NULL, 10);
        if (given > STDERR_FILENO && dup2(copy, given) == given) {
            close(copy);
            return path;
        }
    }
    fcntl(copy, F_SETFD, 0); /* so that the workers have it too */
    return dc_path(DESCRIPTOR_FOLDER "%d", copy);
}

char *dc_copy_piped_files(struct dc_error *error, const char *assignment)
{
    char *result = dc_copy_text(error, assignment);
    size_t at = strcspn(assignment, "=");
    while (result && result[at] && !error->failed) {
        char *line = result + ++at;
        size_t length = strcspn(line, "\n");
        struct dc_path path = dc_path("%.*s", (int)length, line);
        if (is_pipe(path.text)) {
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
    if (path && is_pipe(path) &&
        setenv(METRICS_VARIABLE, rereadable(error, dc_path("%s", path)).text, 1) != 0)
        dc_fail(error, "out of memory");
    return !error->failed;
}
