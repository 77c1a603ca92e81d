/* The environment's variables, and what users say through them. */
#ifndef DC_ENVIRONMENT_H
#define DC_ENVIRONMENT_H

#include "path.h"

#include <stdbool.h>

/* What stands between the folders of a variable such as PATH, and what may stand around one. */
extern const char dc_folder_list_separator, dc_folder_list_quote;

/* For this process and its later children. */
bool dc_set_variable(const char *name, const char *value);
/* XDG_DATA_HOME, by default ~/.local/share, or on Windows APPDATA. It is "" if there is none. */
struct dc_path dc_data_home(void);

#endif
