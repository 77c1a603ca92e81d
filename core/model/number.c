#include "number.h"

#include <endian.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { NANOSECOND_DECIMALS = 9 };

static const uint32_t powers_of_ten[] = {1,      10,      100,      1000,      10000,
                                         100000, 1000000, 10000000, 100000000, 1000000000};

/* The eight digits of a value below 10^8, one in each byte, the first digit in the lowest. All
 * lanes are divided at once, by multiplying with reciprocals of 100 and of 10. */
static inline uint64_t eight_digits(uint32_t value)
{
    uint64_t fours = value / 10000 | (uint64_t)(value % 10000) << 32;
    uint64_t hundreds = (fours * 5243 >> 19) & 0x0000007F0000007F;
    uint64_t twos = hundreds | (fours - hundreds * 100) << 16;
    uint64_t tens = (twos * 103 >> 10) & 0x000F000F000F000F;
    return tens | (twos - tens * 10) << 8;
}

/* The last `count` of eight digits. Overwrites all eight bytes. */
static char *put_last_digits(char *out, uint64_t digits, int count)
{
    uint64_t text = htole64((digits | 0x3030303030303030) >> 8 * (8 - count));
    memcpy(out, &text, sizeof text);
    return out + count;
}

static inline char *put_padded(char *out, uint32_t value, int width)
{
    if (width > 8) {
        *out++ = (char)('0' + value / 100000000);
        value %= 100000000;
        width = 8;
    }
    return put_last_digits(out, eight_digits(value), width);
}

static inline char *put_short(char *out, uint32_t value)
{
    uint64_t digits = eight_digits(value);
    int leading_zeros = __builtin_ctzll(digits | 1ULL << 56) / 8;
    return put_last_digits(out, digits, 8 - leading_zeros);
}

char *dc_put_uint(char *out, uint64_t value)
{
    const uint64_t group = 100000000;
    if (value < 100) { /* most ids are */
        *out = (char)('0' + value / 10);
        out += value >= 10;
        *out = (char)('0' + value % 10);
        return out + 1;
    }
    if (value < group)
        return put_short(out, (uint32_t)value);
    uint64_t high = value / group;
    if (high < group)
        out = put_short(out, (uint32_t)high);
    else
        out = put_padded(put_short(out, (uint32_t)(high / group)), (uint32_t)(high % group), 8);
    return put_padded(out, (uint32_t)(value % group), 8);
}

static char *put_sign(char *out, int64_t value, uint64_t *magnitude)
{
    *magnitude = value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
    *out = '-';
    return out + (value < 0);
}

char *dc_put_seconds(char *out, int64_t nanoseconds, int decimals)
{
    uint64_t magnitude = 0;
    out = put_sign(out, nanoseconds, &magnitude);
    out = dc_put_uint(out, magnitude / 1000000000);
    *out++ = '.';
    put_padded(out, (uint32_t)(magnitude % 1000000000), NANOSECOND_DECIMALS);
    return out + (decimals ? decimals : NANOSECOND_DECIMALS);
}

/* The fewest digits, from 15 up, that read back as the same number. */
static char *put_exact_real(char *out, double value)
{
    int length = 0;
    for (int digits = 15; digits <= 17; digits++) {
        length = snprintf(out, DC_NUMBER_BYTES, "%.*g", digits, value);
        if (strtod(out, NULL) == value)
            break;
    }
    return out + length;
}

static char *put_real(char *out, double value, int decimals)
{
    uint32_t scale = powers_of_ten[decimals];
    if (!decimals || fabs(value) * scale >= 0x1p53)
        return put_exact_real(out, value);
    uint64_t magnitude = 0;
    out = put_sign(out, llrint(value * scale), &magnitude);
    out = dc_put_uint(out, magnitude / scale);
    *out++ = '.';
    return put_padded(out, (uint32_t)(magnitude % scale), decimals);
}

static char *put_code(char *out, uint64_t code)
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

char *dc_put_utc(char *out, int64_t microseconds)
{
    int fraction = (int)((microseconds % 1000000 + 1000000) % 1000000);
    time_t seconds = (microseconds - fraction) / 1000000;
    struct tm date;
    gmtime_r(&seconds, &date);
    const struct {
        int value, width;
        char after;
    } fields[] = {
        {date.tm_year + 1900, 4, '-'},
        {date.tm_mon + 1, 2, '-'},
        {date.tm_mday, 2, 'T'},
        {date.tm_hour, 2, ':'},
        {date.tm_min, 2, ':'},
        {date.tm_sec, 2, '.'},
        {fraction, 6, 'Z'},
    };
    for (size_t index = 0; index < DC_COUNT(fields); index++) {
        out = put_padded(out, (uint32_t)fields[index].value, fields[index].width);
        *out++ = fields[index].after;
    }
    return out;
}

char *dc_put_number(char *out, const struct dc_column *column, const struct dc_cell *cell)
{
    uint64_t magnitude = cell->as.u;
    switch (column->type) {
    case DC_SECONDS:
        return dc_put_seconds(out, cell->as.i, column->decimals);
    case DC_REAL:
        return put_real(out, cell->as.real, column->decimals);
    case DC_CODE:
        return put_code(out, cell->as.u);
    case DC_UTC:
        return dc_put_utc(out, cell->as.i);
    case DC_INT:
        out = put_sign(out, cell->as.i, &magnitude);
        return dc_put_uint(out, magnitude);
    default:
        return dc_put_uint(out, magnitude);
    }
}
