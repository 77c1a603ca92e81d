#include "heartbeat.h"

#include <stddef.h>
#include <stdio.h>

static struct dc_vitals unwatched = {.cores = 1};
static bool is_claimed[DC_HEARTBEATS] = {true};

volatile struct dc_vitals *dc_vitals = &unwatched;
_Thread_local volatile struct dc_heartbeat *dc_heartbeat = unwatched.heartbeats;

void dc_vitals_share(volatile struct dc_vitals *shared)
{
    dc_vitals = shared;
    dc_heartbeat = shared->heartbeats;
}

void dc_note_opened_plugin(const char *path)
{
    snprintf((char *)dc_vitals->opened_plugin, sizeof dc_vitals->opened_plugin, "%s", path);
    dc_heartbeat->steps++;
}

volatile struct dc_heartbeat *dc_heartbeat_claim(void)
{
    for (size_t index = 0; index < DC_HEARTBEATS; index++) {
        if (!is_claimed[index]) {
            is_claimed[index] = true;
            dc_vitals->heartbeats[index].offset = 0;
            return &dc_vitals->heartbeats[index];
        }
    }
    return NULL;
}

void dc_heartbeat_release(const volatile struct dc_heartbeat *heartbeat)
{
    if (heartbeat)
        is_claimed[heartbeat - dc_vitals->heartbeats] = false;
}

struct dc_visit dc_heartbeat_enter(volatile struct dc_heartbeat *heartbeat, const void *plugin)
{
    heartbeat = heartbeat ? heartbeat : dc_heartbeat;
    const struct dc_visit visit = {dc_heartbeat, heartbeat->plugin, heartbeat->is_waiting,
                                   dc_heartbeat->is_waiting};
    dc_heartbeat->is_waiting = true;
    dc_heartbeat = heartbeat;
    heartbeat->is_waiting = false;
    heartbeat->plugin = plugin;
    return visit;
}

void dc_heartbeat_leave(struct dc_visit visit)
{
    dc_heartbeat->plugin = visit.plugin_before;
    dc_heartbeat->is_waiting = visit.was_waiting;
    dc_heartbeat = visit.outer;
    dc_heartbeat->is_waiting = visit.outer_was_waiting;
}
