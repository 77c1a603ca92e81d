/* A stranger's analysis that works on whole columns. It copies the table with the id TAKES to
 * `copy`, and at the end emits `made`, from arrays of its own. */
#include <diagconv/columns.h>

#include <math.h>

#ifndef TAKES
#define TAKES "spans"
#endif
#ifndef LAST_INDEX
#define LAST_INDEX 2
#endif

static bool open_table(struct dc_host *host, const struct dc_table *table)
{
    struct dc_column columns[64];
    if (strcmp(table->id, TAKES) != 0 || table->column_count > DC_COUNT(columns))
        return false;
    for (size_t index = 0; index < table->column_count; index++)
        columns[index] = *table->columns[index];
    struct dc_schema schema = DC_SCHEMA("copy", table->kind, columns);
    schema.column_count = table->column_count;
    *(struct dc_table **)host->state = host->declare(host, &schema);
    return true;
}

static void take_batch(struct dc_host *host, const struct dc_row_batch *batch)
{
    for (size_t index = 0; index < batch->part_count; index++) {
        struct dc_columns copy = *batch->parts[index];
        copy.table = *(struct dc_table **)host->state;
        host->emit_columns(host, &copy);
    }
}

static void finish(struct dc_host *host)
{
    static const struct dc_column columns[] = {
        {"label", DC_TEXT}, {"figure", DC_REAL}, {"count", DC_UINT}, {"nothing", DC_TEXT}};
    static const struct dc_schema schema = DC_SCHEMA("made", DC_SUMMARY, columns);
    const uint64_t figures[] = {dc_real_if(true, 0.5).as.u, dc_real_if(true, INFINITY).as.u,
                                dc_real_if(true, -2).as.u};
    const struct dc_array arrays[] = {
        {(const uint64_t[]){2, 0, LAST_INDEX}, .offsets = (const uint32_t[]){0, 2, 8, 11},
         .data = "a\033unusedfft", .entry_count = 3},
        {figures},
        {(const uint64_t[]){7, 8, 9}, &(const uint64_t){~2ULL}},
        {NULL},
    };
    host->emit_columns(host, &(struct dc_columns){host->declare(host, &schema), 3, arrays});
}

DC_PLUGIN(.name = "column_copier", .kind = DC_ANALYSIS, .state_size = sizeof(struct dc_table *),
          .open_table = open_table, .take_batch = take_batch, .finish = finish);
