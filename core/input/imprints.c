#include "imprints.h"

#include "file_status.h"
#include "temporary.h"
#include "walk.h"

struct dc_imprint dc_input_imprint(struct dc_error *error, struct dc_input *input, uint64_t bytes,
                                   int copy)
{
    dc_digest *digest = dc_digest_start(error);
    for (struct dc_bytes next; bytes && (next = dc_input_peek_any(input)).length;) {
        const size_t length = bytes < next.length ? (size_t)bytes : next.length;
        if (copy >= 0 && !dc_write_all(copy, next.data, length))
            dc_fail(error, "cannot write a temporary file: %s", strerror(errno));
        dc_digest_add(digest, next.data, length);
        dc_input_consume(input, length);
        bytes -= length;
    }
    const struct dc_imprint imprint = dc_digest_imprint(digest);
    dc_digest_end(digest);
    return imprint;
}

struct start {
    struct dc_error *error;
    uint64_t bytes;
    struct dc_imprint imprint;
};

static void read_start(struct dc_walk *walk, const struct dc_find *find)
{
    struct start *start = walk->context;
    if (find->kind == DC_STREAM && !find->is_member)
        start->imprint = dc_input_imprint(start->error, find->input, start->bytes, -1);
    walk->is_over = true;
}

struct dc_imprint dc_imprint_of_start(struct dc_error *error, const char *path, uint64_t bytes)
{
    struct start start = {error, bytes};
    struct dc_place place = {.folder = "log"};
    snprintf(place.input, sizeof place.input, "%s", path);
    if (dc_file_status(path).is_file)
        dc_walk_file(&(struct dc_walk){read_start, &start, 0, dc_temporary_folder()}, &place);
    return start.imprint;
}
