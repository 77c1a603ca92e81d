#include "row_batch.h"

#include "text.h"

#include <math.h>
#include <stdlib.h>

/* The years 1 to 9999, which is what readers of ISO 8601 take. */
#define FIRST_UTC_US (-62135596800LL * 1000000)
#define END_UTC_US (253402300800LL * 1000000)

/* Small enough that the rows are still in the cache when they are taken. */
enum { USUAL_CAPACITY = 96 << 10, ALIGNMENT = 8 };
enum { CACHE_LINE_BYTES = 64, PREFETCH_BYTES = 1024 };

static size_t aligned(size_t size)
{
    return (size + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
}

static size_t length_of(struct dc_column_list columns, const struct dc_cell *cells)
{
    size_t length = 0;
    for (size_t each = 0; each < columns.count; each++) {
        const struct dc_cell *cell = &cells[columns.numbers[each]];
        length += cell->present ? aligned(cell->length) : 0;
    }
    return length;
}

/* Copies `width` bytes, and returns a word in which a byte's top bit is set if one of them is not
 * plain ASCII: below the space, or above the tilde. */
static inline uint64_t copy_word(char *out, const char *text, size_t width)
{
    const uint64_t ones = UINT64_MAX / 255;
    uint64_t word = ones * ' ';
    memcpy(&word, text, width);
    memcpy(out, &word, width);
    return ((word - ones * ' ') | (word + ones) | word) & ones * 0x80;
}

/* Most texts are short, so they are copied in words that may overlap, with no loop over bytes. */
static bool copy_if_plain_ascii(char *out, const char *text, size_t length)
{
    if (length >= 8) {
        uint64_t faults = copy_word(out + length - 8, text + length - 8, 8);
        for (size_t at = 0; at + 8 < length; at += 8)
            faults |= copy_word(out + at, text + at, 8);
        return !faults;
    }
    if (length >= 4)
        return !(copy_word(out, text, 4) | copy_word(out + length - 4, text + length - 4, 4));
    return !length ||
           !(copy_word(out, text, 1) | copy_word(out + length / 2, text + length / 2, 1) |
             copy_word(out + length - 1, text + length - 1, 1));
}

/* These read the plugin's cells and only write to the copies, as reading what was just copied
 * stalls the processor. Those that copy data to `out` return its end. */

static char *keep_bytes(char *out, struct dc_cell *copy, const struct dc_cell *cell)
{
    if (cell->length)
        memcpy(out, cell->as.text, cell->length);
    copy->as.text = out;
    return out + aligned(cell->length);
}

static char *keep_text(char *out, struct dc_cell *copy, const struct dc_cell *cell)
{
    const char *text = cell->as.text;
    size_t length = cell->length;
    if (!copy_if_plain_ascii(out, text, length)) {
        length = dc_text_escape(out, text, length);
        copy->length = (uint32_t)length;
    }
    copy->as.text = out;
    return out + length;
}

static char *keep_all(char *out, struct dc_cell *copies, const struct dc_cell *cells,
                      struct dc_column_list columns,
                      char *(*keep)(char *, struct dc_cell *, const struct dc_cell *))
{
    for (size_t each = 0; each < columns.count; each++) {
        size_t column = columns.numbers[each];
        if (cells[column].present)
            out = keep(out, &copies[column], &cells[column]);
    }
    return out;
}

static void empty_unwritable_numbers(const struct dc_declared_table *table, struct dc_cell *copies,
                                     const struct dc_cell *cells)
{
    for (size_t each = 0; each < table->reals.count; each++) {
        size_t column = table->reals.numbers[each];
        if (!isfinite(cells[column].as.real))
            copies[column] = (struct dc_cell){0};
    }
    for (size_t each = 0; each < table->times_of_day.count; each++) {
        size_t column = table->times_of_day.numbers[each];
        if (cells[column].as.i < FIRST_UTC_US || cells[column].as.i >= END_UTC_US)
            copies[column] = (struct dc_cell){0};
    }
}

static bool grow(struct dc_row_batch *batch, struct dc_error *error, size_t size)
{
    size_t capacity = size > USUAL_CAPACITY ? size : USUAL_CAPACITY;
    free(batch->memory);
    batch->memory = dc_allocated(error, malloc(capacity));
    batch->capacity = batch->memory ? capacity : 0;
    return batch->memory != NULL;
}

bool dc_row_batch_add(struct dc_row_batch *batch, struct dc_error *error, struct dc_row row,
                      bool is_in_window)
{
    const struct dc_declared_table *table = dc_declared(row.table);
    size_t cell_bytes = row.table->column_count * sizeof *row.cells;
    size_t most_bytes = cell_bytes + length_of(table->bytes, row.cells) +
                        length_of(table->texts, row.cells) * DC_ESCAPE_GROWTH;
    bool fits = batch->count < DC_BATCH_ROWS && most_bytes <= batch->capacity - batch->used;
    if (!fits && (batch->count || !grow(batch, error, most_bytes)))
        return false;

    char *out = batch->memory + batch->used;
    struct dc_cell *cells = memcpy(out, row.cells, cell_bytes);
    out = keep_all(out + cell_bytes, cells, row.cells, table->bytes, keep_bytes);
    out = keep_all(out, cells, row.cells, table->texts, keep_text);
    empty_unwritable_numbers(table, cells, row.cells);
    for (size_t each = 0; each < table->withheld.count; each++)
        cells[table->withheld.numbers[each]] = (struct dc_cell){0};
    /* The next rows' memory may be in the cache of the core that took the batch last. */
    for (size_t ahead = 0; ahead < cell_bytes; ahead += CACHE_LINE_BYTES) {
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): it may lie past the end. */
        __builtin_prefetch((const void *)((uintptr_t)out + PREFETCH_BYTES + ahead), 1);
    }
    batch->used = aligned((size_t)(out - batch->memory));
    if (!batch->has_table[row.table->index]) {
        batch->has_table[row.table->index] = true;
        batch->table_indexes[batch->table_count++] = (uint16_t)row.table->index;
        batch->has_rows_for_analysis |= table->has_analysis;
    }
    batch->is_in_window[batch->count] = is_in_window;
    batch->rows[batch->count++] = (struct dc_row){row.table, cells};
    return true;
}

struct dc_row_batch *dc_row_batch_take(struct dc_row_batch **list, struct dc_error *error)
{
    while (*list && atomic_load(&(*list)->users))
        list = &(*list)->next;
    if (!*list && !(*list = dc_allocate(error, sizeof **list)))
        return NULL;
    struct dc_row_batch *batch = *list;
    while (batch->table_count)
        batch->has_table[batch->table_indexes[--batch->table_count]] = false;
    batch->count = batch->used = 0;
    batch->has_rows_for_analysis = false;
    dc_row_batch_hold(batch);
    return batch;
}

void dc_row_batches_free(struct dc_row_batch *list)
{
    for (struct dc_row_batch *batch; (batch = list);) {
        list = batch->next;
        free(batch->memory);
        free(batch);
    }
}
