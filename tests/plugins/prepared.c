/* A stranger's decoder that prepares a number for all inputs, and keeps a diary of its calls. */
#include <diagconv/plugin.h>
#include <stdio.h>
#include <stdlib.h>

#ifndef IS_REUSABLE
#define IS_REUSABLE false
#endif

static void note(const char *call)
{
    FILE *diary = fopen("diary", "a");
    if (diary) {
        fprintf(diary, "%s ", call);
        fclose(diary);
    }
}

static void *prepare(struct dc_host *host)
{
    note("prepare");
    struct dc_cell *number = malloc(sizeof *number);
    if (number)
        *number = host->option(host, "number");
    if (!number || !number->as.u)
        host->fail(host, "there is no number");
    return number;
}

static void discard(void *prepared)
{
    note("discard");
    free(prepared);
}

static void start(struct dc_host *host)
{
    static const struct dc_column columns[] = {{"number", DC_UINT}, {"starts", DC_UINT}};
    static const struct dc_schema schema = DC_SCHEMA("prepared", DC_SUMMARY, columns);
    static uint64_t starts; /* in this process */
    note("start");
    host->claim(host, 0, 0);
    host->emit(
        host, host->declare(host, &schema),
        (const struct dc_cell[]){*(const struct dc_cell *)host->prepared, dc_uint(++starts)});
}

static void decode(struct dc_host *host, const struct dc_record *record)
{
    (void)host;
    (void)record;
}

static const struct dc_option options[] = {{"number", "what to prepare", "7", 100}, {NULL}};

DC_PLUGIN(.name = "prepared", .family = "diag", .options = options, .prepare = prepare,
          .discard = discard, .start = start, .decode = decode, .is_reusable = IS_REUSABLE);
