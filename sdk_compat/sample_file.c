#include "sample_file.h"

#include "number.h"
#include "spelling.h"

#include <stdlib.h>

static struct bound_column bind(const struct column *column, struct sample shape)
{
    if (!column->source)
        return (struct bound_column){column, true, DC_NO_COLUMN};
    int index = dc_column_named(shape.raw.table, column->source);
    if (index != DC_NO_COLUMN)
        return (struct bound_column){column, true, index};
    return (struct bound_column){column, false,
                                 dc_column_named(shape.metrics.table, column->source)};
}

struct sample_file *sample_file_create(struct dc_error *error, const char *folder, const char *name,
                                       const struct column *columns, const char *extras,
                                       struct sample shape)
{
    size_t most = 0;
    while (columns[most].heading)
        most++;
    struct sample_file *file = dc_allocate(error, sizeof *file + most * sizeof *file->columns);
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
        file->columns[file->count++] = bind(column, shape);
    }
    dc_write_char(writer, '\n');
    return file;
}

static char *put_value(char *out, const struct sample_file *file, struct bound_column *bound,
                       const struct sample *sample)
{
    enum style style = bound->column->style;
    struct dc_row row = bound->is_raw ? sample->raw : sample->metrics;
    int index = bound->index;
    bool is_known = index != DC_NO_COLUMN && row.cells[index].present;
    uint64_t whole = is_known ? row.cells[index].as.u : 0;
    switch (style) {
    case TWO_DECIMALS:
        return is_known ? dc_put_real(out, dc_number_at(row, index), 2) : mempcpy(out, "0.00", 4);
    case THREE_DECIMALS:
        return dc_put_real(out, dc_number_at(row, index), 3);
    case TWO_DECIMALS_OR_EMPTY:
        return is_known ? dc_put_real(out, dc_number_at(row, index), 2) : out;
    case MS:
    case FINE_MS:
        return dc_put_real(out, dc_number_at(row, index) * 1e3, style == MS ? 2 : 4);
    case MB:
        return dc_put_real(out, dc_number_at(row, index) / 1024, 2);
    case INTEGER:
        return dc_put_uint(out, whole);
    case GAIN:
        out = dc_put_real(out, is_known ? (uint32_t)(whole - bound->previous) : 0, 2);
        bound->previous = is_known ? whole : bound->previous;
        return out;
    case HEX:
    case UPPER_HEX:
    case BARE_HEX:
        return put_hex(style == BARE_HEX ? out : mempcpy(out, "0x", 2), whole, style != HEX);
    case CLOCK:
    case PADDED_CLOCK:
        return put_clock(out, whole, style == PADDED_CLOCK);
    case MARKER_LIST:
        return put_markers(out, (uint32_t)whole, sample->next_marker_bits);
    case LINE_NUMBER:
        return dc_put_uint(out, file->lines);
    case FILE_ID:
        return dc_put_uint(out, file->id);
    default:
        return out;
    }
}

void sample_file_write(struct sample_file *file, struct sample sample)
{
    if (!file)
        return;
    struct dc_writer *writer = file->writer;
    file->lines++;
    char *out = dc_writer_room(writer, file->count * (SPELLED_BYTES + 2));
    for (struct bound_column *bound = file->columns; bound < file->columns + file->count; bound++) {
        *out = ' ';
        out += bound->column->spacing == BLANK_BEFORE;
        out = put_value(out, file, bound, &sample);
        *out = ' ';
        out += bound->column->spacing == BLANK_AFTER;
        *out++ = ',';
    }
    out[-1] = '\n';
    writer->end = out;
}

void sample_file_close(struct sample_file *file)
{
    if (file)
        dc_writer_close(file->writer);
    free(file);
}
