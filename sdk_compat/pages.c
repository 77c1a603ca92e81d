/* The three HTML pages: which rows of our summaries each one shows. */
#include "html.h"
#include "row.h"
#include "sinks.h"
#include "text.h"

#include <stdlib.h>

enum { REPORT, MARKER_REPORT, TLP_REPORT, PAGES };

static const struct {
    const char *file, *title, *opened_by;
} pages[PAGES] = {
    {"sysmon_report.html", "sysMon capture", "capture"},
    {"SysMonMarkerID_STID.html", "Markers and STIDs", "capture"},
    {"SysMontlp_report.html", "Thread-level profile", "threads"},
};

static const struct {
    const char *table, *heading;
} sections[] = {
    {"capture", "Capture"},      {"time_summary", "Time"},      {"metric_summary", "Metrics"},
    {"event_summary", "Events"}, {"thread_summary", "Threads"}, {"process_summary", "Processes"},
};

struct pages_sink {
    struct dc_sink sink;
    struct dc_model *model;
    const char *folder, *thread_names;
    char *unmatched_names; /* a copy, in which each name that was found is blanked with commas */
    struct dc_html_page pages[PAGES];
};

static const char *heading_of(const struct dc_table *table)
{
    for (size_t index = 0; index < DC_COUNT(sections); index++) {
        if (dc_is_table(table, sections[index].table))
            return sections[index].heading;
    }
    return NULL;
}

static bool open_table(struct dc_sink *sink, const struct dc_table *table)
{
    struct pages_sink *self = (struct pages_sink *)sink;
    for (int page = 0; page < PAGES; page++) {
        if (dc_is_table(table, pages[page].opened_by))
            dc_html_open(&self->pages[page], self->model, self->folder, pages[page].file,
                         pages[page].title);
    }
    return heading_of(table) != NULL;
}

static bool is_picked(struct pages_sink *self, struct dc_cell thread_name)
{
    bool is_found = !self->thread_names;
    for (const char *name = self->thread_names; name && *(name += strspn(name, ", "));) {
        size_t length = strcspn(name, ",");
        if (length == thread_name.length && memcmp(name, thread_name.as.text, length) == 0) {
            memset(self->unmatched_names + (name - self->thread_names), ',', length);
            is_found = true;
        }
        name += length;
    }
    return is_found;
}

static void write_row(struct dc_sink *sink, const struct dc_table *table,
                      const struct dc_cell *cells)
{
    struct pages_sink *self = (struct pages_sink *)sink;
    const struct dc_row row = {table, cells};
    struct dc_cell scope = dc_cell_named(row, "scope");
    int page = dc_cell_is(scope, "marker") || dc_cell_is(scope, "stid") ? MARKER_REPORT : REPORT;
    if (self->pages[TLP_REPORT].writer)
        page = TLP_REPORT;
    if (dc_is_table(table, "thread_summary") && !is_picked(self, dc_cell_named(row, "thread_name")))
        return;
    dc_html_add_row(&self->pages[page], heading_of(table), table, cells);
}

static void finish(struct dc_sink *sink, const struct dc_model *model)
{
    struct pages_sink *self = (struct pages_sink *)sink;
    char *rest = self->pages[TLP_REPORT].writer ? self->unmatched_names : NULL;
    for (const char *name; rest && (name = strsep(&rest, ","));) {
        if (name[strspn(name, " ")])
            dc_print_line(stderr, "sysmon_parser: %s: warning: no thread is named \"%s\"",
                          model->input, name);
    }
    for (int page = 0; page < PAGES; page++)
        dc_html_close(&self->pages[page], &model->problems);
}

static void free_sink(struct dc_sink *sink)
{
    struct pages_sink *self = (struct pages_sink *)sink;
    for (int page = 0; page < PAGES; page++)
        dc_writer_close(self->pages[page].writer);
    free(self->unmatched_names);
    free(self);
}

struct dc_sink *pages_sink(struct dc_model *model, const char *folder, const char *thread_names)
{
    struct pages_sink *self = dc_allocate(&model->error, sizeof *self);
    if (self)
        *self =
            (struct pages_sink){{open_table, write_row, finish, free_sink},
                                model,
                                folder,
                                thread_names,
                                thread_names ? dc_copy_text(&model->error, thread_names) : NULL};
    return (struct dc_sink *)self;
}
