/* The enumerators and the #define lines of a C or C++ header, as names for their values. */
#ifndef DC_C_HEADER_H
#define DC_C_HEADER_H

#include "error.h"
#include "name_list.h"

/* Fills `names`, sorted by id, and overwrites `text`. A failure names the line. */
void dc_read_c_header(struct dc_names *names, struct dc_error *error, char *text);

#endif
