#include "naming.h"

#include "habits.h"
#include "text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

/* They leave room for a number and for the files, within what file systems take. */
enum { MOST_NAME_BYTES = 240, DEEP_PATH_BYTES = 2000, DEEP_NAME_BYTES = 64, NUMBER_BYTES = 12 };

struct taken {
    bool is_input;        /* else a folder of inputs, which can be shared */
    unsigned last_number; /* that was tried for this name */
};

struct dc_hash dc_folder_hash(struct dc_error *error, const char *folder)
{
    utf8proc_uint8_t *folded = NULL;
    utf8proc_ssize_t length =
        utf8proc_map((const utf8proc_uint8_t *)folder, 0, &folded,
                     UTF8PROC_NULLTERM | UTF8PROC_STABLE | UTF8PROC_COMPOSE | UTF8PROC_CASEFOLD);
    if (length < 0)
        dc_fail(error, "out of memory");
    struct dc_hash hash = dc_hash_of(folded, length < 0 ? 0 : (size_t)length);
    free(folded);
    return hash;
}

/* Returns whoever has the folder already, or else takes it. */
static struct taken *try_taking(struct dc_naming *naming, struct dc_error *error,
                                const char *folder, bool is_input)
{
    const struct dc_hash hash = dc_folder_hash(error, folder);
    struct taken *found = dc_map_find(&naming->taken, &hash, sizeof hash);
    if (found)
        return is_input || found->is_input ? found : NULL;
    struct taken *own =
        dc_allocated(error, dc_map_add(&naming->taken, &hash, sizeof hash, sizeof *own));
    if (own)
        *own = (struct taken){is_input, 2};
    return NULL;
}

static void take(struct dc_naming *naming, struct dc_error *error, char *folder, bool is_input)
{
    char *end = folder + strlen(folder);
    struct taken *namesake = try_taking(naming, error, folder, is_input);
    for (; namesake && !error->failed; namesake->last_number++) {
        snprintf(end, NUMBER_BYTES, "-%u", namesake->last_number);
        if (!try_taking(naming, error, folder, is_input))
            return;
    }
}

static void append_name(char *folder, const char *name, size_t length)
{
    size_t used = strlen(folder);
    char *start = used ? stpcpy(folder + used, "/") : folder;
    char *out = start;
    const char *limit = out + (used > DEEP_PATH_BYTES ? DEEP_NAME_BYTES : MOST_NAME_BYTES);
    bool is_leading = true;
    for (size_t at = 0; at < length && out < limit;) {
        size_t bytes = dc_printable_bytes(name + at, length - at);
        is_leading &= name[at] == '.';
        if (!bytes || is_leading || strchr("\t\n\\", name[at]))
            *out++ = '_';
        else
            out = mempcpy(out, name + at, bytes);
        at += bytes ? bytes : 1;
    }
    *out = '\0';
    dc_make_name_safe(start);
}

/* The next part of a path that is not empty and not ".", or NULL. */
static const char *next_name(const char *path)
{
    while (path[0] == '/' || (path[0] == '.' && (path[1] == '/' || !path[1])))
        path++;
    return path[0] ? path : NULL;
}

bool dc_place_below(struct dc_place *place, struct dc_error *error, struct dc_naming *naming,
                    const struct dc_place *outer, const char *path)
{
    const char *name = next_name(path) ? next_name(path) : "unnamed";
    size_t used = strlen(outer->input);
    *place = *outer;
    snprintf(place->input + used, sizeof place->input - used, "%s%s", dc_slash_after(outer->input),
             name);
    for (const char *next; name && !error->failed; name = next) {
        size_t length = strcspn(name, "/");
        next = next_name(name + length);
        if (next && strlen(place->folder) > DEEP_PATH_BYTES)
            continue;
        append_name(place->folder, name, length);
        take(naming, error, place->folder, !next);
    }
    return !error->failed;
}

void dc_naming_reserve(struct dc_naming *naming, struct dc_error *error, const char *folder)
{
    try_taking(naming, error, folder, true);
}

void dc_naming_free(struct dc_naming *naming)
{
    dc_map_clear(&naming->taken);
}
