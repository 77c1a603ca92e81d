#include "variables.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

/* ---- What a column says of itself ---- */

/* The place in `words` of the attribute's value, or `otherwise` if the element lacks it. */
static unsigned choice(const xmlNode *element, const char *name, const char *const *words,
                       size_t count, unsigned otherwise)
{
    const char *value = attribute(element, name);
    for (unsigned index = 0; value && index < count; index++) {
        if (words[index] && strcmp(value, words[index]) == 0)
            return index;
    }
    return otherwise;
}

static void override_text(const char **text, const char *given)
{
    *text = given ? given : *text;
}

static void override_flag(bool *flag, const xmlNode *element, const char *name)
{
    *flag = attribute(element, name) ? attribute_is_true(element, name) : *flag;
}

static void describe(struct document *document, const xmlNode *element, struct dc_column *column)
{
    static const char *const roles[] = {
        [DC_GROUP] = "group", [DC_LANE] = "lane", [DC_LABEL] = "label", [DC_COUNTER] = "counter"};
    static const char *const roll_ups[] = {[DC_ROLL_SUM] = "sum",
                                           [DC_ROLL_LEAST] = "least",
                                           [DC_ROLL_GREATEST] = "greatest",
                                           [DC_ROLL_MEAN] = "mean"};
    static const char *const worse[] = {
        [DC_HIGHER_IS_WORSE] = "higher", [DC_LOWER_IS_WORSE] = "lower"};
    const char *decimals = attribute(element, "decimals");
    column->decimals = decimals ? (int)parse_integer(decimals, NULL) : column->decimals;
    column->role = choice(element, "role", roles, DC_COUNT(roles), column->role);
    column->roll_up = choice(element, "roll-up", roll_ups, DC_COUNT(roll_ups), column->roll_up);
    column->worse = choice(element, "worse", worse, DC_COUNT(worse), column->worse);
    override_text(&column->unit, text_attribute(document, element, "unit"));
    override_text(&column->description, sentence_attribute(document, element, "description"));
    override_text(&column->title, sentence_attribute(document, element, "title"));
    override_text(&column->plot_group, sentence_attribute(document, element, "plot-group"));
    override_text(&column->weight, name_attribute(document, element, "weight"));
    override_flag(&column->is_key, element, "key");
    override_flag(&column->is_headline, element, "headline");
    override_flag(&column->is_identity, element, "identity");
}

static void check_role(struct document *document, const xmlNode *element,
                       const struct dc_column *column)
{
    if (column->type == DC_BYTES && column->role != DC_NO_ROLE)
        refuse(document, element, "%s holds bytes, so it can have no role", column->name);
    if (column->type == DC_TEXT && column->role == DC_COUNTER)
        refuse(document, element, "%s holds text, so it cannot be a counter", column->name);
}

const struct range *compile_possible(struct document *document, const xmlNode *element,
                                     const struct range *otherwise)
{
    const char *rest = attribute(element, "possible");
    const struct range *list = rest ? NULL : otherwise;
    while (rest && *(rest += strspn(rest, WHITE_SPACE)) && !document->failed) {
        char text[64]; /* one item, cut at its dots, since strtod would take one of them */
        size_t length = strcspn(rest, WHITE_SPACE);
        snprintf(text, sizeof text, "%.*s", (int)length, rest);
        rest += length;
        char *dots = strstr(text, "..");
        if (dots)
            *dots = 0;
        struct range *range = allocate(document, sizeof *range);
        if (!range)
            break;
        *range = (struct range){list, strtod(text, NULL), strtod(dots ? dots + 2 : text, NULL)};
        if (range->least > range->greatest)
            refuse(document, element, "a possible range must start with its lower end");
        list = range;
    }
    return list;
}

/* ---- Defining ---- */

/* Columns belong to the table, but each layout has working values of its own. */
static size_t place_of(const struct table *table, const struct layout *layout, const char *name)
{
    size_t place = 0;
    for (; place < table->variable_count; place++) {
        const struct variable *each = table->variables[place];
        if ((each->is_column || each->set_by == layout) && strcmp(each->column.name, name) == 0)
            break;
    }
    return place;
}

static struct variable *add_variable(struct document *document, struct table *table,
                                     const xmlNode *element, struct dc_column column)
{
    bool is_taken = strcmp(column.name, "xmlns") == 0;
    for (size_t index = 0; index < table->leading_count; index++)
        is_taken |= strcmp(table->leading[index].name, column.name) == 0;
    if (is_taken)
        refuse(document, element, "the name %s is taken by a column of every row", column.name);
    if (table->variable_count == MAX_FIELDS)
        refuse(document, element, "a table may have up to %d fields", MAX_FIELDS);
    struct variable *variable = document->failed ? NULL : allocate(document, sizeof *variable);
    if (!variable)
        return NULL;
    *variable = (struct variable){column, document->compiler->program->slot_count++,
                                  .line = xmlGetLineNo(element)};
    return table->variables[table->variable_count++] = variable;
}

