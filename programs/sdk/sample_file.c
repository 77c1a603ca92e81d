#include "sample_file.h"

#include "number.h"
#include "spelling.h"

#include <stdlib.h>

enum { RAW, METRICS, COUNTER, NO_ROW };

bool open_raw_table(struct sample_tables *tables, const struct dc_table *table)
{
    int first = dc_column_named(table, "event_0");
    if (first == DC_NO_COLUMN || dc_column_named(table, "count_7") != first + 2 * COUNTERS - 1)
        return false;
    tables->raw = table;
    tables->first_counter = first;
    return true;
}

struct sample sample_of(const struct sample_tables *tables, struct part_row raw,
                        struct part_row metrics)
{
    const struct dc_array *arrays = raw.part->arrays + tables->first_counter;
    struct sample sample = {raw, metrics};
    uint64_t *pairs = sample.counters;
    for (size_t next = 0; next < DC_COUNT(sample.counters); next += 2) {
        uint64_t event = arrays[next].values[raw.row];
        size_t place = next;
        for (; place && pairs[place - 2] > event; place -= 2) {
            pairs[place] = pairs[place - 2];
            pairs[place + 1] = pairs[place - 1];
        }
        pairs[place] = event;
        pairs[place + 1] = arrays[next + 1].values[raw.row];
    }
    return sample;
}

static bool is_spelled_from_value_alone(enum style style)
{
    return style == TWO_DECIMALS || style == THREE_DECIMALS || style == MB || style == UPPER_HEX;
}

static struct bound_column bind(const struct column *column, const struct sample_tables *tables)
{
    const struct dc_table *of_row[] = {[RAW] = tables->raw, [METRICS] = tables->metrics};
    struct bound_column bound = {column, NO_ROW, (uint8_t)column->style};
    for (int row = METRICS; row >= RAW && column->source; row--) {
        int index = dc_column_named(of_row[row], column->source);
        if (index != DC_NO_COLUMN) {
            bound.row = (uint8_t)row;
            bound.index = index;
        }
    }
    int counter = bound.index - tables->first_counter;
    if (bound.row == RAW && counter >= 0 && counter < 2 * COUNTERS) {
        bound.row = COUNTER;
        bound.index = counter;
    }
    bound.keeps_text = bound.row == RAW && is_spelled_from_value_alone(column->style);
    if (bound.keeps_text || (bound.row == METRICS && column->style == TWO_DECIMALS &&
                             tables->metrics->columns[bound.index]->type != DC_REAL))
        bound.quick_style = NOTHING;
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
                                       const struct sample_tables *tables)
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
    file->transactions_column = dc_column_named(tables->raw, "bus_transactions");
    file->clock_column = dc_column_named(tables->raw, "core_clock_mhz");
    file->latency_column = dc_column_named(tables->raw, "bus_latency_cycles");
    for (const struct column *column = columns; column->heading; column++) {
        if (column->extra && !strstr(extras, column->extra))
            continue;
        dc_write_text(writer, file->count ? "," : "");
        dc_write_text(writer, column->heading);
        file->columns[file->count++] = bind(column, tables);
    }
    dc_write_char(writer, '\n');
    set_separators(file);
    return file;
}

/* The SDK divides by the clock at the sample's end, and our own metric by its mean. */
static double bus_latency_ns(const struct sample_file *file, struct part_row raw)
{
    double divisor = number_at(raw, file->transactions_column) * number_at(raw, file->clock_column);
    return divisor > 0 ? 1000 * number_at(raw, file->latency_column) / divisor : 0;
}

__attribute__((noinline)) static char *put_value(char *out, const struct sample_file *file,
                                                 struct bound_column *bound,
                                                 const struct sample *sample, uint64_t whole)
{
    enum style style = bound->column->style;
    struct part_row row = bound->row == RAW ? sample->raw : sample->metrics;
    int index = bound->row <= METRICS ? bound->index : DC_NO_COLUMN;
    bool is_known = index != DC_NO_COLUMN && dc_is_present(&row.part->arrays[index], row.row);
    switch (style) {
    case TWO_DECIMALS:
        return dc_put_real(out, number_at(row, index), 2);
    case THREE_DECIMALS:
        return dc_put_real(out, number_at(row, index), 3);
    case TWO_DECIMALS_OR_EMPTY:
        return is_known ? dc_put_real(out, number_at(row, index), 2) : out;
    case MS:
        return dc_put_real(out, number_at(row, index) * 1e3, 2);
    case FINE_MS:
        return dc_put_real(out, number_at(row, index) * 1e3, 4);
    case MB:
        return dc_put_real(out, number_at(row, index) / 1024, 2);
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

static inline char *put_kept_value(char *out, const struct sample_file *file,
                                   struct bound_column *bound, const struct sample *sample,
                                   uint64_t whole)
{
    if (bound->text_length && whole == bound->previous)
        return (char *)memcpy(out, bound->text, sizeof bound->text) + bound->text_length;
    char *end = put_value(out, file, bound, sample, whole);
    memcpy(bound->text, out, sizeof bound->text);
    bound->text_length = (size_t)(end - out) <= sizeof bound->text ? (uint8_t)(end - out) : 0;
    bound->previous = whole;
    return end;
}

void sample_file_write(struct sample_file *file, const struct sample *sample)
{
    if (!file)
        return;
    struct dc_writer *writer = file->writer;
    file->lines++;
    char *out = dc_writer_room(writer, file->count * (SPELLED_BYTES + 2));
    const struct dc_array *arrays[] = {sample->raw.part->arrays, sample->metrics.part->arrays};
    const size_t rows[] = {sample->raw.row, sample->metrics.row};
    const struct bound_column *end = file->columns + file->count;
    for (struct bound_column *bound = file->columns; bound < end; bound++) {
        uint64_t whole = 0; /* which is also the value of an empty cell */
        if (bound->row <= METRICS)
            whole = arrays[bound->row][bound->index].values[rows[bound->row]];
        else if (bound->row == COUNTER)
            whole = sample->counters[bound->index];
        if (bound->quick_style == TWO_DECIMALS)
            out = whole ? dc_put_real(out, dc_uint(whole).as.real, 2) : mempcpy(out, "0.00", 4);
        else if (bound->keeps_text)
            out = put_kept_value(out, file, bound, sample, whole);
        else if (bound->quick_style == INTEGER)
            out = dc_put_uint(out, whole);
        else if (bound->quick_style == HEX)
            out = put_hex(mempcpy(out, "0x", 2), whole, false);
        else
            out = put_value(out, file, bound, sample, whole);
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
