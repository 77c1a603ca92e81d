/* The table `call_tree`: the spans of all runs and threads, summed up by the names of the spans
 * that enclose them.
 *
 * Spans come in the order of their starts, and each thread has a stack. A new span pops all that
 * do not enclose it, and is pushed. With A from 0 to 10, B from 2 to 5 and C from 8 to 12, the
 * stack is A, then A B, and then C alone, since C outlasts A. Whatever A still encloses after 8, C
 * encloses too, so A is not missed.
 *
 * Recursion can make paths without end, so the tree has limits on its depth and its size. All
 * spans that find no room below a node are summed up in one child of it, "(further calls)". So the
 * self figures of all rows still add up to those of all spans. */
#ifndef DC_CALL_TREE_H
#define DC_CALL_TREE_H

#include "stacks.h"
#include "totals.h"

struct dc_call_tree {
    struct dc_host *host;
    struct dc_table *table;
    bool is_wanted;
    const struct dc_runs *runs;
    struct dc_stacks stacks;
    struct dc_map names;
    struct dc_call_nodes *nodes; /* NULL if the table is not wanted */
};

void dc_call_tree_open(struct dc_call_tree *tree, struct dc_host *host);
/* Call this before the first span. Returns false if the conversion has failed. */
bool dc_call_tree_begin(struct dc_call_tree *tree, const struct dc_runs *runs);
/* Takes the spans that have both ends, run after run, in the order of their starts. Returns the
 * span's depth, which is empty if its thread's stack had no room for it. */
struct dc_cell dc_call_tree_enter(struct dc_call_tree *tree, const struct dc_paired_span *span);
/* Adds the figures of the span that was just entered, if it counts. `self` is NULL if unknown. */
void dc_call_tree_add(struct dc_call_tree *tree, const struct dc_paired_span *span, bool has_depth,
                      const struct dc_figures *total, const struct dc_figures *self);
void dc_call_tree_emit(struct dc_call_tree *tree);
void dc_call_tree_close(struct dc_call_tree *tree);

#endif
