/* The reader's stage: bytes go in, and batches of records with their times come out. */
#ifndef DC_READING_H
#define DC_READING_H

#include "decoding.h"
#include "input.h"
#include "repeats.h"
#include "stamp_filter.h"

struct dc_reading {
    struct dc_error error; /* the failures of all later stages come back here */
    struct dc_stage stage;
    struct dc_input *input;
    struct dc_stamp_filter filter;
    struct dc_clock *utc_clock; /* NULL until a stamp is believed */
    struct dc_interval utc_us, time_ns;
    struct dc_interval codes; /* of the records that have a stamp */
    uint64_t records;
    uint32_t damage_count;
    struct dc_repeats repeats;
    struct dc_decoding *decoding;
    unsigned looks_with_held_records; /* in a row, at an input that has paused */
    /* For the survey of a merged run. If the reader has a clock of its own, that says where the log
     * lies, and the decoders need only a few records to show their tables. */
    bool skims;
    bool is_in_step; /* with the decoders, as the reader emits rows among theirs */

    /* One is being filled, while the others may be in the decoders' queue. */
    struct dc_record_batch *batch, *batches[DC_QUEUE_CAPACITY + 1];
    size_t batch_number;

    /* A copy of the reader's first clock of each kind, which later stages follow. */
    struct dc_clock origins[DC_OWN_TICKS];
    struct dc_clock_list leaders;
};

/* It must stay where it is. */
void dc_reading_open(struct dc_reading *reading, struct dc_model *model, struct dc_input *input,
                     struct dc_decoding *decoding);
/* The next bytes of the input, or none once anything has failed. */
struct dc_bytes dc_reading_peek(struct dc_reading *reading, size_t length);
/* For an input that grows. All that was dispatched before reaches the user first. */
struct dc_bytes dc_reading_peek_so_far(struct dc_reading *reading, size_t length, bool *may_grow);
void dc_reading_consume(struct dc_reading *reading, size_t length);
void dc_reading_dispatch(struct dc_reading *reading, const struct dc_record *record);
/* Waits until the later stages have taken all that they were given. */
void dc_reading_settle(struct dc_reading *reading);
/* Hands on the records and rows that still wait, and settles. */
void dc_reading_finish(struct dc_reading *reading);
/* For a settled stage. Frees all but the batch that is being filled. */
void dc_reading_free_buffers(struct dc_reading *reading);
void dc_reading_close(struct dc_reading *reading);

#endif
