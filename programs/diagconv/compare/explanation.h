/* Says why a subject's total time changed, as factors whose product is that change:
 *
 *     time = calls * packets/call * cycles/packet / clock
 *
 * Each link is the quotient of two neighbouring totals, so the product is exact whatever the totals
 * are. A total that a side lacks drops out of the chain, and its neighbours are linked instead.
 * With 35% fewer packets in each call, but 2.0 cycles for each packet in place of 1.53, the time
 * changes by 1 * 0.65 * 1.307 * 1 = 0.85. */
#ifndef DC_EXPLANATION_H
#define DC_EXPLANATION_H

#include "difference.h"
#include "path.h"

enum { DC_MOST_FACTORS = 4, DC_MOST_OTHER_CHANGES = 12 };

struct dc_factor {
    const char *name; /* such as cycles_per_packet */
    const char *words, *unit;
    double a, b;
    double factor;              /* b / a, but a / b for the clock */
    const char *subject, *noun; /* such as "each packet" and "cycles"; the clock has no subject */
};

struct dc_explanation {
    struct dc_factor total; /* the time; or else the last total that both sides have */
    struct dc_factor factors[DC_MOST_FACTORS];
    double spread_percent; /* of the total between runs, on the noisier side; NaN if unknown */
    size_t count;          /* 0 if there is nothing to explain it with */
    bool lies_within;      /* the change is in the events that are nested in the subject */
    const char *cause;     /* the one of those whose own code changed by as much, or NULL */
};

struct dc_explanation dc_explain(const struct dc_study *study, size_t subject);
/* Such as "time x0.850 = calls x1.000 * packets a call x0.650 * ...". Empty if nothing changed. */
struct dc_phrase dc_spell_explanation(const struct dc_explanation *explanation);

/* Such as "In all, it takes 15% less time, because each call takes 35% fewer packets." Empty if the
 * total changed by less than 1%. */
struct dc_path dc_explain_in_words(const struct dc_explanation *explanation);

/* The large and real changes in figures of the subject other than `judged` and the gated ones.
 * Returns how many. */
size_t dc_other_changes(struct dc_difference changes[DC_MOST_OTHER_CHANGES],
                        const struct dc_study *study, const struct dc_check *check,
                        const struct dc_difference *judged);

#endif
