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
        bytes += 2 * DC_MOST_LEAD_BYTES + DC_NUMBER_BYTES;
        if (array->offsets)
            bytes += DC_SPELLING_GROWTH * (array->offsets[array->entry_count] + array->entry_count);
        entry_count += array->entry_count;
    }
    /* A constant stands in both leads of the next field. */
    return dc_text_buffer_room(&self->pieces, &self->error, 2 * bytes) &&
           dc_text_buffer_room(&self->entries, &self->error, entry_count * sizeof(struct dc_piece));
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
                                entry};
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
    if (field->array->offsets)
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
        char *out = dc_text_buffer_room(&self->output, &self->error, count * stride);
        if (!out)
            return;
        for (size_t row = 0; row < count; row++) {
            const char *line = lines + row * stride;
            out = dc_put_piece(mempcpy(out, line, (size_t)(ends[row] - line)), plan.line_end);
        }
        self->output.length = (size_t)(out - self->output.text);
        if (writer) {
            dc_write(writer, self->output.text, self->output.length);
            self->output.length = 0;
        }
    }
}

void dc_speller_free(struct dc_speller *self)
{
    free(self->output.text);
    free(self->pieces.text);
    free(self->entries.text);
    free(self->lines.text);
}
