/* A file is read through layers: the file itself, then what each container in it holds. */
#ifndef DC_LAYER_H
#define DC_LAYER_H

#include "file_watch.h"
#include "input.h"

enum { DC_MOST_LAYERS = 16, DC_FREE_EXPANSION_GIB = 1 };

#define DC_HAS_MAGIC(bytes, at, magic)                                                             \
    ((bytes).length >= (at) + sizeof(magic) - 1 &&                                                 \
     memcmp((bytes).data + (at), magic, sizeof(magic) - 1) == 0)

/* What the layers of one file share. */
struct dc_unpacking {
    uint64_t expansion_limit;              /* 0 for none */
    uint64_t file_size;                    /* 0 for a pipe */
    uint64_t unpacked[DC_MOST_LAYERS + 1]; /* bytes, at each depth */
    unsigned refusals;
};

struct dc_layer {
    struct dc_input input; /* with the layer as its context */
    struct dc_unpacking *unpacking;
    unsigned depth;
    int descriptor; /* of a file that can be sought in, or -1 */
    uint64_t size;  /* of that file */
};

/* `layer` starts a larger struct, in which `read` keeps its state. */
void dc_layer_open(struct dc_layer *layer, const struct dc_layer *outer, dc_source *read);
/* Both fail the layer past the limit on expansion: for bytes that it gives, or says it will. */
void dc_layer_count(struct dc_layer *layer, uint64_t bytes);
void dc_layer_expect(struct dc_layer *layer, uint64_t bytes);

struct dc_file_layer {
    struct dc_layer layer;
    int descriptor;
    const char *path; /* that must keep leading to it, or NULL */
    struct dc_file_watch watch;
};

/* The descriptor stays the caller's. At depth 0, what is read is the file's progress. */
void dc_file_layer_open(struct dc_file_layer *file, struct dc_unpacking *unpacking, unsigned depth,
                        int descriptor);
/* For a layer with a descriptor. */
bool dc_layer_seek(struct dc_layer *layer, uint64_t offset);

#endif
