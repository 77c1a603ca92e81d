/* The values of a group go into a spool, which sorts any number of them in little memory. */
#include "percentile.h"

#include "digits.h"
#include "huge_counter.h"
#include "ranks.h"
#include "spool.h"

#define SIGN (1ULL << 63)

/* A long double holds every integer, counter and real exactly. */
struct value {
    long double number;
    bool is_integer;
};

struct group {
    struct dc_error error;
    struct dc_spool *spool;
    uint64_t count;
    double percent;
};

/* Sorts by the nearest double, and then by what a large integer has beyond that. The last word
 * only carries the type. */
static struct dc_key key_of(struct value value)
{
    double nearest = (double)value.number;
    uint64_t bits = dc_real_if(true, nearest).as.u;
    int64_t rest = value.is_integer ? (int64_t)(value.number - nearest) : 0;
    return (struct dc_key){
        {bits & SIGN ? ~bits : bits | SIGN, (uint64_t)rest ^ SIGN, value.is_integer}};
}

static struct value value_of(struct dc_key key)
{
    uint64_t bits = key.word[0] & SIGN ? key.word[0] ^ SIGN : ~key.word[0];
    return (struct value){(long double)dc_uint(bits).as.real + (int64_t)(key.word[1] ^ SIGN),
                          key.word[2]};
}

static bool read_value(struct value *value, sqlite3_value *given)
{
    int type = sqlite3_value_type(given);
    *value = (struct value){.is_integer = type != SQLITE_FLOAT};
    if (type == SQLITE_INTEGER) {
        value->number = sqlite3_value_int64(given);
    } else if (type == SQLITE_FLOAT) {
        value->number = sqlite3_value_double(given);
    } else if (type == SQLITE_BLOB) {
        const void *blob = sqlite3_value_blob(given);
        value->number = dc_huge_counter_in(blob, (size_t)sqlite3_value_bytes(given));
    }
    return type == SQLITE_INTEGER || type == SQLITE_FLOAT || value->number > 0;
}

static void give_value(sqlite3_context *context, struct value value)
{
    if (!value.is_integer)
        sqlite3_result_double(context, (double)value.number);
    else if (value.number <= INT64_MAX)
        sqlite3_result_int64(context, (int64_t)value.number);
    else
        sqlite3_result_blob(context, dc_huge_digits((uint64_t)value.number).text, DC_HUGE_DIGITS,
                            SQLITE_TRANSIENT);
}

static void pass_failure_on(sqlite3_context *context, const struct group *group)
{
    if (group->error.failed) {
        sqlite3_result_error(context, group->error.cause, -1);
        sqlite3_result_error_code(context, SQLITE_IOERR);
    }
}

static bool take_percent(sqlite3_context *context, struct group *group, sqlite3_value *given)
{
    struct value percent;
    if (!read_value(&percent, given) || percent.number < 0 || percent.number > 100 ||
        (group->count && percent.number != group->percent))
        return false;
    group->percent = (double)percent.number;
    *(bool *)sqlite3_user_data(context) |= group->percent > 0 && group->percent < 1;
    return true;
}

static void add_value(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    struct group *group = sqlite3_aggregate_context(context, sizeof *group);
    struct value value;
    if (!group) {
        sqlite3_result_error_nomem(context);
    } else if (count == 2 && !take_percent(context, group, arguments[1])) {
        sqlite3_result_error(context, "percentile(X, P) needs one P from 0 to 100 for all rows",
                             -1);
    } else if (read_value(&value, arguments[0])) {
        const struct dc_key key = key_of(value);
        if (!group->count++)
            group->spool = dc_spool_open(&group->error, DC_SPOOL_MEMORY);
        dc_spool_append(group->spool, &key, NULL, 0);
        pass_failure_on(context, group);
    } else if (sqlite3_value_type(arguments[0]) != SQLITE_NULL) {
        sqlite3_result_error(context, "median and percentile take only numbers", -1);
    }
}

/* The value that comes so many places after the last one that was taken. */
static struct value advance(struct group *group, uint64_t places)
{
    struct dc_item item = {0};
    while (places && dc_spool_next(group->spool, &item))
        places--;
    return value_of(item.key);
}

static struct value median_of(struct group *group)
{
    const struct dc_middle_ranks ranks = dc_middle_ranks(group->count);
    struct value low = advance(group, ranks.low);
    if (ranks.low == ranks.high)
        return low;
    struct value high = advance(group, 1);
    long double half_step = (high.number - low.number) / 2;
    bool is_integer = low.is_integer && high.is_integer && half_step == floorl(half_step);
    return high.number == low.number ? low : (struct value){low.number + half_step, is_integer};
}

static struct value percentile_of(struct group *group)
{
    return advance(group, dc_percentile_rank(group->count, group->percent));
}

static void finish(sqlite3_context *context, struct value (*choose)(struct group *))
{
    struct group *group = sqlite3_aggregate_context(context, 0);
    if (!group || !group->count)
        return;
    dc_spool_replay(group->spool);
    give_value(context, choose(group));
    pass_failure_on(context, group);
    dc_spool_close(group->spool);
}

static void finish_median(sqlite3_context *context)
{
    finish(context, median_of);
}

static void finish_percentile(sqlite3_context *context)
{
    finish(context, percentile_of);
}

int dc_add_percentiles(sqlite3 *handle, bool *saw_fraction)
{
    int flags = SQLITE_UTF8 | SQLITE_DETERMINISTIC;
    int result =
        sqlite3_create_function(handle, "median", 1, flags, NULL, NULL, add_value, finish_median);
    return result != SQLITE_OK
               ? result
               : sqlite3_create_function(handle, "percentile", 2, flags, saw_fraction, NULL,
                                         add_value, finish_percentile);
}
