#include "stage.h"

void dc_stage_claim_heartbeat(struct dc_stage *stage)
{
    stage->heartbeat = dc_heartbeat_claim();
    if (!stage->heartbeat)
        dc_fail(stage->error, "it takes more than the limit of %d stages: use fewer plugins",
                DC_HEARTBEATS);
}

void dc_stage_free(struct dc_stage *stage)
{
    dc_heartbeat_release(stage->heartbeat);
    dc_problems_free(&stage->problems);
    dc_clocks_free(&stage->clocks);
    dc_batch_pool_free(&stage->batches);
}
