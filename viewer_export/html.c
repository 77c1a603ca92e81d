#include "html.h"

#include "number.h"
#include "syntax.h"
#include "text.h"

#include <inttypes.h>

enum { SHOWN_DECIMALS = 2, SHOWN_SECOND_DECIMALS = 6 };

static const unsigned char style[] = {
#include "html.css.inc"
};

/* For text that has not passed through the model. */
static void write_raw_text(struct dc_writer *writer, const char *text)
{
    char escaped[DC_ESCAPE_GROWTH * 1024];
    size_t length = strnlen(text, sizeof escaped / DC_ESCAPE_GROWTH);
    dc_write_xml_text(writer, escaped, dc_text_escape(escaped, text, length));
}

void dc_html_open(struct dc_html_page *page, struct dc_model *model, const char *folder,
                  const char *file_name, const char *title)
{
    struct dc_writer *writer = dc_writer_create(&model->error, folder, file_name);
    *page = (struct dc_html_page){writer};
    if (!writer)
        return;
    dc_write_format(writer,
                    "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\"/>\n"
                    "<meta name=\"viewport\" content=\"width=device-width\"/>\n"
                    "<title>%s</title>\n<style>\n",
                    title);
    dc_write_text(writer, (const char *)style);
    dc_write_format(writer, "</style>\n</head>\n<body>\n<h1>%s</h1>\n<p>", title);
    write_raw_text(writer, model->input);
    dc_write_text(writer, "</p>\n");
}

static const char *class_of(const struct dc_column *column)
{
    return column->type == DC_TEXT ? "" : " class=\"number\"";
}

static void end_section(const struct dc_html_page *page)
{
    if (page->table)
        dc_write_text(page->writer, "</tbody></table></section>\n");
}

static void start_section(struct dc_html_page *page, const char *heading,
                          const struct dc_table *table)
{
    end_section(page);
    page->table = table;
    dc_write_format(page->writer, "<h2>%s</h2>\n<section><table><thead><tr>", heading);
    for (size_t index = 0; index < table->column_count; index++)
        dc_write_format(page->writer, "<th%s>%s</th>", class_of(&table->columns[index]),
                        table->columns[index].name);
    dc_write_text(page->writer, "</tr></thead><tbody>\n");
}

static void write_cell(struct dc_writer *writer, struct dc_column column,
                       const struct dc_cell *cell)
{
    column.decimals = column.type == DC_SECONDS ? SHOWN_SECOND_DECIMALS : SHOWN_DECIMALS;
    if (column.type == DC_TEXT)
        dc_write_xml_text(writer, cell->as.text, cell->length);
    else if (column.type == DC_BYTES)
        dc_write_hex(writer, cell->as.text, cell->length);
    else
        writer->end = dc_put_number(dc_writer_room(writer, DC_NUMBER_BYTES), &column, cell);
}

void dc_html_add_row(struct dc_html_page *page, const char *heading, const struct dc_table *table,
                     const struct dc_cell *row)
{
    if (!page->writer)
        return;
    if (table != page->table)
        start_section(page, heading, table);
    dc_write_text(page->writer, "<tr>");
    for (size_t index = 0; index < table->column_count; index++) {
        dc_write_format(page->writer, "<td%s>", class_of(&table->columns[index]));
        if (row[index].present)
            write_cell(page->writer, table->columns[index], &row[index]);
        dc_write_text(page->writer, "</td>");
    }
    dc_write_text(page->writer, "</tr>\n");
}

void dc_html_close(struct dc_html_page *page, const struct dc_problems *problems)
{
    struct dc_writer *writer = page->writer;
    if (!writer)
        return;
    end_section(page);
    if (!page->table)
        dc_write_text(writer, "<p>The input has nothing for this page.</p>\n");
    if (dc_problems_hold_damage(problems))
        dc_write_text(writer, "<h2>Problems</h2>\n");
    for (size_t index = 0; index < problems->count; index++) {
        const struct dc_tally *tally = &problems->tallies[index];
        if (tally->harmless)
            continue;
        dc_write_format(writer, "<p><b>%s</b>: %" PRIu64 ", from offset %" PRIu64 " (", tally->kind,
                        tally->count, tally->offsets[0]);
        write_raw_text(writer, tally->meaning);
        dc_write_text(writer, ")</p>\n");
    }
    dc_write_text(writer, "</body>\n</html>\n");
    dc_writer_close(writer);
    page->writer = NULL;
}
