/* The rules of a gate, as a user wrote them into a CSV file. docs/gate.md describes its columns. */
#ifndef DC_RULES_H
#define DC_RULES_H

#include "amount.h"
#include "error.h"

#include <diagconv/plugin.h>

enum { DC_MOST_RULES = 1000 };

struct dc_rule {
    unsigned line;
    char *name;          /* as it was written */
    const char *pattern; /* the name, if it has a * or a ?, and else NULL */
    /* These three are spelled as the names of columns are, and may be empty. */
    char kind[DC_WORD_BYTES], measure[DC_WORD_BYTES], statistic[DC_WORD_BYTES];
    struct dc_amount limit_percent, least, budget;
    enum dc_worse worse; /* DC_NEITHER_IS_WORSE leaves it to the column */
    bool fails_if_vanished;
};

/* Zeroed, it has no rules. */
struct dc_rules {
    const char *path;
    struct dc_rule *list;
    size_t count, capacity;
    const char **kinds; /* of each rule; one may be the name of a table */
};

/* `path` may be NULL. A failure names the file and the line. */
bool dc_rules_read(struct dc_rules *rules, struct dc_error *error, const char *path,
                   const char *encoding);
void dc_rules_free(struct dc_rules *rules);

bool dc_rules_name_table(const struct dc_rules *rules, const char *table);
/* Letter case does not matter. */
bool dc_rule_fits_name(const struct dc_rule *rule, const char *name);

#endif
