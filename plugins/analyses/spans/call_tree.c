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
    /* A path has the same depth in every log. A greatest value would be taken for its worst case.
     */
    {"depth", DC_UINT, .description = "How many events enclose it.", .roll_up = DC_ROLL_LEAST},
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
enum { MOST_STACKED_CALLS = 1 << 17, SLOT_BITS = 16, RECENT_NAME_BITS = 8 };
/* Beyond the limit, each node may still get a further child. The root stands above all paths. */
enum { ROOT, NODE_ROOM = 2 * MOST_NODES + 2 };

struct call {
    uint64_t start, end; /* the order of its two markers */
    uint64_t event;
    uint16_t node; /* 0 until the tree needs it */
};

struct name {
    uint16_t number, length; /* the map keeps its text right behind it */
};

struct node {
    const struct name *name;
    uint16_t first_child, last_child, next_sibling;
    uint16_t level, path_bytes; /* with a semicolon after each name */
};

struct costs {
    uint64_t count;
    uint64_t sums[2 * DC_COUNT(figures)]; /* of each figure, the total and the self */
    unsigned counted_mask, unknown_mask;
};

/* Each span looks for its node in a large tree. So what it reads on the way is kept small, and
 * apart from the rest: a hash table of the nodes' numbers, and their keys. */
struct dc_call_nodes {
    size_t count; /* without the root */
    const struct name *further_name;
    struct recent_name {
        uint64_t summary_key;
        const struct name *name;
    } recent_names[1 << RECENT_NAME_BITS];
    uint16_t slots[1 << SLOT_BITS];
    struct node_key {
        uint16_t parent, name;
    } keys[NODE_ROOM];
    struct node nodes[NODE_ROOM];
    struct costs costs[NODE_ROOM];
};

void dc_call_tree_open(struct dc_call_tree *tree, struct dc_host *host)
{
    tree->host = host;
    tree->table = host->declare(host, &schema);
    tree->is_wanted = host->wanted(host, tree->table);
}

/* ---- Finding a span's node ---- */

/* Returns NULL on failure. */
static const struct name *add_name(struct dc_call_tree *tree, const char *text, size_t length)
{
    struct name *name =
        dc_checked(tree->host, dc_map_add(&tree->names, text, length, sizeof *name));
    if (name)
        *name = (struct name){(uint16_t)dc_map_count(&tree->names), (uint16_t)length};
    return name;
}

bool dc_call_tree_begin(struct dc_call_tree *tree, const struct dc_runs *runs)
{
    tree->runs = runs;
    tree->stacks = (struct dc_stacks){tree->host, sizeof(struct call), MOST_STACKED_CALLS};
    tree->nodes = tree->is_wanted ? dc_checked(tree->host, calloc(1, sizeof *tree->nodes)) : NULL;
    if (tree->nodes &&
        !(tree->nodes->further_name = add_name(tree, further_name, strlen(further_name))))
        return false;
    return dc_stacks_open(&tree->stacks, runs->thread_count);
}

/* Gives the place of the child's number, which is 0 if there is no such child. */
static uint16_t *slot_of(struct dc_call_nodes *all, uint16_t parent, const struct name *name)
{
    const struct node_key key = {parent, name->number};
    size_t slot = dc_slot_of((uint64_t)key.parent << 16 | key.name, SLOT_BITS);
    while (all->slots[slot] && memcmp(&all->keys[all->slots[slot]], &key, sizeof key) != 0)
        slot = (slot + 1) % DC_COUNT(all->slots);
    return &all->slots[slot];
}

static uint16_t add_node(struct dc_call_nodes *all, uint16_t parent, const struct name *name)
{
    const uint16_t number = (uint16_t)++all->count;
    struct node *above = &all->nodes[parent];
    *slot_of(all, parent, name) = number;
    all->keys[number] = (struct node_key){parent, name->number};
    all->nodes[number] = (struct node){name, .level = (uint16_t)(above->level + 1),
                                       (uint16_t)(above->path_bytes + name->length + 1)};
    *(above->last_child ? &all->nodes[above->last_child].next_sibling : &above->first_child) =
        number;
    return above->last_child = number;
}

/* Such a node stands for all spans that found no room below its parent. */
static bool is_further(const struct dc_call_nodes *all, uint16_t node)
{
    return all->keys[node].name == all->further_name->number;
}

static uint16_t further_child(struct dc_call_nodes *all, uint16_t parent)
{
    uint16_t child = is_further(all, parent) ? parent : *slot_of(all, parent, all->further_name);
    return child ? child : add_node(all, parent, all->further_name);
}

static bool has_room(const struct dc_call_nodes *all, uint16_t parent, size_t name_bytes)
{
    return all->count < MOST_NODES && all->nodes[parent].level < MOST_DEPTH &&
           all->nodes[parent].path_bytes + name_bytes <= MOST_PATH_BYTES;
}

/* A new name is kept only if it gets a node. Else this returns NULL. */
static const struct name *name_of(struct dc_call_tree *tree, uint16_t parent, struct dc_cell label,
                                  uint64_t event)
{
    struct dc_id_text id_text;
    char text[MOST_NAME_BYTES];
    label = dc_text_within(dc_name_or_id(label, event, &id_text), sizeof text);
    memcpy(text, label.as.text, label.length);
    for (char *semicolon; (semicolon = memchr(text, ';', label.length));)
        *semicolon = ','; /* it would split the path */
    const struct name *name = dc_map_find(&tree->names, text, label.length);
    return name || !has_room(tree->nodes, parent, label.length)
               ? name
               : add_name(tree, text, label.length);
}

