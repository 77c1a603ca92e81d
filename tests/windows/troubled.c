/* A decoder that calls whichever function -DFAULT= names. */
#include <diagconv/plugin.h>
#include <stdlib.h>

#ifndef FAULT
#define FAULT crash
#endif

void help(void); /* is in another DLL */

static void crash(void)
{
    static int *volatile nowhere;
    *nowhere = 1; /* NOLINT(clang-analyzer-core.NullDereference) */
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static void overflow(void)
{
    volatile char frame[1000] = {1};
    if (frame[0])
        overflow();
    frame[0] = 0;
}

static void hang(void)
{
    for (volatile bool forever = true; forever;)
        continue;
}

static void start(struct dc_host *host)
{
    host->claim(host, 0, 0xFFFF);
}

static void decode(struct dc_host *host, const struct dc_record *record)
{
    (void)host, (void)record;
    FAULT();
}

DC_PLUGIN(.name = "troubled", .family = "diag", .start = start, .decode = decode);
