#include "span.h"

#include "json.h"
#include "row.h"

enum { INPUT_BYTES = 100 };

struct dc_cell dc_end_of_path(struct dc_cell path, uint32_t most_bytes)
{
    uint32_t first = path.length > most_bytes ? path.length - most_bytes : 0;
    while (first < path.length && ((unsigned char)path.as.text[first] & 0xC0) == 0x80)
        first++;
    return first ? dc_data(path.as.text + first, path.length - first) : path;
}

struct dc_cell dc_role_text(const struct dc_table *table, const struct dc_cell *row,
                            enum dc_role role, char *digits)
{
    int index = table->role_column[role][DC_TIME];
    if (index == DC_NO_COLUMN || !row[index].present)
        return dc_text(NULL);
    const struct dc_column *column = table->columns[index];
    if (column->type == DC_TEXT)
        return row[index];
    return dc_data(digits, (size_t)(dc_put_number(digits, column, &row[index]) - digits));
}

static int known_ends(struct dc_extent extent)
{
    return extent.start.present + extent.end.present;
}

/* True if the row has the same reading at both ends and yet no length: its counter is dead. */
static bool stands_still(const struct dc_table *table, const struct dc_cell *row, enum dc_axis axis)
{
    int length = table->role_column[DC_LENGTH][axis];
    if (length == DC_NO_COLUMN || row[length].present)
        return false;
    struct dc_extent extent = dc_row_extent(table, row, axis);
    return known_ends(extent) == 2 && extent.start.as.u == extent.end.as.u;
}

static inline void set_position(struct dc_span *span, enum dc_axis axis, struct dc_extent at)
{
    span->axis = axis;
    span->start = at.start;
    span->end = at.end;
    span->length = dc_uint_if(known_ends(at) == 2 && dc_sortable(axis, at.start.as.u) <=
                                                         dc_sortable(axis, at.end.as.u),
                              at.end.as.u - at.start.as.u);
}

static void place(struct dc_span *span, const struct dc_cell *row, enum dc_axis axis)
{
    if (axis == DC_PACKETS && stands_still(span->table, row, axis))
        axis = DC_CYCLES;
    if (axis == DC_CYCLES && stands_still(span->table, row, axis))
        axis = DC_TIME;
    struct dc_extent best = dc_row_extent(span->table, row, axis);
    for (enum dc_axis other = DC_TIME; other <= DC_CYCLES && known_ends(best) < 2; other++) {
        struct dc_extent extent = dc_row_extent(span->table, row, other);
        if (known_ends(extent) > known_ends(best)) {
            best = extent;
            axis = other;
        }
    }
    set_position(span, axis, best);
    int length = span->table->role_column[DC_LENGTH][DC_TIME];
    span->is_length_withheld = axis == DC_TIME && length != DC_NO_COLUMN && !row[length].present;
}

static bool has_cell(const struct dc_columns *part, size_t row, int column)
{
    return column != DC_NO_COLUMN && dc_is_present(&part->arrays[column], row);
}

void dc_span_place(struct dc_span *span, const struct dc_columns *part, size_t row,
                   enum dc_axis axis)
{
    struct dc_cell cells[DC_MAX_COLUMNS];
    span->table = part->table;
    /* Nearly every span has a start and a length on this axis, and then nothing else matters. */
    const int start = part->table->role_column[DC_START][axis];
    const int end = part->table->role_column[DC_END][axis];
    const int length = part->table->role_column[DC_LENGTH][axis];
    if (has_cell(part, row, start) && has_cell(part, row, length)) {
        const uint64_t first = part->arrays[start].values[row];
        const uint64_t last = has_cell(part, row, end) ? part->arrays[end].values[row]
                                                       : first + part->arrays[length].values[row];
        set_position(span, axis, (struct dc_extent){dc_uint(first), dc_uint(last)});
        span->is_length_withheld = false;
        return;
    }
    for (enum dc_role role = DC_START; role <= DC_LENGTH; role++) {
        for (int each = 0; each < DC_AXIS_COUNT; each++) {
            int column = part->table->role_column[role][each];
            if (column != DC_NO_COLUMN)
                cells[column] = dc_uint_if(dc_is_present(&part->arrays[column], row),
                                           part->arrays[column].values[row]);
        }
    }
    place(span, cells, axis);
}

static const char *status_by_ends(const struct dc_span *span)
{
    if (!span->start.present)
        return "no_start";
    return span->end.present ? "ok" : "no_end";
}

void dc_span_read(struct dc_span *span, const struct dc_table *table, const struct dc_cell *row,
                  enum dc_axis axis)
{
    span->table = table;
    span->input = dc_role_cell(table, row, DC_INPUT, DC_TIME);
    if (table->log_of)
        span->input = table->log_of(table, span->input);
    span->group = dc_role_text(table, row, DC_GROUP, span->digits[0]);
    span->lane = dc_role_text(table, row, DC_LANE, span->digits[1]);
    span->label = dc_role_text(table, row, DC_LABEL, span->digits[2]);
    span->lane_name = dc_role_cell(table, row, DC_LANE_NAME, DC_TIME);
    span->status = dc_role_cell(table, row, DC_STATUS, DC_TIME);
    place(span, row, axis);
    if (!span->label.present)
        span->label = dc_text(table->name);
    if (!span->status.present)
        span->status = dc_text(status_by_ends(span));
    span->is_ok = dc_cell_is(span->status, "ok");
}

static char *put_part(char *out, struct dc_cell text)
{
    text = dc_text_within(text, (DC_TITLE_BYTES - DC_MAX_NAME_BYTES) / 2 - 4);
    return mempcpy(out, text.as.text, text.length);
}

static char *put_title(char *out, const struct dc_table *table, enum dc_role role,
                       struct dc_cell text)
{
    if (!text.present)
        return stpcpy(out, table->name);
    return put_part(
        stpcpy(stpcpy(out, table->columns[table->role_column[role][DC_TIME]]->name), " "), text);
}

static bool is_same_text(struct dc_cell a, struct dc_cell b)
{
    return a.length == b.length && memcmp(a.as.text, b.as.text, a.length) == 0;
}

void dc_span_titles(struct dc_titles *titles, const struct dc_span *span)
{
    char *end = titles->group;
    if (span->input.length)
        end = stpcpy(put_part(end, dc_end_of_path(span->input, INPUT_BYTES)), ", ");
    *put_title(end, span->table, DC_GROUP, span->group) = '\0';
    end = put_title(titles->lane, span->table, DC_LANE, span->lane);
    if (span->lane_name.length && !is_same_text(span->lane_name, span->lane))
        end = put_part(stpcpy(end, ": "), span->lane_name);
    *end = '\0';
}
