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

/* NOLINTNEXTLINE(misc-no-recursion): PATH_MAX bounds it */
void dc_walk_folder(struct dc_folder_walk *walk, const char *folder)
{
    struct dc_listing listing;
    bool has_file = false;
    if (!dc_list_whole_folder(&listing, folder))
        walk->visit(walk, folder, DC_ENTRY_CLOSED_FOLDER, (struct dc_file_status){0});
    struct dc_own_files own = dc_own_files_in(folder);
    for (size_t index = 0; index < listing.count && !walk->error->failed; index++) {
        const char *name = listing.names[index];
        char *path = dc_format(walk->error, "%s%s%s", folder, dc_slash_after(folder), name);
        if (path && !dc_is_own_file(&own, name)) {
            const bool is_link = dc_is_link(path);
            const struct dc_file_status file = dc_file_status(path);
            const enum dc_entry_kind other =
                file.exists || is_link ? DC_ENTRY_OTHER : DC_ENTRY_UNKNOWN;
            has_file |= file.is_file;
            if (!file.is_folder || is_link)
                walk->visit(walk, path, file.is_file ? DC_ENTRY_FILE : other, file);
            else if (!walk->is_shallow)
                dc_walk_folder(walk, path);
        }
        free(path);
    }
    if (has_file)
        walk->visit(walk, folder, DC_ENTRY_FOLDER_OF_FILES, (struct dc_file_status){0});
    dc_own_files_free(&own);
    dc_listing_free(&listing);
}

struct file_search {
    struct dc_folder_walk walk;
    struct dc_log_list *list;
    struct dc_map *seen; /* by their ids */
};

static bool is_new(struct file_search *search, struct dc_file_id id)
{
    return !dc_map_find(search->seen, &id, sizeof id) &&
           dc_allocated(search->walk.error, dc_map_add(search->seen, &id, sizeof id, 0));
}

static void add_entry(struct dc_folder_walk *walk, const char *path, enum dc_entry_kind kind,
                      struct dc_file_status file)
{
    struct file_search *search = (struct file_search *)walk;
    if (kind == DC_ENTRY_CLOSED_FOLDER)
        dc_log_list_add(search->list, walk->error, path,
                        dc_path("cannot open it: %s", strerror(errno)).text, false);
    else if (kind == DC_ENTRY_FILE && is_new(search, file.id))
        dc_log_list_add(search->list, walk->error, path, NULL, false);
}

bool dc_list_operand(struct dc_log_list *list, struct dc_error *error, struct dc_map *seen,
                     const char *operand)
{
    struct file_search search = {{add_entry, error}, list, seen};
    const struct dc_file_status file = dc_file_status(operand);
    bool exists = strcmp(operand, "-") != 0 && file.exists;
    if (exists && !is_new(&search, file.id))
        return false;
    if (exists && file.is_folder)
        dc_walk_folder(&search.walk, operand);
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
    struct file_search search = {{add_entry, error, .is_shallow = true}, list, &seen};
    dc_walk_folder(&search.walk, folder);
    dc_map_clear(&seen);
    return !error->failed;
}
