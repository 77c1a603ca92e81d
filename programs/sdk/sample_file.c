#include "sample_file.h"

#include "number.h"
#include "spelling.h"

#include <stdlib.h>

enum { RAW, METRICS, NO_ROW };

static struct bound_column bind(const struct column *column, struct sample shape)
{
    const struct dc_table *tables[] = {[RAW] = shape.raw.table, [METRICS] = shape.metrics.table};
    struct bound_column bound = {column, NO_ROW};
    for (int row = METRICS; row >= RAW && column->source; row--) {
        int index = dc_column_named(tables[row], column->source);
        if (index != DC_NO_COLUMN)
            bound = (struct bound_column){column, (uint8_t)row, .index = index};
    }
    bool is_real = bound.row == NO_ROW || tables[bound.row]->columns[bound.index]->type == DC_REAL;
    bound.quick_style =
        column->style == TWO_DECIMALS && !is_real ? NOTHING : (uint8_t)column->style;
    return bound;
}

static void set_separators(struct sample_file *file)
{
    for (size_t index = 0; index < file->count; index++) {
        struct bound_column *bound = &file->columns[index];
        bool is_last = index + 1 == file->count;
        char *end = stpcpy(bound->separator, bound->column->spacing == BLANK_AFTER ? " " : "");
        end = stpcpy(end, is_last ? "\n" : ",");
        end = stpcpy(end, !is_last && bound[1].column->spacing == BLANK_BEFORE ? " " : "");
        bound->separator_length = (uint8_t)(end - bound->separator);
    }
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
    file->transactions_column = dc_column_named(shape.raw.table, "bus_transactions");
    file->clock_column = dc_column_named(shape.raw.table, "core_clock_mhz");
    file->latency_column = dc_column_named(shape.raw.table, "bus_latency_cycles");
    for (const struct column *column = columns; column->heading; column++) {
        if (column->extra && !strstr(extras, column->extra))
            continue;
        dc_write_text(writer, file->count ? "," : "");
        dc_write_text(writer, column->heading);
        file->columns[file->count++] = bind(column, shape);
    }
    dc_write_char(writer, '\n');
    set_separators(file);
    return file;
}

/* The SDK divides by the clock at the sample's end, and our own metric by its mean. */
static double bus_latency_ns(const struct sample_file *file, struct dc_row raw)
{
    double divisor =
        dc_number_at(raw, file->transactions_column) * dc_number_at(raw, file->clock_column);
    return divisor > 0 ? 1000 * dc_number_at(raw, file->latency_column) / divisor : 0;
}

__attribute__((noinline)) static char *put_value(char *out, const struct sample_file *file,
                                                 struct bound_column *bound,
                                                 const struct sample *sample)
{
    enum style style = bound->column->style;
    struct dc_row row = bound->row == RAW ? sample->raw : sample->metrics;
    int index = bound->row == NO_ROW ? DC_NO_COLUMN : bound->index;
    bool is_known = index != DC_NO_COLUMN && row.cells[index].present;
    uint64_t whole = is_known ? row.cells[index].as.u : 0;
    switch (style) {
    case TWO_DECIMALS:
        return dc_put_real(out, dc_number_at(row, index), 2);
    case THREE_DECIMALS:
        return dc_put_real(out, dc_number_at(row, index), 3);
    case TWO_DECIMALS_OR_EMPTY:
        return is_known ? dc_put_real(out, dc_number_at(row, index), 2) : out;
    case MS:
        return dc_put_real(out, dc_number_at(row, index) * 1e3, 2);
    case FINE_MS:
        return dc_put_real(out, dc_number_at(row, index) * 1e3, 4);
    case MB:
        return dc_put_real(out, dc_number_at(row, index) / 1024, 2);
    case BUS_LATENCY:
        return dc_put_real(out, bus_latency_ns(file, sample->raw), 2);
    case GAIN:
        out = dc_put_real(out, is_known ? (uint32_t)(whole - bound->previous) : 0, 2);
        bound->previous = is_known ? whole : bound->previous;
        return out;
    case UPPER_HEX:
    case BARE_HEX:
        return put_hex(style == BARE_HEX ? out : mempcpy(out, "0x", 2), whole, true);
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
    static const struct dc_cell empty;
    const struct dc_cell *rows[] = {sample.raw.cells, sample.metrics.cells, [NO_ROW] = &empty};
    const struct bound_column *end = file->columns + file->count;
    for (struct bound_column *bound = file->columns; bound < end; bound++) {
        const struct dc_cell *cell = &rows[bound->row][bound->index];
        if (bound->quick_style == TWO_DECIMALS)
            out = cell->present ? dc_put_real(out, cell->as.real, 2) : mempcpy(out, "0.00", 4);
        else if (bound->quick_style == INTEGER)
            out = dc_put_uint(out, cell->present ? cell->as.u : 0);
        else if (bound->quick_style == HEX)
            out = put_hex(mempcpy(out, "0x", 2), cell->present ? cell->as.u : 0, false);
        else
            out = put_value(out, file, bound, &sample);
        memcpy(out, bound->separator, sizeof bound->separator);
        out += bound->separator_length;
    }
    writer->end = out;
}

void sample_file_close(struct sample_file *file)
{
    if (file)
        dc_writer_close(file->writer);
    free(file);
}
