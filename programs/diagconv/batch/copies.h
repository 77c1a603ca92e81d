/* Finds the files of a batch whose bytes all stand within a longer one: an earlier copy of a log
 * that grew, a part beside its whole log, or what is left of a log in a cut-off archive.
 *
 * A file is known by its imprint (digest.h), so the shorter one need not be there any more. The
 * longer one is read again, unpacked, but only if their imprints or times make a copy likely, and
 * only when one of the two is new. What was found is kept in the state. */
#ifndef DC_COPIES_H
#define DC_COPIES_H

#include "anchors.h"
#include "state.h"

/* The bytes that one file or several have. */
struct dc_content {
    struct dc_sought sought;
    struct dc_imprint imprint;          /* that of an earlier release has no anchors */
    const char *first_time, *last_time; /* of day, in ISO 8601; "" if it has none */
    const void *run;    /* if it is known only as a file of a run, whose times those are */
    const char *source; /* a file on disk that it lies in, or NULL */
    bool is_new;        /* since the last search */
    bool is_to_be_searched;

    struct dc_content *holder; /* a longer one in which it stands at `offset`, or NULL */
    uint64_t offset;
    bool is_guessed; /* the holder starts alike, but is no longer there to be compared */
};

/* The values of `contents` start with a dc_content, and their keys are the digests. Gives them
 * their holders, and returns what the next search is to get as `known`. */
json_t *dc_find_copies(const struct dc_state *state, struct dc_error *error,
                       const struct dc_map *contents, const json_t *known);

#endif
