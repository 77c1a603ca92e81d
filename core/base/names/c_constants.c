#include "c_constants.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* The limit on steps ends macros that refer to each other, or double at each level. */
enum { MOST_DEPTH = 256, MOST_STEPS = 2048, UNARY_RANK = 7 };

/* A macro stands for its text, not its value: after `#define A 1+2`, A*2 is 5. So the reader has a
 * stack of texts, and goes on in the one below when a macro's is used up. */
struct reader {
    const struct dc_map *constants;
    const char *at[MOST_DEPTH];
    int depth, steps;
    bool has_failed;
};

size_t dc_c_word_length(const char *text)
{
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_')
        length++;
    return length;
}

/* Returns where the next token starts, with macros replaced. */
static const char *peek(struct reader *in)
{
    while (!in->has_failed) {
        const char *at = in->at[in->depth] += strspn(in->at[in->depth], DC_C_BLANKS);
        size_t length = dc_c_word_length(at);
        const struct dc_c_constant *macro = length ? dc_map_find(in->constants, at, length) : NULL;
        in->has_failed = ++in->steps > MOST_STEPS || in->depth + 1 == MOST_DEPTH ||
                         (macro && macro->is_doubtful);
        if (!*at && in->depth) {
            in->depth--;
        } else if (macro && macro->body && !in->has_failed) {
            in->at[in->depth++] += length;
            in->at[in->depth] = macro->body;
        } else {
            return at;
        }
    }
    return "";
}

static bool take(struct reader *in, const char *token)
{
    bool is_next = strncmp(peek(in), token, strlen(token)) == 0;
    in->at[in->depth] += is_next ? strlen(token) : 0;
    return is_next;
}

/* NOLINTBEGIN(misc-no-recursion): MOST_STEPS bounds it */

/* Takes the words of a type such as `unsigned short`. Returns its greatest value, or 0 if none. */
static int64_t take_type(struct reader *in)
{
    static const struct {
        const char *word;
        int64_t most;
    } types[] = {{"unsigned", UINT32_MAX}, {"int", UINT32_MAX},    {"long", UINT32_MAX},
                 {"short", INT16_MAX},     {"uint8_t", UINT8_MAX}, {"uint16_t", UINT16_MAX},
                 {"uint32_t", UINT32_MAX}};
    size_t length = dc_c_word_length(peek(in));
    for (size_t index = 0; index < sizeof types / sizeof *types; index++) {
        if (length == strlen(types[index].word) && take(in, types[index].word)) {
            int64_t further = take_type(in);
            return further && further < types[index].most ? further : types[index].most;
        }
    }
    return 0;
}

static int64_t read_word(struct reader *in)
{
    const char *at = peek(in);
    size_t length = dc_c_word_length(at);
    in->at[in->depth] += length;
    if (!isdigit((unsigned char)*at)) {
        const struct dc_c_constant *known = dc_map_find(in->constants, at, length);
        in->has_failed |= !known;
        return known ? known->value : 0;
    }
    bool is_binary = at[0] == '0' && tolower((unsigned char)at[1]) == 'b';
    char *end = NULL;
    uint64_t value = strtoull(is_binary ? at + 2 : at, &end, is_binary ? 2 : 0);
    in->has_failed |= end + strspn(end, "uUlL") != at + length || value > UINT32_MAX;
    return (int64_t)value;
}

static int64_t read_expression(struct reader *in, int least_rank);

static int64_t read_operand(struct reader *in)
{
    if (take(in, "-"))
        return -read_expression(in, UNARY_RANK);
    if (take(in, "~"))
        return ~read_expression(in, UNARY_RANK);
    const char *at = peek(in);
    if (at[0] == '\'' && at[1] && at[1] != '\\' && at[2] == '\'') {
        in->at[in->depth] += 3;
        return at[1];
    }
    if (!take(in, "("))
        return read_word(in);
    int64_t most = take_type(in);
    int64_t value = most ? 0 : read_expression(in, 1);
    in->has_failed |= !take(in, ")");
    if (most) {
        value = read_expression(in, UNARY_RANK);
        in->has_failed |= value < 0 || value > most; /* the cast may change it */
    }
    return value;
}

/* Clears `is_known` where the result would depend on the width or the sign of the types. */
static int64_t apply(char sign, int64_t a, int64_t b, bool *is_known)
{
    bool divides = a >= 0 && b > 0;
    bool shifts = a >= 0 && b >= 0 && b < 32;
    int64_t product = 0;
    switch (sign) {
    case '|':
        return a | b;
    case '^':
        return a ^ b;
    case '&':
        return a & b;
    case '+':
        return a + b;
    case '-':
        return a - b;
    case '<':
        return (*is_known = shifts) ? a << b : 0;
    case '>':
        return (*is_known = shifts) ? a >> b : 0;
    case '/':
        return (*is_known = divides) ? a / b : 0;
    case '%':
        return (*is_known = divides) ? a % b : 0;
    default:
        return (*is_known = !__builtin_mul_overflow(a, b, &product)) ? product : 0;
    }
}

static int64_t read_expression(struct reader *in, int least_rank)
{
    static const struct {
        const char *token;
        int rank;
    } operators[] = {{"|", 1}, {"^", 2}, {"&", 3}, {"<<", 4}, {">>", 4},
                     {"+", 5}, {"-", 5}, {"*", 6}, {"/", 6},  {"%", 6}};
    enum { OPERATORS = sizeof operators / sizeof *operators };
    int64_t value = in->has_failed ? 0 : read_operand(in);
    while (!in->has_failed) {
        char sign = *peek(in);
        size_t index = 0;
        while (index < OPERATORS && operators[index].token[0] != sign)
            index++;
        if (index == OPERATORS || operators[index].rank < least_rank ||
            !take(in, operators[index].token))
            break;
        bool is_known = true;
        value = apply(sign, value, read_expression(in, operators[index].rank + 1), &is_known);
        in->has_failed |= !is_known || value > UINT32_MAX || value < -(int64_t)UINT32_MAX;
    }
    return in->has_failed ? 0 : value;
}

/* NOLINTEND(misc-no-recursion) */

bool dc_c_evaluate(const struct dc_map *constants, const char **text, int64_t *value)
{
    struct reader in = {constants, {*text}};
    *value = read_expression(&in, 1);
    *text = peek(&in);
    return !in.has_failed && !in.depth;
}
