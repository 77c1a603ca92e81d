/* The SDK's pages are the report, under the names that the kind of capture calls for. */
#include "messages.h"
#include "report/report.h"
#include "row.h"
#include "second_name.h"
#include "sinks.h"
#include "text.h"

#include <errno.h>
#include <stdlib.h>

#define FIRST_NAME "report.html"

struct name_check {
    struct dc_sink sink;
    char *missing; /* the picked names, of which each that is found becomes commas */
};

static bool open_table(struct dc_sink *sink, const struct dc_table *table)
{
    (void)sink;
    return dc_is_table(table, "threads");
}

static void write_row(struct dc_sink *sink, const struct dc_table *table,
                      const struct dc_cell *cells)
{
    struct dc_cell name = dc_cell_named((struct dc_row){table, cells}, "thread_name");
    char *list = ((struct name_check *)sink)->missing;
    while ((list = dc_list_find(list, name)))
        memset(list, ',', name.length);
}

static void warn(struct dc_sink *sink, const struct dc_overview *overview)
{
    char *rest = dc_table_named(overview, "threads") ? ((struct name_check *)sink)->missing : NULL;
    for (const char *name; rest && (name = strsep(&rest, ","));) {
        if (name[strspn(name, " ")])
            dc_print_line(stderr, "sysmon_parser: %s: warning: no thread is named \"%s\"",
                          overview->input, name);
    }
}

void add_page_sinks(struct dc_model *model, const char *folder, const char *thread_names)
{
    /* The page is as much work as the CSV files, so it runs beside them. */
    struct dc_error *error = dc_model_start_sink_group(model);
    const struct dc_report_settings settings = {DC_TIME, thread_names, .runs = 1};
    dc_model_add_sink(model, dc_report_page_sink(error, folder, FIRST_NAME, settings));
    size_t size = thread_names ? strlen(thread_names) + 1 : 0;
    struct name_check *check = size ? dc_allocate(error, sizeof *check + size) : NULL;
    if (check)
        *check = (struct name_check){{open_table, write_row, warn},
                                     memcpy(check + 1, thread_names, size)};
    dc_model_add_sink(model, (struct dc_sink *)check);
}

void name_pages(struct dc_model *model, const char *folder)
{
    bool is_tlp = dc_model_find(model, "threads");
    const char *name = is_tlp ? "SysMontlp_report.html" : "sysmon_report.html";
    char *from = dc_format(&model->error, "%s/" FIRST_NAME, folder);
    char *to = dc_format(&model->error, "%s/%s", folder, name);
    if (!model->error.failed && rename(from, to) != 0)
        dc_fail(&model->error, "cannot write %s: %s", name, strerror(errno));
    if (!is_tlp)
        add_second_name(&model->error, folder, name, "SysMonMarkerID_STID.html");
    free(from);
    free(to);
}
