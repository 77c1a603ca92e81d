/* The census decides which outputs count, so that each log is in the totals once.
 *
 * A log is known by its content. Each cache entry says which contents were converted from which
 * files into its folder, and the census follows from that alone: the order of the commands that
 * made the entries does not matter. docs/batches.md states the rules for users. */
#ifndef DC_CENSUS_H
#define DC_CENSUS_H

#include "digest.h"
#include "folder.h"
#include "state.h"

enum dc_standing {
    DC_NO_OUTPUT,
    DC_COUNTED,
    DC_COUNTED_ELSEWHERE, /* all of its logs are in other outputs that count */
    DC_SHARES_A_LOG,      /* only some are, but a merged run cannot count in part */
    DC_MAY_BE_A_COPY, /* an earlier release kept no digest of it, and another log is just like it */
    DC_IS_AN_EXCERPT, /* it was made with --window, and others were not */
    DC_HAS_NO_ROW,    /* it was removed, or its very file has a row under a longer path */
};

/* A cache entry, as the index needs it. */
struct dc_listed_output {
    const char *key;
    char *input, *folder, *report; /* the report may be NULL */
    bool has_broken_counter; /* so a figure that it lacks is lost, rather than never counted */
    enum dc_standing standing;
    const char *counted_as; /* the input that counts in its place, or NULL */
};

struct dc_census {
    const struct dc_state *state;
    struct dc_listing keys;
    struct dc_listed_output *outputs; /* in the order of their folders */
    size_t count;
};

/* Also removes the outputs whose logs have moved or changed, and have been converted since. */
void dc_census_take(struct dc_census *census, struct dc_error *error, const struct dc_state *state);
void dc_census_free(struct dc_census *census);

#endif
