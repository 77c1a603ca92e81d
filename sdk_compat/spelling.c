#include "spelling.h"

#include "number.h"

enum { TICKS_PER_MS = 19200 };

char *put_hex(char *out, uint64_t value, bool is_upper_case)
{
    for (int digits = (64 - __builtin_clzll(value | 1) + 3) / 4; digits--;)
        *out++ =
            (is_upper_case ? "0123456789ABCDEF" : "0123456789abcdef")[value >> 4 * digits & 15];
    return out;
}

char *put_clock(char *out, uint64_t ticks, bool is_padded)
{
    uint64_t ms = ticks / TICKS_PER_MS;
    const uint64_t parts[] = {ms / 3600000, ms / 60000 % 60, ms / 1000 % 60, ms % 1000};
    for (int index = 0; index < 4; index++) {
        for (uint64_t unit = index == 3 ? 100 : 10; is_padded && unit > 1; unit /= 10) {
            *out = '0';
            out += parts[index] < unit;
        }
        out = dc_put_uint(out, parts[index]);
        *out++ = ':';
    }
    return out - 1;
}

char *put_markers(char *out, uint32_t bits, uint32_t next_bits)
{
    bits &= ~1U; /* no marker */
    next_bits &= ~1U;
    if (next_bits != bits) {
        uint32_t enabled = next_bits & ~bits;
        out = stpcpy(out, enabled ? "++en " : "--dis ");
        bits = enabled ? enabled : bits & ~next_bits;
    }
    if (!bits)
        return dc_put_uint(out, 0);
    for (; bits; bits &= bits - 1)
        out = stpcpy(dc_put_uint(out, (uint64_t)__builtin_ctz(bits)), ": ");
    return out - 2;
}

void write_decimal(struct dc_writer *writer, const char *before, double value, int decimals)
{
    dc_write_text(writer, before);
    writer->end = dc_put_any_real(dc_writer_room(writer, SPELLED_BYTES), value, decimals);
}

void write_clock(struct dc_writer *writer, const char *before, uint64_t ticks, bool is_padded)
{
    dc_write_text(writer, before);
    writer->end = put_clock(dc_writer_room(writer, SPELLED_BYTES), ticks, is_padded);
}
