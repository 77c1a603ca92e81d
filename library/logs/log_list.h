/* The files that a command's operands stand for. */
#ifndef DC_LOG_LIST_H
#define DC_LOG_LIST_H

#include "job.h"
#include "map.h"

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
