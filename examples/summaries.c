/* A whole exporter. With --to summaries, it writes each row of each summary as a line of text.
 *
 *     cc -shared -fPIC -I core/include examples/summaries.c -o my-plugins/summaries.so
 */
#include <diagconv/rows.h>

static void start(struct dc_host *host)
{
    *(FILE **)host->state = host->rows->create(host, "summaries.txt");
}

static bool open_table(struct dc_host *host, const struct dc_table *table)
{
    (void)host;
    return table->kind == DC_SUMMARY;
}

static void take_rows(struct dc_host *host, const struct dc_row *rows, size_t count)
{
    FILE *file = *(FILE **)host->state;
    for (const struct dc_row *row = rows; row < rows + count; row++) {
        fputs(row->table->name, file);
        for (size_t column = 0; column < row->table->column_count; column++) {
            if (row->cells[column].present)
                fprintf(file, " %s=%s", row->table->columns[column]->name,
                        host->rows->spell(host, row, column));
        }
        fputc('\n', file);
    }
}

DC_PLUGIN(.name = "summaries", .version = "1.0", .description = "summaries.txt, a line a row",
          .state_size = sizeof(FILE *), .start = start, .kind = DC_EXPORTER,
          .open_table = open_table, .take_rows = take_rows);
