#include "metric_table.h"

#include "sample_cells.h"
#include "text.h"

#include <math.h>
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
                                 const struct dc_meter *meter)
{
    if (dc_meter_find(meter, column.name) < meter->count)
        column.name = other_name;
    return column;
}

struct dc_table *dc_metric_table_declare(struct dc_host *host, const char *name,
                                         const char *description, const struct dc_meter *meter)
{
    struct dc_column columns[MOST_COLUMNS];
    memcpy(columns, first_columns, sizeof first_columns);
    for (size_t index = 0; index < meter->count; index++)
        columns[FIRST_METRIC + index] = column_of(meter->metrics[index]);
    struct dc_column *last = &columns[FIRST_METRIC + meter->count];
    last[0] = yielding((struct dc_column)DC_STATUS_COLUMN, "status_of_sample", meter);
    last[1] = yielding((struct dc_column)DC_TIMESTAMP_COLUMN, "timestamp_of_sample", meter);
    struct dc_schema schema = DC_SCHEMA_WITH(name, DC_SAMPLES, columns, .description = description);
    schema.column_count = FIRST_METRIC + meter->count + 2;
    return host->declare(host, &schema);
}

void dc_metric_table_emit(struct dc_host *host, struct dc_table *table,
                          const struct dc_meter *meter, const struct dc_pmu_sample *sample)
{
    if (!host->wanted(host, table))
        return;
    struct dc_cell row[MOST_COLUMNS];
    struct dc_cell *cell = dc_put_sample_cells(row, sample);
    *cell++ = dc_real_if(sample->mean_core_khz > 0, sample->mean_core_khz / 1e3);
    for (size_t index = 0; index < meter->count; index++)
        *cell++ = dc_real_if(!isnan(meter->values[index]), meter->values[index]);
    *cell++ = dc_status_cell(sample->status);
    *cell = dc_uint(sample->reading.timestamp);
    host->emit(host, table, row);
}
