#include "call_tree.h"

#include "row.h"

#include <stdlib.h>

#define COST(name, type, its_unit, text)                                                           \
    {                                                                                              \
        name, type, .unit = (its_unit), .description = (text), .roll_up = DC_ROLL_SUM,             \
                    .worse = DC_HIGHER_IS_WORSE                                                    \
    }

static const struct dc_column columns[] = {
    {"path", DC_TEXT, DC_PATH, .is_key = true,
     .description = "The names of the enclosing events, the outermost first, and then its own."},
    {"depth", DC_UINT, .description = "How many events enclose it.", .roll_up = DC_ROLL_GREATEST},
    {"count", DC_UINT, .description = "How many whole spans have this path.",
     .roll_up = DC_ROLL_SUM, .worse = DC_HIGHER_IS_WORSE},
    COST("total_packets", DC_UINT, "packets", "Their packets, with the spans inside them."),
    COST("self_packets", DC_UINT, "packets", "Their packets, without the spans inside them."),
    COST("total_cycles", DC_UINT, "cycles", "Their cycles, with the spans inside them."),
    COST("self_cycles", DC_UINT, "cycles", "Their cycles, without the spans inside them."),
    COST("total_time_s", DC_SECONDS, "s", "Their time, with the spans inside them."),
    COST("self_time_s", DC_SECONDS, "s", "Their time, without the spans inside them."),
};
static const struct dc_schema schema =
    DC_SCHEMA_WITH("call_tree", DC_SUMMARY, columns, .yields_name = true,
                   .description = "The spans of one event that lie inside the same other events.");

static const int figures[] = {DC_PACKETS_COUNTER, DC_CYCLES_COUNTER, DC_TICKS_FIGURE};
static const char further_name[] = "(further calls)";

enum { MOST_DEPTH = 128, MOST_NODES = 16384, MOST_PATH_BYTES = 4096, MOST_NAME_BYTES = 255 };

struct dc_call_node {
    struct dc_call_node *parent, *first_child, *last_child, *next_sibling, *further_child;
    uint32_t depth, path_bytes, name_bytes;
    bool is_further; /* it stands for all spans that found no room below its parent */
    uint64_t count;
    struct dc_total total[DC_COUNT(figures)], self[DC_COUNT(figures)];
};

/* These spare most spans the search by name, which misses the cache several times in a large tree.
 */
enum { RECENT_CHILD_BITS = 15 };
struct dc_recent_child {
    const struct dc_call_node *parent;
    uint64_t event;
    const char *name;
    struct dc_call_node *node;
};

/* Only the bytes of the name count, so keys differ in length. */
struct node_key {
    struct dc_call_node *parent;
    char name[MOST_NAME_BYTES];
};

void dc_call_tree_open(struct dc_call_tree *tree, struct dc_host *host)
{
    tree->host = host;
    tree->table = host->declare(host, &schema);
    tree->is_wanted = host->wanted(host, tree->table);
}

/* The map keeps a node's key right behind it. */
static const char *name_of(const struct dc_call_node *node)
{
    return (const char *)(node + 1) + offsetof(struct node_key, name);
}

static uint32_t path_bytes_below(const struct dc_call_node *parent, size_t name_bytes)
{
    return (parent ? parent->path_bytes + 1 : 0) + (uint32_t)name_bytes;
}

static struct dc_call_node *add_node(struct dc_call_tree *tree, const struct node_key *key,
                                     size_t name_bytes)
{
    struct dc_call_node *parent = key->parent;
    struct dc_call_node *node = dc_checked(
        tree->host,
        dc_map_add(&tree->nodes, key, offsetof(struct node_key, name) + name_bytes, sizeof *node));
    if (!node)
        return NULL;
    node->parent = parent;
    node->depth = parent ? parent->depth + 1 : 0;
    node->path_bytes = path_bytes_below(parent, name_bytes);
    node->name_bytes = (uint32_t)name_bytes;
    struct dc_call_node **first = parent ? &parent->first_child : &tree->first_root;
    struct dc_call_node **last = parent ? &parent->last_child : &tree->last_root;
    *(*last ? &(*last)->next_sibling : first) = node;
    *last = node;
    return node;
}

static struct dc_call_node *find_node(const struct dc_call_tree *tree, const struct node_key *key,
                                      size_t name_bytes)
{
    return dc_map_find(&tree->nodes, key, offsetof(struct node_key, name) + name_bytes);
}

/* These three return NULL if the conversion has failed. */
static struct dc_call_node *further_child(struct dc_call_tree *tree, struct dc_call_node *parent)
{
    if (parent && parent->is_further)
        return parent;
    if (parent && parent->further_child)
        return parent->further_child;
    struct node_key key = {parent};
    memcpy(key.name, further_name, sizeof further_name);
    struct dc_call_node *node = find_node(tree, &key, strlen(further_name));
    if (node || (node = add_node(tree, &key, strlen(further_name))))
        node->is_further = true;
    if (parent)
        parent->further_child = node;
    return node;
}

