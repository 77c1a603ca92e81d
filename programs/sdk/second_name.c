#include "second_name.h"

#include "file.h"
#include "file_facts.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

void add_second_name(struct dc_error *error, const char *folder, const char *name,
                     const char *alias)
{
    char *path = dc_format(error, "%s/%s", folder, name);
    char *other = dc_format(error, "%s/%s", folder, alias);
    /* Where letter case does not count, it may have that name already. */
    if (!error->failed && !dc_exists(other) && !dc_link_or_copy(path, other))
        dc_fail(error, "cannot write %s: %s", alias, strerror(errno));
    free(path);
    free(other);
}
