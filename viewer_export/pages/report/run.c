/* A run's data: what is known of the input as a whole, its tables, and their tiles. */
#include "glossary.h"
#include "json.h"
#include "path.h"
#include "table_json.h"
#include "text.h"

#include <inttypes.h>

/* For the names of the timeline's lines. */
enum { JSON_BUDGET = 3000000 };
/* Of one kind of problem, in all the logs of a run. */
enum { MOST_PLACES = 20 };

struct run {
    struct dc_sink sink;
    struct dc_writer *writer;
    bool is_whole_page; /* then the writer is its own */
    struct dc_report_settings settings;
    size_t json_budget;
    struct dc_tile_store store;
    struct dc_glossary glossary;
    struct dc_page_table *tables[DC_MAX_TABLES]; /* by index; NULL until one has a row */
};

static bool open_table(struct dc_sink *sink, const struct dc_table *table)
{
    /* A table that nobody takes is not made, and its file could then not be listed. */
    return dc_page_shows(table) || ((struct run *)sink)->settings.lists_files;
}

static void note_keywords(struct run *self, const struct dc_row_batch *batch)
{
    for (size_t index = 0; index < batch->part_count; index++) {
        if (dc_page_shows(batch->parts[index]->table))
            dc_glossary_add_rows(&self->glossary, batch->parts[index]);
    }
}

/* Tiles are numbered in the order of the rows that fill them, so that the page does not depend on
 * where batches end. So each table takes rows until its tile is full, and the first of those tiles
 * is ended, again and again. */
static void take_batch(struct dc_sink *sink, const struct dc_row_batch *batch)
{
    struct run *self = (struct run *)sink;
    const struct dc_error *error = self->writer->error;
    uint16_t next_rows[DC_MAX_BATCH_ROWS];
    memset(next_rows, 0, batch->part_count * sizeof *next_rows);
    note_keywords(self, batch);
    for (;;) {
        struct dc_page_table *first_full = NULL;
        for (size_t index = 0; index < batch->part_count; index++) {
            const struct dc_columns *part = batch->parts[index];
            struct dc_page_table **kept = &self->tables[part->table->index];
            if (!dc_page_shows(part->table))
                continue;
            if (!*kept)
                *kept = dc_page_table_open(&self->store, part->table, &self->json_budget);
            uint16_t *next = &next_rows[index];
            while (!error->failed && *next < part->row_count && !dc_page_table_is_full(*kept)) {
                *next = (uint16_t)dc_page_table_add(*kept, part, *next);
                (*kept)->latest_place = part->places[*next - 1];
            }
            if (error->failed)
                return;
            if (dc_page_table_is_full(*kept) &&
                (!first_full || (*kept)->latest_place < first_full->latest_place))
                first_full = *kept;
        }
        if (!first_full)
            return;
        dc_page_table_end_tile(first_full);
    }
}

/* For text that has not passed through the model. */
static void write_raw_text(struct dc_writer *writer, const char *before, const char *text)
{
    char escaped[DC_ESCAPE_GROWTH * (DC_JSON_TEXT_LIMIT + 4)];
    const size_t most = sizeof escaped / DC_ESCAPE_GROWTH;
    const size_t length = strlen(text) < most ? strlen(text) : most;
    dc_write_json_text(writer, before, dc_data(escaped, dc_text_escape(escaped, text, length)));
}

/* An offset means something in one log only, so in a merged run each comes with its log. */
static void write_places(struct dc_writer *writer, const struct dc_overview *overview,
                         const struct dc_tally *total)
{
    const struct dc_input_tally whole = {"", total};
    const struct dc_input_tally *logs =
        overview->input_problems ? overview->input_problems : &whole;
    size_t log_count = overview->input_problems ? overview->input_problem_count : 1;
    size_t written = 0;
    dc_write_text(writer, ",\"places\":[");
    for (const struct dc_input_tally *log = logs; log < logs + log_count; log++) {
        if (strcmp(log->tally->kind, total->kind) != 0)
            continue;
        for (size_t index = 0; index < log->tally->offset_count && written < MOST_PLACES; index++) {
            write_raw_text(writer, written++ ? ",{\"input\":" : "{\"input\":", log->input);
            dc_write_format(writer, ",\"offset\":%" PRIu64 "}", log->tally->offsets[index]);
        }
    }
    dc_write_char(writer, ']');
}

static void write_problems(struct dc_writer *writer, const struct dc_overview *overview)
{
    dc_write_text(writer, ",\"problems\":[");
    for (size_t index = 0; index < overview->problem_count; index++) {
        const struct dc_tally *tally = &overview->problems[index];
        dc_write_format(
            writer, "%s{\"kind\":\"%s\",\"harmless\":%s,\"count\":%" PRIu64 ",\"bytes\":%" PRIu64,
            index ? "," : "", tally->kind, tally->harmless ? "true" : "false", tally->count,
            tally->bytes);
        write_raw_text(writer, ",\"title\":", dc_name_in_words(tally->kind, NULL).text);
        write_places(writer, overview, tally);
        write_raw_text(writer, ",\"meaning\":", tally->meaning);
        dc_write_char(writer, '}');
    }
    dc_write_char(writer, ']');
}

