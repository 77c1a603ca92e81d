/* Numbers with units, as people type them and as they read them. */
#ifndef DC_AMOUNT_H
#define DC_AMOUNT_H

#include <stdbool.h>

enum { DC_WORD_BYTES = 65 };

struct dc_amount {
    bool is_given;
    double value;
    char unit[DC_WORD_BYTES]; /* may be empty. Any time is in "s" */
};

/* Takes "", "5%", "2,5" and "10 ms". Returns NULL, or what is wrong with the text. */
const char *dc_parse_amount(struct dc_amount *amount, const char *text);
/* A time must have its unit: a budget of 10 that meant milliseconds would never be broken. */
bool dc_amount_fits_unit(const struct dc_amount *amount, const char *unit);

/* True if it is greater by more than the rounding of a unit can explain. */
bool dc_is_above(double value, double bound);

bool dc_is_in_decibels(const char *unit);
/* For a level in dB, this is the change of the power that it stands for. */
double dc_percent_change_in(const char *unit, double from, double to);

struct dc_phrase {
    char text[160];
};

/* To about five digits, and a time in a unit that suits it. NaN gives "-". */
struct dc_phrase dc_spell_amount(double value, const char *unit);
/* A signed percentage, or "from zero". A level's change is in dB. NaN gives "-". */
struct dc_phrase dc_spell_change(const char *unit, double from, double to);

#endif
