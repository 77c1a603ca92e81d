/* The libFuzzer targets: FUZZ_TARGET names one. scripts/fuzz runs them. */
#include "batch/index.h"
#include "batch/migration.h"
#include "compare/rules.h"
#include "file.h"
#include "folder.h"
#include "index/index_page.h"
#include "manifest.h"
#include "merge/merge.h"
#include "one_log.h"
#include "records.h"
#include "table_file.h"
#include "walk.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#define INPUT "input"
#define FIXTURE(name) SOURCE_FOLDER "/fixtures/" name
#define LAYOUT_SETTING "layout.layout=" SOURCE_FOLDER "/tests/fuzz/every_feature.xml"

int LLVMFuzzerInitialize(const int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static struct dc_plugins plugins;
static const struct target *target;

struct target {
    const char *name;
    void (*run)(struct dc_bytes);
    const char *setting; /* may be NULL */
    const char *log;     /* to which a text file is applied */
};

static void write_file(const char *path, struct dc_bytes bytes)
{
    int descriptor = open(path, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    if (descriptor < 0 || !dc_write_all(descriptor, bytes.data, bytes.length) || close(descriptor))
        abort();
}

static struct dc_job job_of(const struct dc_plugins *chosen)
{
    return (struct dc_job){chosen, .settings = {(const char **)&target->setting, !!target->setting},
                           .encoding = DC_DEFAULT_ENCODING};
}

/* For targets whose input is a log. Compiling the layouts anew would take most of each run. */
static struct dc_job prepared_job_of(const struct dc_plugins *chosen)
{
    static struct dc_job job;
    if (!job.preparations) {
        job = job_of(chosen);
        if (!dc_job_prepare(&job, &(struct dc_error){0}))
            abort();
    }
    return job;
}

/* The input's length chooses the window and the axis, and whether the slow exporters run. */
static void convert(struct dc_job *job, const char *log, size_t length)
{
    const struct dc_plugin *exporters[64];
    struct dc_model model;
    dc_model_init(&model, log, length % 5 ? DC_ALL_TIME : (struct dc_interval){1000000, 9000000});
    model.output_folder = "output";
    dc_make_folder(model.output_folder);
    job->axis = (enum dc_axis)(length % DC_AXIS_COUNT);
    job->exporters = exporters;
    for (size_t index = 0; index < plugins.count && length % 4 == 0; index++) {
        if (plugins.libraries[index].plugin.kind == DC_EXPORTER)
            exporters[job->exporter_count++] = &plugins.libraries[index].plugin;
    }
    struct dc_parts parts = DC_NO_PARTS;
    for (size_t index = 0; job->merged_files && index < job->merged_files->count; index++)
        dc_parts_add(&parts, &model.error, job, &job->merged_files->entries[index], log);
    if (job->merged_files ? dc_convert_parts(job, &parts, &model)
                          : dc_convert_file(job, &model, NULL, NULL))
        json_decref(dc_manifest_of(&model));
    dc_parts_free(&parts);
    job->exporters = NULL;
    dc_model_free(&model);
    dc_remove_tree(model.output_folder);
}

static void fuzz_probes(struct dc_bytes bytes)
{
    struct dc_job job = prepared_job_of(&plugins);
    convert(&job, INPUT, bytes.length);
}

static void fuzz_reader(struct dc_bytes bytes)
{
    struct dc_job job = prepared_job_of(&plugins);
    job.reader = &dc_plugins_find(&plugins, DC_READER, target->name)->plugin;
    convert(&job, INPUT, bytes.length);
}

static void fuzz_decoder(struct dc_bytes bytes)
{
    static struct dc_library libraries[64];
    static struct dc_plugins chosen;
    chosen = (struct dc_plugins){libraries, 2};
    libraries[0] = (struct dc_library){record_reader};
    libraries[1] = *dc_plugins_find(&plugins, DC_DECODER, target->name);
    libraries[0].plugin.kind = DC_READER;
    libraries[0].plugin.family = libraries[1].plugin.family;
    for (size_t index = 0; index < plugins.count; index++) {
        if (plugins.libraries[index].plugin.kind == DC_ANALYSIS)
            libraries[chosen.count++] = plugins.libraries[index];
    }
    struct dc_job job = prepared_job_of(&chosen);
    convert(&job, INPUT, bytes.length);
}

/* The input is one RRC message, which the walker meets on each channel that has fields to read. */
static void fuzz_rrc(struct dc_bytes bytes)
{
    static const uint8_t lte_pdus[] = {3, 9, 10, 11, 46, 49, 50};
    static const uint8_t nr_pdus[] = {2, 4, 6, 7, 8, 9};
    FILE *log = fopen("rrc.dlf", "wb");
    if (!log)
        abort();
    size_t length = bytes.length < 8000 ? bytes.length : 8000;
    for (size_t index = 0; index < sizeof lte_pdus + sizeof nr_pdus; index++) {
        /* The headers of the record and of 0xB0C0 in version 26, or of 0xB821 in version 9. */
        bool is_nr = index >= sizeof lte_pdus;
        size_t head_length = is_nr ? 36 : 33;
        uint8_t head[36] = {(uint8_t)(head_length + length), (uint8_t)((head_length + length) >> 8),
                            is_nr ? 0x21 : 0xC0, is_nr ? 0xB8 : 0xB0, [12] = is_nr ? 9 : 26};
        head[head_length - 7] = is_nr ? nr_pdus[index - sizeof lte_pdus] : lte_pdus[index];
        head[head_length - 2] = (uint8_t)length;
        head[head_length - 1] = (uint8_t)(length >> 8);
        fwrite(head, 1, head_length, log);
        fwrite(bytes.data, 1, length, log);
    }
    if (fclose(log))
        abort();
    struct dc_job job = prepared_job_of(&plugins);
    job.reader = &dc_plugins_find(&plugins, DC_READER, "dlf")->plugin;
    convert(&job, "rrc.dlf", bytes.length);
}

static void fuzz_plugins_file(struct dc_bytes bytes)
{
    struct dc_job job = job_of(&plugins);
    convert(&job, target->log, bytes.length);
}

static void fuzz_names(struct dc_bytes bytes)
{
    struct dc_names names = {0};
    struct dc_job job = job_of(&plugins);
    job.names = &names;
    if (dc_names_read(&names, &(struct dc_error){0}, INPUT, bytes.length % 7 ? "UTF-8" : "UTF-16"))
        convert(&job, target->log, bytes.length);
    dc_names_free(&names);
}

/* The input's length chooses where it is cut, and whether a capture on the timer joins it. */
static void fuzz_merge(struct dc_bytes bytes)
{
    struct dc_listed files[] = {{"part1"}, {"part3"}, {"part2"}, {FIXTURE("sysmon.bin")}};
    size_t first = bytes.length * (bytes.length % 7) / 7;
    size_t second = first + (bytes.length - first) * (bytes.length % 11) / 11;
    write_file("part1", (struct dc_bytes){bytes.data, first});
    write_file("part2", (struct dc_bytes){bytes.data + first, second - first});
    second -= bytes.length % 13 < 4 ? second / 3 : 0; /* so that the parts overlap */
    write_file("part3", (struct dc_bytes){bytes.data + second, bytes.length - second});
    const struct dc_log_list list = {files, DC_COUNT(files) - bytes.length % 2};
    const struct dc_offset offset = {"sysmon.bin", 1000};
    struct dc_job job = prepared_job_of(&plugins);
    job.merged_files = &list;
    job.offsets = &offset;
    job.offset_count = list.count == DC_COUNT(files) && bytes.length % 3;
    convert(&job, "merged", bytes.length);
}

static void fuzz_rules(struct dc_bytes bytes)
{
    struct dc_rules rules;
    dc_rules_read(&rules, &(struct dc_error){0}, INPUT, bytes.length % 7 ? "UTF-8" : "UTF-16");
    dc_rules_free(&rules);
}

static void check_member(struct dc_walk *walk, const struct dc_find *find)
{
    const char *folder = find->place->folder;
    if (strncmp(folder, "root", 4) != 0 || strstr(folder, "/.") || strstr(folder, "//"))
        abort();
    if (find->input && dc_input_peek(find->input, DC_MAX_PEEK).length == DC_MAX_PEEK)
        walk->is_over = true; /* the limit on expansion is too far off for a fuzzer */
}

static void fuzz_archive(struct dc_bytes bytes)
{
    (void)bytes;
    dc_walk_file(&(struct dc_walk){check_member, .expansion_limit = 1, .temporary_folder = "."},
                 &(struct dc_place){INPUT, "root"});
}

static void add_index_sinks(struct dc_model *model, const char *folder)
{
    dc_model_add_sink(model, dc_table_files_sink(&model->error, &dc_csv_syntax, folder, true));
    dc_model_add_sink(model, dc_index_page_sink(&model->error, folder));
}

/* The first line is both a cache entry and the census, and the others are its summaries. */
static void fuzz_state(struct dc_bytes bytes)
{
    const uint8_t *feed = memchr(bytes.data, '\n', bytes.length);
    size_t first = feed ? (size_t)(feed - bytes.data) + 1 : bytes.length;
    struct dc_error error = {0};
    struct dc_state state;
    dc_state_open(&state, &error, "batch");
    write_file("batch/" DC_MANIFEST_NAME, (struct dc_bytes){0});
    write_file(dc_state_path("batch", "inputs", "0").text, (struct dc_bytes){bytes.data, first});
    write_file(dc_state_path("batch", ".", "census.json").text,
               (struct dc_bytes){bytes.data, first});
    dc_make_folders(dc_state_path("batch", "events", "").text); /* so that it is migrated */
    write_file(dc_state_path("batch", "summaries", "0").text,
               (struct dc_bytes){bytes.data + first, bytes.length - first});
    dc_migrate_state(&state, &error);
    dc_index_write(&state, &error, add_index_sinks);
    dc_state_close(&state);
}

static const struct target targets[] = {
    {"probes", fuzz_probes},
    {"dlf", fuzz_reader},
    {"qmdl", fuzz_reader},
    {"hdf", fuzz_reader},
    {"sysmon", fuzz_reader},
    {"tlp", fuzz_reader},
    {"diag", fuzz_decoder},
    {"marker", fuzz_decoder},
    {"signalling", fuzz_decoder},
    {"rrc", fuzz_rrc},
    {"layout", fuzz_decoder, LAYOUT_SETTING},
    {"pmu", fuzz_decoder},
    {"island", fuzz_decoder},
    {"threads", fuzz_decoder},
    {"names_file", fuzz_names, .log = FIXTURE("pipeline.dlf")},
    {"metrics_file", fuzz_plugins_file, "*.metrics=" INPUT, FIXTURE("sysmon.bin")},
    {"layout_file", fuzz_plugins_file, "*.layout=" INPUT, FIXTURE("modem.dlf")},
    {"message_db_file", fuzz_plugins_file, "*.message_db=" INPUT, "hashed.qmdl"},
    {"rules_file", fuzz_rules},
    {"merge", fuzz_merge},
    {"archive", fuzz_archive},
    {"state", fuzz_state},
};

int LLVMFuzzerInitialize(const int *count, char ***arguments)
{
    (void)count, (void)arguments;
    const char *name = getenv("FUZZ_TARGET");
    for (size_t index = 0; name && index < DC_COUNT(targets); index++)
        target = strcmp(targets[index].name, name) == 0 ? &targets[index] : target;
    if (!target || !dc_plugins_load_folder(&plugins, PLUGIN_FOLDER)) {
        fputs("FUZZ_TARGET names no target, or the plugins are not built\n", stderr);
        exit(EXIT_FAILURE);
    }
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    write_file(INPUT, (struct dc_bytes){data, size});
    target->run((struct dc_bytes){data, size});
    return 0;
}
