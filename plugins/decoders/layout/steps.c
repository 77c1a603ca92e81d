#include "steps.h"

#include "derived.h"
#include "fields.h"
#include "markers.h"
#include "tables.h"

enum { MAX_CASE_VALUES = 4096 };

static void compile_items(const struct scope *scope, const xmlNode *parent, struct step **link);

static void add_output(const struct scope *scope, struct step *step)
{
    struct table_use *use = allocate(scope->document, sizeof *use);
    step->table = scope->table;
    step->emits_row = true;
    if (use) {
        *use = (struct table_use){scope->layout->outputs, scope->table};
        scope->layout->outputs = use;
    }
}

static void list_own_slots(const struct scope *inner, struct step *step)
{
    const struct table *table = inner->table;
    size_t count = 0;
    for (size_t place = 0; place < table->variable_count; place++)
        count += inner->is_set[place];
    step->own_slots = allocate(inner->document, count * sizeof *step->own_slots);
    for (size_t place = 0; step->own_slots && place < table->variable_count; place++) {
        if (inner->is_set[place])
            step->own_slots[step->own_slot_count++] = table->variables[place]->slot;
    }
}

static void compile_case_values(const struct scope *scope, const xmlNode *element,
                                const struct step *first_case, struct step *step)
{
    struct document *document = scope->document;
    const char *list = attribute(element, "value");
    step->amount = compile_amount(scope, element, "equals");
    if (!list == !step->amount.is_given)
        refuse(document, element, "a case needs either the attribute 'value' or 'equals'");
    step->values = list ? allocate(document, (strlen(list) / 2 + 1) * sizeof *step->values) : NULL;
    while (step->values && *list && !document->failed) {
        uint64_t value = parse_integer(list, &list);
        for (const struct step *each = first_case; each; each = each->next) {
            if (lists_value(each, value))
                refuse(document, element, "its value has a case already");
        }
        if (++document->case_values > MAX_CASE_VALUES)
            refuse(document, element, "a file may have up to %d case values", MAX_CASE_VALUES);
        step->values[step->value_count++] = value;
    }
}

/* NOLINTBEGIN(misc-no-recursion): as deep as the layout, up to MAX_DEPTH */

/* The body of a layout, a repeat or a row. The fields that it sets last until its end. */
static void compile_group(const struct scope *scope, const xmlNode *element, struct step *step)
{
    bool is_set[MAX_FIELDS] = {false};
    bool has_rows = false;
    bool has_table = attribute(element, "table") != NULL;
    struct scope inner = *scope;
    inner.is_set = is_set;
    inner.depth++;
    if (has_table) {
        inner.outer = scope->table ? scope : NULL;
        inner.has_rows = &has_rows;
        step->table = inner.table = table_for(scope, element);
    }
    if (!inner.table || scope->document->failed)
        return;
    compile_items(&inner, element, compile_carry(&inner, element, &step->first_child));
    list_own_slots(&inner, step);
    if (step->kind == ROW || (has_table && !has_rows))
        add_output(&inner, step);
    if (has_table)
        check_variables_are_used(&inner);
}

static void compile_repeat(const struct scope *scope, const xmlNode *element, struct step *step)
{
    step->kind = REPEAT;
    step->amount = compile_amount(scope, element, "count");
    step->stride = compile_amount(scope, element, "stride");
    step->condition = compile_amount(scope, element, "while");
    define_count(scope, element, "rounds", step);
    compile_group(scope, element, step);
}

static void compile_row(const struct scope *scope, const xmlNode *element, struct step *step)
{
    step->kind = ROW;
    *scope->has_rows = true;
    compile_group(scope, element, step);
}

static void compile_block(const struct scope *scope, const xmlNode *element, struct step *step)
{
    struct scope inner = *scope;
    inner.depth++;
    step->kind = is_element(element, "partial") ? PARTIAL : BLOCK;
    step->amount = compile_amount(scope, element, "length");
    step->less = compile_amount(scope, element, "less");
    compile_items(&inner, element, &step->first_child);
}

