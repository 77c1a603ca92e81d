#include "derived.h"

#include "formula.h"
#include "misfits.h"
#include "number.h"

/* Noise can hold any number of keys, so <previous> remembers no more than this many. */
enum { MAX_REMEMBERED = 1 << 16 };

/* ---- Compiling ---- */

static struct variable *define(const struct scope *scope, const xmlNode *element, struct step *step,
                               struct dc_column column, bool is_integer)
{
    struct variable *variable = define_variable(scope, element, column, is_integer);
    step->field.variable = variable;
    step->field.slot = variable ? variable->slot : 0;
    return variable;
}

static struct dc_column column_of(const struct scope *scope, const xmlNode *element,
                                  enum dc_type type)
{
    return (struct dc_column){name_attribute(scope->document, element, "name"), type};
}

void define_count(const struct scope *scope, const xmlNode *element, const char *attribute_name,
                  struct step *step)
{
    const char *name = name_attribute(scope->document, element, attribute_name);
    if (name)
        define(scope, element, step, (struct dc_column){name, DC_UINT}, true);
}

/* The next name of a list, or NULL at its end. */
static const char *next_name(struct document *document, const char **list)
{
    const char *start = *list + strspn(*list, WHITE_SPACE);
    size_t length = strcspn(start, WHITE_SPACE);
    *list = start + length;
    return length && !document->failed ? copy_name(document, start, length) : NULL;
}

/* `text` is what follows the opening brace of {name} or {name:width}. Returns what follows it. */
static const char *compile_placeholder(const struct scope *scope, const xmlNode *element,
                                       const char *text, struct operand *operand)
{
    struct document *document = scope->document;
    size_t length = strcspn(text, "}");
    size_t name_length = strcspn(text, ":}");
    if (!text[length]) {
        refuse(document, element, "its text has a { with no }");
        return "";
    }
    struct variable *variable =
        use_variable(scope, element, "text", copy_name(document, text, name_length));
    if (variable && variable->column.type == DC_BYTES)
        refuse(document, element, "bytes cannot be part of a text");
    if (name_length < length)
        operand->width =
            amount_from(scope, element, "text",
                        copy_name(document, text + name_length + 1, length - name_length - 1));
    operand->variable = variable;
    return text + length + 1;
}

static void compile_text(const struct scope *scope, const xmlNode *element, struct step *step)
{
    const char *rest = text_attribute(scope->document, element, "text");
    struct operand **link = &step->operands;
    while (rest && (*link = allocate(scope->document, sizeof **link))) {
        size_t length = strcspn(rest, "{");
        (*link)->literal = dc_data(rest, length);
        if (*rest == '{')
            rest = compile_placeholder(scope, element, rest + 1, *link);
        else
            rest += length;
        rest = *rest && !scope->document->failed ? rest : NULL;
        link = &(*link)->next;
    }
    bool is_literal = step->operands && !step->operands->next && !step->operands->variable;
    step->kind = is_literal ? CONSTANT : COMPOSE;
}

/* Whether a part of the text is one that the log holds, and not the layout. */
static bool has_logged_text(const struct step *step)
{
    for (const struct operand *part = step->operands; part; part = part->next) {
        if (part->variable && part->variable->column.type == DC_TEXT &&
            !part->variable->column.text_form)
            return true;
    }
    return false;
}

void compile_set(const struct scope *scope, const xmlNode *element, struct step *step)
{
    const char *number = attribute(element, "number");
    bool has_formula = attribute(element, "formula") != NULL;
    if ((number != NULL) + has_formula + (attribute(element, "text") != NULL) != 1) {
        refuse(scope->document, element, "it needs either a text or a number, or else a formula");
    } else if (has_formula) {
        step->kind = FORMULA;
        step->formula = compile_formula(scope, element);
        define_count(scope, element, "name", step);
        if (step->field.variable)
            step->field.possible = step->field.variable->possible;
    } else if (!number) {
        compile_text(scope, element, step);
        struct dc_column column = column_of(scope, element, DC_TEXT);
        column.text_form = has_logged_text(step) ? DC_FREE_TEXT : DC_KEYWORDS;
        define(scope, element, step, column, false);
    } else if ((step->operands = allocate(scope->document, sizeof *step->operands))) {
        step->kind = CONSTANT;
        step->operands->literal = dc_uint(parse_integer(number, NULL));
        define_count(scope, element, "name", step);
    }
}

