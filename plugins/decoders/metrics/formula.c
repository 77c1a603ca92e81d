#include "formula.h"

#include <math.h>

void dc_formula_bind(struct dc_formula *formula, double line)
{
    struct dc_step *end = formula->steps;
    formula->variable_count = 0;
    for (int index = 0; index < formula->step_count; index++) {
        struct dc_step step = formula->steps[index];
        if (step.op == DC_LINE)
            step = (struct dc_step){DC_NUMBER, .number = line};
        if (step.op == DC_VARIABLE) {
            step.number = 1;
            formula->variables[formula->variable_count++] = (uint16_t)step.variable;
        }
        if (step.op == DC_MULTIPLY && end[-2].op == DC_NUMBER && end[-1].op == DC_VARIABLE &&
            end[-1].number == 1) {
            end -= 2;
            step = (struct dc_step){DC_VARIABLE, end[1].variable, end[0].number};
        }
        *end++ = step;
    }
    formula->step_count = (int)(end - formula->steps);
}

static inline double combine(enum dc_operation op, double left, double right)
{
    switch (op) {
    case DC_SUBTRACT:
        return left - right;
    case DC_MULTIPLY:
        return left * right;
    case DC_DIVIDE:
        return left / (right != 0 ? right : NAN);
    case DC_SUM:
        return (isnan(left) && !isnan(right) ? 0 : left) + (isnan(right) ? 0 : right);
    default:
        return left + right;
    }
}

/* It is inlined, for a loop of each operation. */
static inline void combine_all(enum dc_operation op, double *restrict left, const double *right,
                               size_t count)
{
    for (size_t index = 0; index < count; index++)
        left[index] = combine(op, left[index], right[index]);
}

static void apply(enum dc_operation op, double *left, const double *right, size_t count)
{
    if (op == DC_SUBTRACT)
        combine_all(DC_SUBTRACT, left, right, count);
    else if (op == DC_MULTIPLY)
        combine_all(DC_MULTIPLY, left, right, count);
    else if (op == DC_DIVIDE)
        combine_all(DC_DIVIDE, left, right, count);
    else if (op == DC_SUM)
        combine_all(DC_SUM, left, right, count);
    else
        combine_all(DC_ADD, left, right, count);
}

void dc_formula_run(const struct dc_formula *formula, const double *variables, size_t stride,
                    const struct dc_row_list *list, double *values)
{
    double stack[DC_MAX_STEPS / 2][DC_BLOCK_ROWS];
    size_t depth = 0;
    const size_t count = list->count;
    const struct dc_step *end = formula->steps + formula->step_count;
    for (const struct dc_step *step = formula->steps; step < end; step++) {
        if (step->op == DC_VARIABLE) {
            const double *column = variables + (size_t)step->variable * stride;
            for (size_t index = 0; index < count; index++)
                stack[depth][index] = step->number * column[list->rows[index]];
            depth++;
        } else if (step->op == DC_NUMBER) {
            for (size_t index = 0; index < count; index++)
                stack[depth][index] = step->number;
            depth++;
        } else if (depth > 1) {
            depth--;
            apply(step->op, stack[depth - 1], stack[depth], count);
        }
    }
    for (size_t index = 0; index < count && depth; index++)
        values[list->rows[index]] = stack[0][index];
}

double dc_formula_evaluate(const struct dc_formula *formula, const double *variables)
{
    static const struct dc_row_list first_row = {1};
    double value = NAN;
    dc_formula_run(formula, variables, 1, &first_row, &value);
    return value;
}

bool dc_formula_is_served(const struct dc_formula *formula, const bool *variables)
{
    uint64_t known = 0; /* a stack of bits */
    for (int index = 0; index < formula->step_count; index++) {
        struct dc_step step = formula->steps[index];
        if (step.op < DC_ADD)
            known = known << 1 | (step.op != DC_VARIABLE || variables[step.variable]);
        else if (step.op == DC_SUM)
            known = known >> 1 | (known & 1);
        else
            known = known >> 1 & (known | ~1ULL);
    }
    return known & 1;
}
