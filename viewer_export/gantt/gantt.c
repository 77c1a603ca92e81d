/* Writes the spans of every table as gantt.csv, gantt.xml and gantt.svg. */
#include "alike_rows.h"
#include "page.h"
#include "sink_plugin.h"
#include "speller.h"
#include "table_file.h"

/* clang-format off */
#define COLUMN(name, type) &(const struct dc_column){name, type, .unit = ""}
#define GANTT_COLUMNS(position) { \
    COLUMN("table", DC_TEXT), COLUMN("group", DC_TEXT), COLUMN("lane", DC_TEXT), \
    COLUMN("lane_name", DC_TEXT), COLUMN("label", DC_TEXT), COLUMN("status", DC_TEXT), \
    COLUMN("axis", DC_TEXT), \
    COLUMN("start", position), COLUMN("end", position), COLUMN("length", position), \
    COLUMN("input", DC_TEXT)}
/* clang-format on */

/* Only a merged run has the last one. */
enum { START = 7, END, LENGTH, INPUT, COLUMNS };

/* The axis may differ from row to row. So the files declare positions as real numbers, and each row
 * is spelled exactly, by the table of its axis. */
enum { DECLARED, ON_TIME, ON_COUNTER, TABLES };
static const struct dc_column *const columns[TABLES][COLUMNS] = {
    GANTT_COLUMNS(DC_REAL), GANTT_COLUMNS(DC_SECONDS), GANTT_COLUMNS(DC_UINT)};

static const struct dc_syntax *const syntaxes[] = {&dc_csv_syntax, &dc_xml_syntax};

/* What the spans of a batch share that differ only in their positions. */
struct kind_of_span {
    unsigned placing; /* their axis, and which ends they have; 0 until there is one */
    bool is_ok;
    struct dc_chart_row *row;
    /* For each syntax, where their text before and after the positions lies in `shared_texts`. */
    struct {
        size_t start, middle, end;
    } texts[DC_COUNT(syntaxes)];
};

struct gantt {
    struct dc_sink sink;
    struct dc_error *error;
    const struct dc_row_host *output;
    bool is_merged;
    struct dc_table tables[TABLES];
    struct dc_writer *files[DC_COUNT(syntaxes)]; /* NULL until the first row */
    struct dc_chart chart;
    struct dc_text_buffer shared_texts;
    /* Of the batch at hand, part after part. */
    uint16_t first_alike[DC_MAX_BATCH_ROWS];
    struct kind_of_span *kinds;
    size_t kind_capacity;
};

static bool open_table(struct dc_sink *sink, const struct dc_table *table)
{
    ((struct gantt *)sink)->is_merged |= dc_is_merged(table);
    return table->kind == DC_SPANS;
}

/* Returns false on failure. */
static bool create_files(struct gantt *self)
{
    for (int index = 0; index < TABLES; index++)
        self->tables[index] =
            (struct dc_table){.name = "gantt",
                              .kind = DC_SPANS,
                              .columns = columns[index],
                              .column_count = self->is_merged ? COLUMNS : COLUMNS - 1};
    for (size_t index = 0; index < DC_COUNT(syntaxes); index++)
        self->files[index] = dc_table_file_create(self->error, syntaxes[index],
                                                  self->output->folder, &self->tables[DECLARED]);
    return !self->error->failed;
}

DC_INLINE char *put_cells(char *out, const struct dc_syntax *syntax, const struct dc_table *table,
                          const struct dc_cell *cells, size_t first, size_t end)
{
    for (size_t column = first; column < end; column++) {
        out = syntax->put_lead(out, table, column, cells[column].present);
        out = dc_put_value(out, syntax, table->columns[column], cells[column]);
    }
    return out;
}

