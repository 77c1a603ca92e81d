/* Logs and folders that were dropped on the program's icon. */
#ifndef DC_DROPPED_H
#define DC_DROPPED_H

/* Has `run` convert them into a folder beside the first, and opens the report. Takes the arguments
 * of main, and returns its status. */
int dc_convert_dropped(int count, char **arguments, int (*run)(int count, char **arguments));

#endif
