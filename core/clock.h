/* Gives records that carry a time of day their time since the capture began.
 *
 * Stamps cannot be taken as they come: a device counts from its epoch until a network tells it
 * the time, and some stamps are garbage. So a stamp that surprises waits, with the records behind
 * it, until its neighbours show whether to believe it. Records leave in the order they came. */
#ifndef DC_CLOCK_H
#define DC_CLOCK_H

#include "model.h"

enum { DC_CLOCK_MAX_WAITING = 64 };

struct dc_clock {
    struct dc_model *model;
    void (*deliver)(void *context, const struct dc_record *);
    void *context;

    struct dc_interval era; /* stamps outside it are never believed */
    int64_t origin_us;      /* the first believed stamp, or DC_NO_TIME */
    int64_t latest_us;      /* the last believed stamp, or DC_NO_TIME */
    struct dc_interval believed_us;

    struct dc_spool *held; /* NULL while no record waits */
    size_t held_stamps;
    int64_t waiting[DC_CLOCK_MAX_WAITING]; /* those of the held stamps that lie in the era */
    size_t waiting_count;
};

void dc_clock_init(struct dc_clock *clock, struct dc_model *model,
                   void (*deliver)(void *, const struct dc_record *), void *context);
void dc_clock_take(struct dc_clock *clock, struct dc_record *record);
/* The quick way for the usual record: if true, it has its time and is the caller's to deliver. */
bool dc_clock_lets_pass(struct dc_clock *clock, struct dc_record *record);
/* Delivers what still waits, frees it, and gives the model its time range. */
void dc_clock_finish(struct dc_clock *clock);

#endif
