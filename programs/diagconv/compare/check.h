/* A check is one figure of one subject, with what is asked of it. */
#ifndef DC_CHECK_H
#define DC_CHECK_H

#include "study.h"

enum { DC_MOST_COMPANIONS = 2, DC_MOST_STATISTICS = 3 };
/* A figure whose noise cannot be measured well counts as worse only beyond this. */
enum { DC_FAR_PERCENT = 50 };

/* A measure as it applies to one subject. */
struct dc_quantity {
    const char *name; /* NULL if the sides share none */
    const char *unit;
    enum dc_worse worse;
    const char *title; /* NULL where the name is */
};

struct dc_check {
    size_t subject;
    const struct dc_rule *rule; /* NULL for the check of a gated column */
    struct dc_quantity listed;  /* that column */
    struct dc_quantity judged;  /* which is its net form, if there is one */
    bool may_take_median;       /* nobody asked for the mean in particular */

    /* Each of these is NaN if it is not asked. A change fails if it exceeds the first two. */
    double limit_percent, least, budget;
    bool fails_if_vanished;

    /* The limit also holds for these, such as cycles and time beside packets. A name may be NULL.
     */
    struct dc_quantity companions[DC_MOST_COMPANIONS];
    bool limits_only_companions; /* another rule has taken over the judged figure */
};

/* Finds the column of this name, with or without _s behind it. NULL if there is none. */
__attribute__((format(printf, 2, 3))) const struct dc_measure *
dc_find_measure(const struct dc_row_figures *subject, const char *format, ...);
struct dc_quantity dc_quantity_of(const struct dc_row_figures *subject,
                                  const struct dc_measure *measure);
/* The subject's measure with another statistic, such as median_cycles for mean_cycles. NULL if
 * there is none. */
const struct dc_measure *dc_with_statistic(const struct dc_row_figures *subject,
                                           const char *measure, const char *statistic);
/* Lists what is judged in place of a mean that is noisy: the median, the capped mean and last the
 * mean itself, as far as the subject has them. Returns how many. */
size_t dc_statistics_of(struct dc_quantity statistics[DC_MOST_STATISTICS],
                        const struct dc_row_figures *subject, struct dc_quantity mean);
/* False for a row that is a metric, unless the column of its name is gated. */
bool dc_gates_by_default(const struct dc_row_figures *subject);
/* True for counts of work done, which the state of the machine hardly changes. */
bool dc_is_work_count(const struct dc_quantity *quantity);

bool dc_has_limit(const struct dc_check *check);
bool dc_exceeds_limit(const struct dc_check *check, double from, double to);
bool dc_exceeds_budget(const struct dc_check *check, double value);

/* A copy of the check whose limit is at least this. */
struct dc_check dc_with_limit_from(const struct dc_check *check, double percent);

/* True if the last side's runs exceed the limit from `from` so much more often than those of the
 * earlier `side` that it is no chance. */
bool dc_is_oftener_over(const struct dc_study *study, size_t side, const struct dc_check *check,
                        struct dc_quantity of, double from);

#define DC_UNSEEN_SLEEP "the captures differ in length, and the shorter may have ended in sleep"

/* A capture does not show sleep after its last sample, so a rate over its time may be too high.
 * True if the limit gives the other verdict once the shorter of the first and the last side has
 * slept for as long as it may have. `from` and `to` are their figures. */
bool dc_rests_on_unseen_sleep(const struct dc_study *study, const struct dc_check *check,
                              double from, double to, bool is_broken);

/* A span of the last side that never ended, and that breaks the check by its least length alone. */
struct dc_hang {
    struct dc_quantity of;
    double longest_whole, open;
    const char *reason; /* NULL if there is no such span */
};

struct dc_hang dc_find_hang(const struct dc_study *study, const struct dc_check *check);

#endif