void list_column(struct document *document, struct table *table, const xmlNode *element)
{
    const char *name = name_attribute(document, element, "name");
    if (!name)
        return;
    size_t place = place_of(table, NULL, name);
    struct variable *variable =
        place < table->variable_count
            ? table->variables[place]
            : add_variable(document, table, element, (struct dc_column){name});
    if (!variable)
        return;
    variable->is_column = table->lists_columns = true;
    variable->possible = compile_possible(document, element, variable->possible);
    describe(document, element, &variable->column);
    check_role(document, element, &variable->column);
}

struct variable *define_variable(const struct scope *scope, const xmlNode *element,
                                 struct dc_column wanted, bool is_integer)
{
    struct document *document = scope->document;
    struct table *table = scope->table;
    if (document->failed)
        return NULL;
    size_t place = place_of(table, scope->layout, wanted.name);
    bool is_new = place == table->variable_count;
    struct variable *variable =
        is_new ? add_variable(document, table, element, wanted) : table->variables[place];
    if (!variable)
        return NULL;
    variable->is_column |= is_new && !table->lists_columns;
    if (!variable->set_by) {
        variable->column.type = wanted.type;
        variable->column.text_form = wanted.text_form;
        variable->is_integer = is_integer;
        if (!variable->column.description)
            variable->column.description = wanted.description;
        describe(document, element, &variable->column);
        check_role(document, element, &variable->column);
    }
    if (scope->is_set[place])
        refuse(document, element, "there is already a field named %s", wanted.name);
    if (variable->column.type != wanted.type || variable->is_integer != is_integer)
        refuse(document, element, "%s is of another kind in another %s", wanted.name,
               variable->set_by == scope->layout ? "case" : "layout of its table");
    scope->is_set[place] = true;
    variable->set_by = scope->layout;
    /* A note on a packet that no case fits names its version. */
    if (!scope->outer && strcmp(wanted.name, "version") == 0) {
        scope->layout->version = variable;
        variable->is_used = true;
    }
    return document->failed ? NULL : variable;
}

/* ---- Using ---- */

struct variable *use_variable(const struct scope *scope, const xmlNode *element,
                              const char *attribute_name, const char *name)
{
    for (const struct scope *around = scope; name && around; around = around->outer) {
        const struct table *table = around->table;
        size_t place = place_of(table, scope->layout, name);
        if (place < table->variable_count && table->variables[place]->set_by == scope->layout) {
            table->variables[place]->is_used = true;
            return table->variables[place];
        }
    }
    if (name)
        refuse(scope->document, element, "%s=\"%s\" names no earlier field", attribute_name, name);
    return NULL;
}

struct variable *compile_reference(const struct scope *scope, const xmlNode *element,
                                   const char *attribute_name)
{
    return use_variable(scope, element, attribute_name,
                        name_attribute(scope->document, element, attribute_name));
}

struct variable *use_integer(const struct scope *scope, const xmlNode *element,
                             const char *attribute_name, const char *name)
{
    struct variable *field = use_variable(scope, element, attribute_name, name);
    if (field && !field->is_integer)
        refuse(scope->document, element, "%s=\"%s\" names a field that is no integer",
               attribute_name, name);
    return field;
}

void add_operand(struct document *document, struct operand **list, const struct variable *variable)
{
    struct operand *operand = variable ? allocate(document, sizeof *operand) : NULL;
    if (operand) {
        *operand = (struct operand){*list, variable};
        *list = operand;
    }
}

struct amount amount_from(const struct scope *scope, const xmlNode *element,
                          const char *attribute_name, const char *text)
{
    if (!text || !isalpha((unsigned char)text[0]))
        return (struct amount){text != NULL, text ? parse_integer(text, NULL) : 0};
    return amount_in(use_integer(scope, element, attribute_name,
                                 copy_name(scope->document, text, strlen(text))));
}

struct amount compile_amount(const struct scope *scope, const xmlNode *element,
                             const char *attribute_name)
{
    return amount_from(scope, element, attribute_name, attribute(element, attribute_name));
}

void check_variables_are_used(const struct scope *scope)
{
    const struct table *table = scope->table;
    for (size_t place = 0; place < table->variable_count; place++) {
        const struct variable *each = table->variables[place];
        if (each->is_column || each->is_used)
            continue;
        char cause[256];
        snprintf(cause, sizeof cause, "%s is no <column> of table %s, and nothing else uses it",
                 each->column.name, table->name);
        refuse_line(scope->document, each->line, cause);
    }
}
