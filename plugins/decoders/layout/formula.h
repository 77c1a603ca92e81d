/* The integer arithmetic of <set formula="time / 10">, over numbers and earlier fields.
 *
 * The metrics of sysMon have formulas too, but over real numbers. These are exact in 64 bits, and
 * have the remainders and comparisons that taking a packet apart needs. */
#ifndef LAYOUT_FORMULA_H
#define LAYOUT_FORMULA_H

#include "variables.h"

/* NULL if the conversion has failed. */
const struct formula *compile_formula(const struct scope *scope, const xmlNode *element);
/* Returns false if a field is empty, a divisor is 0, or a result needs more than 64 bits. */
bool evaluate(const struct formula *formula, const struct slot *slots, int64_t *result);

#endif
