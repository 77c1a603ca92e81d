#include "sample_block.h"

bool sample_block_open(struct sample_block *block, struct dc_error *error,
                       const struct dc_table *raw, const struct dc_table *metrics)
{
    const int first_counter = raw ? dc_column_named(raw, "event_0") : DC_NO_COLUMN;
    if (first_counter == DC_NO_COLUMN || block->columns ||
        dc_column_named(raw, "count_7") != first_counter + 2 * COUNTERS - 1)
        return false;
    block->columns =
        dc_allocate(error, (raw->column_count + metrics->column_count) * sizeof *block->columns);
    if (!block->columns)
        return false;
    block->raw = raw;
    block->metrics = metrics;
    block->counters = block->columns + first_counter;
    block->nothing.is_constant = true;
    block->bus_latency_ns.type = DC_REAL;
    struct held_column *column = block->columns;
    for (size_t index = 0; index < raw->column_count; index++)
        column++->type = raw->columns[index]->type;
    for (size_t index = 0; index < metrics->column_count; index++)
        column++->type = metrics->columns[index]->type;
    return true;
}

struct held_column *column_named(struct sample_block *block, const char *name)
{
    int index = name ? dc_column_named(block->raw, name) : DC_NO_COLUMN;
    if (index != DC_NO_COLUMN)
        return block->columns + index;
    index = name ? dc_column_named(block->metrics, name) : DC_NO_COLUMN;
    return index != DC_NO_COLUMN ? block->columns + block->raw->column_count + index
                                 : &block->nothing;
}

static struct dc_row_set trusted_rows(const struct dc_columns *part)
{
    const int column = part->table->role_column[DC_STATUS][DC_TIME];
    struct dc_row_set rows = {{0}};
    for (size_t entry = 0; column != DC_NO_COLUMN && entry < part->arrays[column].entry_count;
         entry++) {
        const bool is_ok = dc_cell_is(dc_entry_at(&part->arrays[column], entry), "ok");
        for (size_t row = 0; is_ok && row < part->row_count; row++)
            dc_add_row_if(part->arrays[column].values[row] == entry, &rows, row);
    }
    return rows;
}

void sample_block_take(struct sample_block *block, struct dc_error *error,
                       const struct dc_columns *part)
{
    const bool is_raw = part->table == block->raw;
    const size_t count = part->row_count;
    if (is_raw ? count > DC_BLOCK_ROWS : count != block->count) {
        dc_fail(error, "a plugin has added rows to the table %s", part->table->name);
        return;
    }
    struct held_column *column = block->columns + (is_raw ? 0 : block->raw->column_count);
    for (size_t index = 0; index < part->table->column_count; index++, column++) {
        const struct dc_array *array = &part->arrays[index];
        if (array->empty_count == count && !dc_has_any_row(column->present))
            continue; /* it is all zeros already */
        memset(mempcpy(column->values, array->values, count * sizeof(uint64_t)), 0,
               (DC_BLOCK_ROWS - count) * sizeof(uint64_t));
        column->present = dc_first_rows(0);
        memcpy(column->present.words, array->validity, (count + 63) / 64 * sizeof(uint64_t));
    }
    block->count = count;
    block->half_count = 0;
    if (is_raw)
        block->trusted = trusted_rows(part);
}

void sample_block_take_halves(struct sample_block *block, const struct dc_columns *part,
                              const uint16_t *parents)
{
    const size_t raw_count = block->raw->column_count;
    for (size_t index = 0; index < raw_count + block->metrics->column_count; index++) {
        struct held_column *column = &block->columns[index];
        const struct dc_array source =
            index < raw_count ? (struct dc_array){column->values, column->present.words}
                              : part->arrays[index - raw_count];
        for (size_t half = 0; half < part->row_count; half++) {
            const size_t row = index < raw_count ? parents[half] : half;
            column->values[block->count + half] = source.values[row];
            dc_add_row_if(dc_is_present(&source, row), &column->present, block->count + half);
        }
    }
    block->half_count = part->row_count;
}

static void swap(uint64_t *first, uint64_t *second)
{
    const uint64_t value = *first;
    *first = *second;
    *second = value;
}

static void sort_counters(struct held_column *pairs, size_t count)
{
    for (size_t index = 0; index < (size_t)2 * COUNTERS; index++)
        pairs[index].present = dc_first_rows(count); /* an unused counter is written as zeros */
    for (size_t next = 2; next < (size_t)2 * COUNTERS; next += 2) {
        for (size_t row = 0; row < count; row++) {
            for (size_t at = next; at && pairs[at - 2].values[row] > pairs[at].values[row];
                 at -= 2) {
                swap(&pairs[at - 2].values[row], &pairs[at].values[row]);
                swap(&pairs[at - 1].values[row], &pairs[at + 1].values[row]);
            }
        }
    }
}

/* The SDK divides by the clock at the sample's end, and our own metric by its mean. */
static void work_out_bus_latency(struct sample_block *block, size_t count)
{
    const struct held_column *transactions = column_named(block, "bus_transactions");
    const struct held_column *cycles = column_named(block, "bus_latency_cycles");
    const struct held_column *clock = column_named(block, "core_clock_mhz");
    for (size_t row = 0; row < count; row++) {
        const double divisor = number_at(transactions, row) * number_at(clock, row);
        block->bus_latency_ns.values[row] =
            dc_real_if(true, divisor > 0 ? 1000 * number_at(cycles, row) / divisor : 0).as.u;
    }
}

static void check_constancy(struct held_column *column, size_t count)
{
    const struct dc_row_set all = dc_first_rows(count);
    column->is_constant =
        dc_is_constant(&(struct dc_array){column->values}, count) &&
        (!dc_has_any_row(column->present) || memcmp(&column->present, &all, sizeof all) == 0);
}

void sample_block_complete(struct sample_block *block, uint64_t next_markers)
{
    const size_t count = block->count + block->half_count;
    sort_counters(block->counters, count);
    work_out_bus_latency(block, count);
    const uint64_t *markers = column_named(block, "marker_bits")->values;
    for (size_t row = 0; row < count; row++) {
        const uint64_t next =
            row + 1 == block->count ? next_markers : markers[row + (row < block->count)];
        block->marker_changes.values[row] = next << 32 | markers[row];
    }
    for (size_t index = 0; index < block->raw->column_count + block->metrics->column_count; index++)
        check_constancy(&block->columns[index], count);
    check_constancy(&block->bus_latency_ns, count);
    check_constancy(&block->marker_changes, count);
}
