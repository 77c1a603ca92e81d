#include "sink.h"

/* So many cells are made at a time, which stay in the cache until they are taken. */
enum { MOST_CELLS = 4 * DC_MAX_COLUMNS, MOST_ROWS = 128 };

/* Fills in the cells of `count` rows, one row after the other. */
static void read_rows(struct dc_cell *cells, const struct dc_columns *part, size_t first,
                      size_t count)
{
    const size_t width = part->table->column_count;
    for (size_t column = 0; column < width; column++) {
        const struct dc_array array = part->arrays[column];
        struct dc_cell *cell = cells + column;
        if (array.offsets || array.empty_count) {
            for (size_t row = first; row < first + count; row++, cell += width)
                *cell = dc_cell_at(&array, row);
        } else {
            for (size_t row = first; row < first + count; row++, cell += width)
                *cell = dc_uint(array.values[row]);
        }
    }
}

/* Some neighbouring rows of one part, which are all turned into cells at once. */
struct stretch {
    size_t part, first, count;
    const struct dc_cell *next_row;
};

size_t dc_list_rows(struct dc_row_in_batch *order, const struct dc_row_batch *batch)
{
    size_t end = 0;
    for (size_t index = 0; index < batch->part_count; index++) {
        const struct dc_columns *part = batch->parts[index];
        for (; end <= part->places[part->row_count - 1]; end++)
            order[end].part = UINT16_MAX;
        for (size_t row = 0; row < part->row_count; row++)
            order[part->places[row]] = (struct dc_row_in_batch){(uint16_t)index, (uint16_t)row};
    }
    size_t count = 0;
    for (size_t place = 0; place < end; place++) {
        if (order[place].part != UINT16_MAX)
            order[count++] = order[place];
    }
    return count;
}

/* Makes as many of the listed rows as there is room for, and returns their number. */
static size_t make_rows(struct dc_row *rows, struct dc_cell *cells,
                        const struct dc_row_batch *batch, const struct dc_row_in_batch *order,
                        size_t left)
{
    struct stretch stretches[MOST_ROWS];
    struct stretch *stretch_of_row[MOST_ROWS];
    struct stretch *end = stretches;
    size_t count = 0;
    for (size_t cell_count = 0; count < left && count < MOST_ROWS; count++) {
        rows[count].table = batch->parts[order[count].part]->table;
        cell_count += rows[count].table->column_count;
        if (cell_count > MOST_CELLS)
            break;
        struct stretch *stretch = stretches;
        while (stretch < end && stretch->part != order[count].part)
            stretch++;
        if (stretch == end)
            *end++ = (struct stretch){order[count].part, order[count].row};
        stretch->count++;
        stretch_of_row[count] = stretch;
    }
    for (struct stretch *stretch = stretches; stretch < end; stretch++) {
        const struct dc_columns *part = batch->parts[stretch->part];
        read_rows(cells, part, stretch->first, stretch->count);
        stretch->next_row = cells;
        cells += stretch->count * part->table->column_count;
    }
    for (size_t index = 0; index < count; index++) {
        rows[index].cells = stretch_of_row[index]->next_row;
        stretch_of_row[index]->next_row += rows[index].table->column_count;
    }
    return count;
}

void dc_give_as_rows(const struct dc_row_batch *batch, const struct dc_error *error,
                     void (*take)(void *context, const struct dc_row *rows, size_t count),
                     void *context)
{
    struct dc_row_in_batch order[DC_MAX_BATCH_ROWS];
    struct dc_row rows[MOST_ROWS];
    struct dc_cell cells[MOST_CELLS];
    size_t total = dc_list_rows(order, batch);
    for (size_t done = 0, count = 0; done < total && !error->failed; done += count) {
        count = make_rows(rows, cells, batch, order + done, total - done);
        take(context, rows, count);
    }
}

struct row_writing {
    struct dc_sink *sink;
    const struct dc_error *error;
};

static void write_rows(void *context, const struct dc_row *rows, size_t count)
{
    const struct row_writing *self = context;
    for (size_t index = 0; index < count && !self->error->failed; index++)
        self->sink->write_row(self->sink, rows[index].table, rows[index].cells);
}

void dc_sink_take(struct dc_sink *sink, const struct dc_error *error,
                  const struct dc_row_batch *batch)
{
    if (!sink->take_batch)
        dc_give_as_rows(batch, error, write_rows, &(struct row_writing){sink, error});
    else if (!error->failed)
        sink->take_batch(sink, batch);
}