static void write_facts(struct dc_writer *writer, const struct dc_overview *overview,
                        const struct dc_report_settings *settings)
{
    write_raw_text(writer, "{\"input\":", overview->input);
    dc_write_format(writer, ",\"format\":\"%s\",\"bytes\":%" PRIu64 ",\"axis\":\"%s\"",
                    overview->format, overview->input_bytes, dc_axis_name(settings->axis));
    if (overview->utc_us.first <= overview->utc_us.last)
        dc_write_format(writer, ",\"utc\":[%" PRId64 ",%" PRId64 "]", overview->utc_us.first,
                        overview->utc_us.last);
    if (overview->time_ns.first <= overview->time_ns.last)
        dc_write_format(writer, ",\"recorded\":[%" PRId64 ",%" PRId64 "]", overview->time_ns.first,
                        overview->time_ns.last);
    if (!dc_is_all_time(overview->window))
        dc_write_format(writer, ",\"window\":[%" PRId64 ",%" PRId64 "]", overview->window.first,
                        overview->window.last);
    if (settings->index_link)
        write_raw_text(writer, ",\"indexLink\":", settings->index_link);
    write_problems(writer, overview);
}

static void write_lane_names(struct dc_writer *writer, const char *list)
{
    const char *before = ",\"laneNames\":[";
    for (size_t length = 0; *(list += strspn(list, ", ")); list += length, before = ",") {
        length = strcspn(list, ",");
        write_raw_text(writer, before, dc_path("%.*s", (int)length, list).text);
    }
    dc_write_text(writer, before[1] ? "" : "]");
}

static void write_tables(struct run *self)
{
    const char *comma = "";
    dc_write_text(self->writer, ",\"tables\":[");
    for (size_t index = 0; index < DC_MAX_TABLES && !self->writer->error->failed; index++) {
        if (!self->tables[index] || !self->tables[index]->row_count)
            continue;
        dc_page_table_finish(self->tables[index]);
        dc_write_text(self->writer, comma);
        dc_write_table_json(self->writer, self->tables[index]);
        comma = ",";
    }
    dc_write_char(self->writer, ']');
}

/* These are all the tables that have rows, whether the page shows them or not. */
static void write_files(struct dc_writer *writer, const struct dc_overview *overview)
{
    const char *comma = "";
    dc_write_text(writer, ",\"files\":[");
    for (size_t index = 0; index < overview->table_count; index++) {
        const struct dc_table *table = overview->tables[index];
        if (!table->rows || table->is_internal)
            continue;
        dc_write_format(writer, "%s{\"table\":\"%s\",\"count\":%" PRIu64, comma, table->name,
                        table->rows);
        dc_write_json_text(writer, ",\"description\":", dc_text(table->description));
        dc_write_char(writer, '}');
        comma = ",";
    }
    dc_write_char(writer, ']');
}

static void finish(struct dc_sink *sink, const struct dc_overview *overview)
{
    struct run *self = (struct run *)sink;
    if (self->is_whole_page) {
        dc_report_write_head(self->writer);
        dc_write_text(self->writer, "{\"runs\":[");
    }
    uint64_t offset = dc_writer_offset(self->writer);
    write_facts(self->writer, overview, &self->settings);
    if (self->settings.lane_names)
        write_lane_names(self->writer, self->settings.lane_names);
    if (self->settings.lists_files)
        write_files(self->writer, overview);
    write_tables(self);
    dc_glossary_write(&self->glossary, self->writer);
    dc_tile_store_write(&self->store, self->writer, dc_writer_offset(self->writer) - offset);
    dc_write_char(self->writer, '}');
    if (self->is_whole_page) {
        dc_write_text(self->writer, "]}");
        dc_report_write_foot(self->writer);
        dc_writer_close(self->writer);
        self->writer = NULL;
    }
}

static void free_sink(struct dc_sink *sink)
{
    struct run *self = (struct run *)sink;
    dc_tile_store_close(&self->store);
    for (size_t index = 0; index < DC_MAX_TABLES; index++)
        dc_page_table_close(self->tables[index]);
    dc_glossary_free(&self->glossary);
    if (self->is_whole_page)
        dc_writer_close(self->writer);
    free(self);
}

struct dc_sink *dc_report_run_sink(struct dc_writer *writer, struct dc_report_settings settings)
{
    struct run *self = dc_allocate(writer->error, sizeof *self);
    if (!self)
        return NULL;
    self->sink = (struct dc_sink){open_table, NULL, finish, free_sink, .take_batch = take_batch};
    self->writer = writer;
    self->settings = settings;
    self->json_budget = JSON_BUDGET / settings.runs;
    dc_tile_store_open(&self->store, writer, &self->settings);
    return &self->sink;
}

struct dc_sink *dc_report_page_sink(struct dc_error *error, const char *folder, const char *name,
                                    struct dc_report_settings settings)
{
    struct dc_writer *writer = dc_writer_create(error, folder, name);
    struct dc_sink *sink = writer ? dc_report_run_sink(writer, settings) : NULL;
    if (sink)
        ((struct run *)sink)->is_whole_page = true;
    else
        dc_writer_close(writer);
    return sink;
}
