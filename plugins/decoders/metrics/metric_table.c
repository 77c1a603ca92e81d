#include "metric_table.h"

#include "sample_columns.h"
#include "text.h"

#include <strings.h>

static const struct dc_column first_columns[] = {
    DC_SAMPLE_COLUMNS,
    DC_CORE_CLOCK_COLUMN("The mean clock of the core."),
};

enum { FIRST_METRIC = DC_COUNT(first_columns), MOST_COLUMNS = FIRST_METRIC + DC_MAX_METRICS + 2 };

/* The host refuses a column whose texts it cannot print, and these come from a user's file. */
static const char *if_printable(const char *text)
{
    return text && dc_text_is_printable(text, strlen(text)) ? text : NULL;
}

/* The other names of metrics need no title. */
static const char *title_of(const char *name)
{
    static const char *const titles[] = {"pCPP", "MIPS"};
    for (size_t index = 0; index < DC_COUNT(titles); index++) {
        if (strcasecmp(name, titles[index]) == 0)
            return titles[index];
    }
    return NULL;
}

static struct dc_column column_of(const struct dc_metric *metric)
{
    return (struct dc_column){metric->is.name,
                              DC_REAL,
                              DC_COUNTER,
                              .decimals = DC_METRIC_DECIMALS,
                              .unit = metric->is.unit,
                              .description = if_printable(metric->is.description),
                              .worse = metric->worse,
                              .plot_group = if_printable(metric->plot_group),
                              .is_headline = metric->is_headline,
                              .gate = metric->is_gated ? DC_GATED : DC_NOT_GATED,
                              .title = title_of(metric->is.name)};
}

/* A user's metric keeps its name. */
static struct dc_column yielding(struct dc_column column, const char *other_name,
                                 const struct dc_metric_table *self)
{
    for (size_t index = 0; index < self->count; index++) {
        if (strcmp(self->meter->metrics[self->metrics[index]]->is.name, column.name) == 0) {
            column.name = other_name;
            break;
        }
    }
    return column;
}

void dc_metric_table_declare(struct dc_metric_table *self, struct dc_host *host, const char *name,
                             const char *description, const struct dc_meter *meter,
                             const bool *variables)
{
    struct dc_column columns[MOST_COLUMNS];
    struct dc_column *end = mempcpy(columns, first_columns, sizeof first_columns);
    self->meter = meter;
    for (size_t index = 0; index < meter->count; index++) {
        if (dc_is_shown(meter->metrics[index], variables)) {
            self->metrics[self->count++] = (uint16_t)index;
            *end++ = column_of(meter->metrics[index]);
        }
    }
    *end++ = yielding((struct dc_column)DC_STATUS_COLUMN, "status_of_sample", self);
    *end++ = yielding((struct dc_column)DC_TIMESTAMP_COLUMN, "timestamp_of_sample", self);
    struct dc_schema schema = DC_SCHEMA_WITH(name, DC_SAMPLES, columns, .description = description);
    schema.column_count = (size_t)(end - columns);
    self->table = host->declare(host, &schema);
}

void dc_metric_table_emit(const struct dc_metric_table *self, struct dc_host *host,
                          const struct dc_samples *samples, struct dc_row_set rows)
{
    struct dc_array arrays[MOST_COLUMNS];
    struct dc_array *end = mempcpy(arrays, samples->arrays, DC_TIMESTAMP_FIELD * sizeof *arrays);
    *end++ = samples->arrays[DC_MEAN_CLOCK_FIELD];
    for (const uint16_t *metric = self->metrics; metric < self->metrics + self->count; metric++)
        *end++ = (struct dc_array){(const void *)self->meter->values[*metric],
                                   self->meter->metric_rows[*metric].words};
    *end++ = samples->arrays[DC_STATUS_FIELD];
    *end = samples->arrays[DC_TIMESTAMP_FIELD];
    dc_emit_block(host, self->table, arrays, rows);
}
