#include "rules.h"

#include "sheet/sheet.h"
#include "sheet/words.h"
#include "wildcards.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

enum { NAME, KIND, MEASURE, STATISTIC, LIMIT, LEAST, BUDGET, WORSE, VANISHED, NOTE, COLUMNS };
static const char *const headings[COLUMNS] = {"name",  "kind",   "measure", "statistic", "limit",
                                              "least", "budget", "worse",   "vanished",  "note"};

static const struct {
    int column;
    const char *written, *meant;
} synonyms[] = {
    {KIND, "events", "event"},     {KIND, "metrics", "metric"},   {KIND, "threads", "thread"},
    {MEASURE, "calls", "count"},   {MEASURE, "duration", "time"}, {STATISTIC, "average", "mean"},
    {STATISTIC, "avg", "mean"},    {STATISTIC, "p50", "median"},  {STATISTIC, "minimum", "min"},
    {STATISTIC, "maximum", "max"}, {STATISTIC, "sum", "total"},
};

struct reading {
    struct dc_rules *rules;
    struct dc_error *error;
    unsigned line;
    char fault[256];
};

/* "Net packets" becomes net_packets. */
static bool spell_as_name(char *name, const char *const *cells, int column)
{
    size_t length = strlen(cells[column]);
    if (length >= DC_WORD_BYTES)
        return false;
    for (size_t at = 0; at <= length; at++) {
        unsigned char letter = (unsigned char)cells[column][at];
        name[at] = (char)(letter == ' ' || letter == '-' ? '_' : tolower(letter));
    }
    for (size_t index = 0; index < DC_COUNT(synonyms); index++) {
        if (synonyms[index].column == column && strcmp(name, synonyms[index].written) == 0)
            snprintf(name, DC_WORD_BYTES, "%s", synonyms[index].meant);
    }
    return true;
}

static const char *take_amounts(struct reading *reading, struct dc_rule *rule,
                                const char *const *cells)
{
    struct dc_amount *const amounts[] = {&rule->limit_percent, &rule->least, &rule->budget};
    for (int column = LIMIT; column <= BUDGET; column++) {
        const char *fault = dc_parse_amount(amounts[column - LIMIT], cells[column]);
        if (fault) {
            snprintf(reading->fault, sizeof reading->fault, "under `%s`, \"%.60s\" %s",
                     headings[column], cells[column], fault);
            return reading->fault;
        }
    }
    if (rule->limit_percent.unit[0] && strcmp(rule->limit_percent.unit, "%") != 0)
        return "`limit` is in percent: put an amount under `least` or `budget`";
    if (rule->limit_percent.value < 0 || rule->least.value < 0)
        return "`limit` and `least` cannot be negative, as they count in the worse direction";
    return NULL;
}

static const char *take_choices(struct dc_rule *rule, const char *const *cells)
{
    if (cells[WORSE][0] && (!dc_parse_worse(cells[WORSE], &rule->worse) || !rule->worse))
        return "`worse` must be higher or lower";
    rule->fails_if_vanished = strcasecmp(cells[VANISHED], "fail") == 0;
    if (cells[VANISHED][0] && !rule->fails_if_vanished && strcasecmp(cells[VANISHED], "pass") != 0)
        return "`vanished` must be fail or pass";
    if (!rule->limit_percent.is_given && !rule->least.is_given && !rule->budget.is_given &&
        !rule->fails_if_vanished)
        return "the rule judges nothing: give it a `limit`, `least`, `budget` or `vanished`";
    return NULL;
}

static const char *take_rule(void *context, const char *const *cells)
{
    struct reading *reading = context;
    struct dc_rules *rules = reading->rules;
    struct dc_rule rule = {reading->line};
    if (rules->count == DC_MOST_RULES)
        return "there are more than the limit of 1000 rules";
    if (!cells[NAME][0])
        return "the rule has no name: write * for all";
    if (!spell_as_name(rule.kind, cells, KIND) || !spell_as_name(rule.measure, cells, MEASURE) ||
        !spell_as_name(rule.statistic, cells, STATISTIC))
        return "its kind, measure or statistic is too long to be one";
    const char *fault = take_amounts(reading, &rule, cells);
    fault = fault ? fault : take_choices(&rule, cells);
    struct dc_rule *list = fault ? NULL
                                 : dc_grow(reading->error, rules->list, &rules->capacity,
                                           rules->count + 1, sizeof *list);
    if (list) {
        rule.name = dc_copy_text(reading->error, cells[NAME]);
        rule.pattern = strpbrk(cells[NAME], "*?") ? rule.name : NULL;
        rules->list = list;
        list[rules->count++] = rule;
    }
    return fault;
}

bool dc_rules_read(struct dc_rules *rules, struct dc_error *error, const char *path,
                   const char *encoding)
{
    *rules = (struct dc_rules){path};
    if (!path)
        return true;
    struct reading reading = {rules, error};
    const struct dc_sheet sheet = {sizeof sheet, path,     NULL,      headings,
                                   COLUMNS,      NAME + 1, take_rule, &reading};
    dc_sheet_read_strictly(error, &sheet, encoding, &reading.line);
    if (!rules->count)
        dc_fail(error, "%s: it has no rules", path);
    rules->kinds = dc_allocate(error, rules->count * sizeof *rules->kinds);
    for (size_t index = 0; rules->kinds && index < rules->count; index++)
        rules->kinds[index] = rules->list[index].kind;
    return !error->failed;
}

void dc_rules_free(struct dc_rules *rules)
{
    for (size_t index = 0; index < rules->count; index++)
        free(rules->list[index].name);
    free(rules->list);
    free((void *)rules->kinds);
}

bool dc_rules_name_table(const struct dc_rules *rules, const char *table)
{
    for (size_t index = 0; index < rules->count; index++) {
        if (strcmp(rules->list[index].kind, table) == 0)
            return true;
    }
    return false;
}

bool dc_rule_fits_name(const struct dc_rule *rule, const char *name)
{
    return dc_matches_wildcards(rule->name, name);
}
