/* Decodes log packets by layouts in XML: those that we ship, and users' own. See docs/layouts.md.
 */
#include "compile.h"
#include "derived.h"
#include "held_rows.h"
#include "misfits.h"
#include "walk.h"

#include <stdlib.h>

static const struct dc_problem extra_bytes = {
    "unread_layout_bytes", "a packet is longer than its layout", .harmless = true};

struct layouts {
    struct walk_state state;
    uint64_t *packets; /* by layout */
};

static void *prepare(struct dc_host *host)
{
    return compile_program(host);
}

static void discard(void *program)
{
    discard_program(program);
}

static void start(struct dc_host *host)
{
    struct layouts *layouts = host->state;
    struct walk_state *state = &layouts->state;
    const struct program *program = host->prepared;
    state->host = host;
    state->slots = dc_checked(host, calloc(program->slot_count + 1, sizeof *state->slots));
    state->declared = dc_checked(host, calloc(program->table_count + 1, sizeof(void *)));
    layouts->packets = dc_checked(host, calloc(program->layout_count + 1, sizeof(uint64_t)));
    /* The other tables are declared with their first row. */
    for (const struct table *table = program->tables; table; table = table->next) {
        if ((table->is_given || host->lists_tables) && state->declared)
            state->declared[table->index] = host->declare(host, &table->schema);
    }
    bool has_markers = false;
    host->claim(host, 1, 0); /* nothing, with no layout */
    for (const struct layout *layout = program->layouts; layout; layout = layout->next) {
        host->claim(host, layout->code, layout->code);
        has_markers |= layout->has_markers;
    }
    if (has_markers)
        dc_marker_feed_open(&state->marking.feed, host);
}

/* Whether anyone wants a table is known only once it is declared. */
static bool may_be_wanted(const struct walk_state *state, const struct layout *layout)
{
    for (const struct table_use *use = layout->outputs; use; use = use->next) {
        const struct dc_table *declared = state->declared[use->table->index];
        if (!declared || state->host->wanted(state->host, declared))
            return true;
    }
    return layout->has_markers;
}

/* A user's own table checks every packet, wanted or not, and takes a missing case for damage. */
static bool is_strict(const struct layout *layout)
{
    return layout->is_given && !layout->root.table->is_listed;
}

/* A packet gives all its rows or none, and only one that fits is remembered. */
static enum outcome give_rows(struct walk *walk)
{
    enum outcome outcome = walk_packet(walk);
    if (outcome != FITS || walk->needs_second_walk) {
        drop_held_rows(walk->state);
        settle_memories(walk->state, false);
    }
    if (outcome == FITS && walk->needs_second_walk) {
        walk->is_proven = true;
        walk_packet(walk);
    }
    emit_held_rows(walk->state);
    settle_memories(walk->state, true);
    return outcome;
}

static void decode_by(struct dc_host *host, const struct layout *layout,
                      const struct dc_record *record)
{
    struct layouts *layouts = host->state;
    bool is_wanted = may_be_wanted(&layouts->state, layout);
    if (!is_wanted && !is_strict(layout))
        return;
    struct walk walk = {&layouts->state, layout, record, layouts->packets[layout->index]++,
                        is_wanted};
    enum outcome outcome = give_rows(&walk);
    if (outcome == FITS) {
        if (walk.left)
            host->report(host, &extra_bytes, record->offset, 1, walk.left);
    } else if (is_strict(layout)) {
        report_misfit(&walk, outcome);
    } else {
        count_misfit(&walk, outcome, outcome == NO_CASE ? walk.unknown : "");
    }
    if (layout->has_markers && (outcome != FITS || record->suspect))
        dc_feed_block(
            &layouts->state.marking.feed,
            &(struct dc_marker_block){.key = {DC_FROM_LAYOUTS}, .loss = DC_LOSS_IN_ANY_THREAD});
}

static void decode(struct dc_host *host, const struct dc_record *record)
{
    const struct program *program = host->prepared;
    for (const struct layout *layout = program->buckets[record->code % CODE_BUCKETS]; layout;
         layout = layout->next_in_bucket) {
        if (layout->code == record->code)
            decode_by(host, layout, record);
    }
}

/* An unwanted layout has stopped looking at packets, so its counts would be too low. What a hidden
 * one cannot read, the layout that replaced it may have read. */
static bool is_counted(const struct walk_state *state, const struct layout *layout)
{
    return may_be_wanted(state, layout) && !layout->root.table->is_hidden;
}

static void finish(struct dc_host *host)
{
    struct layouts *layouts = host->state;
    report_misfits(&layouts->state, is_counted);
}

static void release(struct dc_host *host)
{
    struct layouts *layouts = host->state;
    free(layouts->state.slots);
    free(layouts->state.declared);
    free(layouts->packets);
    free(layouts->state.held.cells);
    dc_map_clear(&layouts->state.memories);
    for (enum outcome outcome = 0; outcome < OUTCOMES; outcome++)
        dc_map_clear(&layouts->state.misfits[outcome]);
}

static const struct dc_option options[] = {
    {"layout", "layout files, one to a line; --layout adds one"},
    {"optional", "layouts that are off unless named here, such as position; commas part them"},
    {NULL},
};

DC_PLUGIN(.name = "layout", .version = DC_VERSION, .is_reusable = true,
          .description = "decodes log packets as layout files describe them", .family = "diag",
          .options = options, .state_size = sizeof(struct layouts), .prepare = prepare,
          .discard = discard, .start = start, .decode = decode, .finish = finish,
          .release = release);
