#include "speller.h"

#include "number.h"

#include <stdlib.h>

enum { LINES_AT_ONCE = 64, USUAL_LINES_BYTES = 1 << 20 };

/* A column whose cells differ. */
struct field {
    const struct dc_column *column;
    const struct dc_array *array;
    struct dc_piece leads[2]; /* all since the field before, by whether the cell has a value */
    const struct dc_piece *entries;
    bool has_runs; /* most of its numbers repeat the one before */
};

struct plan {
    struct field fields[DC_MAX_COLUMNS];
    size_t field_count;
    struct dc_piece line_end;
    size_t most_line_bytes;
};

char *dc_text_buffer_room(struct dc_text_buffer *buffer, struct dc_error *error, size_t length)
{
    char *text =
        dc_grow(error, buffer->text, &buffer->capacity, buffer->length + length + DC_CHUNK, 1);
    buffer->text = text ? text : buffer->text;
    return text ? text + buffer->length : NULL;
}

/* ---- Planning ---- */

static bool make_room_for_pieces(struct dc_speller *self, const struct dc_columns *part)
{
    size_t bytes = DC_MOST_LEAD_BYTES;
    size_t entry_count = 0;
    for (size_t column = 0; column < part->table->column_count; column++) {
        const struct dc_array *array = &part->arrays[column];
        bytes += 2 * DC_MOST_LEAD_BYTES + DC_NUMBER_BYTES + DC_CHUNK;
        if (array->offsets)
            bytes += DC_SPELLING_GROWTH * (array->offsets[array->entry_count] + array->entry_count);
        entry_count += array->entry_count;
    }
    /* A constant stands in both leads of the next field. */
    return dc_text_buffer_room(&self->pieces, &self->error, 2 * bytes) &&
           dc_text_buffer_room(&self->entries, &self->error, entry_count * sizeof(struct dc_piece));
}

/* Judged by the first rows. */
static bool has_runs(const struct dc_array *array, size_t row_count)
{
    size_t changes = 0;
    for (size_t row = 1; row < LINES_AT_ONCE && row < row_count; row++)
        changes += array->values[row] != array->values[row - 1];
    return !array->offsets && !array->empty_count && changes < LINES_AT_ONCE / 8;
}

/* Where neighbours are empty in the same rows, the last of them writes the leads of all. */
static char *join_empty_leads(char *out, struct field *before, struct field *field,
                              size_t row_count)
{
    const struct dc_piece first = before->leads[false];
    const struct dc_piece second = field->leads[false];
    if (!field->array->empty_count || first.length + second.length > DC_CHUNK ||
        memcmp(before->array->validity, field->array->validity, (row_count + 63) / 64 * 8) != 0)
        return out;
    before->leads[false].length = 0;
    field->leads[false] = (struct dc_piece){out, first.length + second.length};
    return mempcpy(mempcpy(out, first.text, first.length), second.text, second.length);
}

static void make_plan(struct plan *plan, const struct dc_speller *self,
                      const struct dc_syntax *syntax, const struct dc_columns *part)
{
    const struct dc_table *table = part->table;
    struct dc_piece *entry = (void *)self->entries.text;
    const char *fixed = self->pieces.text; /* from here to `out` is the text since the last field */
    char *out = stpcpy(self->pieces.text, syntax->row_start);
    plan->field_count = plan->most_line_bytes = 0;
    for (size_t column = 0; column < table->column_count; column++) {
        const struct dc_array *array = &part->arrays[column];
        if (dc_is_constant(array, part->row_count)) {
            out = syntax->put_lead(out, table, column, !array->empty_count);
            out = dc_put_value(out, syntax, table->columns[column], dc_cell_at(array, 0));
            continue;
        }
        struct field *field = &plan->fields[plan->field_count++];
        size_t fixed_length = (size_t)(out - fixed);
        char *second = syntax->put_lead(out, table, column, true);
        out = syntax->put_lead(mempcpy(second, fixed, fixed_length), table, column, false);
        *field = (struct field){table->columns[column],
                                array,
                                {dc_piece_up_to(second, out), dc_piece_up_to(fixed, second)},
                                entry,
                                has_runs(array, part->row_count)};
        if (field > plan->fields)
            out = join_empty_leads(out, field - 1, field, part->row_count);
        size_t longest = DC_NUMBER_BYTES;
        for (size_t index = 0; index < array->entry_count; index++, entry++) {
            const char *start = out;
            out = dc_put_value(out, syntax, field->column, dc_entry_at(array, index));
            *entry = dc_piece_up_to(start, out);
            longest = entry->length > longest ? entry->length : longest;
        }
        plan->most_line_bytes += field->leads[true].length + longest + 1;
        fixed = out;
    }
    plan->line_end = dc_piece_up_to(fixed, stpcpy(out, syntax->row_end));
    plan->most_line_bytes += plan->line_end.length;
}

/* ---- Spelling ---- */

