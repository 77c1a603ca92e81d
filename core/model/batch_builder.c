#include "batch_builder.h"

#include <math.h>
#include <stdlib.h>

/* The years 1 to 9999, which is what readers of ISO 8601 take. */
#define FIRST_UTC_US (-62135596800LL * 1000000)
#define END_UTC_US (253402300800LL * 1000000)

/* Small enough that the rows are still in the cache when they are taken. */
enum { USUAL_CAPACITY = 384 << 10, MOST_DATA_BYTES = 96 << 10, MOST_CELLS_IN_PART = 20 << 10 };
enum { FEWEST_ROWS_IN_PART = 16, CACHE_LINE_BYTES = 64 };

/* The values of every column that is wholly empty. */
static const uint64_t zeros[DC_MAX_ARRAY_ROWS];

/* ---- Parts ---- */

static void *take_memory(struct dc_batch_builder *batch, size_t size)
{
    void *memory = batch->memory + batch->used;
    batch->used += (size + 7) & ~(size_t)7;
    return memory;
}

static void *take_zeroed(struct dc_batch_builder *batch, size_t size)
{
    return memset(take_memory(batch, size), 0, size);
}

/* A row is written to all columns at once. Were they a power of two apart, they would all compete
 * for the same few lines of the cache. */
static size_t value_stride_for(size_t rows)
{
    return rows + (rows % 64 ? 0 : CACHE_LINE_BYTES / sizeof(uint64_t));
}

/* At least what start_part takes. A dictionary has an offset and up to four slots for each row. */
static size_t bytes_of_part(const struct dc_table *table, size_t rows)
{
    size_t of_column =
        sizeof(struct dc_array) + (value_stride_for(rows) + rows / 64 + 1) * sizeof(uint64_t);
    size_t of_dictionary =
        sizeof(struct dc_dictionary) + (rows + 2) * (sizeof(uint32_t) + 4 * sizeof(uint16_t));
    return sizeof(struct dc_batch_part) + (rows + 4) * sizeof(uint16_t) +
           table->column_count * of_column + dc_declared(table)->data.count * of_dictionary;
}

static bool make_room(struct dc_batch_builder *batch, struct dc_error *error, size_t size)
{
    if (batch->part_count)
        return batch->part_count < DC_MOST_BATCH_PARTS && size <= batch->capacity - batch->used;
    if (size > batch->capacity) {
        size = size > USUAL_CAPACITY ? size : USUAL_CAPACITY;
        free(batch->memory);
        batch->memory = dc_allocated(error, malloc(size));
        batch->capacity = batch->memory ? size : 0;
    }
    return batch->memory != NULL;
}

static void open_dictionaries(struct dc_batch_builder *batch, struct dc_batch_part *part)
{
    const struct dc_table *table = part->columns.table;
    const struct dc_column_list data = dc_declared(table)->data;
    size_t slot_count = 2;
    while (slot_count < 2 * part->most_rows)
        slot_count *= 2;
    part->dictionary_count = data.count;
    part->dictionaries = take_zeroed(batch, data.count * sizeof *part->dictionaries);
    for (size_t each = 0; each < data.count; each++) {
        struct dc_dictionary *dictionary = &part->dictionaries[each];
        dictionary->offsets = take_memory(batch, (part->most_rows + 1) * sizeof(uint32_t));
        dictionary->offsets[0] = 0;
        dictionary->slot_mask = slot_count - 1;
        if (batch->spare_count) {
            dictionary->data = batch->spares[--batch->spare_count].data;
            dictionary->capacity = batch->spares[batch->spare_count].capacity;
        }
        if (table->columns[data.numbers[each]]->type == DC_TEXT)
            dictionary->slots = take_zeroed(batch, slot_count * sizeof *dictionary->slots);
    }
}

