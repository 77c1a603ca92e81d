/* A thread's open spans, to tell at the end of each whether the counters ran all through it. */
#ifndef DCM_POSIX_OPEN_SPANS_H
#define DCM_POSIX_OPEN_SPANS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { DCM_MOST_OPEN_SPANS = 256 };

struct dcm_open_spans {
    uint64_t events[DCM_MOST_OPEN_SPANS]; /* the oldest first */
    size_t count;
    size_t spoiled; /* so many of the oldest were open while the counters did not run */
    bool was_ever_spoiled;
};

void dcm_open_spans_start(struct dcm_open_spans *spans, uint64_t event);
/* Notes that the counters have missed some work. */
void dcm_open_spans_spoil(struct dcm_open_spans *spans);
/* Ends the latest open span of the event, as the decoder will. True if it was counted whole. */
bool dcm_open_spans_end(struct dcm_open_spans *spans, uint64_t event);

#endif
