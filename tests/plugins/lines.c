/* A stranger's reader, of "LINES" and then anything. It gives one row of every type. */
#include <diagconv/plugin.h>
#include <math.h>

static int probe(const struct dc_sample *sample)
{
    return sample->start.length >= 5 && memcmp(sample->start.data, "LINES", 5) == 0 ? 100 : 0;
}

static void read_lines(struct dc_host *host)
{
    static const struct dc_column columns[] = {
        {"whole", DC_UINT},   {"signed", DC_INT},     {"real", DC_REAL, .decimals = 2},
        {"no_real", DC_REAL}, {"text", DC_TEXT},      {"code", DC_CODE},
        {"bytes", DC_BYTES},  {"time_s", DC_SECONDS}, {"time_utc", DC_UTC},
        {"empty", DC_UINT},
    };
    static const struct dc_schema schema = DC_SCHEMA("types", DC_SAMPLES, columns);
    const struct dc_cell row[] = {
        dc_uint(UINT64_MAX),
        dc_int(INT64_MIN),
        dc_real_if(true, -2.5),
        dc_real_if(true, NAN),
        host->option(host, "greeting"),
        dc_uint(0xB0),
        dc_data("\x00\xFF", 2),
        dc_time(-1500000000),
        dc_time(951782400000001),
        dc_uint_if(false, 0),
    };
    host->emit(host, host->declare(host, &schema), row);
    host->consume(host, host->peek(host, 5).length);
}

static const struct dc_option options[] = {{"greeting", "what the text says", "hello"}, {NULL}};

DC_PLUGIN(.name = "lines", .family = "lines", .options = options, .probe = probe,
          .read = read_lines);
