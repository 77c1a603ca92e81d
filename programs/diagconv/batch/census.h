/* The census decides which logs count, so that each is in the totals once.
 *
 * Each cache entry says which contents were converted from which files into its folder. It has one
 * log or, if it is a merged run, several, each of one file or more. The logs are taken from the
 * longest, and one counts unless it has bytes in common with one that does (copies.h). So the order
 * of the commands that made the entries does not matter. docs/batches.md states this for users. */
#ifndef DC_CENSUS_H
#define DC_CENSUS_H

#include "map.h"
#include "state.h"

/* Of a run whose logs differ in this, it is the last that any of them has. */
enum dc_standing {
    DC_NO_OUTPUT,
    DC_COUNTED,
    DC_COUNTED_ELSEWHERE, /* all its bytes are in logs that count */
    DC_MAY_BE_A_COPY,     /* it is like one that counts, but they cannot be compared */
    DC_SHARES_A_PART,     /* only some of its bytes are, but a log cannot count in part */
    DC_IS_AN_EXCERPT,     /* it was made with --window, and others were not */
    DC_HAS_NO_ROW,        /* it was removed, or its very file has a row under a longer path */
};

/* A cache entry, as the index needs it. */
struct dc_listed_output {
    const char *key, *input, *folder, *report; /* the report may be NULL */
    bool has_broken_counter; /* so a figure that it lacks is lost, rather than never counted */
    enum dc_standing standing;
    const char *counted_as;    /* the input that counts in its place, or NULL */
    const char *same_times_as; /* another that counts, with the same first and last UTC; or NULL */
    json_t *counted_logs;      /* the names of its logs that count, as keys; NULL if none does */
};

struct dc_census {
    const struct dc_state *state;
    struct dc_listed_output *outputs; /* in the order of their folders */
    size_t count;
    struct dc_map texts;
};

/* Also removes the outputs whose logs have moved or changed, and have been converted since. */
void dc_census_take(struct dc_census *census, struct dc_error *error, const struct dc_state *state);
/* Whether a row of this output is in the totals, given the row's `input`, or "" if it has none. */
bool dc_row_counts(const struct dc_listed_output *output, const char *input);
void dc_census_free(struct dc_census *census);

#endif
