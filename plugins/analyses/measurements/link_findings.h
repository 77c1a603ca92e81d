/* Findings on why a link was slow, or broke. */
#ifndef MEASUREMENTS_LINK_FINDINGS_H
#define MEASUREMENTS_LINK_FINDINGS_H

#include "seconds.h"

enum { CAUSES = 7, JUDGED_SIMS = 4 };

/* Seconds in a row in which one cause held, added up. */
struct stretch {
    struct second total; /* with the key of the first */
    int64_t seconds;
};

struct link_findings {
    struct cause_tally {
        struct stretch open[JUDGED_SIMS];
        struct stretch first, worst;
        int64_t count, seconds;
        unsigned sims; /* a bit for each that has a stretch */
    } causes[TECHNOLOGIES][CAUSES];
};

/* Takes the seconds in order of time. */
void judge_second(struct link_findings *findings, const struct second *second);
void emit_link_findings(struct link_findings *findings, struct dc_host *host);

#endif
