/* A decoder with whichever fault -DFAULT= names. */
#include <diagconv/plugin.h>
#include <signal.h>
#include <stdlib.h>
#include <threads.h>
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
#define SPINS 9
#define SLEEPS 10
#define EMITS_FOREVER 11
#define EATS_MEMORY 12
#define IS_SLOW 13
#ifndef FAULT
#define FAULT NONE
#endif

enum { FIRST_FAULTY_OFFSET = 100 };

static void start(struct dc_host *host)
{
    static const struct dc_column columns[] = {{"value", DC_UINT}};
    struct dc_schema schema = DC_SCHEMA("values", DC_EVENTS, columns);
    if (FAULT == BAD_TABLE_NAME)
        schema.name = "../values";
    if (FAULT == OTHER_COLUMNS)
        schema.name = "spans";
    *(struct dc_table **)host->state = host->declare(host, &schema);
    if (FAULT != CLAIMS_NOTHING)
        host->claim(host, 0xB0C0, 0xB0C0);
}

static void eat_memory(void)
{
    enum { BYTES = 400 << 20, PAGE = 4096 };
    volatile char *memory = malloc(BYTES);
    for (size_t at = 0; memory && at < BYTES; at += PAGE)
        memory[at] = 1;
    pause();
    free((char *)memory);
}

static void decode(struct dc_host *host, const struct dc_record *record)
{
    if (FAULT == IS_SLOW)
        thrd_sleep(&(struct timespec){.tv_nsec = 300000000}, NULL);
    if (record->offset < FIRST_FAULTY_OFFSET)
        return;
    for (volatile bool forever = FAULT == SPINS; forever;)
        continue;
    if (FAULT == SLEEPS)
        pause();
    for (const struct dc_cell row = dc_uint(1); FAULT == EMITS_FOREVER;)
        host->emit(host, *(struct dc_table **)host->state, &row);
    if (FAULT == EATS_MEMORY)
        eat_memory();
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
    .state_size = sizeof(struct dc_table *),
    .start = start,
    .decode = decode,
};
