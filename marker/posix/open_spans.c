#include "open_spans.h"

#include <string.h>

static void forget(struct dcm_open_spans *spans, size_t index)
{
    spans->count--;
    spans->spoiled -= index < spans->spoiled;
    memmove(spans->events + index, spans->events + index + 1,
            (spans->count - index) * sizeof *spans->events);
}

void dcm_open_spans_start(struct dcm_open_spans *spans, uint64_t event)
{
    if (spans->count == DCM_MOST_OPEN_SPANS)
        forget(spans, 0);
    spans->events[spans->count++] = event;
}

void dcm_open_spans_spoil(struct dcm_open_spans *spans)
{
    spans->spoiled = spans->count;
    spans->was_ever_spoiled = true;
}

bool dcm_open_spans_end(struct dcm_open_spans *spans, uint64_t event)
{
    for (size_t index = spans->count; index--;) {
        if (spans->events[index] == event) {
            bool is_whole = index >= spans->spoiled;
            forget(spans, index);
            return is_whole;
        }
    }
    return !spans->was_ever_spoiled; /* its start may have been forgotten */
}
