#include "gantt.h"

#include "page.h"
#include "table_file.h"

#include <stdlib.h>

static const struct dc_column columns[] = {
    {"table", DC_TEXT}, {"group", DC_TEXT},  {"lane", DC_TEXT}, {"lane_name", DC_TEXT},
    {"label", DC_TEXT}, {"status", DC_TEXT}, {"axis", DC_TEXT}, {"start", DC_REAL},
    {"end", DC_REAL},   {"length", DC_REAL},
};
enum { FIRST_COLUMN_ON_AXIS = 7 };
static const struct dc_schema schema = DC_SCHEMA("gantt", DC_EVENTS, columns);

static const struct dc_syntax *const syntaxes[] = {&dc_csv_syntax, &dc_xml_syntax};

struct gantt {
    struct dc_sink sink;
    struct dc_error *error;
    struct dc_export_settings settings;
    struct dc_table *table;
    struct dc_writer *files[DC_COUNT(syntaxes)];
    struct dc_chart chart;
};

static bool open_table(struct dc_sink *sink, const struct dc_table *table)
{
    (void)sink;
    return table->kind == DC_SPANS;
}

static void write_row(struct dc_sink *sink, const struct dc_table *table, const struct dc_cell *row)
{
    struct gantt *self = (struct gantt *)sink;
    struct dc_span span;
    dc_span_read(&span, table, row, self->settings.axis);
    const struct dc_cell cells[DC_COUNT(columns)] = {
        dc_text(table->name),
        span.group,
        span.lane,
        span.lane_name,
        span.label,
        span.status,
        dc_text(dc_axis_name(span.axis)),
        span.start,
        span.end,
        span.length,
    };
    /* Declared as real, since the axis may differ by row, but written exactly. */
    for (size_t index = FIRST_COLUMN_ON_AXIS; index < DC_COUNT(columns); index++)
        self->table->columns[index].type = span.axis == DC_TIME ? DC_SECONDS : DC_UINT;
    for (size_t index = 0; index < DC_COUNT(syntaxes); index++)
        syntaxes[index]->write_row(self->files[index], self->table, cells);
    dc_chart_add(&self->chart, &span);
}

static void close_files(struct gantt *self)
{
    for (size_t index = 0; index < DC_COUNT(syntaxes); index++) {
        dc_table_file_close(self->files[index], syntaxes[index]);
        self->files[index] = NULL;
    }
}

static void finish(struct dc_sink *sink, const struct dc_model *model)
{
    struct gantt *self = (struct gantt *)sink;
    close_files(self);
    struct dc_writer *svg = dc_writer_create(self->error, self->settings.folder, "gantt.svg");
    if (svg) {
        dc_chart_settle(&self->chart, model->window);
        dc_draw_page(svg, &self->chart, model);
    }
    dc_writer_close(svg);
}

static void free_sink(struct dc_sink *sink)
{
    struct gantt *self = (struct gantt *)sink;
    close_files(self);
    dc_chart_close(&self->chart);
    dc_table_free(self->table);
    free(self);
}

struct dc_sink *dc_gantt_sink(struct dc_error *error, struct dc_export_settings settings)
{
    struct gantt *self = dc_allocate(error, sizeof *self);
    if (!self)
        return NULL;
    self->sink = (struct dc_sink){open_table, write_row, finish, free_sink};
    self->error = error;
    self->settings = settings;
    dc_chart_open(&self->chart, error);
    self->table = dc_table_create(error, &schema);
    for (size_t index = 0; index < DC_COUNT(syntaxes) && self->table; index++) {
        self->table->kind = DC_SPANS; /* no schema of spans may lack a fixed axis */
        self->files[index] =
            dc_table_file_create(error, syntaxes[index], settings.folder, self->table);
    }
    return &self->sink;
}
