/* Our fast formatters against the C library's. */
#include "number.h"
#include "testing.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <time.h>

enum { ROUNDS = 20000 };

static uint64_t of_any_size(uint64_t *seed)
{
    uint64_t value = (uint64_t)random_below(seed, UINT32_MAX) << 32;
    value |= random_below(seed, UINT32_MAX);
    return value >> random_below(seed, 64);
}

static const char *written(struct dc_column column, struct dc_cell cell)
{
    char *text = scratch(DC_NUMBER_BYTES + 1);
    *dc_put_number(text, &column, &cell) = '\0';
    return text;
}

static void assert_integer_is_written(uint64_t value)
{
    assert_string_equal(written((struct dc_column){.type = DC_UINT}, dc_uint(value)),
                        text_of("%" PRIu64, value));
    assert_string_equal(written((struct dc_column){.type = DC_INT}, dc_uint(-value)),
                        text_of("%" PRId64, (int64_t)-value));
}

TEST(integers_are_written_as_printf_does)
{
    for (uint64_t power = 1, digits = 0; digits < 20; digits++, power *= 10) {
        assert_integer_is_written(power - 1);
        assert_integer_is_written(power);
    }
    for (uint64_t seed = 1, round = 0; round < ROUNDS; round++)
        assert_integer_is_written(of_any_size(&seed));
}

TEST(reals_are_right_to_their_last_decimal)
{
    for (uint64_t seed = 2, round = 0; round < ROUNDS; round++) {
        double value = (double)of_any_size(&seed) / (round % 2 ? 7e3 : -3e9);
        int decimals = 1 + (int)random_below(&seed, 9);
        const char *text = written((struct dc_column){.type = DC_REAL, .decimals = decimals},
                                   dc_real_if(true, value));
        assert_true(fabs(strtod(text, NULL) - value) <=
                    0.5 * pow(10, -decimals) + fabs(value) * 1e-15);
    }
}

TEST(dates_are_written_as_gmtime_gives_them)
{
    for (uint64_t seed = 3, round = 0; round < ROUNDS; round++) {
        time_t seconds = (time_t)(of_any_size(&seed) % 250000000000) - 1000000000;
        uint32_t microseconds = random_below(&seed, 1000000);
        char date[32];
        struct tm parts;
        strftime(date, sizeof date, "%FT%T", gmtime_r(&seconds, &parts));
        assert_string_equal(
            written((struct dc_column){.type = DC_UTC}, dc_time(seconds * 1000000 + microseconds)),
            text_of("%s.%06" PRIu32 "Z", date, microseconds));
    }
}

RUN_TESTS(CASE(integers_are_written_as_printf_does), CASE(reals_are_right_to_their_last_decimal),
          CASE(dates_are_written_as_gmtime_gives_them))
