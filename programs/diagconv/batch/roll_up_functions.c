#include "roll_up_functions.h"

struct function {
    const char *name;
    int argument_count;
    void (*step)(sqlite3_context *, int count, sqlite3_value **arguments);
    void (*finish)(sqlite3_context *);
    bool is_unsigned, is_least;
};

struct aggregate {
    int64_t count;
    bool is_lost, is_real, has_top_bit;
    int64_t high, low; /* a sum is kept in halves, so that only its end can overflow */
    int64_t integer, log;
    double real;
};

/* Returns NULL if the value adds nothing. */
static struct aggregate *aggregate_for(sqlite3_context *context, sqlite3_value *value)
{
    const int type = sqlite3_value_type(value);
    if (type == SQLITE_NULL)
        return NULL;
    struct aggregate *self = sqlite3_aggregate_context(context, sizeof *self);
    if (!self) {
        sqlite3_result_error_nomem(context);
        return NULL;
    }
    self->count++;
    self->is_real = type == SQLITE_FLOAT;
    self->is_lost |= type == SQLITE_BLOB;
    return self->is_lost ? NULL : self;
}

static void add_to_sum(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    (void)count;
    struct aggregate *self = aggregate_for(context, arguments[0]);
    if (!self)
        return;
    const int64_t value = sqlite3_value_int64(arguments[0]);
    self->has_top_bit |= value < 0;
    self->high += value >> 32;
    self->low += value & UINT32_MAX;
}

static void give_sum(sqlite3_context *context)
{
    const struct function *function = sqlite3_user_data(context);
    const struct aggregate *self = sqlite3_aggregate_context(context, 0);
    if (!self || self->is_lost || (function->is_unsigned && self->has_top_bit && self->count > 1))
        return;
    int64_t sum = 0;
    if (!__builtin_mul_overflow(self->high, 1LL << 32, &sum) &&
        !__builtin_add_overflow(sum, self->low, &sum))
        sqlite3_result_int64(context, sum);
}

static void keep_extreme(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    const struct function *function = sqlite3_user_data(context);
    struct aggregate *self = aggregate_for(context, arguments[0]);
    if (!self)
        return;
    const int64_t integer = sqlite3_value_int64(arguments[0]);
    const double real = sqlite3_value_double(arguments[0]);
    const int64_t log = count > 1 ? sqlite3_value_int64(arguments[1]) : self->log;
    const int order = self->is_real ? (real > self->real) - (real < self->real)
                                    : (integer > self->integer) - (integer < self->integer);
    if (self->count == 1 || order == (function->is_least ? -1 : 1) || (!order && log < self->log)) {
        self->integer = integer;
        self->real = real;
        self->log = log;
    }
}

static void give_extreme(sqlite3_context *context)
{
    const struct function *function = sqlite3_user_data(context);
    const struct aggregate *self = sqlite3_aggregate_context(context, 0);
    if (!self)
        return;
    if (self->is_lost)
        sqlite3_result_zeroblob(context, 0);
    else if (function->argument_count > 1)
        sqlite3_result_int64(context, self->log);
    else if (self->is_real)
        sqlite3_result_double(context, self->real);
    else
        sqlite3_result_int64(context, self->integer);
}

static const struct function functions[] = {
    {"exact_sum", 1, add_to_sum, give_sum},
    {"unsigned_sum", 1, add_to_sum, give_sum, .is_unsigned = true},
    {"least", 1, keep_extreme, give_extreme, .is_least = true},
    {"greatest", 1, keep_extreme, give_extreme},
    {"log_of_least", 2, keep_extreme, give_extreme, .is_least = true},
    {"log_of_greatest", 2, keep_extreme, give_extreme},
};

void dc_add_roll_up_functions(struct dc_database *database)
{
    for (const struct function *each = functions;
         each < functions + DC_COUNT(functions) && !database->error->failed; each++)
        dc_database_check(database, sqlite3_create_function(
                                        database->handle, each->name, each->argument_count,
                                        SQLITE_UTF8, (void *)each, NULL, each->step, each->finish));
}
