#include "log_list.h"

#include "file_status.h"
#include "folder.h"
#include "own_files.h"
#include "path.h"
#include "text.h"

#include <errno.h>
#include <stdlib.h>

void dc_log_list_add(struct dc_log_list *list, struct dc_error *error, const char *name,
                     const char *cause, bool is_named)
{
    struct dc_listed *entries =
        dc_grow(error, list->entries, &list->capacity, list->count + 1, sizeof *entries);
    if (!entries)
        return;
    list->entries = entries;
    entries[list->count++] = (struct dc_listed){
        dc_copy_text(error, name), cause ? dc_copy_text(error, cause) : NULL, is_named};
}

void dc_log_list_free(struct dc_log_list *list)
{
    for (size_t index = 0; index < list->count; index++) {
        free(list->entries[index].name);
        free(list->entries[index].cause);
    }
    free(list->entries);
    *list = (struct dc_log_list){0};
}

struct file_search {
    struct dc_log_list *list;
    struct dc_error *error;
    struct dc_map *seen; /* by their ids */
    bool is_shallow;
};

static bool is_new(struct file_search *search, struct dc_file_id id)
{
    return !dc_map_find(search->seen, &id, sizeof id) &&
           dc_allocated(search->error, dc_map_add(search->seen, &id, sizeof id, 0));
}

/* NOLINTNEXTLINE(misc-no-recursion): PATH_MAX bounds it */
static void add_folder(struct file_search *search, const char *folder)
{
    struct dc_listing listing;
    if (!dc_list_whole_folder(&listing, folder))
        dc_log_list_add(search->list, search->error, folder,
                        dc_path("cannot open it: %s", strerror(errno)).text, false);
    struct dc_own_files own = dc_own_files_in(folder);
    for (size_t index = 0; index < listing.count && !search->error->failed; index++) {
        const char *name = listing.names[index];
        char *path = dc_format(search->error, "%s%s%s", folder, dc_slash_after(folder), name);
        if (path && !dc_is_own_file(&own, name)) {
            const struct dc_file_status file = dc_file_status(path);
            if (file.is_folder && !search->is_shallow && !dc_is_link(path))
                add_folder(search, path);
            else if (file.is_file && is_new(search, file.id))
                dc_log_list_add(search->list, search->error, path, NULL, false);
        }
        free(path);
    }
    dc_own_files_free(&own);
    dc_listing_free(&listing);
}

bool dc_list_operand(struct dc_log_list *list, struct dc_error *error, struct dc_map *seen,
                     const char *operand)
{
    struct file_search search = {list, error, seen};
    const struct dc_file_status file = dc_file_status(operand);
    bool exists = strcmp(operand, "-") != 0 && file.exists;
    if (exists && !is_new(&search, file.id))
        return false;
    if (exists && file.is_folder)
        add_folder(&search, operand);
    else
        dc_log_list_add(list, error, operand, NULL, true);
    return true;
}

bool dc_list_files(struct dc_log_list *list, struct dc_error *error, char *const *operands,
                   size_t operand_count)
{
    struct dc_map seen = {0};
    for (size_t index = 0; index < operand_count; index++)
        dc_list_operand(list, error, &seen, operands[index]);
    dc_map_clear(&seen);
    return !error->failed;
}

bool dc_list_files_within(struct dc_log_list *list, struct dc_error *error, const char *folder)
{
    struct dc_map seen = {0};
    add_folder(&(struct file_search){list, error, &seen, .is_shallow = true}, folder);
    dc_map_clear(&seen);
    return !error->failed;
}
