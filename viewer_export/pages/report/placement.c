#include "placement.h"

#include "alike_rows.h"

bool dc_has_axis(const struct dc_table *table, enum dc_axis axis)
{
    return table->role_column[DC_START][axis] != DC_NO_COLUMN && table->kind != DC_SUMMARY &&
           (table->kind != DC_SAMPLES || axis == DC_TIME);
}

struct dc_array dc_role_array(const struct dc_columns *part, enum dc_role role, enum dc_axis axis)
{
    static const uint64_t zeros[DC_MAX_ARRAY_ROWS];
    int column = part->table->role_column[role][axis];
    return column == DC_NO_COLUMN ? (struct dc_array){zeros, zeros, part->row_count}
                                  : part->arrays[column];
}

void dc_find_rows_unless_other(dc_row_set rows, const struct dc_columns *part, enum dc_role role,
                               const char *text)
{
    const struct dc_array array = dc_role_array(part, role, DC_TIME);
    size_t entry = 0;
    while (entry < array.entry_count && !dc_cell_is(dc_entry_at(&array, entry), text))
        entry++;
    for (size_t first = 0; first < part->row_count; first += 64) {
        const size_t count = part->row_count - first < 64 ? part->row_count - first : 64;
        uint64_t found = entry < array.entry_count || !array.entry_count ? UINT64_MAX : 0;
        for (size_t row = count; array.entry_count > 1 && row--;)
            found = found << 1 | (array.values[first + row] == entry);
        rows[first / 64] = (found | ~array.validity[first / 64]) & dc_rows_mask(count);
    }
}

/* `events` gets each row's event, or NULL. */
static void find_lines(struct dc_placement *placed, struct dc_event **events,
                       struct dc_lines *lines, const struct dc_columns *part)
{
    uint16_t first_alike[DC_MAX_ARRAY_ROWS];
    dc_find_alike_rows(first_alike, part, lines->key_columns, lines->key_count);
    bool are_all_named = true;
    for (size_t row = 0; row < part->row_count; row++) {
        if (first_alike[row] == row) {
            struct dc_cell cells[DC_MAX_COLUMNS];
            struct dc_line *line = dc_line_of(lines, dc_read_row(cells, part, row));
            placed->lines[row] = line;
            events[row] = dc_event_of(lines, line, cells);
            are_all_named &= line->tells_whole_keys;
        }
        placed->lines[row] = placed->lines[first_alike[row]];
        events[row] = events[first_alike[row]];
    }
    memset(placed->unnamed, 0, sizeof placed->unnamed);
    for (size_t row = 0; !are_all_named && row < part->row_count; row++)
        placed->unnamed[row / 64] |= (uint64_t)!placed->lines[row]->tells_whole_keys << row % 64;
}

/* The columns that place rows on one axis. */
struct axis_columns {
    struct dc_array start, end, length;
    dc_row_set measured; /* the rows whose length is known */
};

static void read_axis(struct axis_columns *axis, const struct dc_columns *part, enum dc_axis number)
{
    const bool has_lengths = part->table->role_column[DC_LENGTH][number] != DC_NO_COLUMN;
    axis->start = dc_role_array(part, DC_START, number);
    axis->end = dc_role_array(part, DC_END, number);
    axis->length = dc_role_array(part, DC_LENGTH, number);
    for (size_t word = 0; word * 64 < part->row_count; word++)
        axis->measured[word] =
            axis->start.validity[word] & (has_lengths ? axis->length : axis->end).validity[word];
}

static int64_t within_reach(uint64_t position)
{
    int64_t value = (int64_t)position;
    value = value > DC_MOST_POSITION ? DC_MOST_POSITION : value;
    return value < -DC_MOST_POSITION ? -DC_MOST_POSITION : value;
}

/* Returns false if the row has no origin on a counter's axis. A row with one end lies at that end.
 */
DC_INLINE bool place_row(struct dc_axis_placement *at, const struct axis_columns *axis, size_t row,
                         struct dc_cell *origin, bool has_start, bool has_end)
{
    if (!origin)
        return false;
    const uint64_t start = has_start ? axis->start.values[row] : axis->end.values[row];
    const uint64_t end = has_end ? axis->end.values[row] : start + axis->length.values[row];
    if (!origin->present)
        *origin = dc_uint(start);
    const int64_t from = within_reach(start - origin->as.u);
    const int64_t to = within_reach(end - origin->as.u);
    at->origins[row] = origin->as.u;
    at->starts[row] = (uint64_t)from;
    at->lengths[row] = (uint64_t)(to > from ? to - from : 0);
    return true;
}

