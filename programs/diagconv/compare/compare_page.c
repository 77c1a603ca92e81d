#include "compare_page.h"

#include "report/report.h"

#include <stdlib.h>

enum { MOST_CHANGE_BYTES = 300000, RANKS = 6 };

static bool conclude(const struct dc_page *page)
{
    if (page->error.failed)
        dc_tell_failure(page->path, &page->error);
    return !page->error.failed;
}

bool dc_page_open(struct dc_page *page, const struct dc_call *call)
{
    *page = (struct dc_page){.path = call->page_path, .axis = call->axis};
    const char *name = basename(page->path);
    const char *dot = strrchr(name, '.');
    page->tile_folder =
        dc_format(&page->error, "%.*s_tiles",
                  (int)(dot && dot != name ? (size_t)(dot - name) : strlen(name)), name);
    char *folder = dc_format(&page->error, "%.*s.", (int)(name - page->path), page->path);
    if (folder && dc_staging_open_flat(&page->staging, &page->error, folder, call->operands[0]))
        page->writer = dc_writer_create(&page->error, page->staging.folder, name);
    free(folder);
    if (page->writer) {
        dc_report_write_head(page->writer);
        dc_write_text(page->writer, "{\"runs\":[");
    }
    return conclude(page);
}

struct dc_sink *dc_page_run_sink(struct dc_page *page)
{
    const struct dc_report_settings settings = {
        .axis = page->axis,
        .runs = 2,
        .folder = page->staging.folder,
        .tile_folder = page->tile_folder,
    };
    return dc_report_run_sink(page->writer, settings);
}

/* Inside a script element, a < could end it. */
static int write_escaped(const char *text, size_t length, void *writer)
{
    for (size_t at = 0; at < length; at++) {
        if (text[at] == '<')
            dc_write_text(writer, "\\u003C");
        else
            dc_write_char(writer, text[at]);
    }
    return 0;
}

/* What failed or is undecided comes first and is never cut. Then comes what got worse, and last
 * what did not change. */
static size_t rank_of(const json_t *change)
{
    static const char *const directions[] = {"worse", "changed", "", "better", "same"};
    const char *direction =
        json_string_value(json_object_get(json_object_get(change, "judged"), "direction"));
    if (json_is_true(json_object_get(change, "regression")) ||
        json_is_true(json_object_get(change, "undecided")))
        return 0;
    size_t place = 0;
    while (place + 1 < DC_COUNT(directions) &&
           strcmp(directions[place], direction ? direction : "") != 0)
        place++;
    return 1 + place;
}

/* Within a rank the changes keep their order, in which the largest are first. */
static json_t *worst_of(const json_t *changes)
{
    json_t *kept = json_array();
    size_t bytes = 0;
    for (size_t rank = 0; rank < RANKS; rank++) {
        for (size_t index = 0;
             index < json_array_size(changes) && (!rank || bytes < MOST_CHANGE_BYTES); index++) {
            json_t *change = json_array_get(changes, index);
            if (json_object_get(change, "judged") && rank_of(change) == rank) {
                bytes += json_dumpb(change, NULL, 0, JSON_COMPACT);
                json_array_append(kept, change);
            }
        }
    }
    return kept;
}

bool dc_page_finish(struct dc_page *page, json_t *comparison)
{
    if (!page->writer)
        return true;
    const json_t *changes = json_object_get(comparison, "changes");
    json_object_set_new(comparison, "changeCount",
                        json_integer((json_int_t)json_array_size(changes)));
    if (json_object_set_new(comparison, "changes", worst_of(changes)) != 0)
        dc_fail(&page->error, "out of memory");

    dc_write_text(page->writer, "],\"comparison\":");
    if (json_dump_callback(comparison, write_escaped, page->writer, JSON_COMPACT) != 0)
        dc_fail(&page->error, "out of memory");
    dc_write_char(page->writer, '}');
    dc_report_write_foot(page->writer);
    dc_writer_close(page->writer);
    page->writer = NULL;
    if (!page->error.failed)
        dc_staging_commit(&page->staging, &page->error);
    return conclude(page);
}

void dc_page_close(struct dc_page *page)
{
    dc_writer_close(page->writer);
    dc_staging_close(&page->staging);
    free(page->tile_folder);
    *page = (struct dc_page){0};
}
