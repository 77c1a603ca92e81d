#include "values.h"

#include "digits.h"
#include "rounding.h"

#include <float.h>
#include <stdlib.h>

enum { SCALED_DIGITS = 14 };

static struct dc_cell enumerated(const struct field *field, struct slot *slot)
{
    const struct enumerator *found =
        bsearch(&slot->raw, field->enumerators, field->enumerator_count, sizeof *found,
                compare_enumerators);
    slot->is_named = found != NULL;
    if (found)
        return found->name;
    bool is_negative = field->type == SIGNED && slot->raw > INT64_MAX;
    slot->text[0] = '-';
    const char *end = dc_put_uint(slot->text + is_negative, is_negative ? -slot->raw : slot->raw);
    return dc_data(slot->text, (size_t)(end - slot->text));
}

/* A value has no more digits than its type can tell apart: 0.1, not 0.10000000149011612. */
static double real_of(const struct field *field, uint64_t raw)
{
    if (field->type != FLOAT)
        return field->type == SIGNED ? (double)(int64_t)raw : (double)raw;
    union {
        uint64_t raw;
        double real;
    } wide = {raw};
    union {
        uint32_t raw;
        float real;
    } narrow = {(uint32_t)raw};
    if (field->bits == 64)
        return wide.real;
    for (int digits = FLT_DIG;; digits++) {
        double shortened = rounded_to_digits(narrow.real, digits);
        if (digits == FLT_DECIMAL_DIG || (float)shortened == narrow.real)
            return shortened;
    }
}

struct dc_cell converted(const struct field *field, struct slot *slot)
{
    if (field->enumerators)
        return enumerated(field, slot);
    double value = real_of(field, slot->raw);
    if (!field->is_scaled)
        return dc_real_if(true, value);
    value = value * field->scale + field->offset;
    /* Most scales are such as 1/16, whose multiples have too few digits to need rounding. */
    if (!field->variable->column.decimals && fabs(value) < 1e6 &&
        value * 256 == (int32_t)(value * 256))
        return dc_real_if(true, value);
    /* Exporters that store numbers then get the value that the CSV file shows. */
    int decimals = field->variable->column.decimals;
    double power = dc_powers_of_ten[decimals];
    if (decimals && fabs(value) * power < 0x1p53)
        return dc_real_if(true, rint(value * power) / power);
    return dc_real_if(true, rounded_to_digits(value, SCALED_DIGITS));
}

struct dc_cell plmn_at(const uint8_t *bytes, struct slot *slot)
{
    enum { MNC_THIRD = 3, NO_DIGIT = 0xF };
    static const int order[] = {0, 1, 2, 4, 5, MNC_THIRD}; /* of the nibbles, lowest first */
    char *end = slot->text;
    for (size_t place = 0; place < DC_COUNT(order); place++) {
        int digit = bytes[order[place] / 2] >> order[place] % 2 * 4 & 0xF;
        if (order[place] == MNC_THIRD && digit == NO_DIGIT)
            break;
        if (digit > 9)
            return dc_text(NULL);
        *end++ = (char)('0' + digit);
        if (place == 2)
            *end++ = '-';
    }
    return dc_data(slot->text, (size_t)(end - slot->text));
}
