#include "manifest.h"

#include "folder.h"
#include "number.h"
#include "text.h"

#include <errno.h>
#include <stdlib.h>

/* Fields may be added without changing this. */
enum { MANIFEST_VERSION = 1 };
/* A larger file of that name belongs to another program, and is not worth parsing. */
json_t *dc_json_text(const char *raw)
{
    size_t length = strlen(raw);
    char *escaped = malloc(length * DC_ESCAPE_GROWTH + 1);
    json_t *string = escaped ? json_stringn(escaped, dc_text_escape(escaped, raw, length)) : NULL;
    free(escaped);
    return string;
}

static json_t *utc(struct dc_interval range, int64_t microseconds)
{
    char buffer[DC_NUMBER_BYTES];
    if (range.first > range.last)
        return json_null();
    return json_stringn(buffer, (size_t)(dc_put_utc(buffer, microseconds) - buffer));
}

static json_t *time_range(const struct dc_model *model)
{
    struct dc_interval time = model->time_ns;
    if (time.first > time.last)
        return json_null();
    return json_pack("{so so sf}", "first_utc", utc(model->utc_us, model->utc_us.first), "last_utc",
                     utc(model->utc_us, model->utc_us.last), "duration_s",
                     (double)((uint64_t)time.last - (uint64_t)time.first) / 1e9);
}

json_t *dc_json_with_item(json_t *array, json_t *item)
{
    if (json_array_append_new(array, item) == 0)
        return array;
    json_decref(array);
    return NULL;
}

json_t *dc_json_with_field(json_t *object, const char *key, json_t *value)
{
    if (json_object_set_new(object, key, value) == 0)
        return object;
    json_decref(object);
    return NULL;
}

static json_t *tables(const struct dc_model *model)
{
    json_t *object = json_object();
    for (size_t index = 0; index < model->table_count; index++) {
        const struct dc_table *table = model->tables[index];
        object = dc_json_with_field(object, table->name,
                                    json_pack("{ss sI}", "kind", dc_kind_name(table->kind), "rows",
                                              (json_int_t)table->rows));
    }
    return object;
}

static json_t *problem(const struct dc_tally *tally)
{
    json_t *offsets = json_array();
    for (size_t index = 0; index < tally->offset_count; index++)
        offsets = dc_json_with_item(offsets, json_integer((json_int_t)tally->offsets[index]));
    return json_pack("{ss sI sI sI so so}", "kind", tally->kind, "count", (json_int_t)tally->count,
                     "offset", (json_int_t)tally->offsets[0], "bytes", (json_int_t)tally->bytes,
                     "first_offsets", offsets, "meaning", dc_json_text(tally->meaning));
}

static json_t *problems(const struct dc_problems *all, bool harmless)
{
    json_t *array = json_array();
    for (size_t index = 0; index < all->count; index++) {
        if (all->tallies[index].harmless == harmless)
            array = dc_json_with_item(array, problem(&all->tallies[index]));
    }
    return array;
}

static json_t *seconds_or_null(int64_t nanoseconds)
{
    bool is_open = nanoseconds == INT64_MIN || nanoseconds == INT64_MAX;
    return is_open ? json_null() : json_real((double)nanoseconds / 1e9);
}

static json_t *parts(const struct dc_merged_log *log)
{
    json_t *array = json_array();
    for (size_t index = 0; index < log->part_count; index++) {
        const struct dc_log_part *part = &log->parts[index];
        uint64_t end = index + 1 < log->part_count ? part[1].offset : log->bytes;
        array = dc_json_with_item(
            array, json_pack("{so sI sI sb}", "input", dc_json_text(part->name), "offset",
                             (json_int_t)part->offset, "bytes", (json_int_t)(end - part->offset),
                             "follows_gap", part->follows_gap));
    }
    return array;
}

static json_t *merged_log(const struct dc_merged_log *log)
{
    if (log->failure)
        return json_pack("{so so}", "input", dc_json_text(log->name), "left_out",
                         dc_json_text(log->failure));
    bool has_time = log->time_ns.first <= log->time_ns.last;
    return json_pack("{so ss sI ss so so so so so}", "input", dc_json_text(log->name), "format",
                     log->format, "bytes", (json_int_t)log->bytes, "clock", log->clock, "start_s",
                     seconds_or_null(has_time ? log->start_ns : INT64_MIN), "end_s",
                     seconds_or_null(log->time_ns.last), "parts", parts(log), "problems",
                     problems(&log->problems, false), "notes", problems(&log->problems, true));
}

static json_t *merged_logs(const struct dc_model *model)
{
    json_t *array = json_array();
    for (size_t index = 0; index < model->log_count; index++)
        array = dc_json_with_item(array, merged_log(&model->logs[index]));
    return array;
}

json_t *dc_manifest_of(struct dc_model *model)
{
    json_t *manifest =
        json_pack("{si ss so ss sI so s{so so} so so so}", "diagconv_manifest", MANIFEST_VERSION,
                  "version", DC_VERSION, "input", dc_json_text(model->input), "format",
                  model->format, "bytes", (json_int_t)model->input_bytes, "time_range",
                  time_range(model), "window", "start_s", seconds_or_null(model->window.first),
                  "end_s", seconds_or_null(model->window.last), "tables", tables(model), "problems",
                  problems(&model->problems, false), "notes", problems(&model->problems, true));
    if (model->log_count)
        manifest = dc_json_with_field(manifest, "inputs", merged_logs(model));
    if (!manifest)
        dc_fail(&model->error, "out of memory");
    return manifest;
}

bool dc_json_print(const json_t *value, FILE *stream, size_t flags)
{
    char *text = json_dumps(value, flags);
    bool is_printed = text && fputs(text, stream) != EOF && fputc('\n', stream) != EOF;
    free(text);
    return is_printed;
}

bool dc_json_save(const json_t *value, const char *path)
{
    FILE *file = fopen(path, "we");
    bool is_printed = file && dc_json_print(value, file, JSON_COMPACT | JSON_REAL_PRECISION(15));
    return file && fclose(file) == 0 && is_printed;
}

bool dc_manifest_print(const json_t *manifest, FILE *stream)
{
    return dc_json_print(manifest, stream, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
}

void dc_manifest_add_file(json_t *manifest, struct dc_error *error, const char *name)
{
    json_t *files = json_object_get(manifest, "files");
    size_t place = json_array_size(files);
    while (place && strcmp(json_string_value(json_array_get(files, place - 1)), name) > 0)
        place--;
    if (json_array_insert_new(files, place, json_string(name)) != 0)
        dc_fail(error, "cannot list %s in " DC_MANIFEST_NAME ": out of memory, or no UTF-8", name);
}

bool dc_manifest_write(const json_t *manifest, struct dc_error *error, const char *path)
{
    FILE *file = error->failed ? NULL : fopen(path, "wxe");
    bool written = file && dc_manifest_print(manifest, file);
    if ((file && fclose(file) != 0) || !written)
        dc_fail(error, "cannot write " DC_MANIFEST_NAME ": %s", strerror(errno));
    return !error->failed;
}
