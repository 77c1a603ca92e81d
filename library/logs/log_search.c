#include "log_search.h"

#include "log_list.h"
#include "process.h"

#define ASKING_INTERVAL_S 0.05

/* These stand for the contexts of the runner's files. Behind the files of each operand comes one
 * that is never opened, and that only marks their end. */
static char named_file, end_of_operand, end_of_repeated_operand;

static bool give_merged_files(struct dc_client *client, struct dc_job_file *file)
{
    struct dc_log_search *search = (struct dc_log_search *)client;
    *file = (struct dc_job_file){dc_merged_input(search->merged_files), .context = &named_file};
    return !search->given_count++;
}

static int compare_folders(const struct dc_listed *a, const struct dc_listed *b)
{
    return strcmp(dc_path("%.*s", (int)(basename(a->name) - a->name), a->name).text,
                  dc_path("%.*s", (int)(basename(b->name) - b->name), b->name).text);
}

static int compare_places(const void *first, const void *second)
{
    const struct dc_listed *a = first;
    const struct dc_listed *b = second;
    int by_folder = compare_folders(a, b);
    return by_folder ? by_folder : strcmp(a->name, b->name);
}

/* Returns false if the operand repeats an earlier one. */
static bool list_operand(struct dc_log_search *search, const char *operand)
{
    dc_log_list_free(&search->files);
    if (search->repeats_files)
        dc_map_clear(&search->seen);
    search->given_count = 0;
    bool is_new = search->listed_files ||
                  dc_list_operand(&search->files, search->error, &search->seen, operand);
    if (search->merges_folders && search->files.count && !search->error->failed)
        qsort(search->files.entries, search->files.count, sizeof(struct dc_listed), compare_places);
    return is_new;
}

/* It bears the operand's name, as only its runs are told of. */
static struct dc_job_input next_folder(struct dc_log_search *search, const char *operand)
{
    struct dc_listed *first = &search->files.entries[search->given_count];
    size_t count = 0;
    for (; search->given_count < search->files.count && !compare_folders(first, first + count);
         count++)
        search->given_count++;
    return (struct dc_job_input){operand, .files = {first, count}};
}

static bool give_file(struct dc_client *client, struct dc_job_file *file)
{
    struct dc_log_search *search = (struct dc_log_search *)client;
    const struct dc_log_list *files = search->listed_files ? search->listed_files : &search->files;
    if (search->listed_count == search->operand_count)
        return false;
    const char *operand = search->operands[search->listed_count];
    bool is_new = search->is_listed || list_operand(search, operand);
    search->is_listed = search->given_count < files->count;
    if (!search->is_listed) {
        *file =
            (struct dc_job_file){{operand, .kind = DC_NO_FILE, .cause = "it holds no log"},
                                 .context = is_new ? &end_of_operand : &end_of_repeated_operand};
        search->listed_count++;
    } else if (search->merges_folders) {
        *file = (struct dc_job_file){next_folder(search, operand)};
    } else {
        const struct dc_listed *listed = &files->entries[search->given_count++];
        *file = (struct dc_job_file){{listed->name, .cause = listed->cause},
                                     .context = listed->is_named ? &named_file : NULL};
    }
    return !search->error->failed;
}

bool dc_log_search_goes_on(struct dc_log_search *search)
{
    if (search->goes_on && !search->error->failed &&
        dc_steady_seconds() - search->asked_at_s >= ASKING_INTERVAL_S) {
        search->asked_at_s = dc_steady_seconds();
        if (!search->goes_on(search->context))
            dc_fail(search->error, DC_INTERRUPTED);
    }
    return !search->error->failed;
}

static bool goes_on(struct dc_client *client)
{
    return dc_log_search_goes_on((struct dc_log_search *)client);
}

void dc_log_search_begin(struct dc_log_search *search, const struct dc_job *given)
{
    struct dc_job job = *given;
    job.scope = search->merges_folders ? DC_EACH_FOLDER : DC_EACH_LOG;
    search->merged_files = job.merged_files;
    search->client.next_file = job.merged_files ? give_merged_files : give_file;
    if (search->goes_on)
        search->client.goes_on = goes_on;
    dc_runner_begin(search->runner, &job, &search->client);
}

static bool is_worth_giving(const struct dc_log_search *search, const struct dc_result *result)
{
    enum dc_find_kind kind = result->outcome.kind;
    if (result->context == &end_of_operand)
        return !search->has_result;
    if (kind != DC_STREAM)
        return kind == DC_UNREADABLE || kind == DC_DAMAGED_ARCHIVE;
    bool has_no_reader = result->model.is_no_log && (!result->model.format || result->input.is_run);
    /* What cannot be unpacked may well have been a log. */
    return !has_no_reader || result->outcome.is_damaged ||
           (result->context == &named_file && !result->input.is_member);
}

struct dc_result *dc_log_search_next(struct dc_log_search *search)
{
    for (;;) {
        search->operand += search->ends_operand;
        search->has_result &= !search->ends_operand;
        struct dc_result *result = dc_runner_next(search->runner);
        if (!result || search->error->failed)
            return NULL;
        search->ends_operand =
            result->context == &end_of_operand || result->context == &end_of_repeated_operand;
        if (is_worth_giving(search, result)) {
            search->has_result = true;
            return result;
        }
    }
}

void dc_log_search_close(struct dc_log_search *search)
{
    dc_log_list_free(&search->files);
    dc_map_clear(&search->seen);
}
