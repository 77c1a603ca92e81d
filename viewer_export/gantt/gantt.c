/* Writes the spans of every table as gantt.csv, gantt.xml and gantt.svg. */
#include "alike_rows.h"
#include "page.h"
#include "sink_plugin.h"
#include "speller.h"
#include "table_file.h"

/* Only a merged run has the last column. The axis may differ from row to row. So positions are
 * declared as real numbers, and each is spelled exactly, as its axis has it. */
enum { START = 7, END, LENGTH, INPUT, COLUMNS };
#define COLUMN(name, type) (&(const struct dc_column){name, type, .unit = ""})
static const struct dc_column *const columns[COLUMNS] = {
    COLUMN("table", DC_TEXT),     COLUMN("group", DC_TEXT), COLUMN("lane", DC_TEXT),
    COLUMN("lane_name", DC_TEXT), COLUMN("label", DC_TEXT), COLUMN("status", DC_TEXT),
    COLUMN("axis", DC_TEXT),      COLUMN("start", DC_REAL), COLUMN("end", DC_REAL),
    COLUMN("length", DC_REAL),    COLUMN("input", DC_TEXT)};

enum { POSITIONS = INPUT - START, MOST_KNOWN_BYTES = 2 << 20 };

static const struct dc_syntax *const syntaxes[] = {&dc_csv_syntax, &dc_xml_syntax};
static const enum dc_role naming_roles[] = {DC_INPUT,     DC_GROUP, DC_LANE,
                                            DC_LANE_NAME, DC_LABEL, DC_STATUS};

/* What the spans share that differ only in their positions. */
struct kind_of_span {
    unsigned placing; /* their axis, and which of their positions they have */
    bool is_ok;
    struct dc_chart_row *row;
    /* For each syntax, a row's text before, between and after its positions. */
    struct dc_piece pieces[DC_COUNT(syntaxes)][POSITIONS + 1];
    size_t most_line_bytes;
    char text[]; /* of those pieces */
};

struct gantt {
    struct dc_sink sink;
    struct dc_error *error;
    const struct dc_row_host *output;
    bool is_merged;
    struct dc_table table;
    struct dc_writer *files[DC_COUNT(syntaxes)]; /* NULL until the first row */
    struct dc_chart chart;
    struct dc_map kinds;             /* that were met lately */
    struct dc_text_buffer key, text; /* of a new one */
    /* Of the batch at hand, part after part. */
    uint16_t first_alike[DC_MAX_BATCH_ROWS];
    const struct kind_of_span *kind_of_row[DC_MAX_BATCH_ROWS];
};

static bool open_table(struct dc_sink *sink, const struct dc_table *table)
{
    ((struct gantt *)sink)->is_merged |= dc_is_merged(table);
    return table->kind == DC_SPANS;
}

/* Returns false on failure. */
static bool create_files(struct gantt *self)
{
    self->table = (struct dc_table){.name = "gantt",
                                    .kind = DC_SPANS,
                                    .columns = columns,
                                    .column_count = self->is_merged ? COLUMNS : COLUMNS - 1};
    for (size_t index = 0; index < DC_COUNT(syntaxes); index++)
        self->files[index] =
            dc_table_file_create(self->error, syntaxes[index], self->output->folder, &self->table);
    return !self->error->failed;
}

static bool has_length(const struct dc_span *span)
{
    return span->length.present && !span->is_length_withheld;
}

/* Spells a row in each syntax, and leaves out the digits of its positions. Returns the length. */
static size_t spell_pieces(struct gantt *self, struct kind_of_span *kind,
                           const struct dc_cell *cells)
{
    size_t most_bytes = 0;
    for (size_t column = 0; column < COLUMNS; column++)
        most_bytes += DC_SPELLING_GROWTH * (cells[column].length + (size_t)1) + 2 * DC_CHUNK;
    char *out = dc_text_buffer_room(&self->text, self->error, DC_COUNT(syntaxes) * most_bytes);
    for (size_t index = 0; out && index < DC_COUNT(syntaxes); index++) {
        const struct dc_syntax *syntax = syntaxes[index];
        const char *start = out;
        out = stpcpy(out, syntax->row_start);
        for (size_t column = 0; column < self->table.column_count; column++) {
            out = syntax->put_lead(out, &self->table, column, cells[column].present);
            if (column < START || column >= INPUT) {
                out = dc_put_value(out, syntax, columns[column], cells[column]);
                continue;
            }
            kind->pieces[index][column - START] = dc_piece_up_to(start, out);
            start = out;
            if (cells[column].present && syntax->closing)
                *out++ = syntax->closing;
        }
        out = stpcpy(out, syntax->row_end);
        kind->pieces[index][POSITIONS] = dc_piece_up_to(start, out);
    }
    kind->most_line_bytes = most_bytes + (size_t)POSITIONS * DC_NUMBER_BYTES;
    return out ? (size_t)(out - self->text.text) : 0;
}

