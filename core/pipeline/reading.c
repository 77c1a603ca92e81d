#include "reading.h"

#include "heartbeat.h"

#include <stdlib.h>

enum { SKIMMED_RECORDS = 4096 };

static bool has_several_codes(const struct dc_reading *reading)
{
    return reading->codes.first < reading->codes.last;
}

void dc_reading_settle(struct dc_reading *reading)
{
    dc_queue_drain(&reading->decoding->queue);
    dc_pass_on(&reading->error, &reading->decoding->error);
    dc_delivery_settle(reading->stage.delivery, &reading->error);
    reading->leaders.has_several_codes = has_several_codes(reading);
    for (const struct dc_clock *clock = reading->stage.clocks.first; clock; clock = clock->next) {
        struct dc_clock *copy = &reading->origins[clock->kind % DC_OWN_TICKS];
        if (!clock->is_started || clock->kind == DC_OWN_TICKS || copy->is_started)
            continue;
        *copy = (struct dc_clock){clock->kind, clock->ticks_per_second, true, clock->origin};
        dc_clocks_move(&reading->leaders, &(struct dc_clock_list){copy, copy});
    }
}

static bool has_new_origin(const struct dc_reading *reading)
{
    const struct dc_clock *clock = reading->stage.clocks.last;
    return clock && clock->is_started && clock->kind != DC_OWN_TICKS &&
           !reading->origins[clock->kind].is_started;
}

/* The first is used again while the decoders keep up, as it is then still in the cache. */
static void start_batch(struct dc_reading *reading)
{
    bool are_all_free = dc_queue_is_empty(&reading->decoding->queue);
    reading->batch_number =
        are_all_free ? 0 : (reading->batch_number + 1) % DC_COUNT(reading->batches);
    struct dc_record_batch **batch = &reading->batches[reading->batch_number];
    if (!*batch)
        *batch = dc_allocated(&reading->error, malloc(sizeof **batch));
    reading->batch = *batch;
    if (*batch)
        (*batch)->count = (*batch)->used = 0;
}

__attribute__((noinline)) static void hand_over(struct dc_reading *reading)
{
    struct dc_decoding *decoding = reading->decoding;
    if (!reading->error.failed)
        dc_mark_repeats(&reading->repeats, &reading->error, reading->batch);
    if (reading->error.failed)
        return;
    if (has_new_origin(reading) || has_several_codes(reading) != reading->leaders.has_several_codes)
        dc_reading_settle(reading);
    reading->batch->most_products = reading->stage.most_products;
    bool is_well = reading->is_in_step ? dc_queue_post_cheap(&decoding->queue, reading->batch)
                                       : dc_queue_post(&decoding->queue, reading->batch);
    if (!is_well)
        dc_pass_on(&reading->error, &decoding->error);
    start_batch(reading);
}

static int64_t time_of(struct dc_reading *reading, const struct dc_record *record, bool is_believed)
{
    const struct dc_clock_list *clocks = &reading->stage.clocks;
    bool needs_shift = clocks->placement && !clocks->first && record->time_ns != DC_NO_TIME;
    if (record->utc_us == DC_NO_TIME && needs_shift) /* it is from no clock of ours */
        return (int64_t)((uint64_t)record->time_ns + (uint64_t)clocks->placement->start_ns);
    if (record->utc_us == DC_NO_TIME)
        return record->time_ns;
    if (!is_believed || (clocks->placement && clocks->placement->believes_no_stamp))
        return DC_NO_TIME;
    if (!reading->utc_clock)
        reading->utc_clock =
            dc_clock_open(&reading->stage.clocks, &reading->error, DC_UTC_CLOCK, 0, NULL);
    dc_interval_cover(&reading->utc_us, record->utc_us);
    return dc_clock_time_of(reading->utc_clock, (uint64_t)record->utc_us);
}

__attribute__((always_inline)) static inline void add_to_batch(struct dc_reading *reading,
                                                               const struct dc_record *record,
                                                               bool is_believed,
                                                               uint32_t damage_count)
{
    int64_t time_ns = time_of(reading, record, is_believed);
    if (time_ns != DC_NO_TIME)
        dc_interval_cover(&reading->time_ns, time_ns);
    if (record->utc_us != DC_NO_TIME)
        dc_interval_cover(&reading->codes, record->code);
    if (reading->skims && record->utc_us == DC_NO_TIME && reading->stage.clocks.first &&
        !reading->utc_clock && reading->records > SKIMMED_RECORDS)
        return;
    if (!reading->error.failed && !dc_record_batch_has_room(reading->batch, record->length))
        hand_over(reading);
    if (!reading->error.failed)
        dc_record_batch_add(reading->batch, record, time_ns, is_believed, damage_count);
}