/* Returns NULL if the batch has no room for it. */
static struct dc_batch_part *start_part(struct dc_batch_builder *batch, struct dc_error *error,
                                        const struct dc_table *table, size_t rows,
                                        bool is_in_window)
{
    if (!make_room(batch, error, bytes_of_part(table, rows)))
        return NULL;
    const size_t width = table->column_count;
    struct dc_batch_part *part = take_memory(batch, sizeof *part);
    *part = (struct dc_batch_part){{table},
                                   is_in_window,
                                   rows,
                                   .value_stride = value_stride_for(rows),
                                   .validity_stride = (rows + 63) / 64};
    part->columns.arrays = take_memory(batch, width * sizeof(struct dc_array));
    part->columns.places = take_memory(batch, rows * sizeof(uint16_t));
    part->validity = take_zeroed(batch, width * part->validity_stride * sizeof(uint64_t));
    part->values = take_memory(batch, width * part->value_stride * sizeof(uint64_t));
    open_dictionaries(batch, part);
    batch->has_rows_for_analysis |= dc_declared(table)->has_analysis;
    return batch->latest_parts[table->index] = batch->parts[batch->part_count++] = part;
}

__attribute__((noinline)) static uint64_t look_up_or_add(struct dc_batch_builder *batch,
                                                         struct dc_error *error,
                                                         struct dc_dictionary *dictionary,
                                                         struct dc_cell cell)
{
    size_t before = dc_dictionary_bytes(dictionary);
    size_t index = dictionary->slots
                       ? dc_dictionary_add_text(dictionary, error, cell.as.text, cell.length)
                       : dc_dictionary_add_bytes(dictionary, error, cell.as.text, cell.length);
    batch->data_bytes += dc_dictionary_bytes(dictionary) - before;
    return index;
}

static inline uint64_t add_data(struct dc_batch_builder *batch, struct dc_error *error,
                                struct dc_dictionary *dictionary, struct dc_cell cell)
{
    const size_t guess = *dc_dictionary_guess(dictionary, cell.as.text);
    if (guess && dc_dictionary_has_at(dictionary, guess, cell.as.text, cell.length))
        return guess - 1;
    return look_up_or_add(batch, error, dictionary, cell);
}

/* ---- Single rows ---- */

/* A table that fills a part of the greatest size ends the batch. */
__attribute__((noinline)) static struct dc_batch_part *next_part(struct dc_batch_builder *batch,
                                                                 struct dc_error *error,
                                                                 const struct dc_table *table,
                                                                 bool is_in_window)
{
    const struct dc_batch_part *latest = batch->latest_parts[table->index];
    uint8_t *doublings = &batch->pool->room_doublings[table->index];
    size_t most = MOST_CELLS_IN_PART / table->column_count & ~(size_t)7;
    most = most < DC_MAX_ARRAY_ROWS ? most : DC_MAX_ARRAY_ROWS;
    if (latest && latest->columns.row_count == latest->most_rows) {
        if ((size_t)FEWEST_ROWS_IN_PART << *doublings >= most)
            return NULL;
        ++*doublings;
    }
    size_t rows = (size_t)FEWEST_ROWS_IN_PART << *doublings;
    return start_part(batch, error, table, rows < most ? rows : most, is_in_window);
}

bool dc_batch_add_row(struct dc_batch_builder *batch, struct dc_error *error, struct dc_row row,
                      bool is_in_window)
{
    if (batch->row_count == DC_MAX_BATCH_ROWS || batch->data_bytes > MOST_DATA_BYTES)
        return false;
    struct dc_batch_part *part = batch->latest_parts[row.table->index];
    if (!part || part->columns.row_count == part->most_rows || part->is_in_window != is_in_window)
        part = next_part(batch, error, row.table, is_in_window);
    if (!part)
        return false;

    const size_t number = part->columns.row_count++;
    const size_t value_stride = part->value_stride;
    const size_t validity_stride = part->validity_stride;
    const uint64_t bit = 1ULL << number % 64;
    uint64_t *value = part->values + number;
    uint64_t *validity = part->validity + number / 64;
    const struct dc_cell *end = row.cells + row.table->column_count;
#pragma GCC unroll 4
    for (const struct dc_cell *cell = row.cells; cell < end; cell++) {
        uint64_t mask = 0 - (uint64_t)cell->present;
        *value = cell->as.u & mask;
        *validity |= bit & mask;
        value += value_stride;
        validity += validity_stride;
    }
    const struct dc_column_list data = dc_declared(row.table)->data;
    for (size_t each = 0; each < data.count; each++) {
        size_t column = data.numbers[each];
        if (row.cells[column].present)
            part->values[column * value_stride + number] =
                add_data(batch, error, &part->dictionaries[each], row.cells[column]);
    }
    ((uint16_t *)part->columns.places)[number] = (uint16_t)batch->row_count++;
    return true;
}

