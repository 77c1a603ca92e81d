#include "index_page.h"

#include "json.h"
#include "report/glossary.h"
#include "report/table_json.h"

#include <inttypes.h>

/* CMake has put the styles and the script into index.html, where only the tables are missing. */
static const unsigned char page[] = {
#include "index.html.inc"
};
static const char placeholder[] = "{\"tables\": []}";

/* A roll-up has its worst rows first, and its CSV file has the rest. */
enum { MOST_ROLL_UP_ROWS = 1000 };

struct index_page {
    struct dc_sink sink;
    struct dc_writer *writer;
    struct dc_glossary glossary;
    bool has_table;
    uint64_t rows, most_rows; /* of the table that is being written */
};

static void end_table(struct index_page *self)
{
    if (self->has_table)
        dc_write_format(self->writer, "],\"count\":%" PRIu64 "}", self->rows);
}

static bool open_table(struct dc_sink *sink, const struct dc_table *table)
{
    struct index_page *self = (struct index_page *)sink;
    if (!self->writer)
        return false;
    end_table(self);
    dc_write_format(self->writer, "%s\n{\"name\":\"%s\"", self->has_table ? "," : "", table->name);
    dc_write_json_text(self->writer, ",\"title\":", dc_text(dc_table_title(table).text));
    dc_write_text(self->writer, ",\"columns\":[");
    for (size_t index = 0; index < table->column_count; index++) {
        dc_write_text(self->writer, index ? "," : "");
        dc_write_column_json(self->writer, table->columns[index]);
    }
    dc_write_text(self->writer, "],\"rows\":[");
    self->has_table = true;
    self->rows = 0;
    self->most_rows = dc_is_table(table, "index") ? UINT64_MAX : MOST_ROLL_UP_ROWS;
    return true;
}

/* A link that is cut leads nowhere, so long text is written in pieces, within one pair of quotes.
 */
static void write_whole_text(struct dc_writer *writer, struct dc_cell text)
{
    dc_write_char(writer, '"');
    while (text.length) {
        struct dc_cell piece = dc_text_within(text, DC_JSON_TEXT_LIMIT);
        char quoted[DC_JSON_CELL_BYTES];
        dc_write(writer, quoted + 1, (size_t)(dc_put_json_text(quoted, piece) - quoted) - 2);
        text = dc_data(text.as.text + piece.length, text.length - piece.length);
    }
    dc_write_char(writer, '"');
}

static void write_row(struct dc_sink *sink, const struct dc_table *table,
                      const struct dc_cell *cells)
{
    struct index_page *self = (struct index_page *)sink;
    struct dc_writer *writer = self->writer;
    if (++self->rows > self->most_rows)
        return;
    dc_write_text(writer, self->rows > 1 ? ",\n[" : "\n[");
    int units = dc_unit_column(table);
    for (size_t index = 0; index < table->column_count; index++) {
        const struct dc_column *column = table->columns[index];
        dc_write_text(writer, index ? "," : "");
        dc_glossary_add(&self->glossary, dc_text_form_of(column), cells[index],
                        units == DC_NO_COLUMN ? dc_text(NULL) : cells[units]);
        if (column->type == DC_TEXT && cells[index].present)
            write_whole_text(writer, cells[index]);
        else if (column->type == DC_TEXT)
            dc_write_text(writer, "\"\"");
        else
            writer->end = dc_put_json_string(dc_writer_room(writer, DC_JSON_CELL_BYTES), column,
                                             &cells[index]);
    }
    dc_write_char(writer, ']');
}

static void finish(struct dc_sink *sink, const struct dc_overview *overview)
{
    struct index_page *self = (struct index_page *)sink;
    (void)overview;
    if (self->writer) {
        end_table(self);
        dc_write_char(self->writer, ']');
        dc_glossary_write(&self->glossary, self->writer);
        dc_write_char(self->writer, '}');
        dc_write_text(self->writer, strstr((const char *)page, placeholder) + strlen(placeholder));
    }
    dc_writer_close(self->writer);
    self->writer = NULL;
}

static void free_sink(struct dc_sink *sink)
{
    finish(sink, NULL);
    dc_glossary_free(&((struct index_page *)sink)->glossary);
    free(sink);
}

struct dc_sink *dc_index_page_sink(struct dc_error *error, const char *folder)
{
    struct index_page *self = dc_allocate(error, sizeof *self);
    if (!self)
        return NULL;
    *self = (struct index_page){{open_table, write_row, finish, free_sink},
                                dc_writer_create(error, folder, "index.html")};
    if (self->writer) {
        const char *start = (const char *)page;
        dc_write(self->writer, start, (size_t)(strstr(start, placeholder) - start));
        dc_write_text(self->writer, "{\"tables\":[");
    }
    return &self->sink;
}