static uint16_t child_of(struct dc_call_tree *tree, uint16_t parent, const struct dc_thread *thread,
                         uint64_t event)
{
    struct dc_call_nodes *all = tree->nodes;
    if (is_further(all, parent))
        return parent;
    const struct dc_label label = dc_event_label(tree->runs, thread, event, true);
    const uint64_t key = dc_summary_key(event, label);
    struct recent_name *recent = &all->recent_names[dc_slot_of(event, RECENT_NAME_BITS)];
    if (!recent->name || recent->summary_key != key)
        *recent = (struct recent_name){key, name_of(tree, parent, label.name, event)};
    const struct name *name = recent->name;
    uint16_t child = name ? *slot_of(all, parent, name) : 0;
    if (child)
        return child;
    return name && has_room(all, parent, name->length) ? add_node(all, parent, name)
                                                       : further_child(all, parent);
}

static bool encloses(const struct call *outer, const struct dc_paired_span *inner)
{
    return outer->start < inner->start.order && inner->end.order < outer->end;
}

struct dc_cell dc_call_tree_enter(struct dc_call_tree *tree, const struct dc_paired_span *span)
{
    if (span->thread->run != tree->stacks.run)
        dc_stacks_turn_to(&tree->stacks, span->thread->run);
    struct dc_stack *stack = &tree->stacks.by_thread[span->thread->index];
    while (stack->count && !encloses((struct call *)stack->items + stack->count - 1, span))
        stack->count--;
    if (stack->count == stack->capacity && !dc_stack_grow(&tree->stacks, stack))
        return dc_uint_if(false, 0);
    ((struct call *)stack->items)[stack->count] =
        (struct call){span->start.order, span->end.order, span->event};
    return dc_uint(stack->count++);
}

/* Nodes are made only for the spans that count and their callers, so that --window makes room. */
static uint16_t node_on_top(struct dc_call_tree *tree, const struct dc_thread *thread)
{
    const struct dc_stack *stack = &tree->stacks.by_thread[thread->index];
    struct call *calls = stack->items;
    uint32_t known = stack->count;
    while (known && !calls[known - 1].node)
        known--;
    uint16_t node = known ? calls[known - 1].node : ROOT;
    for (; known < stack->count; known++)
        node = calls[known].node = child_of(tree, node, thread, calls[known].event);
    return node;
}

/* ---- The figures ---- */

static inline void add_figures(struct costs *costs, int side, const struct dc_figures *added)
{
    for (int index = 0; index < (int)DC_COUNT(figures); index++) {
        const int sum = 2 * index + side;
        bool is_counted = added && dc_has_counter(added->known, figures[index]);
        bool overflows = __builtin_add_overflow(
            costs->sums[sum], is_counted ? added->values[figures[index]] : 0, &costs->sums[sum]);
        bool is_lost = overflows || !added || dc_has_counter(added->broken, figures[index]);
        costs->counted_mask |= is_counted ? 1U << sum : 0;
        costs->unknown_mask |= is_lost ? 1U << sum : 0;
    }
}

void dc_call_tree_add(struct dc_call_tree *tree, const struct dc_paired_span *span, bool has_depth,
                      const struct dc_figures *total, const struct dc_figures *self)
{
    struct dc_call_nodes *all = tree->nodes;
    if (!all)
        return;
    uint16_t node = node_on_top(tree, span->thread);
    node = has_depth ? node : further_child(all, node);
    if (!tree->table->is_taken)
        return;
    all->costs[node].count++;
    /* The spans of a further node enclose each other, so only their self figures add up. */
    add_figures(&all->costs[node], 0, is_further(all, node) ? self : total);
    add_figures(&all->costs[node], 1, self);
}

static void emit_node(struct dc_call_tree *tree, const struct node *node, const struct costs *costs,
                      const char *path)
{
    enum { FIRST_COST_COLUMN = 3 };
    struct dc_cell row[DC_COUNT(columns)] = {dc_data(path, node->path_bytes - 1U),
                                             dc_uint(node->level - 1U), dc_uint(costs->count)};
    for (int sum = 0; sum < (int)DC_COUNT(costs->sums); sum++)
        row[FIRST_COST_COLUMN + sum] =
            dc_uint_if(dc_has_counter(costs->counted_mask & ~costs->unknown_mask, sum) &&
                           costs->sums[sum] <= INT64_MAX,
                       costs->sums[sum]);
    tree->host->emit(tree->host, tree->table, row);
}

/* Depth first, so that `path` starts with the parent's path whenever a node is reached. */
void dc_call_tree_emit(struct dc_call_tree *tree)
{
    const struct dc_call_nodes *all = tree->nodes;
    char path[MOST_PATH_BYTES + 1 + sizeof further_name];
    for (uint16_t number = all ? all->nodes[ROOT].first_child : 0; number;) {
        const struct node *node = &all->nodes[number];
        char *end = path + node->path_bytes - 1;
        memcpy(end - node->name->length, node->name + 1, node->name->length);
        *end = ';';
        emit_node(tree, node, &all->costs[number], path);
        uint16_t next = node->first_child;
        for (; !next && number; number = all->keys[number].parent)
            next = all->nodes[number].next_sibling;
        number = next;
    }
}

void dc_call_tree_close(struct dc_call_tree *tree)
{
    dc_stacks_close(&tree->stacks);
    dc_map_clear(&tree->names);
    free(tree->nodes);
}
