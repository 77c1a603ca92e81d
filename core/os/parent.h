/* The process that started this one with dc_child_start. child.h is the other end. */
#ifndef DC_PARENT_H
#define DC_PARENT_H

#include <stdbool.h>
#include <stddef.h>

/* Takes the arguments of main, and returns false if they are not from such a parent. From then on
 * the parent sees dc_vitals, and this process ends when the parent does. */
bool dc_parent_connect(int count, char **arguments);
/* Has a crash, or a call of exit, marked in the heartbeat of the stage that it happens in. */
void dc_mark_crashes(void);

/* Waits for all of the bytes. Returns false if the parent sends no more. */
bool dc_parent_receive(void *out, size_t length);
/* Waits until all is sent. Any thread may call it, and its bytes stay together. */
void dc_parent_send(const void *bytes, size_t length);

#endif
