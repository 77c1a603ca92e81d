/* Works out what each span cost itself, without the spans inside it.
 *
 * Every moment of a thread belongs to the span that started last among those that are open. Each
 * thread has a stack of its open spans and a cursor. Whenever a span starts or ends, the stretch
 * from the cursor to there goes to the span on top. With A from 0 to 10, B from 2 to 5 and C from
 * 8 to 12, A gets 0-2 and 5-8, B gets 2-5 and C gets 8-12. So A's self time is 5.
 *
 * A span's self figures are known only at its end, which is when `on_finished` is called. */
#ifndef DC_SELF_FIGURES_H
#define DC_SELF_FIGURES_H

#include "stacks.h"
#include "thread_summary.h"

/* The stretches of a span in which it was on top. */
struct dc_share {
    uint64_t gains[DC_FIGURES]; /* with time in ticks */
    uint32_t lost_mask;         /* counters that one end of a stretch lacked, or time that fell */
    uint32_t is_unknown;        /* as too many spans were open */
};

struct dc_self_figures {
    struct dc_host *host;
    struct dc_thread_summary *by_thread; /* is told the work of each stretch */
    /* `own` is NULL if no other span was ever on top, so that all of its figures are its own. */
    void (*on_finished)(void *context, const struct dc_paired_span *span, uint64_t number,
                        const struct dc_share *own);
    void *context;

    struct dc_stacks stacks;
    struct dc_reading *cursors; /* up to where each thread has been shared out */
    uint64_t added;             /* spans so far, which gives each its number */
};

/* Call this once the first four fields are set. Returns false if the conversion has failed. */
bool dc_self_figures_open(struct dc_self_figures *selves, size_t thread_count);
/* Takes the spans that have both ends, run after run, in the log's order of their starts. */
void dc_self_figures_add(struct dc_self_figures *selves, const struct dc_paired_span *span);
/* Finishes the spans that are still open. */
void dc_self_figures_close(struct dc_self_figures *selves);
/* Turns the span's whole figures into its own. */
void dc_keep_share(struct dc_figures *figures, const struct dc_run *run,
                   const struct dc_share *own);

#endif