static const struct kind_of_span *add_kind(struct gantt *self, const struct dc_columns *part,
                                           size_t row, unsigned placing)
{
    struct dc_cell source[DC_MAX_COLUMNS];
    struct dc_span span;
    dc_span_read(&span, part->table, dc_read_row(source, part, row), self->output->axis);
    const struct dc_cell cells[COLUMNS] = {
        dc_text(span.table->name),
        span.group,
        span.lane,
        span.lane_name,
        span.label,
        span.status,
        dc_text(dc_axis_name(span.axis)),
        span.start,
        span.end,
        dc_uint_if(has_length(&span), 0),
        span.input,
    };
    struct kind_of_span draft = {placing, span.is_ok, dc_chart_row_for(&self->chart, &span)};
    const size_t length = spell_pieces(self, &draft, cells);
    struct kind_of_span *kind =
        dc_allocated(self->error, dc_map_add(&self->kinds, self->key.text, self->key.length,
                                             sizeof *kind + length + DC_CHUNK));
    if (!kind || !length)
        return NULL;
    *kind = draft;
    memcpy(kind->text, self->text.text, length);
    for (size_t index = 0; index < DC_COUNT(syntaxes); index++) {
        for (struct dc_piece *piece = kind->pieces[index]; piece <= &kind->pieces[index][POSITIONS];
             piece++)
            piece->text = kind->text + (piece->text - self->text.text);
    }
    return kind;
}

/* Returns NULL on failure. */
static const struct kind_of_span *kind_of(struct gantt *self, const struct dc_columns *part,
                                          size_t row, unsigned placing)
{
    struct {
        uint64_t table, placing, values[DC_COUNT(naming_roles)], presence;
    } head = {part->table->index, placing};
    struct dc_text_buffer *key = &self->key;
    key->length = sizeof head;
    for (size_t role = 0; role < DC_COUNT(naming_roles); role++) {
        const int column = part->table->role_column[naming_roles[role]][DC_TIME];
        const struct dc_cell cell =
            column == DC_NO_COLUMN ? (struct dc_cell){0} : dc_cell_at(&part->arrays[column], row);
        const bool is_text = cell.present && part->arrays[column].offsets;
        head.values[role] = is_text ? cell.length : cell.as.u;
        head.presence = head.presence << 1 | cell.present;
        char *out = dc_text_buffer_room(key, self->error, cell.length);
        if (!out)
            return NULL;
        if (is_text)
            memcpy(out, cell.as.text, cell.length);
        key->length += is_text ? cell.length : 0;
    }
    memcpy(key->text, &head, sizeof head);
    const struct kind_of_span *kind = dc_map_find(&self->kinds, key->text, key->length);
    return kind ? kind : add_kind(self, part, row, placing);
}

static void write_span(struct gantt *self, const struct kind_of_span *kind,
                       const struct dc_span *span)
{
    const struct dc_cell cells[POSITIONS] = {span->start, span->end,
                                             dc_uint_if(has_length(span), span->length.as.u)};
    char digits[POSITIONS][DC_NUMBER_BYTES + DC_CHUNK];
    struct dc_piece numbers[POSITIONS + 1] = {[POSITIONS] = {digits[0], 0}};
    for (size_t index = 0; index < POSITIONS; index++) {
        const char *end = !cells[index].present ? digits[index]
                          : span->axis == DC_TIME
                              ? dc_put_seconds(digits[index], cells[index].as.i, 0)
                              : dc_put_uint(digits[index], cells[index].as.u);
        numbers[index] = dc_piece_up_to(digits[index], end);
    }
    for (size_t index = 0; index < DC_COUNT(syntaxes); index++) {
        struct dc_writer *file = self->files[index];
        const struct dc_piece *pieces = kind->pieces[index];
        if (kind->most_line_bytes <= DC_WRITER_BYTES) {
            char *out = dc_writer_room(file, kind->most_line_bytes);
            for (size_t place = 0; place < POSITIONS; place++)
                out = dc_put_piece(dc_put_piece(out, pieces[place]), numbers[place]);
            file->end = dc_put_piece(out, pieces[POSITIONS]);
            continue;
        }
        for (size_t place = 0; place <= POSITIONS; place++) {
            dc_write(file, pieces[place].text, pieces[place].length);
            dc_write(file, numbers[place].text, numbers[place].length);
        }
    }
}

