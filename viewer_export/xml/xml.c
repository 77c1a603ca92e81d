/* Writes each table that has rows as an XML file. */
#include "sink_plugin.h"
#include "table_file.h"

struct dc_sink *dc_open_export(struct dc_error *error, struct dc_host *host)
{
    return dc_table_files_sink(error, &dc_xml_syntax, host->rows->folder, true);
}

DC_SINK_PLUGIN(.name = "xml", .description = "TABLE.xml for each table",
               .encode_batch = dc_sink_plugin_encode_batch);
