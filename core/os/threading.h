/* Starting a thread, and letting one sleep. */
#ifndef DC_THREADING_H
#define DC_THREADING_H

#include <stddef.h>

/* Nobody waits for its end, and it leaves Ctrl-C and its like to the others. It may fail to start.
 */
void dc_start_thread(void *(*work)(void *unused), size_t stack_bytes);
void dc_sleep(int milliseconds);

#endif
