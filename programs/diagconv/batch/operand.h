/* An operand is a file, folder or member that the command line names. */
#ifndef DC_OPERAND_H
#define DC_OPERAND_H

#include "path.h"

/* The same path however the operand is spelled. A link stays itself, wherever it leads today. */
struct dc_path dc_identity_of_operand(const char *input);

#endif
