/* How a figure differs from earlier runs (A) to later ones (B), and whether that is more than
 * noise. `compare` and `trend` both judge by this. docs/gate.md has the rules, under "Noise". */
#ifndef DC_DIFFERENCE_H
#define DC_DIFFERENCE_H

#include "check.h"

enum { DC_SIDE_A, DC_SIDE_B };
enum { DC_NOISE_CLASSES = 200 };

enum dc_noise {
    DC_NOISE_NOT_JUDGED, /* there are too few runs to tell */
    DC_NOISE_IS_ABSENT,  /* the figure does not vary */
    DC_NOISE_IS_TESTED,
};

/* What the runs say of a limit, from the mildest on. */
enum dc_finding { DC_WITHIN_LIMIT, DC_CANNOT_TELL, DC_OVER_LIMIT };

struct dc_difference {
    struct dc_quantity of;
    struct dc_estimate a, b;
    double percent; /* infinite from zero; NaN unless both sides have the figure */
    enum dc_noise noise;
    double p;        /* that noise alone gives such a difference; NaN unless it is tested */
    bool lies_apart; /* in all runs by more than the limit, and by more than chance explains */
    bool is_real;    /* there is one, and it is not put down to noise */
    enum dc_finding finding;
};

/* The checks that share one rate of false alarms. Starts zeroed. */
struct dc_check_family {
    size_t count;
    /* How many have each amount of noise, in each measure and form. */
    unsigned with_noise[1 + DC_MOST_COMPANIONS][DC_FORMS][DC_NOISE_CLASSES];
};

/* Two groups of sides that are set against each other. */
struct dc_contrast {
    const struct dc_study *study;
    struct dc_side_group a, b;
    size_t tries; /* how many contrasts of one check share its false alarms */
};

/* The first side against the last. */
struct dc_contrast dc_contrast_of_sides(const struct dc_study *study);
void dc_join_family(struct dc_check_family *family, const struct dc_contrast *contrast,
                    const struct dc_check *check);

struct dc_difference dc_judge_figure(const struct dc_contrast *contrast,
                                     const struct dc_check_family *family,
                                     const struct dc_figure *figure);
/* Judges all figures of the check. Gives the one with the gravest finding, or else the one that
 * best shows how the judged measure changed. */
struct dc_difference dc_deciding_difference(const struct dc_study *study,
                                            const struct dc_check_family *family,
                                            const struct dc_check *check);
/* For a figure that is only shown, as one of `test_count`. */
struct dc_difference dc_difference_of(const struct dc_study *study, size_t subject,
                                      struct dc_quantity quantity, size_t test_count);
/* Leaves disturbed runs out, where the quantity can have any. */
struct dc_estimate dc_undisturbed_estimate(const struct dc_study *study, struct dc_side_group group,
                                           size_t subject, struct dc_quantity quantity);

/* True if the test puts it down to noise, and it is not large. */
bool dc_is_within_noise(const struct dc_difference *difference);
/* The standard deviation between the runs, in percent of their centre. NaN where that means
 * nothing: for a level in dB, and for runs on both sides of zero. */
double dc_spread_percent(const struct dc_estimate *estimate, const char *unit);

#endif
