/* A whole analysis. It takes the table `spans`, and gives the duration of the slowest whole one.
 *     cc -shared -fPIC -I core/include examples/slowest.c -o my-plugins/slowest.so
 */
#include <diagconv/rows.h>

/* clang-format off */
static const struct dc_column columns[] = {
    {.name = "duration_s", .type = DC_SECONDS, .unit = "s", .description = "The longest duration.",
     .roll_up = DC_ROLL_GREATEST, .worse = DC_HIGHER_IS_WORSE, .is_headline = true}};
static const struct dc_schema schema = DC_SCHEMA("slowest_span", DC_SUMMARY, columns);
/* clang-format on */

static bool open_table(struct dc_host *host, const struct dc_table *table)
{
    (void)host;
    return strcmp(table->name, "spans") == 0;
}

static void take_rows(struct dc_host *host, const struct dc_row *rows, size_t count)
{
    struct dc_cell *slowest = (struct dc_cell *)host->state;
    for (const struct dc_row *row = rows; row < rows + count; row++) {
        struct dc_cell length = row->cells[row->table->role_column[DC_LENGTH][DC_TIME]];
        size_t status = (size_t)row->table->role_column[DC_STATUS][DC_TIME];
        bool is_whole = strcmp(host->rows->spell(host, row, status), "ok") == 0;
        if (is_whole && length.present && length.as.i >= slowest->as.i)
            *slowest = length;
    }
}

static void finish(struct dc_host *host)
{
    const struct dc_cell *slowest = (struct dc_cell *)host->state;
    if (slowest->present)
        host->emit(host, host->declare(host, &schema), slowest);
}

DC_PLUGIN(.name = "slowest", .version = "1.0", .description = "finds the slowest span",
          .state_size = sizeof(struct dc_cell), .finish = finish, .kind = DC_ANALYSIS,
          .open_table = open_table, .take_rows = take_rows);