static struct dc_call_node *child_named(struct dc_call_tree *tree, struct dc_call_node *parent,
                                        struct dc_cell name)
{
    if (parent && parent->is_further)
        return parent;
    name = dc_text_within(name, MOST_NAME_BYTES);
    struct node_key key;
    key.parent = parent;
    memcpy(key.name, name.as.text, name.length);
    for (char *semicolon; (semicolon = memchr(key.name, ';', name.length));)
        *semicolon = ','; /* it would split the path */
    struct dc_call_node *node = find_node(tree, &key, name.length);
    if (node)
        return node;
    bool has_room = dc_map_count(&tree->nodes) < MOST_NODES &&
                    (!parent || parent->depth + 1 < MOST_DEPTH) &&
                    path_bytes_below(parent, name.length) <= MOST_PATH_BYTES;
    return has_room ? add_node(tree, &key, name.length) : further_child(tree, parent);
}

/* Nodes are made only for the spans that count and their callers, so that --window makes room. */
static struct dc_call_node *node_on_top(struct dc_call_tree *tree, const struct dc_runs *runs,
                                        const struct dc_thread *thread, struct dc_call_stack *stack)
{
    uint32_t known = stack->count;
    while (known && !stack->calls[known - 1].node)
        known--;
    struct dc_call_node *node = known ? stack->calls[known - 1].node : NULL;
    for (struct dc_stacked_call *call = stack->calls + known; known < stack->count;
         known++, call++) {
        struct dc_id_text id_text;
        struct dc_cell name = dc_event_label(runs, thread, call->event, true).name;
        struct dc_recent_child *recent =
            &tree->recent[dc_slot_of((uintptr_t)node + call->event, RECENT_CHILD_BITS)];
        if (!recent->node || recent->parent != node || recent->event != call->event ||
            recent->name != name.as.text)
            *recent = (struct dc_recent_child){
                node, call->event, name.as.text,
                child_named(tree, node, dc_name_or_id(name, call->event, &id_text))};
        node = call->node = recent->node;
        if (!node)
            break;
    }
    return node;
}

static void add_figures(struct dc_total *totals, const struct dc_figures *added)
{
    for (size_t index = 0; index < DC_COUNT(figures); index++) {
        if (added && dc_has_counter(added->known, figures[index]))
            dc_total_add(&totals[index], added->values[figures[index]]);
        totals[index].is_unknown |= !added || dc_has_counter(added->broken, figures[index]);
    }
}

void dc_call_tree_add(struct dc_call_tree *tree, const struct dc_runs *runs,
                      const struct dc_paired_span *span, struct dc_call_stack *stack,
                      bool is_on_stack, const struct dc_figures *total,
                      const struct dc_figures *self)
{
    if (tree->is_wanted && !tree->recent)
        tree->recent = dc_checked(tree->host, calloc(1 << RECENT_CHILD_BITS, sizeof *tree->recent));
    if (!tree->recent)
        return;
    struct dc_call_node *node = node_on_top(tree, runs, span->thread, stack);
    if (!is_on_stack)
        node = further_child(tree, node);
    if (!node || !tree->table->is_taken)
        return;
    node->count++;
    add_figures(node->self, self);
    if (!node->is_further)
        add_figures(node->total, total);
}

static void emit_node(struct dc_call_tree *tree, const struct dc_call_node *node, const char *path)
{
    /* The spans of a further node enclose each other, so only their self figures add up. */
    const struct dc_total *total = node->is_further ? node->self : node->total;
    struct dc_cell row[DC_COUNT(columns)] = {dc_data(path, node->path_bytes), dc_uint(node->depth),
                                             dc_uint(node->count)};
    struct dc_cell *cell = row + 3;
    for (size_t index = 0; index < DC_COUNT(figures); index++) {
        *cell++ = dc_total_cell(&total[index]);
        *cell++ = dc_total_cell(&node->self[index]);
    }
    tree->host->emit(tree->host, tree->table, row);
}

/* Depth first, so that `path` starts with the parent's path whenever a node is reached. */
void dc_call_tree_emit(struct dc_call_tree *tree)
{
    char path[MOST_PATH_BYTES + 1 + sizeof further_name];
    for (const struct dc_call_node *node = tree->first_root; node;) {
        if (node->parent)
            path[node->parent->path_bytes] = ';';
        memcpy(path + node->path_bytes - node->name_bytes, name_of(node), node->name_bytes);
        emit_node(tree, node, path);
        const struct dc_call_node *next = node->first_child;
        for (; !next && node; node = node->parent)
            next = node->next_sibling;
        node = next;
    }
}

void dc_call_tree_close(struct dc_call_tree *tree)
{
    dc_map_clear(&tree->nodes);
    free(tree->recent);
}
