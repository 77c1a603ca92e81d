#include "dropped.h"

#include "file_facts.h"
#include "flags.h"
#include "habits.h"
#include "messages.h"

#include <stdlib.h>

int dc_convert_dropped(int count, char **arguments, int (*run)(int count, char **arguments))
{
    const char *first = dc_typed_path(arguments[1]);
    const char *name = basename(first);
    struct dc_path output =
        dc_path("%.*s%s", (int)(name - first), first, dc_default_call().output_folder);
    char *const start[] = {arguments[0], "convert", "-o", output.text};
    char **words = calloc(DC_COUNT(start) + (size_t)count, sizeof *words);
    if (!words)
        dc_end_for_lack_of_memory();
    memcpy(mempcpy(words, start, sizeof start), arguments + 1, (size_t)count * sizeof *words);
    int status = run((int)DC_COUNT(start) + count - 1, words);
    free(words);

    /* After a failure, a report that is there may be of an earlier conversion. */
    struct dc_path page = dc_path("%s/%s/report.html", output.text, name);
    if (count > 2 || status || !dc_exists(page.text))
        page = dc_path("%s/index.html", output.text);
    dc_show_outcome(dc_exists(page.text) ? page.text : "", status != 0);
    return status;
}
