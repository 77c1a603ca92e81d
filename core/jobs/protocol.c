#include "protocol.h"

#include "merge/merge.h"

#include <stdlib.h>

enum { MOST_MESSAGE_BYTES = 1 << 30 };

size_t dc_message_begin(struct dc_marshal *marshal, enum dc_message_kind kind)
{
    size_t start = marshal->length;
    struct dc_message_header header = {kind};
    DC_MARSHAL_VALUE(marshal, header);
    return start;
}

void dc_message_end(struct dc_marshal *marshal, size_t start)
{
    if (marshal->error->failed)
        return;
    struct dc_message_header *header = (void *)(marshal->bytes + start);
    header->length = marshal->length - start - sizeof *header;
}

struct dc_message *dc_message_create(struct dc_error *error, struct dc_message_header header)
{
    if (header.length > MOST_MESSAGE_BYTES) {
        dc_fail(error, "a message between diagconv's processes is too long");
        return NULL;
    }
    struct dc_message *message = dc_allocated(error, malloc(sizeof *message + header.length));
    if (message)
        *message = (struct dc_message){.header = header};
    return message;
}

struct dc_marshal dc_message_open(struct dc_error *error, struct dc_message *message)
{
    return dc_unmarshal(error, message->bytes, message->header.length);
}

void dc_messages_free(struct dc_message *first)
{
    for (struct dc_message *next; first; first = next) {
        next = first->next;
        free(first);
    }
}

/* ---- Plugins ---- */

void dc_marshal_plugin_search(struct dc_marshal *marshal, struct dc_plugin_search *search)
{
    dc_marshal_texts(marshal, &search->folders);
    dc_marshal_texts(marshal, &search->fatal);
}

/* The list ends with an option that has no name. A plugin's own list may lie in constant memory. */
static const struct dc_option *marshal_options(struct dc_marshal *marshal,
                                               const struct dc_option *options)
{
    size_t count = 0;
    while (!marshal->is_reading && options && options[count++].name)
        continue;
    struct dc_option *copies = dc_marshal_array(marshal, options, &count, sizeof *options);
    for (size_t index = 0; index + 1 < count; index++) {
        struct dc_option option = copies[index];
        DC_MARSHAL_TEXT(marshal, option.name);
        DC_MARSHAL_TEXT(marshal, option.help);
        DC_MARSHAL_TEXT(marshal, option.default_value);
        if (marshal->is_reading)
            copies[index] = option;
    }
    return copies;
}

static void marshal_plugins(struct dc_marshal *marshal, struct dc_plugins *plugins)
{
    DC_MARSHAL_ARRAY(marshal, plugins->libraries, plugins->count);
    for (size_t index = 0; index < plugins->count; index++) {
        struct dc_plugin *plugin = &plugins->libraries[index].plugin;
        DC_MARSHAL_TEXT(marshal, plugins->libraries[index].path);
        DC_MARSHAL_TEXT(marshal, plugin->name);
        DC_MARSHAL_TEXT(marshal, plugin->version);
        DC_MARSHAL_TEXT(marshal, plugin->description);
        DC_MARSHAL_TEXT(marshal, plugin->family);
        plugin->options = marshal_options(marshal, plugin->options);
    }
}

void dc_marshal_plugin_report(struct dc_marshal *marshal, struct dc_plugin_report *report)
{
    const char *version = dc_marshal_text(marshal, DC_VERSION);
    if (version && strcmp(version, DC_VERSION) != 0)
        dc_fail(marshal->error, "its worker is of diagconv %s, and not " DC_VERSION, version);
    marshal_plugins(marshal, &report->plugins);
    dc_marshal_texts(marshal, &report->skipped);
    dc_marshal_error(marshal, &report->error);
}

static const struct dc_plugin *marshal_choice(struct dc_marshal *marshal,
                                              const struct dc_plugin *plugin,
                                              const struct dc_plugins *plugins,
                                              enum dc_plugin_kind kind)
{
    const char *name =
        dc_marshal_text(marshal, plugin && !marshal->is_reading ? plugin->name : NULL);
    const struct dc_library *library = name ? dc_plugins_find(plugins, kind, name) : NULL;
    if (name && !library)
        dc_fail(marshal->error, "the plugin %s has gone", name);
    return library ? &library->plugin : NULL;
}

/* ---- Jobs ---- */

static void marshal_log_list(struct dc_marshal *marshal, struct dc_log_list *list)
{
    DC_MARSHAL_ARRAY(marshal, list->entries, list->count);
    for (size_t index = 0; index < list->count; index++) {
        DC_MARSHAL_TEXT(marshal, list->entries[index].name);
        DC_MARSHAL_TEXT(marshal, list->entries[index].cause);
    }
}