/* It is inlined, as time has the same origin in all lines. */
DC_INLINE void place_on_axis(struct dc_placement *placed, const struct axis_columns *axis,
                             size_t count, enum dc_axis number, bool is_time)
{
    struct dc_axis_placement *at = &placed->axes[number];
    struct dc_cell zero = dc_uint(0);
    for (size_t first = 0; first < count; first += 64) {
        const uint64_t known = at->known[first / 64];
        const uint64_t has_start = axis->start.validity[first / 64];
        const uint64_t has_end = axis->end.validity[first / 64];
        const size_t last = count - first < 64 ? count : first + 64;
        for (size_t row = first, bit = 0; row < last; row++, bit++) {
            struct dc_origin *own = placed->lines[row]->origin;
            struct dc_cell *origin = own ? &own->of_axis[number] : NULL;
            if (known >> bit & 1 && place_row(at, axis, row, is_time ? &zero : origin,
                                              has_start >> bit & 1, has_end >> bit & 1))
                continue;
            at->known[first / 64] &= ~(1ULL << bit);
            at->starts[row] = at->lengths[row] = at->origins[row] = 0;
        }
    }
}

/* A row's own length may differ from that between its ends, as each of them is rounded. */
static void add_to_histograms(const struct dc_placement *placed, struct dc_event *const *events,
                              const struct axis_columns *axis, enum dc_axis number, size_t count,
                              uint64_t first_row)
{
    for (size_t first = 0; first < count; first += 64) {
        const bool has_lengths = axis->length.validity[first / 64] != 0;
        for (uint64_t rows = placed->trusted[first / 64] & axis->measured[first / 64]; rows;
             rows &= rows - 1) {
            const size_t row = first + (size_t)__builtin_ctzll(rows);
            const uint64_t length = has_lengths ? axis->length.values[row]
                                                : axis->end.values[row] - axis->start.values[row];
            if (events[row] && length <= DC_MOST_POSITION)
                dc_histogram_add(&events[row]->histograms[number], length, first_row + row);
        }
    }
}

/* It is inlined, which spares most tables the search for a layer. */
DC_INLINE void find_strips(struct dc_placement *placed, struct dc_lines *lines, size_t count,
                           int axis_count)
{
    for (size_t row = 0; row < count; row++) {
        struct dc_row_extent positions[DC_AXIS_COUNT];
        for (int axis = 0; axis < axis_count; axis++) {
            const struct dc_axis_placement *at = &placed->axes[axis];
            const int64_t start = (int64_t)at->starts[row];
            positions[axis] = at->known[row / 64] >> row % 64 & 1
                                  ? (struct dc_row_extent){start, start + (int64_t)at->lengths[row]}
                                  : (struct dc_row_extent){INT64_MAX, INT64_MIN};
        }
        placed->strips[row] = dc_line_place(lines, placed->lines[row], positions, axis_count,
                                            placed->trusted[row / 64] >> row % 64 & 1);
    }
}

/* The page draws a row red for its status, but not for a length that is unknown. */
static void mark_faulty_lines(const struct dc_placement *placed, size_t count)
{
    for (size_t first = 0; first < count; first += 64) {
        uint64_t rows = ~placed->trusted[first / 64] & dc_rows_mask(count - first);
        for (; rows; rows &= rows - 1)
            placed->lines[first + (size_t)__builtin_ctzll(rows)]->has_faults = true;
    }
}

/* A span is not trusted if it has no length on any axis. A trusted span has no position on an axis
 * on which its length is unknown, as where a counter stood still. */
void dc_place_rows(struct dc_placement *placed, struct dc_lines *lines,
                   const struct dc_columns *part, uint64_t first_row)
{
    const size_t count = part->row_count;
    const bool are_spans = part->table->kind == DC_SPANS;
    struct dc_event *events[DC_MAX_ARRAY_ROWS];
    find_lines(placed, events, lines, part);
    dc_find_rows_unless_other(placed->trusted, part, DC_STATUS, "ok");
    mark_faulty_lines(placed, count);
    struct axis_columns axes[DC_AXIS_COUNT];
    for (enum dc_axis axis = DC_TIME; (int)axis < DC_AXIS_COUNT; axis++)
        read_axis(&axes[axis], part, axis);
    for (size_t word = 0; are_spans && word * 64 < count; word++)
        placed->trusted[word] &= axes[DC_TIME].measured[word] | axes[DC_PACKETS].measured[word] |
                                 axes[DC_CYCLES].measured[word];

    for (enum dc_axis number = DC_TIME; (int)number < DC_AXIS_COUNT; number++) {
        const struct axis_columns *axis = &axes[number];
        uint64_t *known = memset(placed->axes[number].known, 0, sizeof(dc_row_set));
        if (!dc_has_axis(part->table, number))
            continue;
        for (size_t word = 0; word * 64 < count; word++)
            known[word] = (axis->start.validity[word] | axis->end.validity[word]) &
                          (are_spans ? axis->measured[word] | ~placed->trusted[word] : UINT64_MAX);
        if (number == DC_TIME)
            place_on_axis(placed, axis, count, DC_TIME, true);
        else
            place_on_axis(placed, axis, count, number, false);
        if (are_spans)
            add_to_histograms(placed, events, axis, number, count, first_row);
    }
    if (are_spans)
        find_strips(placed, lines, count, DC_AXIS_COUNT);
    else
        find_strips(placed, lines, count, 0);
}