/* ---- Whole columns ---- */

static void copy_array(struct dc_batch_part *part, size_t column, const struct dc_array *array)
{
    const size_t count = part->columns.row_count;
    uint64_t *values = part->values + column * part->value_stride;
    uint64_t *validity = part->validity + column * part->validity_stride;
    memcpy(values, array->values, count * sizeof *values);
    for (size_t first = 0; first < count; first += 64) {
        uint64_t all = dc_rows_mask(count - first);
        validity[first / 64] = array->validity ? array->validity[first / 64] & all : all;
        for (uint64_t empty = all & ~validity[first / 64]; empty; empty &= empty - 1)
            values[first + (size_t)__builtin_ctzll(empty)] = 0;
    }
}

/* The plugin's dictionary may be large, so only the entries that these rows use are copied. */
static void copy_entries(struct dc_batch_builder *batch, struct dc_error *error,
                         struct dc_batch_part *part, size_t each, const struct dc_array *given)
{
    struct {
        uint32_t given, own; /* the first is an index plus 1 */
    } recent[256] = {{0}};
    const size_t column = dc_declared(part->columns.table)->data.numbers[each];
    uint64_t *values = part->values + column * part->value_stride;
    const struct dc_array copy = {values, part->validity + column * part->validity_stride};
    const bool has_empty_cells = given->validity;
    const size_t entry_count = given->entry_count;
    for (size_t row = 0, count = part->columns.row_count; row < count; row++) {
        uint64_t index = values[row];
        if (has_empty_cells && !dc_is_present(&copy, row))
            continue;
        size_t place = index % DC_COUNT(recent);
        if (index >= entry_count) {
            dc_fail(error, "table %s has a cell that is not in its dictionary",
                    part->columns.table->name);
            return;
        }
        if (recent[place].given != index + 1) {
            recent[place].given = (uint32_t)index + 1;
            recent[place].own = (uint32_t)add_data(batch, error, &part->dictionaries[each],
                                                   dc_entry_at(given, index));
        }
        values[row] = recent[place].own;
    }
}

bool dc_batch_add_columns(struct dc_batch_builder *batch, struct dc_error *error,
                          const struct dc_columns *columns)
{
    const size_t count = columns->row_count;
    const struct dc_table *table = columns->table;
    bool has_room =
        batch->row_count + count <= DC_MAX_ARRAY_ROWS && batch->data_bytes <= MOST_DATA_BYTES;
    struct dc_batch_part *part = has_room ? start_part(batch, error, table, count, true) : NULL;
    if (!part)
        return false;
    part->columns.row_count = count;
    for (size_t row = 0; row < count; row++)
        ((uint16_t *)part->columns.places)[row] = (uint16_t)(batch->row_count + row);
    batch->row_count += count;
    for (size_t column = 0; column < table->column_count; column++) {
        if (columns->arrays[column].values)
            copy_array(part, column, &columns->arrays[column]);
    }
    const struct dc_column_list data = dc_declared(table)->data;
    for (size_t each = 0; each < data.count; each++) {
        if (columns->arrays[data.numbers[each]].values)
            copy_entries(batch, error, part, each, &columns->arrays[data.numbers[each]]);
    }
    return true;
}

/* ---- Sealing ---- */

static inline bool is_writable(enum dc_type type, uint64_t value)
{
    const struct dc_cell cell = dc_uint(value);
    return type == DC_REAL ? isfinite(cell.as.real)
                           : cell.as.i >= FIRST_UTC_US && cell.as.i < END_UTC_US;
}

/* Only an exponent of all ones carries over into the sign when it is raised. */
static bool are_64_finite(const uint64_t *reals)
{
    uint64_t carries = 0;
    for (size_t index = 0; index < 64; index++)
        carries |= (reals[index] & INT64_MAX) + (1ULL << 52);
    return carries <= INT64_MAX;
}

static inline void empty_unwritable(enum dc_type type, uint64_t *values, uint64_t *validity,
                                    size_t count)
{
    for (size_t first = 0; first < count; first += 64) {
        if (type == DC_REAL && validity[first / 64] == UINT64_MAX && are_64_finite(values + first))
            continue;
        for (uint64_t rows = validity[first / 64]; rows; rows &= rows - 1) {
            unsigned bit = (unsigned)__builtin_ctzll(rows);
            if (!is_writable(type, values[first + bit])) {
                values[first + bit] = 0;
                validity[first / 64] &= ~(1ULL << bit);
            }
        }
    }
}

