#include "search_path.h"

#include "environment.h"
#include "process.h"

#include <stdlib.h>

/* Takes the first folder off a list. A separator between quotes is part of the name. */
static struct dc_path take_folder(const char **list)
{
    struct dc_path folder = {""};
    size_t length = 0;
    bool is_quoted = false;
    while (**list) {
        const char sign = *(*list)++;
        if (sign == dc_folder_list_separator && !is_quoted)
            break;
        if (sign == dc_folder_list_quote)
            is_quoted = !is_quoted;
        else if (length < sizeof folder.text)
            folder.text[length++] = sign;
    }
    return length < sizeof folder.text ? folder : (struct dc_path){""};
}

void dc_visit_search_path(const struct dc_search_path *path,
                          void (*visit)(void *context, const char *folder), void *context)
{
    /* Empty entries are skipped: unlike in PATH, they do not mean the working folder. */
    for (const char *rest = getenv(path->variable); rest && *rest;) {
        const struct dc_path folder = take_folder(&rest);
        if (folder.text[0])
            visit(context, folder.text);
    }

    const struct dc_path data_home = dc_data_home();
    if (data_home.text[0])
        visit(context, dc_path("%s/%s", data_home.text, path->below_data_home).text);

    const struct dc_path prefix = dc_install_prefix();
    if (prefix.text[0])
        visit(context, dc_path("%s/%s", prefix.text, path->below_prefix).text);
}
