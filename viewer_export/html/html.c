/* Writes the report of one input. */
#include "report/report.h"
#include "sink_plugin.h"

struct dc_sink *dc_open_export(struct dc_error *error, struct dc_host *host)
{
    const struct dc_row_host *output = host->rows;
    const struct dc_report_settings settings = {
        .axis = output->axis,
        .runs = 1,
        .index_link = output->index_link,
        .folder = output->folder,
        .tile_folder = "report_tiles",
        .lists_files = true,
    };
    return dc_report_page_sink(error, output->folder, "report.html", settings);
}

DC_SINK_PLUGIN(.name = "html", .description = "report.html, which needs no network",
               .is_default = true);
