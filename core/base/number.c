#include "number.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

/* clang-format off */
#define TRIPLE(a, b, c) '0' + (a), '0' + (b), '0' + (c), !(a) + !((a) | (b)),
#define TEN(a, b) \
    TRIPLE(a, b, 0) TRIPLE(a, b, 1) TRIPLE(a, b, 2) TRIPLE(a, b, 3) TRIPLE(a, b, 4) \
    TRIPLE(a, b, 5) TRIPLE(a, b, 6) TRIPLE(a, b, 7) TRIPLE(a, b, 8) TRIPLE(a, b, 9)
#define HUNDRED(a) \
    TEN(a, 0) TEN(a, 1) TEN(a, 2) TEN(a, 3) TEN(a, 4) TEN(a, 5) TEN(a, 6) TEN(a, 7) TEN(a, 8) TEN(a, 9)

const char dc_triples[4 * 1001] = {
    HUNDRED(0) HUNDRED(1) HUNDRED(2) HUNDRED(3) HUNDRED(4)
    HUNDRED(5) HUNDRED(6) HUNDRED(7) HUNDRED(8) HUNDRED(9)};
/* clang-format on */

char *dc_put_billions(char *out, uint64_t billions)
{
    if (billions < DC_BILLION)
        return dc_put_short(out, (uint32_t)billions);
    out = dc_put_short(out, (uint32_t)(billions / DC_BILLION));
    return dc_put_padded(out, (uint32_t)(billions % DC_BILLION), 9);
}

/* Most values without fixed decimals are short, such as -96.5625. If nine decimals and 15 digits
 * read back as the same number, they are what "%.15g" writes. Otherwise this returns NULL. */
static char *put_short_real(char *out, double value)
{
    double size = fabs(value);
    if (!(size >= 1e-4 && size < 1e15))
        return NULL;
    int decimals = DC_MOST_DECIMALS;
    while (size * dc_powers_of_ten[decimals] >= 1e15)
        decimals--;
    uint32_t scale = dc_powers_of_ten[decimals];
    int64_t scaled = llrint(size * scale);
    if ((double)scaled / scale != size)
        return NULL;
    *out = '-';
    out = dc_put_uint(out + (value < 0), (uint64_t)scaled / scale);
    if (scaled % scale == 0)
        return out;
    *out++ = '.';
    out = dc_put_padded(out, (uint32_t)(scaled % scale), decimals);
    while (out[-1] == '0')
        out--;
    return out;
}

/* The fewest digits, from 15 up, that read back as the same number. */
static char *put_exact_real(char *out, double value)
{
    char *end = value == 0 ? stpcpy(out, signbit(value) ? "-0" : "0") : put_short_real(out, value);
    if (end)
        return end;
    int length = 0;
    for (int digits = 15; digits <= 17; digits++) {
        length = snprintf(out, DC_NUMBER_BYTES, "%.*g", digits, value);
        if (strtod(out, NULL) == value)
            break;
    }
    return out + length;
}

char *dc_put_any_real(char *out, double value, int decimals)
{
    uint32_t scale = dc_powers_of_ten[decimals];
    if (!decimals || fabs(value) * scale >= 0x1p53)
        return put_exact_real(out, value);
    uint64_t magnitude = 0;
    out = dc_put_sign(out, llrint(value * scale), &magnitude);
    out = dc_put_uint(out, magnitude / scale);
    *out++ = '.';
    return dc_put_padded(out, (uint32_t)(magnitude % scale), decimals);
}

char *dc_put_code(char *out, uint64_t code)
{
    int digits = 4;
    while (digits < 16 && code >> 4 * digits)
        digits++;
    *out++ = '0';
    *out++ = 'x';
    while (digits--)
        *out++ = "0123456789ABCDEF"[code >> 4 * digits & 15];
    return out;
}

struct date {
    int year, month, day;
};

/* Not gmtime, which takes leap seconds off under a time zone such as right/UTC. Years start in
 * March here, so that a leap day is the last day of each period that has one. */
static struct date date_of(int days_since_1970)
{
    static const struct {
        int days, years, most;
    } periods[] = {{146097, 400, INT_MAX}, {36524, 100, 3}, {1461, 4, 24}, {365, 1, 3}};
    static const int month_days[] = {31, 30, 31, 30, 31, 31, 30, 31, 30, 31, 31, 29};
    enum { DAYS_FROM_MARCH_OF_YEAR_0 = 719468 };

    int days = days_since_1970 + DAYS_FROM_MARCH_OF_YEAR_0;
    int year = 0;
    for (size_t index = 0; index < DC_COUNT(periods); index++) {
        int whole = days / periods[index].days;
        whole = whole < periods[index].most ? whole : periods[index].most;
        year += whole * periods[index].years;
        days -= whole * periods[index].days;
    }
    int month = 0;
    while (month < 11 && days >= month_days[month])
        days -= month_days[month++];
    return (struct date){year + (month >= 10), (month + 2) % 12 + 1, days + 1};
}

char *dc_put_utc(char *out, int64_t microseconds)
{
    const int64_t day_us = 86400LL * 1000000;
    int64_t time_of_day_us = (microseconds % day_us + day_us) % day_us;
    int seconds = (int)(time_of_day_us / 1000000);
    struct date date = date_of((int)((microseconds - time_of_day_us) / day_us));
    const struct {
        int value, width;
        char after;
    } fields[] = {
        {date.year, 4, '-'},
        {date.month, 2, '-'},
        {date.day, 2, 'T'},
        {seconds / 3600, 2, ':'},
        {seconds / 60 % 60, 2, ':'},
        {seconds % 60, 2, '.'},
        {(int)(time_of_day_us % 1000000), 6, 'Z'},
    };
    for (size_t index = 0; index < DC_COUNT(fields); index++) {
        out = dc_put_padded(out, (uint32_t)fields[index].value, fields[index].width);
        *out++ = fields[index].after;
    }
    return out;
}

char *dc_put_hex(char *out, const void *bytes, size_t length)
{
    static const char digits[] = "0123456789abcdef";
    for (const unsigned char *byte = bytes; length--; byte++) {
        *out++ = digits[*byte >> 4];
        *out++ = digits[*byte & 15];
    }
    return out;
}

char *dc_put_number(char *out, const struct dc_column *column, const struct dc_cell *cell)
{
    return dc_put_cell(out, column, cell);
}
