#include "flags.h"

#include <math.h>
#include <stdlib.h>
#include <strings.h>

#define DEFAULT_OUTPUT_FOLDER "diagconv-out"

struct dc_call dc_default_call(void)
{
    return (struct dc_call){
        .output_folder = DEFAULT_OUTPUT_FOLDER,
        .axis = DC_PACKETS,
        .fail_above_percent = INFINITY,
    };
}

static void take_exporters(struct dc_call *call, struct dc_error *error, const char *list)
{
    (void)error;
    call->exporter_list = list;
}

static void take_axis(struct dc_call *call, struct dc_error *error, const char *name)
{
    for (enum dc_axis axis = DC_TIME; (int)axis < DC_AXIS_COUNT; axis++) {
        if (strcasecmp(name, dc_axis_name(axis)) == 0) {
            call->axis = axis;
            call->has_axis = true;
            return;
        }
    }
    dc_fail(error, "--axis takes packets, cycles or time, not \"%s\"", name);
}

static void take_output_folder(struct dc_call *call, struct dc_error *error, const char *folder)
{
    call->output_folder = folder;
    if (!folder[0])
        dc_fail(error, "-o needs the name of a folder");
}

static void take_rules(struct dc_call *call, struct dc_error *error, const char *path)
{
    if (call->rules_path)
        dc_fail(error, "--rules is given twice: put all rules into one file");
    call->rules_path = path;
}

static const char *file_to_write(struct dc_error *error, const char *flag, const char *path)
{
    if (!basename(path)[0])
        dc_fail(error, "%s needs the name of a file", flag);
    return path;
}

static void take_junit(struct dc_call *call, struct dc_error *error, const char *path)
{
    call->junit_path = file_to_write(error, "--junit", path);
}

static void take_markdown(struct dc_call *call, struct dc_error *error, const char *path)
{
    call->markdown_path = file_to_write(error, "--markdown", path);
}

static void take_page(struct dc_call *call, struct dc_error *error, const char *path)
{
    call->page_path = file_to_write(error, "--html", path);
}

static void take_percentage(struct dc_call *call, struct dc_error *error, const char *text)
{
    char *end = NULL;
    call->fail_above_percent = strtod(text, &end);
    if (end == text || end[*end == '%'] || !isfinite(call->fail_above_percent) ||
        call->fail_above_percent < 0)
        dc_fail(error, "--fail-above takes a percentage, such as 2.5, not \"%s\"", text);
}

static void take_shard(struct dc_call *call, struct dc_error *error, const char *text)
{
    struct dc_shard *shard = &call->shard;
    const char *end = dc_read_number(text, &shard->number, 1, DC_MOST_SHARDS);
    end = end && *end == '/' ? dc_read_number(end + 1, &shard->count, shard->number, DC_MOST_SHARDS)
                             : NULL;
    if (!end || *end)
        dc_fail(error, "--shard takes K/N, with K from 1 to N and N up to %d, not \"%s\"",
                DC_MOST_SHARDS, text);
}

#define QUOTED(text) #text
#define BY_DEFAULT(number) " (default: " QUOTED(number) ")"
#define LOG_OPTION .is_log_option = true
#define SWITCH(field) .switch_offset = offsetof(struct dc_call, field)

