#include "export.h"

#include "gantt/gantt.h"
#include "report/report.h"
#include "table_file.h"
#include "viewers/viewers.h"

static struct dc_sink *open_csv(struct dc_error *error, struct dc_export_settings settings)
{
    return dc_table_files_sink(error, &dc_csv_syntax, settings.folder);
}

static struct dc_sink *open_xml(struct dc_error *error, struct dc_export_settings settings)
{
    return dc_table_files_sink(error, &dc_xml_syntax, settings.folder);
}

static struct dc_sink *open_html(struct dc_error *error, struct dc_export_settings settings)
{
    return dc_report_page_sink(error, settings.folder, "report.html",
                               (struct dc_report_settings){settings.axis, .runs = 1});
}

const struct dc_exporter dc_exporters[] = {
    {"csv", "TABLE.csv for each table", true, open_csv},
    {"xml", "TABLE.xml for each table", false, open_xml},
    {"gantt", "gantt.svg, and its spans in gantt.csv and gantt.xml", true, dc_gantt_sink},
    {"html", "report.html, which needs no network", true, open_html},
    {"perfetto", "trace.json, for Perfetto, Chrome and speedscope", false, dc_perfetto_sink},
    {"paje", "trace.paje, for ViTE", false, dc_paje_sink},
    {"mspdi", "project.xml, for GanttProject, ProjectLibre and Planner", false, dc_mspdi_sink},
    {0},
};