/* For a pointer to one struct, or NULL. */
static void *marshal_optional(struct dc_marshal *marshal, const void *item, size_t size)
{
    return dc_marshal_array(marshal, item, &(size_t){item != NULL}, size);
}

static void marshal_names(struct dc_marshal *marshal, struct dc_names *names)
{
    DC_MARSHAL_ARRAY(marshal, names->entries, names->count);
    for (size_t index = 0; index < names->count; index++)
        DC_MARSHAL_TEXT(marshal, names->entries[index].text);
}

static void marshal_options_of_job(struct dc_marshal *marshal, struct dc_job *job)
{
    struct dc_texts settings = {job->settings.assignments, job->settings.count};
    dc_marshal_texts(marshal, &settings);
    job->settings = (struct dc_settings){settings.items, settings.count};
    job->names = marshal_optional(marshal, job->names, sizeof *job->names);
    if (job->names)
        marshal_names(marshal, (struct dc_names *)job->names);
    DC_MARSHAL_TEXT(marshal, job->encoding);
    DC_MARSHAL_ARRAY(marshal, job->offsets, job->offset_count);
    for (size_t index = 0; index < job->offset_count; index++)
        DC_MARSHAL_TEXT(marshal, ((struct dc_offset *)job->offsets)[index].input);
}

void dc_marshal_job(struct dc_marshal *marshal, struct dc_job *job,
                    const struct dc_plugins *plugins)
{
    DC_MARSHAL_VALUE(marshal, *job);
    job->plugins = plugins;
    job->merged_files = NULL; /* they come with the input */
    job->reader = marshal_choice(marshal, job->reader, plugins, DC_READER);
    job->likely_reader = marshal_choice(marshal, job->likely_reader, plugins, DC_READER);
    const struct dc_plugin **exporters =
        dc_marshal_array(marshal, job->exporters, &job->exporter_count, sizeof(void *));
    job->exporters = exporters;
    for (size_t index = 0; index < job->exporter_count; index++)
        exporters[index] = marshal_choice(marshal, exporters[index], plugins, DC_EXPORTER);
    marshal_options_of_job(marshal, job);
    dc_marshal_texts(marshal, &job->selection.tables);
    dc_marshal_texts(marshal, &job->selection.columns);
    DC_MARSHAL_TEXT(marshal, job->output.name);
    dc_marshal_texts(marshal, &job->output.arguments);
    DC_MARSHAL_TEXT(marshal, job->output.folder);
    DC_MARSHAL_TEXT(marshal, job->temporary_folder);
}

/* ---- Inputs ---- */

struct dc_job_input dc_merged_input(const struct dc_log_list *files)
{
    return (struct dc_job_input){DC_MERGED_NAME, .is_run = true, .files = *files};
}

struct dc_place dc_place_of(const struct dc_job_input *input)
{
    struct dc_place place;
    snprintf(place.input, sizeof place.input, "%s", input->name);
    snprintf(place.folder, sizeof place.folder, "%s", input->folder ? input->folder : "file");
    return place;
}

static void marshal_parts(struct dc_marshal *marshal, struct dc_parts *parts,
                          const struct dc_plugins *plugins)
{
    DC_MARSHAL_ARRAY(marshal, parts->items, parts->count);
    for (size_t index = 0; index < parts->count; index++) {
        struct dc_part *part = &parts->items[index];
        DC_MARSHAL_TEXT(marshal, part->name);
        DC_MARSHAL_TEXT(marshal, part->folder);
        DC_MARSHAL_TEXT(marshal, part->cause);
        DC_MARSHAL_TEXT(marshal, part->damage);
        part->reader = marshal_choice(marshal, part->reader, plugins, DC_READER);
    }
}

void dc_marshal_input(struct dc_marshal *marshal, struct dc_job_input *input,
                      const struct dc_plugins *plugins)
{
    DC_MARSHAL_VALUE(marshal, *input);
    DC_MARSHAL_TEXT(marshal, input->name);
    DC_MARSHAL_TEXT(marshal, input->folder);
    DC_MARSHAL_TEXT(marshal, input->cause);
    DC_MARSHAL_TEXT(marshal, input->copy);
    DC_MARSHAL_TEXT(marshal, input->output_folder);
    marshal_log_list(marshal, &input->files);
    marshal_parts(marshal, &input->parts, plugins);
}

/* ---- Results ---- */

/* Other stages read the table meanwhile, so writing must not even store what is there already. */
static void marshal_table_text(struct dc_marshal *marshal, const char **text)
{
    const char *found = dc_marshal_text(marshal, *text);
    if (marshal->is_reading)
        *text = found ? found : "";
}

