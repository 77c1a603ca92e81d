/* A child process, as the process that started it sees it. The two talk through a channel of bytes,
 * and share the child's vitals. parent.h is the other end.
 *
 * The child gets this process's standard streams and environment. Nothing here
 * touches a signal's handler, so it is safe inside anybody's program. */
#ifndef DC_CHILD_H
#define DC_CHILD_H

#include "heartbeat.h"

#include <stddef.h>

struct dc_child;

/* It works in `folder`, unless that is NULL or "". Returns NULL on failure, with errno set. */
struct dc_child *dc_child_start(const char *program, const char *folder);
/* How many more children the limit on open files leaves room for. */
size_t dc_child_room(void);

volatile struct dc_vitals *dc_child_vitals(const struct dc_child *child);
uint64_t dc_child_megabytes(const struct dc_child *child);

/* Waits until all is sent. A child that has ended is passed over, as receiving will tell of that.
 */
void dc_child_send(struct dc_child *child, const void *bytes, size_t length);
/* Tells the child that nothing more will come. */
void dc_child_stop_sending(struct dc_child *child);

enum { DC_CHILD_HAS_ENDED = -1 };
/* Never waits. Returns how many bytes there were, which may be none, or DC_CHILD_HAS_ENDED. */
ptrdiff_t dc_child_receive(struct dc_child *child, void *out, size_t length);
/* Returns when one of them has something to receive, a signal has come, or the time is over. */
void dc_children_wait(struct dc_child *const *children, size_t count, int milliseconds);

/* Kills the child unless it has ended, and says how it ended, as in "crashed (Bus error)". Its
 * vitals can still be read. */
const char *dc_child_end(struct dc_child *child);
/* Ends it too. Takes NULL. */
void dc_child_free(struct dc_child *child);

#endif
