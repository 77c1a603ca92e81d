#include "sdk_output.h"

#include "sinks.h"

void open_sdk_output(struct dc_model *model, const struct dc_job *job)
{
    const char *const *arguments = job->output.arguments.items;
    const char *folder = model->output_folder;
    if (arguments[WANTS_CSV]) {
        dc_model_add_sink(model, sysmon_files_sink(&model->error, folder));
        dc_model_add_sink(model, dcvs_file_sink(&model->error, folder));
        dc_model_add_sink(model, island_files_sink(&model->error, folder));
        dc_model_add_sink(model, tlp_files_sink(&model->error, folder));
    }
    if (arguments[WANTS_PAGES])
        add_page_sinks(model, folder, arguments[THREAD_NAMES]);
    if (arguments[EXPECTED_MODE])
        dc_model_add_sink(model, mode_check_sink(model, arguments[EXPECTED_MODE]));
}

void close_sdk_output(struct dc_model *model, const struct dc_job *job)
{
    if (!dc_model_find(model, "time_summary"))
        dc_fail(&model->error, "it is a %s log, not a sysMon or TLP capture: use diagconv convert",
                model->format);
    if (job->output.arguments.items[WANTS_PAGES])
        name_pages(model, model->output_folder);
}
