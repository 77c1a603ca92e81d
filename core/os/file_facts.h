/* What stands at a path. */
#ifndef DC_FILE_FACTS_H
#define DC_FILE_FACTS_H

#include <stdbool.h>
#include <stdint.h>

struct dc_file_facts {
    enum { DC_IS_MISSING, DC_IS_FILE, DC_IS_FOLDER, DC_IS_OTHER } kind;
    int64_t changed_ns; /* when its content was last written */
};

/* A link is not followed: it is DC_IS_OTHER. */
struct dc_file_facts dc_file_facts(const char *path);
static inline bool dc_exists(const char *path)
{
    return dc_file_facts(path).kind != DC_IS_MISSING;
}
/* Whether the name says nothing of what is read from it, as with "-", a pipe or /dev/stdin. */
bool dc_is_stream(const char *path);

#endif
