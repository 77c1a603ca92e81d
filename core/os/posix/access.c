#include "access.h"

#include "folder.h"
#include "path.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void narrow_to_file(struct dc_access *access, const char *path)
{
    struct stat file;
    if ((strcmp(path, "-") == 0 ? fstat(STDIN_FILENO, &file) : stat(path, &file)) != 0)
        return;
    if (!(file.st_mode & S_IRGRP)) {
        access->denied |= S_IRWXG | S_IRWXO;
    } else if (!(file.st_mode & S_IROTH)) {
        bool has_two_groups = access->is_for_a_group && access->group != file.st_gid;
        access->denied |= S_IRWXO | (has_two_groups ? S_IRWXG : 0);
        access->is_for_a_group = true;
        access->group = file.st_gid;
    }
}

/* Shortens an absolute path to that of its folder. Returns false once that would be the root. */
static bool go_up(struct dc_path *path, struct stat *folder)
{
    char *slash = strrchr(path->text, '/');
    if (!slash)
        return false;
    *slash = '\0';
    return stat(path->text, folder) == 0;
}

static struct dc_file_id id_of(const struct stat *file)
{
    return (struct dc_file_id){file->st_dev, file->st_ino};
}

static void narrow_to_folders(struct dc_access *access, const char *path)
{
    struct dc_path above = dc_resolved_path(strcmp(path, "-") == 0 ? "/dev/stdin" : path);
    struct dc_file_id innermost = {0};
    uint64_t denied = 0;
    for (struct stat folder; go_up(&above, &folder);) {
        if (folder.st_mode & S_IXOTH)
            continue;
        innermost = denied ? innermost : id_of(&folder);
        bool admits_our_group = (folder.st_mode & S_IXGRP) && folder.st_gid == getegid();
        denied |= S_IRWXO | (admits_our_group ? 0U : S_IRWXG);
    }
    if (!denied)
        return;
    if (access->denied_outside && !dc_is_same_file(innermost, access->closed_folder))
        access->denied |= access->denied_outside;
    access->denied_outside = denied;
    access->closed_folder = innermost;
}

void dc_access_narrow(struct dc_access *access, const char *path)
{
    narrow_to_file(access, path);
    narrow_to_folders(access, path);
}

static bool lies_within(const char *path, struct dc_file_id closed_folder)
{
    struct dc_path above = dc_resolved_path(path);
    for (struct stat folder; go_up(&above, &folder);) {
        if (dc_is_same_file(id_of(&folder), closed_folder))
            return true;
    }
    return false;
}

/* NOLINTNEXTLINE(misc-no-recursion): PATH_MAX bounds it */
void dc_access_apply(struct dc_access access, const char *path)
{
    struct stat file;
    if (access.denied_outside && !lies_within(path, access.closed_folder))
        access.denied |= access.denied_outside;
    access.denied_outside = 0;
    if (!access.denied || lstat(path, &file) != 0 || S_ISLNK(file.st_mode))
        return;
    mode_t mode = file.st_mode & ALLPERMS & ~(mode_t)access.denied;
    if (access.is_for_a_group && (mode & S_IRWXG) && file.st_gid != access.group &&
        chown(path, (uid_t)-1, (gid_t)access.group) != 0)
        mode &= ~(mode_t)S_IRWXG;
    chmod(path, mode);
    if (!S_ISDIR(file.st_mode))
        return;
    struct dc_listing listing;
    dc_list_folder(&listing, path);
    for (size_t index = 0; index < listing.count; index++)
        dc_access_apply(access, dc_path("%s/%s", path, listing.names[index]).text);
    dc_listing_free(&listing);
}

void dc_access_inherit(const char *path, const char *replaced)
{
    struct dc_access access = {0};
    struct stat file;
    narrow_to_file(&access, replaced);
    if (stat(replaced, &file) == 0 && S_ISREG(file.st_mode))
        access.denied |= ~file.st_mode & DEFFILEMODE;
    dc_access_apply(access, path);
}
