/* A user's names for event ids and log codes, from a CSV file as a spreadsheet saves it, or from
 * a C header. */
#ifndef DC_NAMES_H
#define DC_NAMES_H

#include "error.h"
#include "name_list.h"

/* `encoding` is one that iconv knows. A failure names the file and the line. */
bool dc_names_read(struct dc_names *names, struct dc_error *error, const char *path,
                   const char *encoding);
const char *dc_names_find(const struct dc_names *names, uint32_t id);
void dc_names_free(struct dc_names *names);

#endif
