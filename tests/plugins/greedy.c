/* A decoder that, for each record, wants one more of what -DWANTS= names. */
#include <diagconv/plugin.h>
#include <stdio.h>

enum { NOTHING, TABLES, COLUMNS, PROBLEMS, TRACKS, MOST_NAMES = 2000 };
#ifndef WANTS
#define WANTS NOTHING
#endif

static char names[MOST_NAMES][8];
static struct dc_column columns[MOST_NAMES];
static size_t count;

static void start(struct dc_host *host)
{
    host->claim(host, 0xB0C0, 0xB0C0);
}

static void declare(struct dc_host *host, const char *name, size_t column_count)
{
    struct dc_schema schema = DC_SCHEMA(name, DC_EVENTS, columns);
    schema.column_count = column_count;
    host->declare(host, &schema);
}

static void add_track(struct dc_host *host, uint64_t lane)
{
    static const struct dc_column of_spans[] = {{"lane", DC_UINT, DC_LANE},
                                                {"start", DC_UINT, DC_START, DC_PACKETS},
                                                {"end", DC_UINT, DC_END, DC_PACKETS}};
    static const struct dc_schema schema = DC_SCHEMA("lanes", DC_SPANS, of_spans);
    host->emit(host, host->declare(host, &schema),
               (const struct dc_cell[]){dc_uint(lane), dc_uint(0), dc_uint(1)});
}

static void decode(struct dc_host *host, const struct dc_record *record)
{
    if (WANTS == TRACKS) {
        add_track(host, record->offset);
    } else if (count < MOST_NAMES) {
        snprintf(names[count], sizeof *names, "n%zu", count);
        columns[count].name = names[count];
        if (WANTS == TABLES)
            declare(host, names[count], 1);
        if (WANTS == PROBLEMS)
            host->report(host, &(struct dc_problem){names[count], .harmless = true}, 0, 1, 0);
        count++;
    }
}

static void finish(struct dc_host *host)
{
    if (WANTS == COLUMNS)
        declare(host, "wide", count);
}

DC_PLUGIN(.name = "greedy", .family = "diag", .start = start, .decode = decode, .finish = finish);