/* Adds a cell to each line that has a bit in `rows`. It is inlined, for a loop of each type. */
DC_INLINE void spell_values(char **ends, const struct field *field, const uint64_t *values,
                            uint64_t rows, char closing, enum dc_type type, int decimals)
{
    const struct dc_piece lead = field->leads[true];
    const struct dc_piece *entries = field->entries;
    const struct dc_column column = {.type = type, .decimals = decimals};
    struct dc_recent_second recent = {0};
    for (; rows; rows &= rows - 1) {
        size_t row = (size_t)__builtin_ctzll(rows);
        char *out = dc_put_piece(ends[row], lead);
        const struct dc_cell cell = dc_uint(values[row]);
        if (type == DC_TEXT) {
            ends[row] = dc_put_piece(out, entries[cell.as.u]);
            continue;
        }
        out = type == DC_UTC ? dc_put_utc_near(out, cell.as.i, &recent)
                             : dc_put_cell(out, &column, &cell);
        *out = closing;
        ends[row] = out + (closing != '\0');
    }
}

static void spell_runs(char **ends, const struct field *field, const uint64_t *values, size_t count,
                       char closing)
{
    const struct dc_piece lead = field->leads[true];
    for (size_t row = 0; row < count;) {
        const struct dc_cell cell = dc_uint(values[row]);
        char text[DC_NUMBER_BYTES + DC_CHUNK];
        char *end = dc_put_number(text, field->column, &cell);
        *end = closing;
        const struct dc_piece number = dc_piece_up_to(text, end + (closing != '\0'));
        for (; row < count && values[row] == cell.as.u; row++)
            ends[row] = dc_put_piece(dc_put_piece(ends[row], lead), number);
    }
}

static void spell_field(char **ends, const struct field *field, size_t first, size_t count,
                        char closing)
{
    const uint64_t *values = field->array->values + first;
    const uint64_t rows = field->array->validity[first / 64] >> first % 64 & dc_rows_mask(count);
    const struct dc_piece lead_if_empty = field->leads[false];
    for (uint64_t empty = lead_if_empty.length ? ~rows & dc_rows_mask(count) : 0; empty;
         empty &= empty - 1)
        ends[__builtin_ctzll(empty)] = dc_put_piece(ends[__builtin_ctzll(empty)], lead_if_empty);

    const enum dc_type type = field->column->type;
    const int decimals = field->column->decimals;
    if (field->has_runs)
        spell_runs(ends, field, values, count, closing);
    else if (field->array->offsets)
        spell_values(ends, field, values, rows, closing, DC_TEXT, 0);
    else if (type == DC_UINT)
        spell_values(ends, field, values, rows, closing, DC_UINT, 0);
    else if (type == DC_SECONDS)
        spell_values(ends, field, values, rows, closing, DC_SECONDS, decimals);
    else if (type == DC_REAL)
        spell_values(ends, field, values, rows, closing, DC_REAL, decimals);
    else
        spell_values(ends, field, values, rows, closing, type, 0);
}

/* Puts the lines one behind the other, where possible straight into the writer. */
static void join_lines(struct dc_speller *self, struct dc_writer *writer,
                       const struct dc_piece *lines, size_t count, struct dc_piece line_end)
{
    size_t length = count * line_end.length;
    for (size_t row = 0; row < count; row++)
        length += lines[row].length;
    const bool is_direct = writer && length + DC_CHUNK <= DC_WRITER_BYTES;
    char *const start = is_direct ? dc_writer_room(writer, length + DC_CHUNK)
                                  : dc_text_buffer_room(&self->output, &self->error, length);
    if (!start)
        return;
    char *out = start;
    for (size_t row = 0; row < count; row++)
        out = dc_put_piece(mempcpy(out, lines[row].text, lines[row].length), line_end);
    if (is_direct)
        writer->end = out;
    else if (writer)
        dc_write(writer, start, length);
    else
        self->output.length += length;
}

void dc_spell_rows(struct dc_speller *self, const struct dc_syntax *syntax,
                   const struct dc_columns *part, struct dc_writer *writer)
{
    if (!make_room_for_pieces(self, part))
        return;
    struct plan plan;
    make_plan(&plan, self, syntax, part);
    /* An odd number of cache lines, so that the lines do not compete for the same few. */
    const size_t stride = (((plan.most_line_bytes + DC_CHUNK) / 64 + 1) | 1) * 64;
    size_t at_once = LINES_AT_ONCE;
    while (at_once > 1 && at_once * stride > USUAL_LINES_BYTES)
        at_once /= 2;
    char *lines = dc_text_buffer_room(&self->lines, &self->error, at_once * stride);
    for (size_t first = 0; lines && first < part->row_count; first += at_once) {
        size_t count = part->row_count - first < at_once ? part->row_count - first : at_once;
        char *ends[LINES_AT_ONCE];
        for (size_t row = 0; row < count; row++)
            ends[row] = lines + row * stride;
        for (size_t index = 0; index < plan.field_count; index++)
            spell_field(ends, &plan.fields[index], first, count, syntax->closing);
        struct dc_piece spelled[LINES_AT_ONCE];
        for (size_t row = 0; row < count; row++)
            spelled[row] = dc_piece_up_to(lines + row * stride, ends[row]);
        join_lines(self, writer, spelled, count, plan.line_end);
    }
}

void dc_speller_free(struct dc_speller *self)
{
    free(self->output.text);
    free(self->pieces.text);
    free(self->entries.text);
    free(self->lines.text);
}
