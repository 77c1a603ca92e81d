#include "export.h"

#include "gantt/gantt.h"
#include "table_file.h"

static struct dc_sink *open_csv(struct dc_error *error, struct dc_export_settings settings)
{
    return dc_table_files_sink(error, &dc_csv_syntax, settings.folder);
}

static struct dc_sink *open_xml(struct dc_error *error, struct dc_export_settings settings)
{
    return dc_table_files_sink(error, &dc_xml_syntax, settings.folder);
}

const struct dc_exporter dc_exporters[] = {
    {"csv", "TABLE.csv for each table", true, open_csv},
    {"xml", "TABLE.xml for each table", false, open_xml},
    {"gantt", "gantt.svg, and its spans in gantt.csv and gantt.xml", true, dc_gantt_sink},
    {0},
};