static struct dc_array seal_array(struct dc_batch_part *part, size_t number)
{
    const struct dc_table *table = part->columns.table;
    const struct dc_column *column = table->columns[number];
    const size_t count = part->columns.row_count;
    uint64_t *values = part->values + number * part->value_stride;
    uint64_t *validity = part->validity + number * part->validity_stride;
    if (column->is_identity && dc_declared(table)->withholds_identities)
        return (struct dc_array){zeros, zeros, count};
    if (column->type == DC_REAL)
        empty_unwritable(DC_REAL, values, validity, count);
    else if (column->type == DC_UTC)
        empty_unwritable(DC_UTC, values, validity, count);
    size_t present = 0;
    for (size_t first = 0; first < count; first += 64) {
        uint64_t word = validity[first / 64];
        present += word == UINT64_MAX ? 64 : word ? (size_t)__builtin_popcountll(word) : 0;
    }
    return (struct dc_array){present ? values : zeros, validity, count - present};
}

static void seal_part(struct dc_batch_part *part)
{
    const struct dc_table *table = part->columns.table;
    struct dc_array *arrays = (struct dc_array *)part->columns.arrays;
    for (size_t column = 0; column < table->column_count; column++)
        arrays[column] = seal_array(part, column);
    const struct dc_column_list data = dc_declared(table)->data;
    for (size_t each = 0; each < data.count; each++) {
        const struct dc_dictionary *dictionary = &part->dictionaries[each];
        struct dc_array *array = &arrays[data.numbers[each]];
        bool is_empty = array->empty_count == part->columns.row_count;
        array->offsets = dictionary->offsets;
        array->data = is_empty ? "" : dictionary->data;
        array->entry_count = is_empty ? 0 : dictionary->count;
    }
}

void dc_batch_seal(struct dc_batch_builder *batch)
{
    for (size_t index = 0; index < batch->part_count; index++) {
        struct dc_batch_part *part = batch->parts[index];
        uint8_t *doublings = &batch->pool->room_doublings[part->columns.table->index];
        seal_part(part);
        if (*doublings && part->columns.row_count < part->most_rows / 4)
            --*doublings;
    }
}

/* ---- The pool ---- */

/* Keeps up to `spare_bytes` for the next dictionaries. The parts' tables may be gone by now. */
static void empty(struct dc_batch_builder *batch, size_t spare_bytes)
{
    while (batch->spare_count)
        free(batch->spares[--batch->spare_count].data);
    for (size_t index = batch->part_count; index--;) {
        for (size_t each = batch->parts[index]->dictionary_count; each--;) {
            const struct dc_dictionary *dictionary = &batch->parts[index]->dictionaries[each];
            if (dictionary->capacity >= spare_bytes ||
                batch->spare_count == DC_COUNT(batch->spares)) {
                free(dictionary->data);
                continue;
            }
            spare_bytes -= dictionary->capacity;
            batch->spares[batch->spare_count].data = dictionary->data;
            batch->spares[batch->spare_count++].capacity = dictionary->capacity;
        }
    }
    memset(batch->latest_parts, 0, sizeof batch->latest_parts);
    batch->part_count = batch->row_count = batch->data_bytes = batch->used = 0;
    batch->has_rows_for_analysis = false;
}

struct dc_batch_builder *dc_batch_pool_take(struct dc_batch_pool *pool, struct dc_error *error)
{
    struct dc_batch_builder **link = &pool->batches;
    while (*link && atomic_load(&(*link)->users))
        link = &(*link)->next;
    if (!*link && !(*link = dc_allocate(error, sizeof **link)))
        return NULL;
    empty(*link, USUAL_CAPACITY);
    (*link)->pool = pool;
    dc_batch_hold(*link);
    return *link;
}

void dc_batch_pool_free(struct dc_batch_pool *pool)
{
    for (struct dc_batch_builder *batch; (batch = pool->batches);) {
        pool->batches = batch->next;
        empty(batch, 0);
        free(batch->memory);
        free(batch);
    }
}
