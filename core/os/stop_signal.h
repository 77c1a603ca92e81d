/* Ctrl-C and its like, for a program that must tidy up before it stops. */
#ifndef DC_STOP_SIGNAL_H
#define DC_STOP_SIGNAL_H

#include <stdbool.h>

/* From now on such a signal is only noted. One that we were started to ignore, as by nohup, stays
 * ignored. */
void dc_defer_stop_signals(void);
bool dc_is_asked_to_stop(void);
/* Ends the program if such a signal has come, and else lets the next one end it at once. */
void dc_obey_stop_signals(void);

/* Has a closed pipe or a file that is too large fail the write, and not end the program. */
void dc_survive_failed_writes(void);

#endif
