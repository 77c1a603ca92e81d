/* Signs of life, by which a watching process can tell slow work from a hang, and can say afterwards
 * who was at work and where. Each stage of a conversion has its own heartbeat, since stages may run
 * side by side. */
#ifndef DC_HEARTBEAT_H
#define DC_HEARTBEAT_H

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>

struct dc_heartbeat {
    _Alignas(64) const void *plugin; /* the descriptor of the plugin whose code runs, or NULL */
    uint64_t offset;                 /* of its work in the log */
    uint64_t steps;                  /* of progress, of any size */
    bool is_unpacking;
    bool is_waiting;  /* for input or for another stage, which is no hang */
    bool has_crashed; /* the program's handler of signals may set this */
};

enum { DC_HEARTBEATS = 63 };

/* What a process shares with its watcher. */
struct dc_vitals {
    struct dc_heartbeat heartbeats[DC_HEARTBEATS]; /* the first is that of the main thread */
    uint64_t file_bytes;                           /* read so far */
    uint32_t cores;         /* that it may use now, which the watcher can change */
    uintptr_t first_plugin; /* the address of its array of plugins */
    bool is_out_of_memory;
    char opened_plugin[PATH_MAX]; /* the file that it is in the middle of opening, or "" */
};

/* Nobody looks at these, and there is one core, unless the program calls dc_vitals_share. */
extern volatile struct dc_vitals *dc_vitals;
void dc_vitals_share(volatile struct dc_vitals *shared);
/* Takes "" once the file is open. */
void dc_note_opened_plugin(const char *path);

/* That of the stage which this thread is at. */
extern _Thread_local volatile struct dc_heartbeat *dc_heartbeat;

/* These two are for the main thread. NULL means that all are taken, which both others take. */
volatile struct dc_heartbeat *dc_heartbeat_claim(void);
void dc_heartbeat_release(const volatile struct dc_heartbeat *heartbeat);

/* What dc_heartbeat_leave must put back. */
struct dc_visit {
    volatile struct dc_heartbeat *outer;
    const void *plugin_before;
    bool was_waiting, outer_was_waiting;
};

/* This thread goes to work for another stage, while the one that it was at waits. */
struct dc_visit dc_heartbeat_enter(volatile struct dc_heartbeat *heartbeat, const void *plugin);
void dc_heartbeat_leave(struct dc_visit visit);

#endif
