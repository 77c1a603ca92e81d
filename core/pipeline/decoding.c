#include "decoding.h"

#include "heartbeat.h"
#include "interval.h"

#include <stdlib.h>

void dc_decoding_claim(struct dc_decoding *decoding, struct dc_claim claim)
{
    decoding->has_claimed = true;
    struct dc_claim *claims = dc_grow(&decoding->error, decoding->claims, &decoding->claim_capacity,
                                      decoding->claim_count + 1, sizeof *claims);
    if (!claims)
        return;
    decoding->claims = claims;
    claims[decoding->claim_count++] = claim;
    memset(decoding->routes, 0, sizeof decoding->routes);
}

static bool covers(const struct dc_claim *claim, uint32_t code)
{
    return code >= claim->first && code <= claim->last;
}

static struct dc_route route_of(struct dc_decoding *decoding, uint32_t code)
{
    struct dc_route *route = &decoding->routes[(code ^ code >> 9) % DC_COUNT(decoding->routes)];
    if (route->is_known && route->code == code)
        return *route;
    *route = (struct dc_route){code, true};
    for (size_t index = 0; index < decoding->claim_count; index++) {
        if (!covers(&decoding->claims[index], code))
            continue;
        route->first_claim = route->end_claim ? route->first_claim : index;
        route->end_claim = index + 1;
    }
    return *route;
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
    const struct dc_instance *served = NULL; /* one decoder's claims may overlap */
    struct dc_route route = route_of(decoding, record->code);
    bool gave_row = false;
    dc_heartbeat->offset = record->offset;
    dc_stage_count_products(&decoding->stage, 1);
    for (size_t index = route.first_claim; index < route.end_claim; index++) {
        const struct dc_claim *claim = &decoding->claims[index];
        if (covers(claim, record->code) && claim->decoder != served && !decoding->error.failed) {
            served = claim->decoder;
            uint64_t products = decoding->stage.products;
            decode(claim->decoder, record);
            gave_row |= decoding->stage.products != products && served != decoding->decoded.asker;
        }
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
    dc_stage_free(&decoding->stage);
}
