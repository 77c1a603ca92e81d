/* Finds where other files may start within a stream, in one pass however many they are.
 *
 * A file is looked for by an anchor: a digest of 16 of its bytes (digest.h). Where an anchor turns
 * up, the caller checks whether the rest of that file follows. */
#ifndef DC_ANCHORS_H
#define DC_ANCHORS_H

#include "input.h"
#include "map.h"

enum { DC_ANCHOR_FILTER_BITS = 18, DC_ANCHOR_LOOK_AHEAD = 64 << 10 };

/* The caller's struct for a file that is looked for starts with this. */
struct dc_sought {
    struct dc_sought *next; /* with the same anchor */
    bool is_settled;        /* so it is looked for no more */
    unsigned misses;
};

/* Starts zeroed but for `check` and `context`. */
struct dc_anchors {
    /* Is called for each anchor that is found. `ahead` has the bytes from that offset on: at least
     * DC_ANCHOR_LOOK_AHEAD, or all that are left. Returns false if it has read the files and found
     * that they differ. After many such misses the file is given up, which bounds the work. */
    bool (*check)(void *context, struct dc_sought *, uint64_t offset, struct dc_bytes ahead);
    void *context;
    struct dc_map first_sought; /* by anchor */
    uint8_t filter[(1 << DC_ANCHOR_FILTER_BITS) / 8];
};

bool dc_anchors_have(const struct dc_anchors *self, uint64_t anchor);
void dc_anchors_add(struct dc_anchors *self, struct dc_error *error, uint64_t anchor,
                    struct dc_sought *sought);
/* Consumes the input. */
void dc_anchors_search(const struct dc_anchors *self, struct dc_input *input);
void dc_anchors_free(struct dc_anchors *self);

#endif