static struct dc_column *marshal_column(struct dc_marshal *marshal, const struct dc_column *given)
{
    struct dc_column *column = dc_marshal_array(marshal, given, &(size_t){1}, sizeof *column);
    if (!column)
        return NULL;
    marshal_table_text(marshal, &column->name);
    marshal_table_text(marshal, &column->unit);
    marshal_table_text(marshal, &column->description);
    marshal_table_text(marshal, &column->weight);
    marshal_table_text(marshal, &column->plot_group);
    marshal_table_text(marshal, &column->title);
    return column;
}

struct dc_table *dc_marshal_table(struct dc_marshal *marshal, const struct dc_table *given)
{
    struct dc_table *table = dc_marshal_array(marshal, given, &(size_t){1}, sizeof *table);
    if (!table)
        return NULL;
    marshal_table_text(marshal, &table->name);
    marshal_table_text(marshal, &table->description);
    marshal_table_text(marshal, &table->merged_name);
    marshal_table_text(marshal, &table->id);
    marshal_table_text(marshal, &table->title);
    size_t count = table->column_count;
    const struct dc_column **columns =
        dc_marshal_array(marshal, table->columns, &count, sizeof(void *));
    for (size_t index = 0; index < count; index++) {
        const struct dc_column *column = marshal_column(marshal, columns[index]);
        if (marshal->is_reading)
            columns[index] = column;
    }
    if (marshal->is_reading) {
        table->columns = columns;
        table->column_count = count;
        table->log_of = NULL; /* a call cannot be sent */
    }
    return marshal->error->failed ? NULL : table;
}

static void marshal_problems(struct dc_marshal *marshal, struct dc_problems *problems)
{
    DC_MARSHAL_ARRAY(marshal, problems->tallies, problems->count);
    for (size_t index = 0; index < problems->count; index++) {
        DC_MARSHAL_TEXT(marshal, problems->tallies[index].kind);
        DC_MARSHAL_TEXT(marshal, problems->tallies[index].meaning);
    }
}

static void marshal_merged_log(struct dc_marshal *marshal, struct dc_merged_log *log)
{
    DC_MARSHAL_TEXT(marshal, log->name);
    DC_MARSHAL_TEXT(marshal, log->failure);
    DC_MARSHAL_TEXT(marshal, log->format);
    DC_MARSHAL_TEXT(marshal, log->clock);
    marshal_problems(marshal, &log->problems);
    DC_MARSHAL_ARRAY(marshal, log->parts, log->part_count);
    for (size_t index = 0; index < log->part_count; index++)
        DC_MARSHAL_TEXT(marshal, log->parts[index].name);
}

static void marshal_row_counts(struct dc_marshal *marshal, struct dc_model *model)
{
    size_t count = model->table_count;
    DC_MARSHAL_VALUE(marshal, count);
    for (size_t index = 0; index < count && !marshal->error->failed; index++) {
        uint64_t unsent = 0;
        uint64_t *rows = index < model->table_count ? &model->tables[index]->rows : &unsent;
        DC_MARSHAL_VALUE(marshal, *rows);
    }
}

void dc_marshal_end(struct dc_marshal *marshal, struct dc_outcome *outcome, struct dc_model *model)
{
    DC_MARSHAL_VALUE(marshal, *outcome);
    DC_MARSHAL_TEXT(marshal, outcome->member_folder);
    marshal_plugins(marshal, &outcome->checked);
    DC_MARSHAL_ARRAY(marshal, outcome->run_files, outcome->run_file_count);
    for (size_t index = 0; index < outcome->run_file_count; index++)
        DC_MARSHAL_TEXT(marshal, outcome->run_files[index].name);

    dc_marshal_error(marshal, &model->error);
    DC_MARSHAL_TEXT(marshal, model->format);
    DC_MARSHAL_VALUE(marshal, model->is_no_log);
    DC_MARSHAL_VALUE(marshal, model->input_bytes);
    DC_MARSHAL_VALUE(marshal, model->window);
    DC_MARSHAL_VALUE(marshal, model->utc_us);
    DC_MARSHAL_VALUE(marshal, model->time_ns);
    DC_MARSHAL_ARRAY(marshal, model->gaps, model->gap_count);
    marshal_problems(marshal, &model->problems);
    marshal_row_counts(marshal, model);
    DC_MARSHAL_ARRAY(marshal, model->logs, model->log_count);
    for (size_t index = 0; index < model->log_count; index++)
        marshal_merged_log(marshal, &model->logs[index]);
}