const struct dc_flag dc_flags[] = {
    {"output", 'o', "DIR", DC_WRITING,
     "write DIR/<input's file name>/ (default: " DEFAULT_OUTPUT_FOLDER ")", take_output_folder},
    {"to", 0, "LIST", DC_WRITING, "write these of the outputs below, with commas between",
     take_exporters},
    {"axis", 0, "AXIS", DC_WRITING,
     "chart on packets, cycles or time (default: packets; time if merged)", take_axis},
    {"jobs", 'j', "N", DC_PARALLEL, "use N cores (default: all)", LOG_OPTION},
    {"force", 0, NULL, DC_WRITING, "convert what is unchanged too", SWITCH(is_forced)},
    {"shard", 0, "K/N", DC_WRITING, "convert only share K of N, and write no index", take_shard},
    {"quiet", 'q', NULL, DC_WRITING, "tell only of damage and failures", SWITCH(is_quiet)},
    {"json", 0, NULL, DC_PRINTING, "print the result as JSON", SWITCH(wants_json)},
    {"csv", 0, NULL, DC_QUERYING, "print the result as CSV, even on a terminal", SWITCH(wants_csv)},
    {"schema", 0, NULL, DC_QUERYING, "list the tables and their columns, in place of SQL",
     SWITCH(wants_schema)},
    {"follow", 'f', NULL, DC_FOLLOWING, "print rows as they arrive in a growing file or a pipe",
     SWITCH(follows)},
    {"merge", 0, NULL, DC_MERGING, "take all logs as one run, on one clock", LOG_OPTION},
    {"merge-folders", 0, NULL, DC_WRITING, "take the logs of each folder as one run",
     SWITCH(merges_folders)},
    {"offset", 0, "INPUT=SECONDS", DC_MERGING, "say where a log starts in a merged run",
     LOG_OPTION},
    {"rules", 0, "FILE", DC_JUDGING, "exit with 1 if a limit or budget in this CSV file is broken",
     take_rules},
    {"junit", 0, "FILE", DC_JUDGING, "also write the verdicts as JUnit XML", take_junit},
    {"markdown", 0, "FILE", DC_JUDGING,
     "also write the verdicts as Markdown (- is standard output)", take_markdown},
    {"fail-above", 0, "PERCENT", DC_COMPARING, "exit with 1 if something got worse by more",
     take_percentage},
    {"html", 0, "FILE", DC_COMPARING, "also write the result as a page", take_page},
    {"layout", 0, "FILE", DC_READING, "decode log packets as this XML file describes them",
     LOG_OPTION},
    {"message-db", 0, "FILE", DC_READING,
     "take the texts of hashed messages from this .qdb or hash file", LOG_OPTION},
    {"names", 0, "FILE", DC_READING,
     "name event ids and log codes as this CSV file or C header does", LOG_OPTION},
    {"metrics", 0, "FILE", DC_READING, "add the sysMon events, metrics or cores of this CSV file",
     LOG_OPTION},
    {"encoding", 0, "NAME", DC_READING, "read your CSV files, and names in a zip, in this encoding",
     LOG_OPTION},
    {"window", 0, "START:END", DC_READING, "keep these seconds only, or the times A/B in ISO 8601",
     LOG_OPTION},
    {"format", 0, "READER", DC_READING, "use this reader, whatever the input looks like",
     LOG_OPTION},
    {"set", 0, "PLUGIN.NAME=VALUE", DC_READING, "set an option that `diagconv plugins` lists",
     LOG_OPTION},
    {"identities", 0, NULL, DC_READING, "also write subscribers' identities into tables and pages",
     LOG_OPTION},
    {"strict", 0, NULL, DC_READING, "exit with 1 if an input is damaged", LOG_OPTION},
    {"hang-limit", 0, "SECONDS", DC_READING,
     "give up an input that stalls for so long" BY_DEFAULT(DC_HANG_S), LOG_OPTION},
    {"memory-limit", 0, "MB", DC_READING,
     "give up an input that takes more memory" BY_DEFAULT(DC_MEMORY_MB), LOG_OPTION},
    {"expansion-limit", 0, "N", DC_READING,
     "give up a file that unpacks to N times its size" BY_DEFAULT(DC_EXPANSION), LOG_OPTION},
    {"plugin-dir", 0, "DIR", DC_GENERAL, "load the plugins in DIR first", LOG_OPTION},
    {"help", 'h', NULL, DC_GENERAL, "show this text", SWITCH(wants_help)},
    {"version", 'V', NULL, DC_GENERAL, "show the version", SWITCH(wants_version)},
    {0},
};

const size_t dc_flag_count = DC_COUNT(dc_flags) - 1;
