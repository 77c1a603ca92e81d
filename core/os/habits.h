/* Where the systems differ in what users type, and in the names that files may have. */
#ifndef DC_HABITS_H
#define DC_HABITS_H

#include "path.h"

#include <stdbool.h>
#include <stddef.h>

/* A word of the command line as a path with slashes. The word may be changed. On Windows, the
 * result may be new memory, which lasts as long as the program. */
char *dc_typed_path(char *word);
/* The same for each word from `first` on, and * and ? are expanded where no shell has done so. */
void dc_expand_typed_paths(char ***words, size_t *count, size_t first);
/* Whether these are files and folders that were dropped on the program's icon. */
bool dc_were_dropped(int count, char **arguments);
/* After a start from the desktop: opens the page unless it is "", and can keep the window open for
 * its messages. */
void dc_show_outcome(const char *page, bool has_messages);

/* Changes one part of a path where the system forbids it or reads it specially. It may grow by a
 * byte. */
void dc_make_name_safe(char *name);
/* Whether another program holds the file open in a way that keeps us from replacing it. Then errno
 * says so. */
bool dc_is_in_use(const char *path);
/* An absolute path as a library wants it that opens files by itself. */
struct dc_path dc_native_path(const char *path);
/* The errno for a code that a library has got from the system. */
int dc_errno_of(int code);
/* The name under which SQLite knows the system's files, used without locks. */
extern const char dc_sqlite_files_without_locks[];

#endif
