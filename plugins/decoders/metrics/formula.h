/* A metric's formula: numbers, variables, + - * / and parentheses, and sum(A, B, ...).
 *
 * What is unknown is NaN, and so is all that follows from it, and a division by zero. Only sum()
 * passes over unknown terms, as long as it has a known one. */
#ifndef DC_FORMULA_H
#define DC_FORMULA_H

#include "block.h"
#include "sysmon_record.h"

#include <math.h>

/* The variables between the first two are the counts of events, written as E3F. All add up over
 * samples. */
enum dc_variable {
    DC_NO_EVENT, /* which a counter has that is not in use */
    DC_US = DC_PMU_EVENTS,
    DC_PCYCLES,
    DC_CLOCK_CYCLES,
    DC_BUS_TRANSACTIONS,
    DC_BUS_LATENCY_CYCLES,
    DC_VARIABLES,
};

enum { DC_MAX_STEPS = 64 };

/* In postfix order. */
struct dc_step {
    enum dc_operation {
        DC_NUMBER,
        DC_VARIABLE,
        DC_LINE,
        DC_ADD,
        DC_SUBTRACT,
        DC_MULTIPLY,
        DC_DIVIDE,
        DC_SUM
    } op;
    int variable;
    double number; /* once it is bound, also the factor of a variable, as in 100 * E25 */
};

struct dc_formula {
    int step_count;
    bool has_sum;
    struct dc_step steps[DC_MAX_STEPS];
    int variable_count; /* once it is bound */
    uint16_t variables[DC_MAX_STEPS];
};

/* Returns NULL, or what is wrong with the text. */
const char *dc_formula_compile(struct dc_formula *formula, const char *text);
/* Fills in `line`, the bytes of a cache line, before the formula can be evaluated. */
void dc_formula_bind(struct dc_formula *formula, double line);
/* Sets the listed rows of `values`. A variable's rows start at its number times `stride`. */
void dc_formula_run(const struct dc_formula *formula, const double *variables, size_t stride,
                    const struct dc_row_list *list, double *values);
/* The same for one value of each variable. */
double dc_formula_evaluate(const struct dc_formula *formula, const double *variables);

/* Whether these variables are enough for it to have a value. */
bool dc_formula_is_served(const struct dc_formula *formula, const bool *variables);

#endif
