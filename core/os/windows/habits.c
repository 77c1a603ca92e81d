#include "habits.h"

#include "file_status.h"
#include "folder.h"
#include "system.h"
#include "wildcards.h"

#include <shellapi.h>

/* They last as long as the program. */
struct words {
    char **items;
    int count;
};

static void add_word(struct words *words, const char *word)
{
    words->items = reallocarray(words->items, (size_t)words->count + 2, sizeof *words->items);
    if (!words->items || !(words->items[words->count++] = strdup(word)))
        abort();
    words->items[words->count] = NULL;
}

/* Adds the paths that fit. The first `done` bytes of the path are no pattern any more. */
static void expand(struct words *words, const char *path, size_t done)
{
    const char *wildcard = strpbrk(path + done, "*?");
    if (!wildcard) {
        if (dc_file_status(path).exists)
            add_word(words, path);
        return;
    }
    const char *slash = memrchr(path, '/', (size_t)(wildcard - path));
    const char *start = slash ? slash + 1 : path;
    const char *end = strchrnul(wildcard, '/');
    struct dc_path pattern = {""}; /* in which a bracket is only a bracket, as in all of Windows */
    for (const char *at = start; at < end; at++)
        pattern = dc_path(*at == '[' ? "%s[%c]" : "%s%c", pattern.text, *at);
    if (strcmp(pattern.text, "*.*") == 0)
        pattern = dc_path("*"); /* on Windows, it also fits a name with no dot */
    struct dc_listing listing;
    dc_list_folder(&listing, dc_path("%.*s.", (int)(start - path), path).text);
    for (size_t index = 0; index < listing.count; index++) {
        const struct dc_path found =
            dc_path("%.*s%s", (int)(start - path), path, listing.names[index]);
        if (dc_matches_wildcards(pattern.text, listing.names[index]))
            expand(words, dc_path("%s%s", found.text, end).text, strlen(found.text));
    }
    dc_listing_free(&listing);
}

void dc_complete_arguments(int *count, char ***arguments)
{
    struct words words = {0};
    for (int index = 0; index < *count; index++) {
        char *word = (*arguments)[index];
        bool is_path = word[strcspn(word, "\\'\"")] == '\\';
        for (char *at = word; is_path && (at = strchr(at, '\\'));)
            *at = '/';
        int count_before = words.count;
        if (strpbrk(word, "*?"))
            expand(&words, word, 0);
        if (words.count == count_before)
            add_word(&words, word);
    }
    *count = words.count;
    *arguments = words.items;
}

/* Explorer passes whole paths, and no command is one. */
bool dc_were_dropped(int count, char **arguments)
{
    for (int index = 1; index < count; index++) {
        const char *path = arguments[index];
        if (!dc_matches_wildcards("[a-z]:/*", path) && !dc_matches_wildcards("//*", path))
            return false;
    }
    return count > 1;
}

void dc_show_outcome(const char *page, bool has_messages)
{
    if (page[0])
        ShellExecuteW(NULL, NULL, dc_wide_path(page).text, NULL, NULL, SW_SHOWNORMAL);
    bool closes_with_us = GetConsoleProcessList(&(DWORD){0}, 1) == 1;
    if (has_messages && closes_with_us) {
        fputs("Press Enter to close this window.\n", stderr);
        getchar();
    }
}

/* These name devices in every folder, and with any extension. */
static bool is_reserved(const char *name)
{
    static const char *const devices[] = {"con",
                                          "conin$",
                                          "conout$",
                                          "prn",
                                          "aux",
                                          "nul",
                                          "com[0-9]",
                                          "lpt[0-9]",
                                          "com\xC2[\xB9\xB2\xB3]",
                                          "lpt\xC2[\xB9\xB2\xB3]"};
    int length = (int)strcspn(name, ".");
    while (length && name[length - 1] == ' ')
        length--;
    bool is_device = false;
    for (size_t index = 0; index < ARRAYSIZE(devices); index++)
        is_device |= dc_matches_wildcards(devices[index], dc_path("%.*s", length, name).text);
    return is_device;
}

void dc_make_name_safe(char *name)
{
    for (char *at = name; *at; at++) {
        if (strchr("<>:\"|?*", *at) || (!at[1] && strchr(". ", *at)))
            *at = '_';
    }
    if (is_reserved(name)) {
        memmove(name + 1, name, strlen(name) + 1);
        name[0] = '_';
    }
}

struct dc_path dc_native_path(const char *path)
{
    struct dc_path native = {""};
    WideCharToMultiByte(CP_UTF8, 0, dc_wide_path(path).text, -1, native.text, PATH_MAX, NULL, NULL);
    return native;
}

int dc_errno_of(int code)
{
    SetLastError((DWORD)code);
    dc_succeeded(FALSE);
    return errno;
}

const char dc_sqlite_files_without_locks[] = "win32-longpath-none";
