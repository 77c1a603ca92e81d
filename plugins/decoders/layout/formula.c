#include "formula.h"

#include <ctype.h>
#include <strings.h>

/* A sign comes before the shorter ones that it starts with. */
enum operation {
    OR,
    AND,
    EQUAL,
    UNEQUAL,
    AT_MOST,
    AT_LEAST,
    LESS,
    GREATER,
    ADD,
    SUBTRACT,
    MULTIPLY,
    DIVIDE,
    REMAINDER,
    OPERAND,
};

static const struct {
    const char *sign;
    int binding; /* a higher one binds more tightly */
} operations[OPERAND] = {
    {"or", 1}, {"and", 2}, {"=", 3}, {"!=", 3}, {"<=", 3}, {">=", 3}, {"<", 3},
    {">", 3},  {"+", 4},   {"-", 4}, {"*", 5},  {"/", 5},  {"%", 5},
};

struct formula {
    enum operation operation;
    const struct formula *left, *right;
    struct amount operand;
};

struct parser {
    const struct scope *scope;
    const xmlNode *element;
    const char *rest;
};

static size_t word_length(const char *text)
{
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_')
        length++;
    return length;
}

static bool take_sign(struct parser *parser, const char *sign)
{
    const char *rest = parser->rest += strspn(parser->rest, WHITE_SPACE);
    size_t length = strlen(sign);
    bool is_next = strncasecmp(rest, sign, length) == 0 &&
                   (!isalpha((unsigned char)*sign) || word_length(rest) == length);
    parser->rest += is_next ? length : 0;
    return is_next;
}

static void refuse_rest(const struct parser *parser, const char *expected)
{
    refuse(parser->scope->document, parser->element, "its formula needs %s %s%s", expected,
           *parser->rest ? "at: " : "at its end", parser->rest);
}

static struct amount parse_word(struct parser *parser)
{
    struct document *document = parser->scope->document;
    const char *word = parser->rest;
    size_t length = word_length(word);
    if (!isalpha((unsigned char)*word)) {
        const char *end = NULL;
        uint64_t number = parse_integer(word, &end);
        if (!length || end < word + length || number > INT64_MAX)
            refuse_rest(parser, "a field, or a whole number below 2^63,");
        parser->rest += length;
        return (struct amount){true, number};
    }
    parser->rest += length;
    return amount_in(
        use_integer(parser->scope, parser->element, "formula", copy_name(document, word, length)));
}

/* NOLINTBEGIN(misc-no-recursion): layout.xsd limits the length of a formula */

/* Parses an operand, and what follows it for as long as the signs bind at least this tightly. */
static const struct formula *parse(struct parser *parser, int binding)
{
    struct document *document = parser->scope->document;
    const struct formula *left = NULL;
    struct formula *node = NULL;
    if (take_sign(parser, "(")) {
        left = parse(parser, 0);
        if (!take_sign(parser, ")"))
            refuse_rest(parser, "a )");
    } else if ((left = node = allocate(document, sizeof *node))) {
        *node = (struct formula){OPERAND, .operand = parse_word(parser)};
    }
    while (!document->failed) {
        enum operation next = 0;
        while (next < OPERAND &&
               !(operations[next].binding >= binding && take_sign(parser, operations[next].sign)))
            next++;
        if (next == OPERAND || !(node = allocate(document, sizeof *node)))
            break;
        *node = (struct formula){next, left, parse(parser, operations[next].binding + 1)};
        left = node;
    }
    return left;
}

static inline bool combine(enum operation operation, int64_t a, int64_t b, int64_t *result)
{
    switch (operation) {
    case ADD:
        return !__builtin_add_overflow(a, b, result);
    case SUBTRACT:
        return !__builtin_sub_overflow(a, b, result);
    case MULTIPLY:
        return !__builtin_mul_overflow(a, b, result);
    case DIVIDE:
    case REMAINDER:
        if (b == 0 || (a == INT64_MIN && b == -1))
            return false;
        *result = operation == DIVIDE ? a / b : a % b;
        return true;
    case OR:
    case AND:
        *result = operation == OR ? a || b : a && b;
        return true;
    case EQUAL:
    case UNEQUAL:
        *result = (a == b) == (operation == EQUAL);
        return true;
    case GREATER:
    case AT_MOST:
        *result = (a > b) == (operation == GREATER);
        return true;
    default:
        *result = (a < b) == (operation == LESS);
        return true;
    }
}

static inline bool evaluate_side(const struct formula *side, const struct slot *slots,
                                 int64_t *result)
{
    if (side->operation != OPERAND)
        return evaluate(side, slots, result);
    *result = (int64_t)value_of(slots, side->operand);
    return is_known(slots, side->operand);
}

bool evaluate(const struct formula *formula, const struct slot *slots, int64_t *result)
{
    int64_t left = 0;
    int64_t right = 0;
    if (formula->operation == OPERAND)
        return evaluate_side(formula, slots, result);
    return evaluate_side(formula->left, slots, &left) &&
           evaluate_side(formula->right, slots, &right) &&
           combine(formula->operation, left, right, result);
}

/* NOLINTEND(misc-no-recursion) */

const struct formula *compile_formula(const struct scope *scope, const xmlNode *element)
{
    struct parser parser = {scope, element, attribute(element, "formula")};
    const struct formula *formula = parse(&parser, 0);
    if (*parser.rest)
        refuse_rest(&parser, "a sign, such as + or =,");
    return formula;
}
