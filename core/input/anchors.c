#include "anchors.h"

enum { MOST_MISSES = 256, STEP_BYTES = 64 << 10 };

static size_t bit_of(uint64_t anchor)
{
    return (size_t)(anchor >> (64 - DC_ANCHOR_FILTER_BITS));
}

bool dc_anchors_have(const struct dc_anchors *self, uint64_t anchor)
{
    return dc_map_find(&self->first_sought, &anchor, sizeof anchor) != NULL;
}

void dc_anchors_add(struct dc_anchors *self, struct dc_error *error, uint64_t anchor,
                    struct dc_sought *sought)
{
    struct dc_sought **first = dc_allocated(
        error, dc_map_get(&self->first_sought, &anchor, sizeof anchor, sizeof(void *)));
    if (!first)
        return;
    sought->next = *first;
    *first = sought;
    self->filter[bit_of(anchor) / 8] |= (uint8_t)(1U << bit_of(anchor) % 8);
}

static void check_all(const struct dc_anchors *self, uint64_t anchor, uint64_t offset,
                      struct dc_bytes ahead)
{
    struct dc_sought **link = dc_map_find(&self->first_sought, &anchor, sizeof anchor);
    for (struct dc_sought *sought; link && (sought = *link);) {
        if (sought->is_settled || sought->misses == MOST_MISSES) {
            *link = sought->next;
            continue;
        }
        sought->misses += !self->check(self->context, sought, offset, ahead);
        link = &sought->next;
    }
}

void dc_anchors_search(const struct dc_anchors *self, struct dc_input *input)
{
    for (;;) {
        const struct dc_bytes bytes = dc_input_peek(input, STEP_BYTES + DC_ANCHOR_LOOK_AHEAD);
        if (bytes.length < DC_ANCHOR_BYTES)
            return;
        const size_t places = bytes.length - DC_ANCHOR_BYTES + 1;
        const size_t step = places < STEP_BYTES ? places : STEP_BYTES;
        for (size_t at = 0; at < step; at++) {
            const uint64_t anchor = dc_anchor_at(bytes.data + at);
            if (self->filter[bit_of(anchor) / 8] >> bit_of(anchor) % 8 & 1)
                check_all(self, anchor, input->offset + at,
                          (struct dc_bytes){bytes.data + at, bytes.length - at});
        }
        dc_input_consume(input, step);
    }
}

void dc_anchors_free(struct dc_anchors *self)
{
    dc_map_clear(&self->first_sought);
}
