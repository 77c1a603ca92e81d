#include "sample_file.h"

#include "spelling.h"

#include <stdlib.h>

static const struct held_column *source_of(const struct column *column, struct sample_block *block)
{
    if (column->style == BUS_LATENCY)
        return &block->bus_latency_ns;
    return column->style == MARKER_LIST ? &block->marker_changes
                                        : column_named(block, column->source);
}

struct sample_file *sample_file_create(struct dc_error *error, const char *folder, const char *name,
                                       const struct column *columns, const char *extras,
                                       struct sample_block *block)
{
    struct sample_file *file =
        dc_allocate(error, sizeof *file + MOST_COLUMNS * sizeof *file->columns);
    struct dc_writer *writer = file && name ? dc_writer_create(error, folder, name) : NULL;
    if (!writer) {
        free(file);
        return NULL;
    }
    file->writer = writer;
    for (const struct column *column = columns; column->heading; column++) {
        if (column->extra && !strstr(extras, column->extra))
            continue;
        dc_write_text(writer, file->count ? "," : "");
        dc_write_text(writer, column->heading);
        file->columns[file->count++] = (struct bound_column){column, source_of(column, block)};
    }
    dc_write_char(writer, '\n');
    return file;
}

static char *put_value(char *out, const struct sample_file *file, struct bound_column *bound,
                       size_t row)
{
    const struct held_column *source = bound->source;
    const enum style style = bound->column->style;
    const uint64_t whole = source->values[row];
    const bool is_known = dc_has_row(&source->present, row);
    switch (style) {
    case TWO_DECIMALS:
    case BUS_LATENCY:
        return dc_put_real(out, number_at(source, row), 2);
    case THREE_DECIMALS:
        return dc_put_real(out, number_at(source, row), 3);
    case TWO_DECIMALS_OR_EMPTY:
        return is_known ? dc_put_real(out, number_at(source, row), 2) : out;
    case MS:
        return dc_put_real(out, number_at(source, row) * 1e3, 2);
    case FINE_MS:
        return dc_put_real(out, number_at(source, row) * 1e3, 4);
    case MB:
        return dc_put_real(out, number_at(source, row) / 1024, 2);
    case GAIN:
        out = dc_put_real(out, is_known ? (uint32_t)(whole - bound->previous) : 0, 2);
        bound->previous = is_known ? whole : bound->previous;
        return out;
    case INTEGER:
        return dc_put_uint(out, whole);
    case HEX:
    case UPPER_HEX:
    case BARE_HEX:
        return put_hex(style == BARE_HEX ? out : mempcpy(out, "0x", 2), whole, style != HEX);
    case CLOCK:
    case PADDED_CLOCK:
        return put_clock(out, whole, style == PADDED_CLOCK);
    case MARKER_LIST:
        return put_markers(out, (uint32_t)whole, (uint32_t)(whole >> 32));
    case LINE_NUMBER:
        return dc_put_uint(out, ++bound->previous);
    case FILE_ID:
        return dc_put_uint(out, file->id);
    default:
        return out;
    }
}

/* Text is copied CHUNK bytes at a time. A line has room for a number and its separator in each
 * column, as only the list of markers is longer and no file has the most columns. */
enum { CHUNK = 16, LINES_AT_ONCE = 32, LINE_BYTES = MOST_COLUMNS * (DC_NUMBER_BYTES + 2) + 64 };

static inline char *put_chunks(char *restrict out, const char *text, size_t length)
{
    memcpy(out, text, CHUNK);
    for (size_t at = CHUNK; __builtin_expect(at < length, 0); at += CHUNK)
        memcpy(out + at, text + at, CHUNK);
    return out + length;
}

/* A column whose cells differ within the block. */
struct field {
    struct bound_column *bound;
    const char *lead; /* the separators and the constant cells since the field before */
    size_t lead_length;
};

/* Most columns are constant within a block, so they are spelled once. The last field only has a
 * lead, which ends the line. Returns that field. */
static struct field *make_plan(struct field *field, char *out, struct sample_file *file)
{
    field->lead = out;
    for (struct bound_column *bound = file->columns; bound < file->columns + file->count; bound++) {
        const struct column *column = bound->column;
        out = stpcpy(out, column->spacing == BLANK_BEFORE ? " " : "");
        if (bound->source->is_constant && column->style != GAIN && column->style != LINE_NUMBER) {
            out = put_value(out, file, bound, 0);
        } else {
            *field = (struct field){bound, field->lead, (size_t)(out - field->lead)};
            (++field)->lead = out;
        }
        out = stpcpy(out, column->spacing == BLANK_AFTER ? " " : "");
        *out++ = bound + 1 == file->columns + file->count ? '\n' : ',';
    }
    field->lead_length = (size_t)(out - field->lead);
    return field;
}

/* Adds a cell to each line. It is inlined, for a loop of each usual style. */
DC_INLINE void spell_cells(char **restrict ends, const struct sample_file *file, struct field field,
                           const uint16_t *rows, size_t count, enum style style)
{
    const uint64_t *values = field.bound->source->values;
    const bool is_real = field.bound->source->type == DC_REAL;
    for (size_t line = 0; line < count; line++) {
        const uint64_t whole = values[rows[line]];
        char *out = put_chunks(ends[line], field.lead, field.lead_length);
        if (style == TWO_DECIMALS && !whole)
            out = mempcpy(out, "0.00", 4);
        else if (style == TWO_DECIMALS && is_real)
            out = dc_put_real(out, dc_uint(whole).as.real, 2);
        else if (style == INTEGER)
            out = dc_put_uint(out, whole);
        else if (style == HEX)
            out = put_hex(mempcpy(out, "0x", 2), whole, false);
        else
            out = put_value(out, file, field.bound, rows[line]);
        ends[line] = out;
    }
}

static void write_lines(struct sample_file *file, const struct field *field,
                        const struct field *last, const uint16_t *rows, size_t count)
{
    char lines[LINES_AT_ONCE][LINE_BYTES];
    char *ends[LINES_AT_ONCE];
    for (size_t line = 0; line < count; line++)
        ends[line] = lines[line];
    for (; field < last; field++) {
        const enum style style = field->bound->column->style;
        if (style == TWO_DECIMALS)
            spell_cells(ends, file, *field, rows, count, TWO_DECIMALS);
        else if (style == INTEGER)
            spell_cells(ends, file, *field, rows, count, INTEGER);
        else if (style == HEX)
            spell_cells(ends, file, *field, rows, count, HEX);
        else
            spell_cells(ends, file, *field, rows, count, NOTHING);
    }
    for (size_t line = 0; line < count; line++) {
        const size_t length = (size_t)(ends[line] - lines[line]);
        char *out = dc_writer_room(file->writer, length + last->lead_length + CHUNK);
        file->writer->end =
            put_chunks(mempcpy(out, lines[line], length), last->lead, last->lead_length);
    }
}

void sample_file_write(struct sample_file *file, const struct dc_row_list *list)
{
    if (!file)
        return;
    struct field fields[MOST_COLUMNS + 1];
    char leads[LINE_BYTES];
    const struct field *last = make_plan(fields, leads, file);
    for (size_t first = 0; first < list->count; first += LINES_AT_ONCE)
        write_lines(file, fields, last, list->rows + first,
                    list->count - first < LINES_AT_ONCE ? list->count - first : LINES_AT_ONCE);
}

void sample_file_close(struct sample_file *file)
{
    if (file)
        dc_writer_close(file->writer);
    free(file);
}
