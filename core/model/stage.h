/* A stage is one step of a conversion: the reader, the decoders, one analysis or one exporter.
 *
 * Each stage has its own error, problems, clocks, counts, heartbeat and batches of rows, so that it
 * can run beside the others. Stages meet only where one posts a batch to the next, and where a
 * table is declared: there the later stages first catch up. */
#ifndef DC_STAGE_H
#define DC_STAGE_H

#include "batch_builder.h"
#include "clock.h"
#include "heartbeat.h"
#include "problems.h"

enum { DC_MOST_PRODUCTS_A_BYTE = 4 };

struct dc_stage {
    struct dc_error *error;
    struct dc_interval window;
    struct dc_delivery *delivery;
    volatile struct dc_heartbeat *heartbeat; /* NULL if it runs under that of its caller */
    const struct dc_stage *declares_for;     /* if it passes on the tables of another stage */
    struct dc_problems problems;
    struct dc_clock_list clocks;
    struct dc_batch_builder *batch; /* that it is filling, or NULL */
    struct dc_batch_pool batches;
    uint64_t rows[DC_MAX_TABLES]; /* that it has emitted and the window has kept */
    /* Records and rows count as progress, but no input has more than a few for each of its bytes.
     * So a plugin that emits for ever is found to hang. */
    uint64_t products, most_products;
};

static inline void dc_stage_count_products(struct dc_stage *stage, uint64_t count)
{
    dc_heartbeat->steps += stage->products < stage->most_products;
    stage->products += count;
}

/* Gives the stage a heartbeat of its own, which it needs to run on a queue. */
void dc_stage_claim_heartbeat(struct dc_stage *stage);
/* Its model must be settled. */
void dc_stage_free(struct dc_stage *stage);

#endif
