#include "batch/batch.h"
#include "command.h"
#include "index/index_page.h"
#include "table_file.h"

#include <stdlib.h>

static void add_index_exporters(struct dc_model *model, const char *folder)
{
    dc_model_add_sink(model, dc_table_files_sink(&model->error, &dc_csv_syntax, folder, false));
    dc_model_add_sink(model, dc_index_page_sink(&model->error, folder));
}

static enum dc_exit convert(const struct dc_call *call, const struct dc_job *job)
{
    return dc_batch_convert(&(struct dc_batch_order){
        .inputs = call->operands,
        .input_count = call->operand_count,
        .output = call->output_folder,
        .job = job,
        .runner = call->runner,
        .add_index_sinks = add_index_exporters,
        .shard = call->shard,
        .merges_folders = call->merges_folders,
        .is_forced = call->is_forced,
        .is_strict = call->options.is_strict,
        .is_quiet = call->is_quiet,
    });
}

static enum dc_exit join(const struct dc_call *call, const struct dc_job *job)
{
    (void)job;
    return dc_batch_join(&(struct dc_batch_order){.output = call->operands[0],
                                                  .add_index_sinks = add_index_exporters});
}

const struct dc_subcommand dc_convert_command = {
    .name = "convert",
    .operands = "INPUT...",
    .purpose = "Write tables, a chart and a report for each log",
    .examples = "  diagconv convert run.dlf -o out\n"
                "  diagconv convert run.dlf --axis time --window 1.5:1.6 --names events.csv\n"
                "  diagconv convert --merge markers.dlf sysmon.bin sysmontlp.bin\n"
                "  diagconv convert campaign/ day2.tar.gz -j 8 --to csv,xml\n",
    .fewest_operands = 1,
    .most_operands = SIZE_MAX,
    .option_groups = DC_GENERAL | DC_READING | DC_WRITING | DC_PARALLEL | DC_MERGING,
    .run = convert,
};

const struct dc_subcommand dc_index_command = {
    .name = "index",
    .operands = "DIR",
    .purpose = "Write the index of an output folder, after its shards are done",
    .examples = "  diagconv index out\n",
    .fewest_operands = 1,
    .most_operands = 1,
    .option_groups = DC_GENERAL,
    .run = join,
};
