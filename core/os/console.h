/* The terminal that shows standard error, if there is one. */
#ifndef DC_CONSOLE_H
#define DC_CONSOLE_H

/* Its width, or 0 if standard error is no terminal on which a line can be drawn anew. */
int dc_console_columns(void);

#endif
