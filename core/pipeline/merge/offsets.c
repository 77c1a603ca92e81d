#include "offsets.h"

#include "file_status.h"

bool dc_offset_names(const struct dc_offset *offset, const char *name)
{
    size_t length = strlen(offset->input);
    const char *end = name + (strlen(name) > length ? strlen(name) - length : 0);
    return (strcmp(end, offset->input) == 0 && (end == name || end[-1] == '/')) ||
           dc_lead_to_one_file(name, offset->input);
}

const struct dc_offset *dc_offset_for(const struct dc_job *job, const char *name)
{
    for (size_t index = job->offset_count; index-- > 0;) {
        if (dc_offset_names(&job->offsets[index], name))
            return &job->offsets[index];
    }
    return NULL;
}
