/* A decoder with whichever fault -DFAULT= names. */
#include <diagconv/plugin.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#define NONE 0
#define TOO_NEW 1
#define TAKEN_NAME 2
#define CRASHES 3
#define EXITS 4
#define BAD_TABLE_NAME 5
#define OTHER_COLUMNS 6
#define CLAIMS_NOTHING 7
#define IS_INTERRUPTED 8
#ifndef FAULT
#define FAULT NONE
#endif

static void start(struct dc_host *host)
{
    static const struct dc_column columns[] = {{"value", DC_UINT}};
    struct dc_schema schema = DC_SCHEMA("values", DC_EVENTS, columns);
    if (FAULT == BAD_TABLE_NAME)
        schema.name = "../values";
    if (FAULT == OTHER_COLUMNS)
        schema.name = "spans";
    host->declare(host, &schema);
    if (FAULT != CLAIMS_NOTHING)
        host->claim(host, 0xB0C0, 0xB0C0);
}

static void decode(struct dc_host *host, const struct dc_record *record)
{
    (void)host, (void)record;
    if (FAULT == CRASHES)
        raise(SIGKILL);
    if (FAULT == EXITS)
        _Exit(0);
    if (FAULT == IS_INTERRUPTED && kill(getppid(), SIGTERM) == 0)
        pause();
}

const struct dc_plugin diagconv_plugin = {
    .size = sizeof(struct dc_plugin),
    .interface_version = DC_INTERFACE_VERSION + (FAULT == TOO_NEW),
    .name = FAULT == TAKEN_NAME ? "marker" : "faulty",
    .version = "9.9",
    .family = "diag",
    .start = start,
    .decode = decode,
};
