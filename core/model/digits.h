/* Integers and fixed decimals as text, inline, as most of the time of an export goes here.
 * Each function writes at most DC_NUMBER_BYTES, adds no NUL, and returns the end. */
#ifndef DC_DIGITS_H
#define DC_DIGITS_H

#include <endian.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

#define DC_INLINE __attribute__((always_inline)) static inline

enum { DC_NUMBER_BYTES = 40, DC_MOST_DECIMALS = 9, DC_EIGHT_DIGITS = 100000000 };

static const uint32_t dc_powers_of_ten[] = {1,      10,      100,      1000,      10000,
                                            100000, 1000000, 10000000, 100000000, 1000000000};

/* The eight digits of a value below 10^8, one in each byte, the first digit in the lowest. All
 * lanes are divided at once, by multiplying with reciprocals of 100 and of 10. */
DC_INLINE uint64_t dc_eight_digits(uint32_t value)
{
    uint64_t fours = value / 10000 | (uint64_t)(value % 10000) << 32;
    uint64_t hundreds = (fours * 5243 >> 19) & 0x0000007F0000007F;
    uint64_t twos = (fours << 16) - hundreds * ((100 << 16) - 1);
    uint64_t tens = (twos * 103 >> 10) & 0x000F000F000F000F;
    return (twos << 8) - tens * ((10 << 8) - 1);
}

/* The last `count` of eight digits. Overwrites all eight bytes. */
DC_INLINE char *dc_put_last_digits(char *out, uint64_t digits, int count)
{
    uint64_t text = htole64((digits | 0x3030303030303030) >> 8 * (8 - count));
    memcpy(out, &text, sizeof text);
    return out + count;
}

/* Without its leading zeros, but at least `fewest`. */
DC_INLINE int dc_digit_count(uint64_t digits, int fewest)
{
    return 8 - __builtin_ctzll(digits | 1ULL << 8 * (8 - fewest)) / 8;
}

/* Up to nine digits. */
DC_INLINE char *dc_put_padded(char *out, uint32_t value, int width)
{
    if (width > 8) {
        *out++ = (char)('0' + value / DC_EIGHT_DIGITS);
        value %= DC_EIGHT_DIGITS;
        width = 8;
    }
    return dc_put_last_digits(out, dc_eight_digits(value), width);
}

DC_INLINE char *dc_put_short(char *out, uint32_t value)
{
    if (value < 100) { /* most ids are */
        *out = (char)('0' + value / 10);
        out += value >= 10;
        *out = (char)('0' + value % 10);
        return out + 1;
    }
    uint64_t digits = dc_eight_digits(value);
    return dc_put_last_digits(out, digits, dc_digit_count(digits, 1));
}

char *dc_put_huge(char *out, uint64_t value);

DC_INLINE char *dc_put_uint(char *out, uint64_t value)
{
    if (value < DC_EIGHT_DIGITS)
        return dc_put_short(out, (uint32_t)value);
    uint64_t high = value / DC_EIGHT_DIGITS;
    out = high < DC_EIGHT_DIGITS ? dc_put_short(out, (uint32_t)high) : dc_put_huge(out, high);
    return dc_put_padded(out, (uint32_t)(value % DC_EIGHT_DIGITS), 8);
}

char *dc_put_any_real(char *out, double value, int decimals);

/* With 0 decimals, it has as many as it takes to read back the same. */
DC_INLINE char *dc_put_real(char *out, double value, int decimals)
{
    double scaled = value * dc_powers_of_ten[decimals];
    if (!decimals || decimals >= 8 || !(scaled >= 0 && scaled < DC_EIGHT_DIGITS - 1))
        return dc_put_any_real(out, value, decimals);
    uint64_t digits = dc_eight_digits((uint32_t)llrint(scaled));
    out = dc_put_last_digits(out, digits, dc_digit_count(digits, decimals + 1)) - decimals;
    *out = '.';
    return dc_put_last_digits(out + 1, digits, decimals);
}

#endif
