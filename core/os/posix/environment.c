#include "environment.h"

#include <stdlib.h>

const char dc_folder_list_separator = ':', dc_folder_list_quote = '\0';

bool dc_set_variable(const char *name, const char *value)
{
    return setenv(name, value, 1) == 0;
}

struct dc_path dc_data_home(void)
{
    const char *data_home = getenv("XDG_DATA_HOME");
    const char *home = getenv("HOME");
    if (data_home && data_home[0] == '/')
        return dc_path("%s", data_home);
    return home && home[0] == '/' ? dc_path("%s/.local/share", home) : (struct dc_path){""};
}
