#include "roll_up_findings.h"

static const struct dc_column columns[] = {
    {"finding", DC_TEXT, .description = "What is concluded.", .is_key = true},
    {"severity", DC_TEXT, .description = "One of failure, warning and note.", .is_key = true},
    {"logs", DC_UINT, .description = "How many logs have this finding."},
    {"input", DC_TEXT, .description = "One of those logs.", .title = "log", .is_key = true},
    {"count", DC_UINT, .description = "How many cases that log has.", .is_headline = true},
    {"evidence", DC_TEXT, .description = "The figures that show it.", .is_headline = true},
    {"start_s", DC_SECONDS, .unit = "s", .description = "When its first case began."},
    {"report", DC_TEXT, .description = "The report of that log."},
};

struct findings_sink {
    struct dc_sink sink;
    json_t *findings;
};

static bool open_table(struct dc_sink *sink, const struct dc_table *table)
{
    (void)sink;
    return dc_has_id(table, DC_FINDINGS_TABLE) &&
           dc_column_named(table, "finding") != DC_NO_COLUMN &&
           dc_column_named(table, "severity") != DC_NO_COLUMN;
}

static void keep_row(struct dc_sink *sink, const struct dc_table *table,
                     const struct dc_cell *cells)
{
    const struct findings_sink *self = (struct findings_sink *)sink;
    json_t *finding = json_object();
    for (const struct dc_column *column = columns; column < columns + DC_COUNT(columns); column++) {
        const int place = dc_column_named(table, column->name);
        if (place == DC_NO_COLUMN || !cells[place].present ||
            table->columns[place]->type != column->type)
            continue;
        json_t *value = column->type == DC_TEXT
                            ? json_stringn(cells[place].as.text, cells[place].length)
                            : json_integer(cells[place].as.i);
        json_object_set_new(finding, column->name, value);
    }
    json_array_append_new(self->findings, finding);
}

struct dc_sink *dc_findings_sink(struct dc_error *error, json_t *findings)
{
    struct findings_sink *self = dc_allocate(error, sizeof *self);
    if (self)
        *self = (struct findings_sink){{open_table, keep_row}, findings};
    return (struct dc_sink *)self;
}

void dc_findings_open(struct dc_database *found, struct dc_error *error)
{
    dc_database_open(found, error, "", "the roll-up of findings");
    dc_database_run(
        found, "CREATE TABLE found (finding, severity, evidence, input, report, count, start_s)");
}

void dc_findings_add(struct dc_database *found, const struct dc_listed_output *log,
                     const json_t *findings)
{
    for (size_t index = 0; index < json_array_size(findings); index++) {
        const json_t *finding = json_array_get(findings, index);
        if (!dc_row_counts(log, dc_text_in(finding, "input")))
            continue;
        dc_database_run(
            found,
            "INSERT INTO found VALUES (%Q, %Q, %Q, %Q, %Q, %lld, CASE WHEN %d THEN %lld END)",
            dc_text_in(finding, "finding"), dc_text_in(finding, "severity"),
            dc_text_in(finding, "evidence"), log->input, log->report,
            (long long)dc_count_in(finding, "count"), json_object_get(finding, "start_s") != NULL,
            (long long)dc_count_in(finding, "start_s"));
    }
}

void dc_findings_emit(struct dc_database *found, struct dc_model *model)
{
    static const struct dc_schema schema = DC_SCHEMA(DC_FINDINGS_TABLE, DC_SUMMARY, columns);
    sqlite3_stmt *answer = dc_database_prepare(
        found, "WITH kinds AS (SELECT finding, severity, count(DISTINCT input) AS logs "
               "FROM found GROUP BY 1, 2) "
               "SELECT finding, severity, logs, input, count, evidence, start_s, report "
               "FROM found JOIN kinds USING (finding, severity) "
               "ORDER BY severity != 'failure', severity != 'warning', logs DESC, "
               "finding, count DESC, found.rowid");
    struct dc_table *table = NULL;
    int step = SQLITE_DONE;
    while (answer && !model->error.failed && (step = sqlite3_step(answer)) == SQLITE_ROW) {
        struct dc_cell cells[DC_COUNT(columns)];
        for (int index = 0; index < (int)DC_COUNT(columns); index++) {
            bool is_present = sqlite3_column_type(answer, index) != SQLITE_NULL;
            cells[index] =
                columns[index].type == DC_TEXT
                    ? dc_text((const char *)sqlite3_column_text(answer, index))
                    : dc_uint_if(is_present, (uint64_t)sqlite3_column_int64(answer, index));
        }
        table = table ? table : dc_model_declare(model, &schema);
        dc_model_emit(model, table, cells);
    }
    dc_database_check(found, step);
    sqlite3_finalize(answer);
    dc_database_close(found);
}
