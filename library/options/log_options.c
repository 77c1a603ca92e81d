#include "log_options.h"

#include "runner.h"
#include "window.h"

#include <ctype.h>
#include <stdlib.h>

static void take_window(struct dc_log_options *options, struct dc_error *error, const char *text)
{
    dc_parse_window(&options->window, &options->is_window_dated, error, text);
}

static void take_offset(struct dc_log_options *options, struct dc_error *error, const char *text)
{
    if (dc_parse_offset(&options->offsets[options->offset_count], error, text))
        options->offset_count++;
}

static void take_names(struct dc_log_options *options, struct dc_error *error, const char *path)
{
    if (options->names_path)
        dc_fail(error, "--names is given twice: put all names into one file");
    options->names_path = path;
}

static void take_encoding(struct dc_log_options *options, struct dc_error *error, const char *name)
{
    (void)error;
    options->encoding = name;
}

static void take_format(struct dc_log_options *options, struct dc_error *error, const char *name)
{
    (void)error;
    options->format = name;
}

static void take_setting(struct dc_log_options *options, struct dc_error *error,
                         const char *assignment)
{
    (void)error;
    options->settings.assignments[options->settings.count++] = assignment;
}

static void take_metrics(struct dc_log_options *options, struct dc_error *error, const char *path)
{
    if (options->metrics_setting) {
        dc_fail(error, "--metrics is given twice: put all definitions into one file");
        return;
    }
    options->metrics_setting = dc_format(error, DC_METRICS_SETTING "%s", path);
    take_setting(options, error, options->metrics_setting);
}

/* A plugin gets several files as one value, with a line for each. */
static void add_file(char **setting, struct dc_error *error, const char *start, const char *path)
{
    char *earlier = *setting;
    *setting = dc_format(error, "%s%s%s", earlier ? earlier : start, earlier ? "\n" : "", path);
    free(earlier);
}

static void take_layout(struct dc_log_options *options, struct dc_error *error, const char *path)
{
    add_file(&options->layout_setting, error, "*.layout=", path);
}

static void take_message_db(struct dc_log_options *options, struct dc_error *error,
                            const char *path)
{
    add_file(&options->message_db_setting, error, "*.message_db=", path);
}

static void take_plugin_folder(struct dc_log_options *options, struct dc_error *error,
                               const char *folder)
{
    (void)error;
    options->plugin_folders.items[options->plugin_folders.count++] = folder;
}

const char *dc_read_number(const char *text, uint64_t *number, uint64_t least, uint64_t most)
{
    char *end = NULL;
    *number = strtoull(text, &end, 10);
    return isdigit((unsigned char)text[0]) && *number >= least && *number <= most ? end : NULL;
}

static void take_jobs(struct dc_log_options *options, struct dc_error *error, const char *text)
{
    const char *end = dc_read_number(text, &options->jobs, 1, DC_MOST_JOBS);
    if (!end || *end)
        dc_fail(error, "-j takes a number from 1 to %d, not \"%s\"", DC_MOST_JOBS, text);
}

static void read_limit(uint64_t *limit, struct dc_error *error, const char *text)
{
    const char *end = dc_read_number(text, limit, 0, UINT32_MAX);
    if (!end || *end)
        dc_fail(error, "a limit is a whole number, or 0 for none, not \"%s\"", text);
}

static void take_hang_limit(struct dc_log_options *options, struct dc_error *error,
                            const char *text)
{
    read_limit(&options->limits.hang_s, error, text);
}

static void take_memory_limit(struct dc_log_options *options, struct dc_error *error,
                              const char *text)
{
    read_limit(&options->limits.memory_mb, error, text);
}

static void take_expansion_limit(struct dc_log_options *options, struct dc_error *error,
                                 const char *text)
{
    read_limit(&options->limits.expansion, error, text);
}

#define SWITCH(field) .switch_offset = offsetof(struct dc_log_options, field)

