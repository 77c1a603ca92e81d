#include "access.h"

#include "folder.h"
#include "path.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

void dc_access_narrow(struct dc_access *access, const char *path)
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

/* NOLINTNEXTLINE(misc-no-recursion): PATH_MAX bounds it */
void dc_access_apply(struct dc_access access, const char *path)
{
    struct stat file;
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
    dc_access_narrow(&access, replaced);
    if (stat(replaced, &file) == 0 && S_ISREG(file.st_mode))
        access.denied |= ~file.st_mode & DEFFILEMODE;
    dc_access_apply(access, path);
}
