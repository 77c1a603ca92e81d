#include "amount.h"

#include "statistics.h"

#include <diagconv/plugin.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#define DIGITS "0123456789"

/* The first four are written, from the largest down. The others are only read. */
enum { WRITTEN_TIME_UNITS = 4 };
static const struct {
    const char *name;
    double in_a_second;
} time_units[] = {
    {"s", 1},         {"ms", 1e3},      {"us", 1e6},   {"ns", 1e9},   {"sec", 1},
    {"\u00B5s", 1e6}, {"\u03BCs", 1e6}, {"msec", 1e3}, {"usec", 1e6},
};

static const char *after_blanks(const char *text)
{
    static const char *const blanks[] = {" ", "\u00A0", "\u202F"};
    for (size_t index = 0; index < DC_COUNT(blanks); index++) {
        if (strncmp(text, blanks[index], strlen(blanks[index])) == 0)
            text += strlen(blanks[index]);
    }
    return text + strspn(text, " ");
}

const char *dc_parse_amount(struct dc_amount *amount, const char *text)
{
    char number[DC_WORD_BYTES];
    *amount = (struct dc_amount){text[0] != '\0'};
    if (!amount->is_given)
        return NULL;
    if (snprintf(number, sizeof number, "%s", text) >= (int)sizeof number ||
        !strchr(DIGITS "+-.,", text[0]))
        return "is no number";
    char *comma = strchr(number, ',');
    if (comma && strspn(comma + 1, DIGITS) == 3 && strtod(number, NULL) != 0)
        return "may have thousands or decimals: write it without a comma";
    if (comma)
        *comma = '.';
    char *end = NULL;
    amount->value = strtod(number, &end);
    const char *unit = after_blanks(end);
    if (end == number || !isfinite(amount->value) || (unit[0] && strchr(DIGITS ".,'", unit[0])))
        return "is no number: write it without separators for thousands";
    for (size_t index = 0; index < DC_COUNT(time_units); index++) {
        if (strcasecmp(unit, time_units[index].name) == 0) {
            amount->value /= time_units[index].in_a_second;
            unit = "s";
            break;
        }
    }
    snprintf(amount->unit, sizeof amount->unit, "%s", unit);
    return NULL;
}

bool dc_is_in_decibels(const char *unit)
{
    return strncasecmp(unit, "dB", strlen("dB")) == 0;
}

double dc_percent_change_in(const char *unit, double from, double to)
{
    return dc_is_in_decibels(unit) ? 100 * (pow(10, (to - from) / 10) - 1)
                                   : dc_percent_change(from, to);
}

bool dc_amount_fits_unit(const struct dc_amount *amount, const char *unit)
{
    return !amount->is_given || strcasecmp(amount->unit, unit) == 0 ||
           (dc_is_in_decibels(unit) && strcasecmp(amount->unit, "dB") == 0) ||
           (!amount->unit[0] && strcmp(unit, "s") != 0);
}

bool dc_is_above(double value, double bound)
{
    return value - bound > fabs(bound) * 4 * DBL_EPSILON;
}

struct dc_phrase dc_spell_amount(double value, const char *unit)
{
    struct dc_phrase phrase = {"-"};
    if (strcmp(unit, "s") == 0) {
        size_t index = 0;
        while (index + 1 < WRITTEN_TIME_UNITS && value != 0 &&
               fabs(value) * time_units[index].in_a_second < 1)
            index++;
        value *= time_units[index].in_a_second;
        unit = time_units[index].name;
    }
    const char *space = unit[0] && unit[0] != '%' ? " " : "";
    if (fabs(value) >= 1e4 && fabs(value) < 1e20)
        snprintf(phrase.text, sizeof phrase.text, "%.0f%s%s", value, space, unit);
    else if (!isnan(value))
        snprintf(phrase.text, sizeof phrase.text, "%.5g%s%s", value, space, unit);
    return phrase;
}

struct dc_phrase dc_spell_change(const char *unit, double from, double to)
{
    struct dc_phrase phrase = {"-"};
    double percent = dc_percent_change_in(unit, from, to);
    if (isinf(percent))
        return (struct dc_phrase){"from zero"};
    if (!isnan(percent) && dc_is_in_decibels(unit))
        snprintf(phrase.text, sizeof phrase.text, "%+.2f dB", to - from);
    else if (!isnan(percent))
        snprintf(phrase.text, sizeof phrase.text, "%+.2f%%", percent);
    return phrase;
}
