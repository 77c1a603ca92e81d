/* A check is one figure of one subject, with what is asked of it. */
#ifndef DC_CHECK_H
#define DC_CHECK_H

#include "study.h"

enum { DC_MOST_COMPANIONS = 2, DC_MOST_FORMS = 3 };
enum { DC_MOST_FIGURES = (1 + DC_MOST_COMPANIONS) * DC_MOST_FORMS };
/* A large change never passes as noise. One that is far fails even where noise is unknown. */
enum { DC_LARGE_PERCENT = 25, DC_FAR_PERCENT = 50 };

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
/* False for a row that is a metric, unless the column of its name is gated. */
bool dc_gates_by_default(const struct dc_row_figures *subject);
/* True for counts of work done, which the state of the machine hardly changes. */
bool dc_is_work_count(const struct dc_quantity *quantity);

bool dc_has_limit(const struct dc_check *check);
bool dc_exceeds_limit(const struct dc_check *check, double from, double to);
bool dc_exceeds_budget(const struct dc_check *check, double value);

/* A copy of the check whose limit is at least this. */
struct dc_check dc_with_limit_from(const struct dc_check *check, double percent);

/* No one statistic serves the spans of a run. The median is the steadiest, but hides a slow
 * minority. The capped mean shows that, and is not swamped by one long warm-up. The plain mean also
 * shows a few spans that got very slow, but a stall of the machine looks the same. */
enum dc_form {
    DC_MEDIAN,
    DC_STEADY,      /* a mean that does not vary, or any other figure */
    DC_CAPPED_MEAN, /* which stalls lift too, where more spans stall than are capped */
    DC_PLAIN_MEAN,
    DC_FORMS,
};

/* One measure of a check in one form. */
struct dc_figure {
    struct dc_check check; /* with the limit that holds for this figure */
    struct dc_quantity of;
    enum dc_form form;
    size_t measure;    /* 0 for the judged one, and then the companions */
    size_t test_count; /* how many figures the check has */
};

/* Lists all that the check judges, and returns how many. The first is the one to show. */
size_t dc_figures_of(struct dc_figure figures[DC_MOST_FIGURES], const struct dc_study *study,
                     const struct dc_check *check);

#endif
