/* Decides which of the records' times of day to believe.
 *
 * Stamps cannot be taken as they come: a device counts from its epoch until a network tells it the
 * time, and some stamps are garbage. So a stamp that surprises waits, with the records behind it,
 * until its neighbours show whether to believe it. Records leave in the order in which they came.
 *
 * For example, of the stamps 12:00:00, 12:00:01, 2031-05-05 and 12:00:02, the first waits until the
 * second agrees with it. The third waits too, and the fourth then shows it to be garbage. */
#ifndef DC_STAMP_FILTER_H
#define DC_STAMP_FILTER_H

#include "error.h"
#include "interval.h"

enum { DC_MAX_WAITING_STAMPS = 64 };

enum dc_verdict { DC_NOT_BELIEVED, DC_BELIEVED, DC_MUST_WAIT };

typedef void dc_judged_record(void *context, const struct dc_record *record, bool is_believed);

struct dc_stamp_filter {
    struct dc_error *error;
    dc_judged_record *pass_on;
    void *context;

    struct dc_interval era; /* stamps outside it are never believed */
    int64_t latest_us;      /* the latest believed stamp, or DC_NO_TIME */

    struct dc_spool *held; /* NULL while no record waits */
    size_t held_stamps;
    bool has_ticked;                        /* some held stamp is not the epoch itself */
    int64_t waiting[DC_MAX_WAITING_STAMPS]; /* those of the held stamps that lie in the era */
    size_t waiting_count;
};

void dc_stamp_filter_open(struct dc_stamp_filter *filter, struct dc_error *error,
                          dc_judged_record *pass_on, void *context);
/* Most stamps can be judged at once. The record of one that must wait goes to the next call. */
enum dc_verdict dc_stamp_filter_judge(struct dc_stamp_filter *filter, int64_t utc_us);
void dc_stamp_filter_take(struct dc_stamp_filter *filter, const struct dc_record *record);
/* Judges what waits by the stamps so far, and passes it on. */
void dc_stamp_filter_release(struct dc_stamp_filter *filter);
/* Passes on what still waits, and frees it. */
void dc_stamp_filter_finish(struct dc_stamp_filter *filter);

#endif
