#include "formula.h"
#include "testing.h"

enum { CACHE_LINE_BYTES = 128 };

static const struct dc_formula *compiled(const char *text)
{
    struct dc_formula *formula = scratch(sizeof *formula);
    const char *fault = dc_formula_compile(formula, text);
    if (fault)
        give_up("%s: %s", text, fault);
    dc_formula_bind(formula, CACHE_LINE_BYTES);
    return formula;
}

/* E01 is 12, E02 is 4, E03 is 0 and us is 2. The others are unknown. */
static const double *some_variables(void)
{
    double *variables = scratch(DC_VARIABLES * sizeof *variables);
    for (size_t index = 0; index < DC_VARIABLES; index++)
        variables[index] = NAN;
    variables[1] = 12;
    variables[2] = 4;
    variables[3] = 0;
    variables[DC_US] = 2;
    return variables;
}

static bool is_same(double a, double b)
{
    return a == b || (isnan(a) && isnan(b));
}

static void assert_value(const char *text, double expected)
{
    const struct dc_formula *formula = compiled(text);
    const double *variables = some_variables();
    double value = dc_formula_evaluate(formula, variables);
    if (!is_same(value, expected))
        give_up("%s gives %g, not %g", text, value, expected);
}

static bool is_served(const char *text)
{
    const bool known[DC_VARIABLES] = {[1] = true, [2] = true, [DC_US] = true};
    return dc_formula_is_served(compiled(text), known);
}

TEST(products_bind_tighter_than_sums_and_both_go_from_the_left)
{
    assert_value("E01 + E02 * us", 20);
    assert_value("(E01 + E02) * us", 32);
    assert_value("E01 - E02 - us", 6);
    assert_value("E01 / E02 / us", 1.5);
    assert_value("E01 / -E02 * us", -6);
    assert_value("E01 - -E02", 16);
}

TEST(short_cut_for_scaled_quotients_agrees_with_the_plain_way)
{
    assert_value("E01 / us", 6);
    assert_value("100 * E02 / us", 200);
    assert_value("line * E01 / us", 768);
    assert_value("0 * E01 / us", 0);
    assert_value("24 * (E02 / us)", 48);
    assert_value("24 / (E01 * us)", 1);
    assert_value("24 / E01 / us", 1);
    assert_value("(3 + E01) / us", 7.5);
}

TEST(unknown_variable_or_division_by_zero_makes_the_value_unknown)
{
    assert_value("E01 + E04", NAN);
    assert_value("0 * E04", NAN);
    assert_value("E01 / E03", NAN);
    assert_value("1 / (E01 / E03)", NAN);
}

TEST(sum_passes_over_unknown_terms_while_it_has_a_known_one)
{
    assert_value("sum(E04, 2 * E01, E05, E02) / us", 14);
    assert_value("sum(E04, sum(E05, E02))", 4);
    assert_value("sum(E04, E05)", NAN);
}

TEST(formula_is_served_by_the_variables_that_give_it_a_value)
{
    assert_true(is_served("line * E01 / us"));
    assert_true(is_served("sum(E04, E01) / us"));
    assert_false(is_served("E01 / pcycles"));
    assert_false(is_served("sum(E04, E01 * E05) / us"));
    assert_false(is_served("E04 + sum(E01, E02)"));
}

struct term {
    const char *text;
    double value;
};

static struct term joined(struct term left, struct term right, uint32_t operation)
{
    const double values[] = {left.value + right.value, left.value - right.value,
                             left.value * right.value,
                             right.value != 0 ? left.value / right.value : NAN};
    return (struct term){text_of("(%s %c %s)", left.text, "+-*/"[operation], right.text),
                         values[operation]};
}

TEST(random_formulas_give_what_c_gives)
{
    static const struct term leaves[] = {{"E01", 12}, {"e02", 4},   {"E03", 0},   {"US", 2},
                                         {"7", 7},    {"-.5", -.5}, {"line", 128}};
    uint64_t seed = 1;
    for (int round = 0; round < 500; round++) {
        struct term terms[8] = {leaves[0]};
        size_t count = 2 + random_below(&seed, DC_COUNT(terms) - 1);
        for (size_t index = 0; index < count; index++)
            terms[index] = leaves[random_below(&seed, DC_COUNT(leaves))];
        while (count-- > 1) {
            size_t index = random_below(&seed, count);
            terms[index] = joined(terms[index], terms[count], random_below(&seed, 4));
        }
        assert_value(terms[0].text, terms[0].value);
    }
}

TEST(formula_may_have_64_values_and_operators)
{
    struct dc_formula formula;
    const char *text = "1";
    for (int term = 1; term < 32; term++)
        text = text_of("1 + (%s)", text);
    assert_value(text, 32);
    assert_contains(dc_formula_compile(&formula, text_of("%s + 1", text)), "limit of 64");
}

RUN_TESTS(CASE(products_bind_tighter_than_sums_and_both_go_from_the_left),
          CASE(short_cut_for_scaled_quotients_agrees_with_the_plain_way),
          CASE(unknown_variable_or_division_by_zero_makes_the_value_unknown),
          CASE(sum_passes_over_unknown_terms_while_it_has_a_known_one),
          CASE(formula_is_served_by_the_variables_that_give_it_a_value),
          CASE(random_formulas_give_what_c_gives), CASE(formula_may_have_64_values_and_operators))
