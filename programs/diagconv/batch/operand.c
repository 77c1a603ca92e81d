#include "operand.h"

#include "input_path.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static struct dc_path identity_on_disk(const char *input)
{
    struct dc_path spelled = dc_path("%s", input);
    struct dc_path real;
    struct stat file;
    if (strcmp(input, "-") == 0)
        return dc_path("stdin");
    if (stat(input, &file) != 0 || (!S_ISREG(file.st_mode) && !S_ISDIR(file.st_mode)))
        return spelled;
    for (size_t length = strlen(spelled.text); length > 1 && spelled.text[length - 1] == '/';)
        spelled.text[--length] = '\0';
    const char *name = basename(spelled.text);
    if (!name[0] || strcmp(name, ".") == 0 || strcmp(name, "..") == 0)
        return realpath(input, real.text) ? real : spelled;
    struct dc_path parent = dc_path("%.*s.", (int)(name - spelled.text), spelled.text);
    return realpath(parent.text, real.text) ? dc_path("%s/%s", real.text, name) : spelled;
}

struct dc_path dc_identity_of_operand(const char *input)
{
    int archive_length = (int)dc_archive_in_path(input);
    if (!archive_length)
        return identity_on_disk(input);
    return dc_path("%s%s", identity_on_disk(dc_path("%.*s", archive_length, input).text).text,
                   input + archive_length);
}
