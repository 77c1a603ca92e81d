/* The table `call_tree`: the spans of all runs and threads, summed up by the names of the spans
 * that enclose them.
 *
 * Recursion can make paths without end, so the tree has limits on its depth and its size. All
 * spans that find no room below a node are summed up in one child of it, "(further calls)". So the
 * self figures of all rows still add up to those of all spans. */
#ifndef DC_CALL_TREE_H
#define DC_CALL_TREE_H

#include "call_stacks.h"
#include "totals.h"

struct dc_call_tree {
    struct dc_host *host;
    struct dc_table *table;
    bool is_wanted;
    struct dc_map nodes; /* by their parent and name */
    struct dc_call_node *first_root, *last_root;
    struct dc_recent_child *recent; /* NULL until the first span */
};

void dc_call_tree_open(struct dc_call_tree *tree, struct dc_host *host);
/* Adds a complete span, with what dc_call_stacks_push gave for it. `self` is NULL if unknown. */
void dc_call_tree_add(struct dc_call_tree *tree, const struct dc_runs *runs,
                      const struct dc_paired_span *span, struct dc_call_stack *stack,
                      bool is_on_stack, const struct dc_figures *total,
                      const struct dc_figures *self);
void dc_call_tree_emit(struct dc_call_tree *tree);
void dc_call_tree_close(struct dc_call_tree *tree);

#endif
