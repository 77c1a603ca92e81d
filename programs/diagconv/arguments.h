/* The command line, read into a call. */
#ifndef DC_ARGUMENTS_H
#define DC_ARGUMENTS_H

#include "command.h"

/* The call points into `arguments`. Free it even if this fails. */
bool dc_call_parse(struct dc_call *call, struct dc_error *error, int count, char **arguments);

#endif
