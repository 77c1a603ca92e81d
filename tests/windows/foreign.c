/* An exporter that is built in Clang's MSVC mode, and so without our C runtime. */
#include <diagconv/rows.h>

static void start(struct dc_host *host)
{
    host->rows->create(host, "foreign.txt");
}

static bool open_table(struct dc_host *host, const struct dc_table *table)
{
    (void)host, (void)table;
    return false;
}

static void take_rows(struct dc_host *host, const struct dc_row *rows, size_t count)
{
    (void)host, (void)rows, (void)count;
}

DC_PLUGIN(.name = "foreign", .kind = DC_EXPORTER, .start = start, .open_table = open_table,
          .take_rows = take_rows);