/* `kind` is that of the latest row with the same names, or NULL. */
static void take_span(struct gantt *self, const struct kind_of_span **kind,
                      const struct dc_columns *part, size_t row)
{
    struct dc_span span;
    dc_span_place(&span, part, row, self->output->axis);
    const unsigned placing = (unsigned)span.axis << 3 | (unsigned)span.start.present << 2 |
                             (unsigned)span.end.present << 1 | has_length(&span);
    if (!*kind || (*kind)->placing != placing)
        *kind = kind_of(self, part, row, placing);
    if (!*kind)
        return;
    span.is_ok = (*kind)->is_ok;
    write_span(self, *kind, &span);
    dc_chart_add(&self->chart, (*kind)->row, &span);
}

static void take_batch(struct dc_sink *sink, const struct dc_row_batch *batch)
{
    struct gantt *self = (struct gantt *)sink;
    if (!self->files[0] && !create_files(self))
        return;
    uint16_t part_starts[DC_MAX_BATCH_ROWS];
    for (size_t index = 0, start = 0; index < batch->part_count; index++) {
        const struct dc_columns *part = batch->parts[index];
        int keys[DC_COUNT(naming_roles)];
        for (size_t role = 0; role < DC_COUNT(naming_roles); role++)
            keys[role] = part->table->role_column[naming_roles[role]][DC_TIME];
        dc_find_alike_rows(self->first_alike + start, part, keys, DC_COUNT(keys));
        part_starts[index] = (uint16_t)start;
        start += part->row_count;
    }
    struct dc_row_in_batch order[DC_MAX_BATCH_ROWS];
    size_t count = dc_list_rows(order, batch);
    memset((void *)self->kind_of_row, 0, count * sizeof(void *));
    for (const struct dc_row_in_batch *at = order; at < order + count && !self->error->failed;
         at++) {
        const size_t start = part_starts[at->part];
        take_span(self, &self->kind_of_row[start + self->first_alike[start + at->row]],
                  batch->parts[at->part], at->row);
    }
    if (self->kinds.bytes > MOST_KNOWN_BYTES)
        dc_map_clear(&self->kinds);
}

static void close_files(struct gantt *self)
{
    for (size_t index = 0; index < DC_COUNT(syntaxes); index++) {
        dc_table_file_close(self->files[index], syntaxes[index]);
        self->files[index] = NULL;
    }
}

static void finish(struct dc_sink *sink, const struct dc_overview *overview)
{
    struct gantt *self = (struct gantt *)sink;
    if (!self->files[0])
        return;
    close_files(self);
    struct dc_writer *svg = dc_writer_create(self->error, self->output->folder, "gantt.svg");
    if (svg) {
        dc_chart_settle(&self->chart, overview->window);
        dc_draw_page(svg, &self->chart, overview);
    }
    dc_writer_close(svg);
}

static void free_sink(struct dc_sink *sink)
{
    struct gantt *self = (struct gantt *)sink;
    close_files(self);
    dc_chart_close(&self->chart);
    dc_map_clear(&self->kinds);
    free(self->key.text);
    free(self->text.text);
    free(self);
}

struct dc_sink *dc_open_export(struct dc_error *error, struct dc_host *host)
{
    struct gantt *self = dc_allocate(error, sizeof *self);
    if (!self)
        return NULL;
    self->sink = (struct dc_sink){open_table, NULL, finish, free_sink, .take_batch = take_batch};
    self->error = error;
    self->output = host->rows;
    dc_chart_open(&self->chart, error, host);
    return &self->sink;
}

DC_SINK_PLUGIN(.name = "gantt",
               .description = "gantt.svg, and its spans in gantt.csv and gantt.xml",
               .is_default = true);
