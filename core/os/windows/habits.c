#include "habits.h"

#include "file_status.h"
#include "folder.h"
#include "system.h"
#include "wildcards.h"

#include <ctype.h>
#include <shellapi.h>

/* They last as long as the program. */
struct words {
    char **items;
    size_t count;
};

static void add_word(struct words *words, const char *word)
{
    words->items = reallocarray(words->items, words->count + 2, sizeof *words->items);
    if (!words->items || !(words->items[words->count++] = strdup(word)))
        abort();
    words->items[words->count] = NULL;
}

/* Adds the paths that fit. The first `done` bytes of the path are no pattern any more. */
/* NOLINTNEXTLINE(misc-no-recursion): PATH_MAX bounds it */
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
    struct dc_path pattern = dc_path("%.*s", (int)(end - start), start);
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

char *dc_typed_path(char *word)
{
    /* No name holds a quote. One at the end is what Windows makes of the last two signs of "a b\".
     */
    for (char *at = word; *at; at++) {
        if (*at == '\\' || (*at == '"' && !at[1]))
            *at = '/';
    }
    /* Z:run.dlf is in the working folder of that drive, and its name is run.dlf. */
    if (isalpha((unsigned char)word[0]) && word[1] == ':' && word[2] != '/' &&
        asprintf(&word, "%.2s./%s", word, word + 2) < 0)
        abort();
    return word;
}

void dc_expand_typed_paths(char ***words, size_t *count, size_t first)
{
    static const char long_prefix[] = "//?/";
    struct words expanded = {0};
    for (size_t index = 0; index < *count; index++) {
        const char *word = index < first ? (*words)[index] : dc_typed_path((*words)[index]);
        size_t prefix = strstr(word, long_prefix) == word ? strlen(long_prefix) : 0;
        size_t count_before = expanded.count;
        if (index >= first && strpbrk(word + prefix, "*?"))
            expand(&expanded, word, prefix);
        if (expanded.count == count_before)
            add_word(&expanded, word);
    }
    *words = expanded.items;
    *count = expanded.count;
}

/* Explorer passes whole paths, and no command is one. */
bool dc_were_dropped(int count, char **arguments)
{
    for (int index = 1; index < count; index++) {
        const char *path = arguments[index];
        if (!dc_matches_wildcards("?:*", path) && !dc_matches_wildcards("\\\\*", path))
            return false;
    }
    return count > 1;
}

/* The shell's DLL is loaded only here, as it brings all of the desktop's DLLs with it. */
static void open_page(const char *page)
{
    FARPROC found = GetProcAddress(LoadLibraryW(L"shell32.dll"), "ShellExecuteW");
    __typeof__(&ShellExecuteW) execute = (__typeof__(execute))(void (*)(void))found;
    if (execute)
        execute(NULL, NULL, dc_wide_path(page).text, NULL, NULL, SW_SHOWNORMAL);
}

void dc_show_outcome(const char *page, bool has_messages)
{
    if (page[0])
        open_page(page);
    bool closes_with_us = GetConsoleProcessList(&(DWORD){0}, 1) == 1;
    if (has_messages && closes_with_us) {
        fputs("Press Enter to close this window.\n", stderr);
        getchar();
    }
}

/* These name devices in every folder, and with any extension. */
static bool is_reserved(const char *name)
{
    static const char *const devices[] = {"con", "conin$", "conout$", "prn", "aux", "nul"};
    int length = (int)strcspn(name, ".");
    while (length && name[length - 1] == ' ')
        length--;
    const struct dc_path stem = dc_path("%.*s", length, name);
    bool is_device =
        (dc_matches_wildcards("com?", stem.text) || dc_matches_wildcards("lpt?", stem.text)) &&
        strstr("0123456789¹²³", stem.text + strlen("com"));
    for (size_t index = 0; index < ARRAYSIZE(devices); index++)
        is_device |= _stricmp(devices[index], stem.text) == 0;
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