static void compile_switch(const struct scope *scope, const xmlNode *element, struct step *step)
{
    bool before[MAX_FIELDS];
    memcpy(before, scope->is_set, sizeof before);
    step->kind = SWITCH;
    step->amount = compile_amount(scope, element, "field");
    struct step **link = &step->first_child;
    EACH_CHILD (scope->document, child, element) {
        bool is_set[MAX_FIELDS];
        struct scope inner = *scope;
        inner.is_set = memcpy(is_set, before, sizeof is_set);
        inner.depth++;
        struct step *each = *link = allocate(scope->document, sizeof *each);
        if (!each)
            return;
        if (is_element(child, "case"))
            compile_case_values(scope, child, step->first_child, each);
        compile_items(&inner, child, &each->first_child);
        link = &each->next;
        for (size_t place = 0; place < scope->table->variable_count; place++)
            scope->is_set[place] |= is_set[place];
    }
}

static void compile_skip(const struct scope *scope, const xmlNode *element, struct step *step)
{
    step->amount = compile_amount(scope, element, "length");
    if (attribute(element, "width")) {
        uint64_t width = compile_amount(scope, element, "width").number;
        if (step->amount.is_given || !width || width > MAX_PACKED_BITS)
            refuse(scope->document, element, "it skips either a length, or a width of 1 to %d bits",
                   MAX_PACKED_BITS);
        step->kind = PACKED;
        step->field.bits = (int)width;
        return;
    }
    bool is_fixed =
        step->amount.is_given && !step->amount.field && step->amount.number <= DC_MAX_PAYLOAD;
    step->kind = is_fixed ? WORDS : SKIP; /* so that the words around it can be joined */
    step->reach = step->amount.number;
}

static void compile_remaining(const struct scope *scope, const xmlNode *element, struct step *step)
{
    step->kind = REMAINING;
    define_count(scope, element, "name", step);
}

static void compile_marker_step(const struct scope *scope, const xmlNode *element,
                                struct step *step)
{
    step->kind = MARKER;
    step->marker = compile_marker(scope, element);
}

static void compile_items(const struct scope *scope, const xmlNode *parent, struct step **link)
{
    static const struct {
        const char *name;
        void (*compile)(const struct scope *, const xmlNode *, struct step *);
    } items[] = {
        {"field", compile_field},        {"bits", compile_bits},
        {"skip", compile_skip},          {"block", compile_block},
        {"repeat", compile_repeat},      {"row", compile_row},
        {"switch", compile_switch},      {"set", compile_set},
        {"header", compile_header},      {"greatest", compile_greatest},
        {"marker", compile_marker_step}, {"partial", compile_block},
        {"previous", compile_previous},  {"remaining", compile_remaining},
    };
    if (scope->depth > MAX_DEPTH)
        refuse(scope->document, parent, "repeats, switches, blocks and rows may nest %d deep",
               MAX_DEPTH);
    struct step *before = NULL;
    EACH_CHILD (scope->document, element, parent) {
        struct step *step = allocate(scope->document, sizeof *step);
        if (!step)
            break;
        step->at = compile_amount(scope, element, "at");
        for (size_t index = 0; index < DC_COUNT(items); index++) {
            if (is_element(element, items[index].name))
                items[index].compile(scope, element, step);
        }
        if (!join_words(before, step)) {
            before = *link = step;
            link = &step->next;
        }
    }
}

/* NOLINTEND(misc-no-recursion) */

/* A layout is a repeat that runs once for each packet. */
void compile_steps(struct document *document, const xmlNode *element, struct layout *layout)
{
    const struct scope scope = {document, layout, .depth = -1,
                                .is_big_endian = attribute_is(element, "byte-order", "big")};
    compile_repeat(&scope, element, &layout->root);
}