void compile_greatest(const struct scope *scope, const xmlNode *element, struct step *step)
{
    struct document *document = scope->document;
    const char *list = attribute(element, "of");
    step->kind = GREATEST;
    for (const char *name; (name = next_name(document, &list));) {
        struct variable *variable = use_variable(scope, element, "of", name);
        add_operand(document, &step->operands, variable);
        if (variable && (variable->column.type == DC_TEXT || variable->column.type == DC_BYTES))
            refuse(document, element, "%s is no number", name);
    }
    define(scope, element, step, column_of(scope, element, DC_REAL), false);
}

void compile_previous(const struct scope *scope, const xmlNode *element, struct step *step)
{
    step->kind = PREVIOUS;
    step->amount = compile_amount(scope, element, "of");
    step->key = compile_amount(scope, element, "per");
    step->first = compile_amount(scope, element, "first");
    define_count(scope, element, "name", step);
}

void compile_header(const struct scope *scope, const xmlNode *element, struct step *step)
{
    static const struct dc_column code = {"code", DC_CODE, .description = "The packet's log code."};
    static const struct dc_column subscription = {
        "subscription", DC_UINT,
        .description = "The SIM that the packet is about, where the log tells."};
    step->kind = attribute_is(element, "name", "code") ? CODE : SUBSCRIPTION;
    define(scope, element, step, step->kind == CODE ? code : subscription, true);
}

struct step **compile_carry(const struct scope *inner, const xmlNode *repeat, struct step **link)
{
    struct document *document = inner->document;
    const char *list = attribute(repeat, "carry");
    if (list && !attribute(repeat, "table"))
        refuse(document, repeat, "only a repeat with a table of its own needs carry");
    for (const char *name; list && (name = next_name(document, &list));) {
        struct variable *original = use_variable(inner->outer, repeat, "carry", name);
        if (!original || !(*link = allocate(document, sizeof **link)))
            break;
        (*link)->kind = CARRY;
        add_operand(document, &(*link)->operands, original);
        struct variable *copy =
            define(inner, repeat, *link, original->column, original->is_integer);
        if (copy)
            copy->column.description = original->column.description; /* not the repeat's */
        link = &(*link)->next;
    }
    return link;
}

/* ---- Running ---- */

struct text {
    char bytes[MAX_COMPOSED_BYTES];
    size_t length;
};

static void append(struct text *text, struct dc_cell part, uint64_t width)
{
    for (; width > part.length && text->length < sizeof text->bytes; width--)
        text->bytes[text->length++] = '0';
    size_t room = sizeof text->bytes - text->length;
    size_t length = part.length < room ? part.length : room;
    memcpy(text->bytes + text->length, part.as.text, length);
    text->length += length;
}

/* The text is empty if one of its fields is. */
static struct dc_cell composed(const struct operand *part, const struct slot *slots,
                               struct slot *result)
{
    struct text text = {.length = 0};
    for (; part; part = part->next) {
        char digits[DC_NUMBER_BYTES];
        struct dc_cell cell = part->variable ? slots[part->variable->slot].cell : part->literal;
        if (!cell.present)
            return cell;
        if (part->variable && part->variable->column.type != DC_TEXT) {
            const char *end = dc_put_cell(digits, &part->variable->column, &cell);
            cell = dc_data(digits, (size_t)(end - digits));
        }
        append(&text, cell, value_of(slots, part->width));
    }
    return dc_data(memcpy(result->text, text.bytes, sizeof text.bytes), text.length);
}

