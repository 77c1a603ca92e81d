#include "search_path.h"

#include "environment.h"
#include "process.h"

#include <stdlib.h>
#include <string.h>

void dc_visit_search_path(const struct dc_search_path *path,
                          void (*visit)(void *context, const char *folder), void *context)
{
    /* Empty entries are skipped: unlike in PATH, they do not mean the working folder. */
    const char *rest = getenv(path->variable);
    while (rest && *(rest += strspn(rest, dc_folder_list_separator))) {
        size_t length = strcspn(rest, dc_folder_list_separator);
        visit(context, dc_path("%.*s", (int)length, rest).text);
        rest += length;
    }

    const struct dc_path data_home = dc_data_home();
    if (data_home.text[0])
        visit(context, dc_path("%s/%s", data_home.text, path->below_data_home).text);

    const struct dc_path prefix = dc_install_prefix();
    if (prefix.text[0])
        visit(context, dc_path("%s/%s", prefix.text, path->below_prefix).text);
}
