/* The decoders' stage: gives each record to the decoders that claimed its code. */
#ifndef DC_DECODING_H
#define DC_DECODING_H

#include "instance.h"
#include "record_batch.h"

enum { DC_ROUTE_BITS = 10 };

struct dc_claim {
    uint32_t first, last;
    struct dc_instance *decoder;
};

/* The decoders of one code, as a stretch of `routed`. */
struct dc_route {
    uint32_t code;
    bool is_known;
    uint32_t first, end;
};

struct dc_decoding {
    struct dc_queue queue; /* of record batches */
    struct dc_error error;
    struct dc_stage stage;
    struct dc_claim *claims;
    size_t claim_count, claim_capacity;
    bool has_claimed; /* if only an empty range */
    struct dc_route
        routes[1 << DC_ROUTE_BITS]; /* of recent codes, so that few records search all claims */
    struct dc_instance **routed;
    size_t routed_count, routed_capacity;
    bool has_routes;
    struct dc_decoded_counts {
        const struct dc_instance *asker; /* NULL unless a decoder has called `count_decoded` */
        uint64_t *of_code;
        size_t code_count;
    } decoded;
};

/* It must be zeroed, and stay where it is. */
void dc_decoding_open(struct dc_decoding *decoding, struct dc_model *model);
void dc_decoding_claim(struct dc_decoding *decoding, struct dc_claim claim);
void dc_decoding_close(struct dc_decoding *decoding);

#endif
