/* The files that a command's operands stand for. */
#ifndef DC_LOG_LIST_H
#define DC_LOG_LIST_H

#include "file_status.h"
#include "job.h"
#include "map.h"

enum dc_entry_kind {
    DC_ENTRY_FILE,
    DC_ENTRY_OTHER,           /* such as a device, or a link to a folder, which is not followed */
    DC_ENTRY_UNKNOWN,         /* errno says why */
    DC_ENTRY_CLOSED_FOLDER,   /* errno says why */
    DC_ENTRY_FOLDER_OF_FILES, /* after all that lies within it */
};

/* Goes through all that lies in and below a folder, by name, but for our own outputs. */
struct dc_folder_walk {
    void (*visit)(struct dc_folder_walk *, const char *path, enum dc_entry_kind,
                  struct dc_file_status);
    struct dc_error *error;
    bool is_shallow;
};

void dc_walk_folder(struct dc_folder_walk *walk, const char *folder);

/* All add to the list in the order of the operands, and within a folder by name. A file that
 * is reached twice is listed once, and our own outputs are left out. */

/* Every file in and below the operands. */
bool dc_list_files(struct dc_log_list *list, struct dc_error *error, char *const *operands,
                   size_t operand_count);
/* The same for one more operand. `seen` starts zeroed, and remembers the files so far. Returns
 * false if the operand itself is among them. */
bool dc_list_operand(struct dc_log_list *list, struct dc_error *error, struct dc_map *seen,
                     const char *operand);
/* Those right within one folder. */
bool dc_list_files_within(struct dc_log_list *list, struct dc_error *error, const char *folder);
/* Copies the texts, of which the cause may be NULL. */
void dc_log_list_add(struct dc_log_list *list, struct dc_error *error, const char *name,
                     const char *cause, bool is_named);
void dc_log_list_free(struct dc_log_list *list);

#endif
