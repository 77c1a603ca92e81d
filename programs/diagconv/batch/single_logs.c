#include "single_logs.h"

#include "merge/merge.h"
#include "state.h"

static struct dc_path name_and_size(const json_t *file)
{
    return dc_path("%s %llu", basename(dc_text_in(file, "input")),
                   (unsigned long long)dc_count_in(file, "bytes"));
}

static const char **find(const struct dc_single_logs *singles, const json_t *file)
{
    struct dc_path key = name_and_size(file);
    return dc_map_find(&singles->inputs, key.text, strlen(key.text));
}

void dc_single_logs_add(struct dc_single_logs *singles, const json_t *cached, const char *input)
{
    const json_t *manifest = json_object_get(cached, "manifest");
    if (!manifest || json_object_get(cached, "is_run") || find(singles, manifest))
        return;
    struct dc_path key = name_and_size(manifest);
    const char **kept = dc_map_add(&singles->inputs, key.text, strlen(key.text), sizeof *kept);
    if (kept)
        *kept = input;
}

static const char *single_log_in_run(const struct dc_single_logs *singles, const json_t *manifest)
{
    const json_t *logs = json_object_get(manifest, "inputs");
    for (size_t log = 0; log < json_array_size(logs); log++) {
        const json_t *parts = json_object_get(json_array_get(logs, log), "parts");
        for (size_t part = 0; part < json_array_size(parts); part++) {
            const char **known = find(singles, json_array_get(parts, part));
            if (known)
                return *known;
        }
    }
    return NULL;
}

void dc_single_logs_settle(const struct dc_single_logs *singles, const char *output,
                           struct dc_indexed *entries, size_t count)
{
    for (struct dc_indexed *entry = entries; entry < entries + count; entry++) {
        if (!strstr(basename(entry->folder), DC_MERGED_NAME) || entry->counted_as)
            continue;
        json_t *cached = dc_state_load(output, "inputs", entry->key);
        entry->counted_as = single_log_in_run(singles, json_object_get(cached, "manifest"));
        json_decref(cached);
    }
}

void dc_single_logs_free(struct dc_single_logs *singles)
{
    dc_map_clear(&singles->inputs);
}
