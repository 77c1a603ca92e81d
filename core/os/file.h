/* Files by their descriptors, and temporary files. */
#ifndef DC_FILE_H
#define DC_FILE_H

#include "path.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { DC_STANDARD_INPUT = 0 };

/* A failure is -1 or false, with errno set. The file that is opened must exist. One that is opened
 * for writing can be read too. */
int dc_open_to_read(const char *path);
int dc_open_to_write(const char *path);
/* For writing. The file must not exist yet. */
int dc_create_file(const char *path);
/* A descriptor of its own for standard output, to be closed. */
int dc_open_standard_output(void);
bool dc_close(int descriptor);

/* These return how many bytes were read, which is 0 at the end. The second is for an ordinary file,
 * and leaves its offset as it is. */
ptrdiff_t dc_read(int descriptor, void *out, size_t length);
ptrdiff_t dc_read_at(int descriptor, uint64_t offset, void *out, size_t length);
/* Waits at most so long. True once dc_read would not wait, as it never does for a file. */
bool dc_can_read(int descriptor, int milliseconds);
bool dc_write_all(int descriptor, const void *bytes, size_t length);
/* Offsets count from the start of an ordinary file. */
bool dc_file_seek(int descriptor, uint64_t offset);
int64_t dc_file_offset(int descriptor);
/* Sets room aside behind the end of a file that is being written, where that makes writing quicker.
 * If this ever returns true, dc_file_trim must give back what was not used. */
bool dc_file_reserve(int descriptor, uint64_t offset, uint64_t length);
bool dc_file_trim(int descriptor, uint64_t length);

/* Gives a file a second name, or copies it where the file system has no links. */
bool dc_link_or_copy(const char *path, const char *new_path);

/* True if a write would wait, as when a pager shows the output. */
bool dc_standard_output_is_full(void);

/* TMPDIR, or the system's default. */
const char *dc_temporary_folder(void);
/* A file that goes away however we end. */
int dc_open_nameless(const char *folder);
/* The same, but other processes can open it by `path` for as long as this one has it open. */
int dc_open_shared_temporary(const char *folder, struct dc_path *path);
/* Takes over a nameless file that holds what came through a pipe. Returns a path by which this
 * process and its later children can open it. Where it can be, that is still the pipe's. */
struct dc_path dc_keep_in_place_of_pipe(int nameless, const char *pipe);

#endif
