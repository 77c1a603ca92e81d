#include "nearby_databases.h"

#include "file_status.h"
#include "folder.h"
#include "wildcards.h"

#include <string.h>

/* Each log of a batch looks anew, so without a limit a folder of many logs takes square time. */
enum { MAX_FOLDER_ENTRIES = 1000 };

struct database_kind {
    bool is_needed;
    const char *pattern;
    struct dc_path flag; /* for the name that sorts first */
};

static void consider(struct database_kind *kind, const char *folder, const char *name)
{
    if (!kind->is_needed || name[0] == '.' || !dc_matches_wildcards(kind->pattern, name))
        return;
    struct dc_path flag = dc_path(" --message-db %s%s", folder, name);
    if (!kind->flag.text[0] || strcmp(flag.text, kind->flag.text) < 0)
        kind->flag = flag;
}

struct search {
    struct dc_path folder;
    struct database_kind qdb, hash_file;
    int entry_count;
};

static bool consider_entry(void *context, const char *name)
{
    struct search *search = context;
    consider(&search->qdb, search->folder.text, name);
    consider(&search->hash_file, search->folder.text, name);
    return ++search->entry_count < MAX_FOLDER_ENTRIES;
}

struct dc_path flags_for_nearby_databases(const char *log, bool needs_qdb, bool needs_hash_file)
{
    const char *slash = strrchr(log, '/');
    struct search search = {dc_path("%.*s", slash ? (int)(slash + 1 - log) : 0, log),
                            {needs_qdb, "*.qdb"},
                            {needs_hash_file, "*hash*.txt"}};
    if (dc_file_status(log).is_file) /* and no pipe or member */
        dc_visit_folder(slash ? search.folder.text : ".", consider_entry, &search);
    return dc_path("%s%s", search.qdb.flag.text, search.hash_file.flag.text);
}
