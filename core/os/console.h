/* What the standard streams lead to. */
#ifndef DC_CONSOLE_H
#define DC_CONSOLE_H

#include <stdbool.h>

/* The width of standard error, or 0 if it is no terminal on which a line can be drawn anew. */
int dc_console_columns(void);
bool dc_standard_output_is_terminal(void);
/* True once the program that read our output has gone, as `head` does. */
bool dc_standard_output_is_closed_pipe(void);

#endif
