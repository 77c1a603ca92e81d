#include "command.h"
#include "file.h"
#include "folder.h"
#include "plugin_check.h"
#include "staging.h"
#include "stop_signal.h"

static void print_plugin(const struct dc_library *library)
{
    const struct dc_plugin *plugin = &library->plugin;
    const char *kind = dc_plugin_kind_name(plugin->kind);
    if (plugin->family)
        dc_print_line(stdout, "%s %s, %s of the %s family: %s", plugin->name, plugin->version, kind,
                      plugin->family, plugin->description);
    else
        dc_print_line(stdout, "%s %s, %s: %s", plugin->name, plugin->version, kind,
                      plugin->description);
    dc_print_line(stdout, "    from %s", library->path);
    for (const struct dc_option *option = plugin->options; option && option->name; option++)
        dc_print_line(stdout, "    --set %s.%s=%s  %s", plugin->name, option->name,
                      option->default_value ? option->default_value : "VALUE", option->help);
}

static void print_products(const struct dc_model *model, const char *folder)
{
    for (size_t index = 0; index < model->table_count; index++) {
        const struct dc_table *table = model->tables[index];
        if (strstr(table->name, DC_TRIAL_PREFIX) != table->name)
            printf("    table %s: %s, %zu column%s\n", table->name, dc_kind_name(table->kind),
                   table->column_count, DC_PLURAL(table->column_count));
    }
    struct dc_listing files;
    dc_list_folder(&files, folder);
    for (size_t index = 0; index < files.count; index++)
        dc_print_line(stdout, "    file %s", files.names[index]);
    dc_listing_free(&files);
}

/* What an exporter writes is staged, and never committed. */
static enum dc_exit check(const struct dc_call *call, const struct dc_job *given, const char *path)
{
    struct dc_error error = {0};
    struct dc_staging staging;
    struct dc_result *result = NULL;
    dc_defer_stop_signals();
    if (dc_staging_open_flat(&staging, &error, dc_temporary_folder(), path)) {
        struct dc_job job = *given;
        job.scope = DC_CHECK_PLUGIN;
        job.selection.describes_all_tables = true;
        job.output.folder = staging.folder;
        result = dc_run_on(call->runner, &job, path);
    }
    if (result && dc_pass_on(&error, &result->model.error)) {
        print_plugin(result->outcome.checked.libraries);
        print_products(&result->model, staging.folder);
        puts("ok");
    }
    dc_staging_close(&staging);
    dc_obey_stop_signals();
    if (error.failed)
        return dc_tell_failure(path, &error);
    return result ? DC_EXIT_DONE : DC_EXIT_FAILED;
}

static enum dc_exit run(const struct dc_call *call, const struct dc_job *job)
{
    if (call->operand_count == 0) {
        for (size_t index = 0; index < job->plugins->count; index++)
            print_plugin(&job->plugins->libraries[index]);
        return DC_EXIT_DONE;
    }
    if (call->operand_count == 2 && strcmp(call->operands[0], "check") == 0)
        return check(call, job, call->operands[1]);
    fprintf(stderr, "diagconv: usage: diagconv plugins %s\n", call->command->operands);
    return DC_EXIT_WRONG_CALL;
}

const struct dc_subcommand dc_plugins_command = {
    .name = "plugins",
    .operands = "[check FILE]",
    .purpose = "List the plugins and their options, or validate one",
    .examples = "  diagconv plugins --plugin-dir my-plugins\n"
                "  diagconv plugins check my-plugins/jobs.so\n",
    .most_operands = 2,
    .option_groups = DC_GENERAL,
    .run = run,
};
