/* A POSIX shell and file system leave little to be done here. */
#include "habits.h"

/* NOLINTBEGIN(readability-non-const-parameter): Windows writes through them */
char *dc_typed_path(char *word)
{
    return word;
}

void dc_expand_typed_paths(char ***words, size_t *count, size_t first)
{
    (void)words, (void)count, (void)first;
}

void dc_make_name_safe(char *name)
{
    (void)name;
}
/* NOLINTEND(readability-non-const-parameter) */

bool dc_were_dropped(int count, char **arguments)
{
    (void)count, (void)arguments;
    return false;
}

void dc_show_outcome(const char *page, bool has_messages)
{
    (void)page, (void)has_messages;
}

bool dc_is_in_use(const char *path)
{
    (void)path;
    return false;
}

struct dc_path dc_native_path(const char *path)
{
    return dc_path("%s", path);
}

int dc_errno_of(int code)
{
    return code;
}

const char dc_sqlite_files_without_locks[] = "unix-none";
