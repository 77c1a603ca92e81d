/* record_seed LOG FAMILY prints the records of a log as records.h has them. */
#include "one_log.h"
#include "records.h"

#include <stdlib.h>

int main(int count, char **arguments)
{
    struct dc_plugins plugins = {0};
    if (count != 3 || !dc_plugins_load_folder(&plugins, PLUGIN_FOLDER))
        return EXIT_FAILURE;
    /* It takes the place of a decoder that no seed needs. */
    struct dc_library *library =
        (struct dc_library *)dc_plugins_find(&plugins, DC_DECODER, "layout");
    library->plugin = record_writer;
    library->plugin.kind = DC_DECODER;
    library->plugin.family = arguments[2];
    struct dc_model model;
    dc_model_init(&model, arguments[1], DC_ALL_TIME);
    bool is_converted = dc_convert_file(&(struct dc_job){&plugins}, &model, NULL, NULL);
    dc_model_free(&model);
    dc_plugins_free(&plugins);
    return is_converted ? EXIT_SUCCESS : EXIT_FAILURE;
}
