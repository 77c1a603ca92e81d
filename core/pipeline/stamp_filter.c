#include "stamp_filter.h"

#include "clock.h"
#include "spool.h"

#include <stdlib.h>

#define MINUTE_US 60000000

/* A stamp is judged by the last believed one and by this many after it. */
enum { LATER_STAMPS = 2 };

void dc_stamp_filter_open(struct dc_stamp_filter *filter, struct dc_error *error,
                          dc_judged_record *pass_on, void *context)
{
    *filter = (struct dc_stamp_filter){
        error, pass_on, context, {DC_YEAR_2000_US, DC_YEAR_2100_US}, DC_NO_TIME};
}

static bool is_in_era(const struct dc_stamp_filter *filter, int64_t stamp)
{
    return stamp >= filter->era.first && stamp <= filter->era.last;
}

static bool is_close(int64_t stamp, int64_t other)
{
    return other != DC_NO_TIME && llabs(stamp - other) <= MINUTE_US;
}

/* True if `stamp` lies in order between its neighbours, and within a day of one of them. */
static bool fits_between(int64_t before, int64_t stamp, int64_t after)
{
    bool has_before = before != DC_NO_TIME;
    bool has_after = after != DC_NO_TIME;
    if ((has_before && stamp < before) || (has_after && stamp > after))
        return false;
    return (has_before && stamp - before <= DC_DAY_US) || (has_after && after - stamp <= DC_DAY_US);
}

static bool is_believable(const struct dc_stamp_filter *filter, size_t index)
{
    int64_t stamp = filter->waiting[index];
    if (is_close(stamp, filter->latest_us))
        return true;
    if (index + 1 == filter->waiting_count) {
        bool is_only_stamp = filter->latest_us == DC_NO_TIME && filter->held_stamps == 1;
        return is_only_stamp || fits_between(filter->latest_us, stamp, DC_NO_TIME);
    }
    for (size_t next = index + 1; next <= index + LATER_STAMPS && next < filter->waiting_count;
         next++) {
        int64_t later = filter->waiting[next];
        if (is_close(stamp, later) || fits_between(filter->latest_us, stamp, later))
            return true;
    }
    return false;
}

static void judge(struct dc_stamp_filter *filter, const struct dc_record *record, bool is_believed)
{
    if (is_believed)
        filter->latest_us = record->utc_us;
    filter->pass_on(filter->context, record, is_believed);
}

static void hold(struct dc_stamp_filter *filter, const struct dc_record *record)
{
    static const struct dc_key in_order = {{0}};
    if (!filter->held)
        filter->held = dc_spool_open(filter->error, DC_SPOOL_MEMORY);
    dc_spool_append(filter->held, &in_order, record, sizeof *record);
    dc_spool_append(filter->held, &in_order, record->payload, record->length);
    filter->held_stamps += record->utc_us != DC_NO_TIME;
    filter->has_ticked |= record->utc_us != DC_NO_TIME && record->utc_us != DC_GPS_EPOCH_US;
    if (is_in_era(filter, record->utc_us))
        filter->waiting[filter->waiting_count++] = record->utc_us;
}

static bool next_held(struct dc_spool *held, struct dc_record *record)
{
    struct dc_item item;
    if (!dc_spool_next(held, &item))
        return false;
    *record = *(const struct dc_record *)item.data;
    if (!dc_spool_next(held, &item))
        return false;
    record->payload = item.data;
    return true;
}

/* Returns the held records, ready to replay, and leaves the filter holding none. */
static struct dc_spool *take_held(struct dc_stamp_filter *filter)
{
    struct dc_spool *held = filter->held;
    filter->held = NULL;
    dc_spool_replay(held);
    return held;
}

void dc_stamp_filter_release(struct dc_stamp_filter *filter)
{
    struct dc_spool *held = take_held(filter);
    struct dc_record record;
    for (size_t index = 0; next_held(held, &record);)
        judge(filter, &record, is_in_era(filter, record.utc_us) && is_believable(filter, index++));
    dc_spool_close(held);
    filter->held_stamps = filter->waiting_count = 0;
}

/* True if the newest waiting stamp agrees with an earlier one, so that all can be judged. */
static bool is_settled(const struct dc_stamp_filter *filter)
{
    size_t count = filter->waiting_count;
    if (!count)
        return false;
    int64_t newest = filter->waiting[count - 1];
    return count == DC_MAX_WAITING_STAMPS || is_close(newest, filter->latest_us) ||
           (count > 1 && is_close(newest, filter->waiting[count - 2]));
}

enum dc_verdict dc_stamp_filter_judge(struct dc_stamp_filter *filter, int64_t utc_us)
{
    if (filter->held)
        return DC_MUST_WAIT;
    if (!is_in_era(filter, utc_us))
        return utc_us != DC_NO_TIME && filter->latest_us == DC_NO_TIME ? DC_MUST_WAIT
                                                                       : DC_NOT_BELIEVED;
    if (!is_close(utc_us, filter->latest_us))
        return DC_MUST_WAIT;
    filter->latest_us = utc_us;
    return DC_BELIEVED;
}

void dc_stamp_filter_take(struct dc_stamp_filter *filter, const struct dc_record *record)
{
    enum dc_verdict verdict = dc_stamp_filter_judge(filter, record->utc_us);
    if (verdict != DC_MUST_WAIT) {
        filter->pass_on(filter->context, record, verdict == DC_BELIEVED);
        return;
    }
    hold(filter, record);
    if (is_settled(filter))
        dc_stamp_filter_release(filter);
}

static bool will_believe_any(const struct dc_stamp_filter *filter)
{
    bool found = filter->latest_us != DC_NO_TIME;
    for (size_t index = 0; index < filter->waiting_count && !found; index++)
        found = is_believable(filter, index);
    return found;
}

/* The device never learned the time, so its own count from the epoch is the best there is. */
static void start_over_with_unset_time(struct dc_stamp_filter *filter)
{
    struct dc_spool *held = take_held(filter);
    filter->era = (struct dc_interval){0, DC_YEAR_2000_US};
    filter->held_stamps = filter->waiting_count = 0;
    struct dc_record record;
    while (next_held(held, &record))
        dc_stamp_filter_take(filter, &record);
    dc_spool_close(held);
}

void dc_stamp_filter_finish(struct dc_stamp_filter *filter)
{
    /* Stamps that never leave the epoch, as under QEMU, are no time at all. */
    if (filter->held && filter->has_ticked && !will_believe_any(filter))
        start_over_with_unset_time(filter);
    dc_stamp_filter_release(filter);
}
