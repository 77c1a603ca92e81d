#include "command.h"
#include "manifest.h"
#include "number.h"
#include "text.h"

#include <inttypes.h>

static void print_time_range(const struct dc_model *model)
{
    char first[DC_NUMBER_BYTES + 1];
    char last[DC_NUMBER_BYTES + 1];
    struct dc_interval time = model->time_ns;
    if (time.first > time.last) {
        puts("time      unknown");
        return;
    }
    printf("time      %.6f s", (double)((uint64_t)time.last - (uint64_t)time.first) / 1e9);
    if (model->utc_us.first <= model->utc_us.last) {
        *dc_put_utc(first, model->utc_us.first) = '\0';
        *dc_put_utc(last, model->utc_us.last) = '\0';
        printf(", from %s to %s", first, last);
    }
    putchar('\n');
}

static void print_log(const struct dc_merged_log *log)
{
    dc_print_line(stdout, "  %s", log->name);
    if (log->failure) {
        dc_print_line(stdout, "    left out: %s", log->failure);
        return;
    }
    printf("    %s, %" PRIu64 " bytes; clock: %s", log->format, log->bytes, log->clock);
    if (log->time_ns.first <= log->time_ns.last)
        printf("; from %.6f to %.6f s", (double)log->start_ns / 1e9,
               (double)log->time_ns.last / 1e9);
    putchar('\n');
    for (size_t index = 1; index < log->part_count; index++)
        dc_print_line(stdout, "    goes on at offset %" PRIu64 "%s in %s", log->parts[index].offset,
                      log->parts[index].follows_gap ? ", after a gap," : "",
                      log->parts[index].name);
}

static void print_tables(const struct dc_model *model)
{
    puts("tables");
    for (size_t index = 0; index < model->table_count; index++) {
        const struct dc_table *table = model->tables[index];
        printf("  %-20s %10" PRIu64 " row%s\n", table->name, table->rows, DC_PLURAL(table->rows));
    }
}

static void print_problems(const char *heading, const struct dc_model *model, bool harmless)
{
    puts(heading);
    if (!dc_print_problems_of(stdout, "  ", model, harmless))
        puts("  none");
}

static void print_text(const struct dc_model *model)
{
    dc_print_line(stdout, "input     %s", model->input);
    printf("format    %s, %" PRIu64 " bytes\n", model->format, model->input_bytes);
    print_time_range(model);
    if (model->log_count)
        puts("logs");
    for (size_t index = 0; index < model->log_count; index++)
        print_log(&model->logs[index]);
    print_tables(model);
    print_problems("problems", model, false);
    print_problems("notes", model, true);
}

static void print_json(struct dc_model *model)
{
    json_t *manifest = dc_manifest_of(model);
    if (manifest)
        dc_manifest_print(manifest, stdout);
    json_decref(manifest);
}

static enum dc_exit run(const struct dc_call *call, const struct dc_job *given)
{
    struct dc_job job = *given;
    job.selection = (struct dc_selection){.describes_all_tables = true, .counts_all_tables = true};
    struct dc_result *result = dc_run_on(call->runner, &job, call->operands[0]);
    if (!result)
        return DC_EXIT_FAILED;
    struct dc_model *model = &result->model;
    if (model->error.failed)
        return dc_conclude(model, call->options.is_strict);
    if (call->wants_json) {
        print_json(model);
        return dc_conclude(model, call->options.is_strict);
    }
    print_text(model);
    return dc_status_of_damage(model, call->options.is_strict);
}

const struct dc_subcommand dc_info_command = {
    .name = "info",
    .operands = "INPUT",
    .purpose = "Show a log's format, time range, tables and problems",
    .examples = "  diagconv info modem.qmdl\n"
                "  diagconv info --merge markers.dlf sysmon.bin\n"
                "  diagconv info day1.zip/car/run.dlf.gz --json\n",
    .fewest_operands = 1,
    .most_operands = 1,
    .option_groups = DC_GENERAL | DC_READING | DC_PRINTING | DC_MERGING | DC_PARALLEL,
    .run = run,
};
