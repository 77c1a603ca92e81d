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
        return dc_put_uint(out, file->lines);
    case FILE_ID:
        return dc_put_uint(out, file->id);
    default:
        return out;
    }
}

/* A column whose cells differ within the block. */
struct field {
    struct bound_column *bound;
    const uint64_t *values;
    enum style quick_style; /* the three usual ones are written with no call */
    const char *lead;       /* the separators and the constant cells since the field before */
    size_t lead_length;
};

/* Leads are copied this many bytes at a time. */
enum { CHUNK = 16 };

/* Most columns are constant within a block, so they are spelled once. The last field only has a
 * lead, which ends the line. Returns that field. */
static struct field *make_plan(struct field *field, char *out, struct sample_file *file)
{
    *field = (struct field){.lead = out};
    for (struct bound_column *bound = file->columns; bound < file->columns + file->count; bound++) {
        const struct column *column = bound->column;
        out = stpcpy(out, column->spacing == BLANK_BEFORE ? " " : "");
        if (bound->source->is_constant && column->style != GAIN && column->style != LINE_NUMBER) {
            out = put_value(out, file, bound, 0);
        } else {
            const bool is_converted =
                column->style == TWO_DECIMALS && bound->source->type != DC_REAL;
            *field =
                (struct field){bound, bound->source->values, is_converted ? NOTHING : column->style,
                               field->lead, (size_t)(out - field->lead)};
            *++field = (struct field){.lead = out};
        }
        out = stpcpy(out, column->spacing == BLANK_AFTER ? " " : "");
        *out++ = bound + 1 == file->columns + file->count ? '\n' : ',';
    }
    field->lead_length = (size_t)(out - field->lead);
    return field;
}

static inline char *put_lead(char *out, const struct field *field)
{
    const size_t length = field->lead_length;
    memcpy(out, field->lead, CHUNK);
    for (size_t at = CHUNK; __builtin_expect(at < length, 0); at += CHUNK)
        memcpy(out + at, field->lead + at, CHUNK);
    return out + length;
}

void sample_file_write(struct sample_file *file, const struct dc_row_list *list)
{
    if (!file)
        return;
    enum { CELL_BYTES = SPELLED_BYTES + CHUNK };
    struct field fields[MOST_COLUMNS + 1];
    char leads[MOST_COLUMNS * CELL_BYTES];
    const struct field *last = make_plan(fields, leads, file);
    for (size_t index = 0; index < list->count; index++) {
        const size_t row = list->rows[index];
        char *out = dc_writer_room(file->writer, file->count * CELL_BYTES);
        file->lines++;
        for (const struct field *field = fields; field < last; field++) {
            const uint64_t whole = field->values[row];
            const enum style style = field->quick_style;
            out = put_lead(out, field);
            if (style == TWO_DECIMALS)
                out = whole ? dc_put_real(out, dc_uint(whole).as.real, 2) : mempcpy(out, "0.00", 4);
            else if (style == INTEGER)
                out = dc_put_uint(out, whole);
            else if (style == HEX)
                out = put_hex(mempcpy(out, "0x", 2), whole, false);
            else
                out = put_value(out, file, field->bound, row);
        }
        file->writer->end = put_lead(out, last);
    }
}

void sample_file_close(struct sample_file *file)
{
    if (file)
        dc_writer_close(file->writer);
    free(file);
}
