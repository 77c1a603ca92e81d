/* Files by their descriptors, and temporary files. */
#ifndef DC_FILE_H
#define DC_FILE_H

#include "path.h"

#include <stdbool.h>
#include <stddef.h>

/* A failure is -1 or false, with errno set. The file that is opened must exist. One that is opened
 * for writing can be read too. */
int dc_open_to_read(const char *path);
int dc_open_to_write(const char *path);
bool dc_write_all(int descriptor, const void *bytes, size_t length);
bool dc_close(int descriptor);

/* True if a write would wait, as when a pager shows the output. */
bool dc_standard_output_is_full(void);

/* TMPDIR, or its default. */
const char *dc_temporary_folder(void);
/* A file with no name, so that it goes away however we end. Returns -1, with errno, on failure. */
int dc_open_nameless(const char *folder);
/* The same, but other processes can open it by `path` for as long as this one has it open. */
int dc_open_shared_temporary(const char *folder, struct dc_path *path);

#endif
