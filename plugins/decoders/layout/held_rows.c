/* A row is a cell that points to its table, and then its own cells. Rows fill the buffer from its
 * start. Texts that lie in a slot, and that the next row may so overwrite, are copied to its end.
 */
#include "held_rows.h"

#include <stdlib.h>

enum {
    HELD_CELLS = 16384,
    CELLS_FOR_TEXT = sizeof(((struct slot *)0)->text) / sizeof(struct dc_cell)
};

void drop_held_rows(struct walk_state *state)
{
    state->held.used = state->held.used_by_texts = 0;
}

void emit_held_rows(struct walk_state *state)
{
    for (size_t at = 0; at < state->held.used;) {
        const struct dc_cell *row = state->held.cells + at;
        const struct table *table = (const void *)row->as.text;
        struct dc_table **declared = &state->declared[table->index];
        if (!*declared)
            *declared = state->host->declare(state->host, &table->schema);
        state->host->emit(state->host, *declared, row + 1);
        at += 1 + table->schema.column_count;
    }
    drop_held_rows(state);
}

static bool make_room(struct walk *walk, size_t cells)
{
    struct held_rows *held = &walk->state->held;
    if (!held->cells) {
        held->cells = dc_checked(walk->state->host, malloc(HELD_CELLS * sizeof *held->cells));
        return held->cells != NULL;
    }
    if (held->used + held->used_by_texts + cells <= HELD_CELLS)
        return true;
    if (walk->is_proven)
        emit_held_rows(walk->state);
    walk->needs_second_walk = true;
    return walk->is_proven;
}

void hold_row(struct walk *walk, const struct table *table, const uint64_t *rounds)
{
    size_t count = table->schema.column_count;
    if (!make_room(walk, 1 + count + table->text_count * CELLS_FOR_TEXT))
        return;
    struct held_rows *held = &walk->state->held;
    const struct slot *slots = walk->state->slots;
    struct dc_cell *row = held->cells + held->used + 1;
    held->used += 1 + count;
    row[-1].as.text = (const char *)table;
    row[UTC_COLUMN] = dc_time(walk->record->utc_us);
    row[TIME_COLUMN] = dc_time(walk->record->time_ns);
    row[OFFSET_COLUMN] = dc_uint(walk->record->offset);
    row[PACKET_COLUMN] = dc_uint(walk->packet);
    for (size_t column = FIRST_INDEX_COLUMN; column < table->leading_count; column++)
        row[column] = dc_uint(rounds[column - FIRST_INDEX_COLUMN]);
    struct dc_cell *fields = row + table->leading_count;
    const size_t *field_slots = table->field_slots;
    for (size_t field = 0, end = count - table->leading_count; field < end; field++)
        fields[field] = slots[field_slots[field]].cell;
    for (size_t index = 0; index < table->text_count; index++) {
        size_t field = table->text_fields[index];
        const struct slot *slot = &slots[field_slots[field]];
        if (slot->cell.present && slot->cell.as.text == slot->text) {
            held->used_by_texts += CELLS_FOR_TEXT;
            fields[field].as.text = memcpy(held->cells + HELD_CELLS - held->used_by_texts,
                                           slot->text, sizeof slot->text);
        }
    }
}