static double real_of(enum dc_type type, struct dc_cell cell)
{
    if (type == DC_REAL)
        return cell.as.real;
    return type == DC_INT ? (double)cell.as.i : (double)cell.as.u;
}

static struct dc_cell greatest(const struct operand *operand, const struct slot *slots)
{
    struct dc_cell best = {{0}};
    for (; operand; operand = operand->next) {
        struct dc_cell cell = slots[operand->variable->slot].cell;
        double value = real_of(operand->variable->column.type, cell);
        if (cell.present && !isnan(value) && (!best.present || value > best.as.real))
            best = dc_real_if(true, value);
    }
    return best;
}

static struct dc_cell computed(const struct walk *walk, const struct step *step)
{
    int64_t result = 0;
    if (!evaluate(step->formula, walk->state->slots, &result))
        return (struct dc_cell){{0}};
    bool is_kept = result >= 0 && is_possible(step->field.possible, (double)result);
    if (!is_kept && !walk->is_proven)
        count_misfit(walk, IMPOSSIBLE_VALUE, step->field.variable->column.name);
    return dc_uint_if(is_kept, (uint64_t)result);
}

struct memory {
    struct dc_cell value, before_packet;
    struct memory *next_changed;
    bool is_changed; /* by the packet at hand */
};

/* Stores the field's value, and returns the one that it replaces. */
static struct dc_cell exchanged(const struct walk *walk, const struct step *step)
{
    struct walk_state *state = walk->state;
    const struct slot *slots = state->slots;
    uint32_t sim = walk->record->source ? walk->record->source : 1;
    const uint64_t key[] = {(uintptr_t)step, sim, value_of(slots, step->key)};
    struct memory *memory = dc_map_find(&state->memories, key, sizeof key);
    if (!memory && dc_map_count(&state->memories) < MAX_REMEMBERED &&
        (memory = dc_map_value(state->host, &state->memories, key, sizeof key, sizeof *memory)))
        memory->value = dc_uint_if(step->first.is_given, step->first.number);
    if (!memory)
        return (struct dc_cell){{0}};
    struct dc_cell before = memory->value;
    if (!memory->is_changed) {
        *memory = (struct memory){before, before, state->changed, true};
        state->changed = memory;
    }
    memory->value = dc_uint_if(is_known(slots, step->amount), value_of(slots, step->amount));
    return before;
}

void settle_memories(struct walk_state *state, bool keeps_changes)
{
    for (; state->changed; state->changed = state->changed->next_changed) {
        struct memory *memory = state->changed;
        memory->value = keeps_changes ? memory->value : memory->before_packet;
        memory->is_changed = false;
    }
}

void derive_value(const struct walk *walk, const struct step *step)
{
    const struct dc_record *record = walk->record;
    struct slot *slots = walk->state->slots;
    struct slot *slot = &slots[step->field.slot];
    switch (step->kind) {
    case CARRY:
        *slot = slots[step->operands->variable->slot];
        if (slot->cell.as.text == slots[step->operands->variable->slot].text)
            slot->cell.as.text = slot->text;
        return;
    case COMPOSE:
        slot->cell = composed(step->operands, slots, slot);
        break;
    case GREATEST:
        slot->cell = greatest(step->operands, slots);
        break;
    case FORMULA:
        slot->cell = computed(walk, step);
        break;
    case PREVIOUS:
        slot->cell = exchanged(walk, step);
        break;
    case CODE:
        slot->cell = dc_uint(record->code % DC_DIAG_EVENT);
        break;
    case SUBSCRIPTION:
        slot->cell = dc_uint_if(record->source != 0, record->source);
        break;
    default:
        slot->cell = step->operands->literal;
    }
    slot->raw = slot->cell.as.u;
    slot->bits = 64;
    slot->is_named = step->field.variable->column.type == DC_TEXT;
}
