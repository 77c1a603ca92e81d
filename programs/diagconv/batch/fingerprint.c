#include "fingerprint.h"

#include "file_facts.h"
#include "file_status.h"
#include "imprints.h"
#include "layout_files.h"
#include "process.h"

static void add_text(dc_digest *digest, const char *text)
{
    dc_digest_add(digest, text, strlen(text) + 1);
}

static void add_file(void *digest, const char *path)
{
    const struct dc_file_status file = dc_file_status(path);
    if (file.is_file)
        add_text(digest,
                 dc_imprint_of_start(&(struct dc_error){0}, path, UINT64_MAX).digest.digits);
    else if (dc_is_stream(path)) /* it cannot be read twice, and is never the same */
        dc_digest_add(digest, &file.touched_ns, sizeof file.touched_ns);
}

/* Only a plugin knows which of its options name files, so each line of a value is tried. */
static void add_assignment(dc_digest *digest, const char *assignment)
{
    add_text(digest, assignment);
    for (const char *line = strchr(assignment, '='); line; line = strchr(line, '\n')) {
        line++;
        add_file(digest, dc_path("%.*s", (int)strcspn(line, "\n"), line).text);
    }
}

static bool is_for_plugins(const char *variable)
{
    return strstr(variable, "DIAGCONV_") == variable &&
           strstr(variable, "DIAGCONV_PLUGIN_PATH=") != variable;
}

static struct dc_hash_text digest_of_options(const struct dc_batch_order *batch,
                                             struct dc_error *error)
{
    const struct dc_job *job = batch->job;
    dc_digest *digest = dc_digest_start(error);
    add_file(digest, dc_own_program().text);
    add_file(digest, dc_worker_program(dc_install_prefix().text).text);
    for (size_t index = 0; index < job->plugins->count; index++)
        add_file(digest, job->plugins->libraries[index].path);
    dc_visit_layout_files(error, ".", add_file, digest);
    dc_visit_layout_files(error, DC_OPTIONAL_LAYOUTS, add_file, digest);
    add_text(digest, dc_axis_name(job->axis));
    add_text(digest, job->reader ? job->reader->name : "");
    add_text(digest, job->encoding);
    const bool flags[] = {batch->merges_folders, job->wants_identities, job->is_window_dated};
    dc_digest_add(digest, flags, sizeof flags);
    dc_digest_add(digest, &job->window, sizeof job->window);
    for (size_t index = 0; index < job->settings.count; index++)
        add_assignment(digest, job->settings.assignments[index]);
    for (size_t index = 0; index < job->offset_count; index++) {
        add_text(digest, job->offsets[index].input);
        dc_digest_add(digest, &job->offsets[index].start_ns, sizeof(int64_t));
    }
    for (char *const *variable = dc_environment(); *variable; variable++) {
        if (is_for_plugins(*variable))
            add_assignment(digest, *variable);
    }
    for (size_t index = 0; job->names && index < job->names->count; index++) {
        const struct dc_name *name = &job->names->entries[index];
        dc_digest_add(digest, &name->id, sizeof name->id);
        add_text(digest, name->text);
    }
    return dc_digest_end(digest);
}

void dc_take_fingerprints(struct dc_batch_run *run, struct dc_error *error)
{
    const struct dc_job *job = run->batch->job;
    run->fingerprint = run->options = digest_of_options(run->batch, error);
    for (size_t index = 0; index < job->exporter_count; index++)
        run->fingerprint = dc_name_digest(
            dc_path("%s %s", run->fingerprint.digits, job->exporters[index]->name).text);
}