static const struct dc_log_option known_options[] = {
    {"jobs", take_jobs},
    {"merge", SWITCH(wants_merge)},
    {"offset", take_offset},
    {"layout", take_layout},
    {"message-db", take_message_db},
    {"names", take_names},
    {"metrics", take_metrics},
    {"encoding", take_encoding},
    {"window", take_window},
    {"format", take_format},
    {"set", take_setting},
    {"identities", SWITCH(wants_identities)},
    {"strict", SWITCH(is_strict)},
    {"hang-limit", take_hang_limit},
    {"memory-limit", take_memory_limit},
    {"expansion-limit", take_expansion_limit},
    {"plugin-dir", take_plugin_folder},
};

bool dc_log_options_open(struct dc_log_options *options, struct dc_error *error,
                         size_t most_options)
{
    size_t room = most_options + 1;
    *options = (struct dc_log_options){
        .offsets = dc_allocate(error, room * sizeof *options->offsets),
        .limits = DC_DEFAULT_LIMITS,
        .window = DC_ALL_TIME,
        .encoding = DC_DEFAULT_ENCODING,
        .settings.assignments = dc_allocate(error, room * sizeof(const char *)),
        .plugin_folders.items = dc_allocate(error, room * sizeof(const char *)),
    };
    return !error->failed;
}

const struct dc_log_option *dc_log_option(const char *name)
{
    for (size_t index = 0; index < DC_COUNT(known_options); index++) {
        if (strcmp(known_options[index].name, name) == 0)
            return &known_options[index];
    }
    return NULL;
}

void dc_log_options_take(struct dc_log_options *options, struct dc_error *error,
                         const struct dc_log_option *option, const char *value)
{
    if (option->take)
        option->take(options, error, value);
    else
        *(bool *)((char *)options + option->switch_offset) = true;
}

void dc_log_options_finish(struct dc_log_options *options)
{
    if (options->wants_identities)
        options->settings.assignments[options->settings.count++] = "diag.identities=1";
    if (options->layout_setting)
        options->settings.assignments[options->settings.count++] = options->layout_setting;
    if (options->message_db_setting)
        options->settings.assignments[options->settings.count++] = options->message_db_setting;
}

void dc_log_options_free(struct dc_log_options *options)
{
    free(options->settings.assignments);
    free(options->metrics_setting);
    free(options->layout_setting);
    free(options->message_db_setting);
    free((void *)options->plugin_folders.items);
    for (size_t index = 0; index < options->offset_count; index++)
        free(options->offsets[index].input);
    free(options->offsets);
}

size_t dc_log_options_cores(const struct dc_log_options *options)
{
    return options->jobs ? (size_t)options->jobs : dc_allotted_cores();
}

struct dc_job dc_log_options_job(const struct dc_log_options *options)
{
    return (struct dc_job){.settings = options->settings,
                           .encoding = options->encoding,
                           .window = options->window,
                           .is_window_dated = options->is_window_dated,
                           .limits = options->limits,
                           .wants_identities = options->wants_identities,
                           .offsets = options->offsets,
                           .offset_count = options->offset_count};
}

static bool choose_reader(struct dc_job *job, struct dc_error *error, const char *format)
{
    const struct dc_library *library = dc_plugins_find(job->plugins, DC_READER, format);
    if (!library)
        return dc_fail(error, "--format %s is no reader that `diagconv plugins` lists", format);
    job->reader = &library->plugin;
    return true;
}

bool dc_log_options_fit_plugins(const struct dc_log_options *options, struct dc_error *error,
                                struct dc_job *job)
{
    return dc_settings_check(error, options->settings, job->plugins) &&
           (!options->format || choose_reader(job, error, options->format));
}

bool dc_log_options_load_names(const struct dc_log_options *options, struct dc_error *error,
                               struct dc_names *names)
{
    return !options->names_path ||
           dc_names_read(names, error, options->names_path, options->encoding);
}