static void add_held_record(void *reading, const struct dc_record *record, bool is_believed)
{
    add_to_batch(reading, record, is_believed, record->damage_count);
}

void dc_reading_open(struct dc_reading *reading, struct dc_model *model, struct dc_input *input,
                     struct dc_decoding *decoding)
{
    *reading = (struct dc_reading){model->error,
                                   .input = input,
                                   .utc_us = DC_NO_INTERVAL,
                                   .time_ns = DC_NO_INTERVAL,
                                   .codes = DC_NO_INTERVAL,
                                   .decoding = decoding};
    reading->skims = model->is_in_merged_run && !model->placement;
    dc_model_open_stage(model, &reading->stage, &reading->error);
    dc_stamp_filter_open(&reading->filter, &reading->error, add_held_record, reading);
    start_batch(reading);
}

struct dc_bytes dc_reading_peek(struct dc_reading *reading, size_t length)
{
    struct dc_input *input = reading->input;
    struct dc_bytes bytes = dc_input_peek(input, reading->error.failed ? 0 : length);
    dc_pass_on(&reading->error, &input->error);
    reading->stage.most_products = DC_MOST_PRODUCTS_A_BYTE * (input->offset + bytes.length + 1);
    return bytes;
}

/* A stamp waits for others to confirm it, but not for longer than a few looks at the input. */
static void catch_up(struct dc_reading *reading)
{
    enum { MOST_LOOKS = 6 };
    reading->looks_with_held_records =
        reading->filter.held ? reading->looks_with_held_records + 1 : 0;
    if (reading->looks_with_held_records > MOST_LOOKS)
        dc_stamp_filter_release(&reading->filter);
    hand_over(reading);
    dc_reading_settle(reading);
    dc_stage_settle(&reading->decoding->stage);
    dc_stage_settle(&reading->stage);
    dc_delivery_show_all(reading->stage.delivery, &reading->error);
}

struct dc_bytes dc_reading_peek_so_far(struct dc_reading *reading, size_t length, bool *may_grow)
{
    struct dc_input *input = reading->input;
    catch_up(reading);
    struct dc_bytes bytes = dc_input_peek_so_far(input, reading->error.failed ? 0 : length);
    *may_grow = dc_pass_on(&reading->error, &input->error) && input->is_paused;
    reading->stage.most_products = DC_MOST_PRODUCTS_A_BYTE * (input->offset + bytes.length + 1);
    return bytes;
}

void dc_reading_consume(struct dc_reading *reading, size_t length)
{
    dc_input_consume(reading->input, length);
    dc_pass_on(&reading->error, &reading->input->error);
    dc_heartbeat->offset = reading->input->offset;
    dc_heartbeat->steps += length;
}

void dc_reading_dispatch(struct dc_reading *reading, const struct dc_record *record)
{
    reading->records++;
    dc_stage_count_products(&reading->stage, 1);
    enum dc_verdict verdict = dc_stamp_filter_judge(&reading->filter, record->utc_us);
    if (verdict != DC_MUST_WAIT) {
        add_to_batch(reading, record, verdict == DC_BELIEVED, reading->damage_count);
        return;
    }
    struct dc_record waiting = *record;
    waiting.damage_count = reading->damage_count;
    dc_stamp_filter_take(&reading->filter, &waiting);
}

void dc_reading_finish(struct dc_reading *reading)
{
    dc_stamp_filter_finish(&reading->filter);
    hand_over(reading);
    dc_reading_settle(reading);
    dc_stage_settle(&reading->stage);
}

void dc_reading_free_buffers(struct dc_reading *reading)
{
    for (size_t index = 0; index < DC_COUNT(reading->batches); index++) {
        if (reading->batches[index] == reading->batch)
            continue;
        free(reading->batches[index]);
        reading->batches[index] = NULL;
    }
    dc_repeats_free(&reading->repeats);
}

void dc_reading_close(struct dc_reading *reading)
{
    reading->batch = NULL;
    dc_reading_free_buffers(reading);
    dc_stage_free(&reading->stage);
}