static void describe(struct gantt *self, struct kind_of_span *kind, const struct dc_columns *part,
                     size_t row)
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
        [INPUT] = span.input,
    };
    kind->is_ok = span.is_ok;
    kind->row = dc_chart_row_for(&self->chart, &span);
    size_t most_bytes = 0;
    for (size_t column = 0; column < COLUMNS; column++)
        most_bytes += DC_MOST_LEAD_BYTES + DC_SPELLING_GROWTH * (cells[column].length + (size_t)1);
    struct dc_text_buffer *texts = &self->shared_texts;
    const struct dc_table *table = &self->tables[DECLARED];
    for (size_t index = 0; index < DC_COUNT(syntaxes); index++) {
        const struct dc_syntax *syntax = syntaxes[index];
        char *out = dc_text_buffer_room(texts, self->error, most_bytes);
        if (!out)
            return;
        kind->texts[index].start = texts->length;
        out = put_cells(stpcpy(out, syntax->row_start), syntax, table, cells, 0, START);
        kind->texts[index].middle = (size_t)(out - texts->text);
        out = stpcpy(put_cells(out, syntax, table, cells, INPUT, table->column_count),
                     syntax->row_end);
        kind->texts[index].end = texts->length = (size_t)(out - texts->text);
    }
}

static void write_span(struct gantt *self, const struct kind_of_span *kind,
                       const struct dc_span *span)
{
    const struct dc_cell cells[INPUT] = {
        [START] = span->start,
        [END] = span->end,
        [LENGTH] =
            dc_uint_if(span->length.present && !span->is_length_withheld, span->length.as.u)};
    const struct dc_table *table = &self->tables[span->axis == DC_TIME ? ON_TIME : ON_COUNTER];
    const char *texts = self->shared_texts.text;
    for (size_t index = 0; index < DC_COUNT(syntaxes); index++) {
        struct dc_writer *file = self->files[index];
        size_t middle = kind->texts[index].middle;
        dc_write(file, texts + kind->texts[index].start, middle - kind->texts[index].start);
        char *out =
            dc_writer_room(file, (size_t)(INPUT - START) * (DC_MOST_LEAD_BYTES + DC_NUMBER_BYTES));
        file->end = put_cells(out, syntaxes[index], table, cells, START, INPUT);
        dc_write(file, texts + middle, kind->texts[index].end - middle);
    }
}

static void take_span(struct gantt *self, struct kind_of_span *kind, const struct dc_columns *part,
                      size_t row)
{
    struct dc_span span;
    dc_span_place(&span, part, row, self->output->axis);
    unsigned placing = (span.axis + 1U) << 2 | (unsigned)span.start.present << 1 | span.end.present;
    if (kind->placing != placing)
        describe(self, kind, part, row);
    if (self->error->failed)
        return;
    kind->placing = placing;
    span.is_ok = kind->is_ok;
    write_span(self, kind, &span);
    dc_chart_add(&self->chart, kind->row, &span);
}

static void take_batch(struct dc_sink *sink, const struct dc_row_batch *batch)
{
    static const enum dc_role roles[] = {DC_INPUT,     DC_GROUP, DC_LANE,
                                         DC_LANE_NAME, DC_LABEL, DC_STATUS};
    struct gantt *self = (struct gantt *)sink;
    if (!self->files[0] && !create_files(self))
        return;
    uint16_t part_starts[DC_MAX_BATCH_ROWS];
    for (size_t index = 0, start = 0; index < batch->part_count; index++) {
        const struct dc_columns *part = batch->parts[index];
        int keys[DC_COUNT(roles)];
        for (size_t role = 0; role < DC_COUNT(roles); role++)
            keys[role] = part->table->role_column[roles[role]][DC_TIME];
        dc_find_alike_rows(self->first_alike + start, part, keys, DC_COUNT(keys));
        part_starts[index] = (uint16_t)start;
        start += part->row_count;
    }
    struct dc_row_in_batch order[DC_MAX_BATCH_ROWS];
    size_t count = dc_list_rows(order, batch);
    struct kind_of_span *kinds =
        dc_grow(self->error, self->kinds, &self->kind_capacity, count, sizeof *kinds);
    if (!kinds)
        return;
    self->kinds = kinds;
    self->shared_texts.length = 0;
    for (const struct dc_row_in_batch *at = order; at < order + count && !self->error->failed;
         at++) {
        size_t first_alike = self->first_alike[part_starts[at->part] + at->row];
        struct kind_of_span *kind = &kinds[part_starts[at->part] + first_alike];
        if (first_alike == at->row)
            kind->placing = 0;
        take_span(self, kind, batch->parts[at->part], at->row);
    }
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
    free(self->shared_texts.text);
    free(self->kinds);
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
