#include "decoding.h"

#include "heartbeat.h"
#include "interval.h"

#include <stdlib.h>

static void forget_routes(struct dc_decoding *decoding)
{
    if (decoding->has_routes)
        memset(decoding->routes, 0, sizeof decoding->routes);
    decoding->has_routes = false;
    decoding->routed_count = 0;
}

void dc_decoding_claim(struct dc_decoding *decoding, struct dc_claim claim)
{
    decoding->has_claimed = true;
    struct dc_claim *claims = dc_grow(&decoding->error, decoding->claims, &decoding->claim_capacity,
                                      decoding->claim_count + 1, sizeof *claims);
    if (!claims)
        return;
    decoding->claims = claims;
    claims[decoding->claim_count++] = claim;
    forget_routes(decoding);
}

/* A decoder is listed once, though its claims may overlap. */
static void add_to_route(struct dc_decoding *decoding, size_t first, struct dc_instance *decoder)
{
    for (size_t index = first; index < decoding->routed_count; index++) {
        if (decoding->routed[index] == decoder)
            return;
    }
    struct dc_instance **routed =
        dc_grow(&decoding->error, decoding->routed, &decoding->routed_capacity,
                decoding->routed_count + 1, sizeof(void *));
    if (!routed)
        return;
    decoding->routed = routed;
    routed[decoding->routed_count++] = decoder;
}

__attribute__((noinline)) static struct dc_route find_route(struct dc_decoding *decoding,
                                                            uint32_t code)
{
    if (decoding->routed_count > 8 * DC_COUNT(decoding->routes)) /* most are of replaced routes */
        forget_routes(decoding);
    decoding->has_routes = true;
    const size_t first = decoding->routed_count;
    for (size_t index = 0; index < decoding->claim_count; index++) {
        const struct dc_claim *claim = &decoding->claims[index];
        if (code >= claim->first && code <= claim->last)
            add_to_route(decoding, first, claim->decoder);
    }
    return (struct dc_route){code, true, (uint32_t)first, (uint32_t)decoding->routed_count};
}

static const struct dc_route *route_of(struct dc_decoding *decoding, uint32_t code)
{
    struct dc_route *route = &decoding->routes[dc_slot_of(code, DC_ROUTE_BITS)];
    if (!route->is_known || route->code != code)
        *route = find_route(decoding, code);
    return route;
}

static void decode(struct dc_instance *decoder, const struct dc_record *record)
{
    dc_heartbeat->plugin = decoder->plugin;
    decoder->offset = &record->offset;
    decoder->plugin->decode(&decoder->host, record);
    decoder->offset = NULL;
}

static void count_decoded(struct dc_decoding *decoding, const struct dc_record *record)
{
    struct dc_interval window = decoding->stage.window;
    if (record->code < decoding->decoded.code_count &&
        (dc_is_all_time(window) || (record->time_ns != DC_NO_TIME &&
                                    dc_window_keeps(window, record->time_ns, record->time_ns))))
        decoding->decoded.of_code[record->code]++;
}

static void deliver(struct dc_decoding *decoding, const struct dc_record *record)
{
    const struct dc_route *route = route_of(decoding, record->code);
    bool gave_row = false;
    dc_heartbeat->offset = record->offset;
    dc_stage_count_products(&decoding->stage, 1);
    for (size_t at = route->first, end = route->end; at < end && !decoding->error.failed; at++) {
        struct dc_instance *decoder = decoding->routed[at];
        uint64_t products = decoding->stage.products;
        decode(decoder, record);
        gave_row |= (decoding->stage.products != products) & (decoder != decoding->decoded.asker);
    }
    if (gave_row)
        count_decoded(decoding, record);
}

static bool take_batch(struct dc_queue *queue, void *message)
{
    struct dc_decoding *decoding = (struct dc_decoding *)queue;
    const struct dc_record_batch *batch = message;
    struct dc_visit visit = dc_heartbeat_enter(decoding->stage.heartbeat, NULL);
    decoding->stage.most_products = batch->most_products;
    for (size_t index = 0; index < batch->count; index++)
        deliver(decoding, &batch->records[index]);
    dc_heartbeat_leave(visit);
    return !decoding->error.failed;
}

void dc_decoding_open(struct dc_decoding *decoding, struct dc_model *model)
{
    decoding->queue = (struct dc_queue){take_batch, DC_DECODING_DEPTH};
    dc_model_open_stage(model, &decoding->stage, &decoding->error);
    dc_stage_claim_heartbeat(&decoding->stage);
}

void dc_decoding_close(struct dc_decoding *decoding)
{
    free(decoding->claims);
    free(decoding->routed);
    dc_stage_free(&decoding->stage);
}
