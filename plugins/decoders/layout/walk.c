#include "walk.h"

#include "cursor.h"
#include "derived.h"
#include "held_rows.h"
#include "misfits.h"
#include "values.h"

#include <inttypes.h>
#include <stdio.h>

/* The packet, a block, or a round of a repeat: what `at` counts from. */
struct frame {
    const uint8_t *start;
    const uint8_t *furthest; /* that was reached before `at` last moved the cursor */
};

struct walker {
    struct walk *walk;
    struct slot *slots;
    struct dc_cursor in;
    const uint8_t *end; /* of the payload */
    struct frame frame;
    bool lacks_case; /* which also fails the cursor */
    struct spare_bits {
        const uint8_t *end; /* they are the lowest bits of the byte before this */
        int count;
    } spare;          /* that the latest packed field left */
    uint64_t *rounds; /* of the repeats with tables that the walk is in, outermost first */
};

/* ---- Moving ---- */

static void seek(struct walker *walker, uint64_t offset)
{
    struct dc_cursor *in = &walker->in;
    struct frame *frame = &walker->frame;
    frame->furthest = in->at > frame->furthest ? in->at : frame->furthest;
    *in = dc_cursor_over(frame->start, (size_t)(in->at - frame->start) + in->left);
    dc_take(in, offset);
    walker->spare.count = 0;
}

static void go_to_furthest(struct walker *walker)
{
    if (walker->frame.furthest > walker->in.at)
        dc_take(&walker->in, (size_t)(walker->frame.furthest - walker->in.at));
}

/* ---- Fields ---- */

static inline double number_in(const struct field *field, const struct slot *slot)
{
    if (field->is_converted && !field->enumerators)
        return slot->cell.as.real;
    return field->type == SIGNED ? (double)(int64_t)slot->raw : (double)slot->raw;
}

static inline void set_number(const struct walker *walker, const struct field *field, uint64_t word)
{
    struct slot *slot = &walker->slots[field->slot];
    int spare = 64 - field->bits;
    uint64_t at_top = word >> field->shift << spare;
    slot->raw = field->type == SIGNED ? (uint64_t)((int64_t)at_top >> spare) : at_top >> spare;
    slot->bits = field->bits;
    slot->is_named = false;
    if (field->has_missing && at_top >> spare == field->missing) {
        slot->cell.present = false;
        return;
    }
    slot->cell = field->is_converted ? converted(field, slot) : dc_uint(slot->raw);
    if (field->possible && !is_possible(field->possible, number_in(field, slot))) {
        slot->cell.present = false;
        if (!walker->walk->is_proven)
            count_misfit(walker->walk, IMPOSSIBLE_VALUE, field->variable->column.name);
    }
}

/* Bytes past the word may come along, as each field cuts out only its own bits. */
static uint64_t word_at(const struct walker *walker, const struct field *field,
                        const uint8_t *bytes)
{
    if (!field->is_big_endian && (size_t)(walker->end - bytes) >= sizeof(uint64_t))
        return dc_u64_at(bytes);
    uint64_t word = 0;
    for (int at = 0; at < field->word_bytes; at++)
        word = word << 8 | bytes[field->is_big_endian ? at : field->word_bytes - 1 - at];
    return word;
}

static void read_words(struct walker *walker, const struct step *step)
{
    const uint8_t *bytes = dc_take(&walker->in, step->reach);
    if (!bytes)
        return;
    for (const struct field *field = step->words; field; field = field->next)
        set_number(walker, field, word_at(walker, field, bytes + field->word_at));
    if (step->amount.number < step->reach) /* the last field is not the furthest */
        seek(walker, step->amount.number);
}

static int spare_bits(const struct walker *walker)
{
    return walker->spare.end == walker->in.at ? walker->spare.count : 0;
}

/* The cursor stands behind a byte of which any bit was read, so other steps start at a whole one.
 */
static void read_packed(struct walker *walker, const struct step *step)
{
    int count = spare_bits(walker);
    uint64_t word = count ? walker->in.at[-1] : 0;
    for (; count < step->field.bits; count += 8)
        word = word << 8 | dc_read_u8(&walker->in);
    walker->spare = (struct spare_bits){walker->in.at, count - step->field.bits};
    if (dc_cursor_ok(&walker->in) && step->field.variable)
        set_number(walker, &step->field, word >> walker->spare.count);
}

static void set_count(const struct walker *walker, const struct field *field, uint64_t count)
{
    if (field->variable)
        walker->slots[field->slot] = (struct slot){dc_uint(count), count, 64};
}

/* With no length, text goes to its NUL, and bytes to the end. */
static void read_data(struct walker *walker, const struct step *step)
{
    struct dc_cursor *in = &walker->in;
    struct slot *slot = &walker->slots[step->field.slot];
    size_t length = step->amount.is_given ? value_of(walker->slots, step->amount) : in->left;
    slot->is_named = step->field.type != BYTES;
    if (step->field.type != TEXT) {
        const uint8_t *bytes = dc_take(in, length);
        if (bytes)
            slot->cell = step->field.type == PLMN ? plmn_at(bytes, slot) : dc_data(bytes, length);
        return;
    }
    if (!step->amount.is_given)
        length = strnlen((const char *)in->at, in->left) + (memchr(in->at, 0, in->left) != NULL);
    struct dc_fixed_text text = dc_read_fixed_text(in, length);
    slot->cell = dc_data(text.bytes, text.length);
}

/* ---- Rows ---- */

static void end_group(const struct walker *walker, const struct step *group)
{
    if (group->emits_row && walker->walk->is_wanted && dc_cursor_ok(&walker->in))
        hold_row(walker->walk, group->table, walker->rounds);
    for (size_t index = 0; index < group->own_slot_count; index++)
        walker->slots[group->own_slots[index]].cell.present = false;
}

/* ---- Switches ---- */

static bool is_case_for(const struct slot *slots, const struct step *each, struct amount subject)
{
    if (!each->value_count && !each->amount.is_given)
        return true; /* the default, which comes last */
    uint64_t value = value_of(slots, subject);
    return is_known(slots, subject) &&
           (lists_value(each, value) ||
            (is_known(slots, each->amount) && value_of(slots, each->amount) == value));
}

/* A version that is text, such as "2.7", is made of several fields and stands for them all. */
static void name_what_is_unknown(const struct walker *walker, const struct variable *subject)
{
    char *out = walker->walk->unknown;
    size_t size = sizeof walker->walk->unknown;
    const struct variable *version = walker->walk->layout->version;
    const struct slot *of_version = filled(walker->slots, version);
    const struct slot *of_subject = filled(walker->slots, subject);
    int length = 0;
    if (of_version && version->column.type == DC_TEXT && !version->is_integer) {
        snprintf(out, size, "version %.*s", (int)of_version->cell.length, of_version->cell.as.text);
        return;
    }
    if (of_version && version != subject)
        length = snprintf(out, size, "version %" PRIu64 " with ", of_version->raw);
    if (of_subject)
        snprintf(out + length, size - (size_t)length, "%s %" PRIu64, subject->column.name,
                 of_subject->raw);
    else
        snprintf(out + length, size - (size_t)length, "no %s", subject->column.name);
}

/* NOLINTBEGIN(misc-no-recursion): as deep as the layout, up to MAX_DEPTH */

static void run_steps(struct walker *walker, const struct step *step);

static void run_switch(struct walker *walker, const struct step *step)
{
    const struct step *chosen = step->first_child;
    while (chosen && !is_case_for(walker->slots, chosen, step->amount))
        chosen = chosen->next;
    if (chosen) {
        run_steps(walker, chosen->first_child);
    } else {
        walker->lacks_case = walker->in.failed = true;
        name_what_is_unknown(walker, step->amount.field);
    }
}

/* ---- Groups ---- */

/* Runs steps in a frame that starts here, and goes on behind the last byte that they read. */
static void run_frame(struct walker *walker, const struct step *first)
{
    struct frame outer = walker->frame;
    walker->frame = (struct frame){walker->in.at, walker->in.at};
    run_steps(walker, first);
    go_to_furthest(walker);
    walker->frame = outer;
}

/* The same for a frame of a stated size, whose rest is skipped. */
static void run_sized_frame(struct walker *walker, const struct step *first, uint64_t length)
{
    const uint8_t *bytes = dc_take(&walker->in, length);
    if (!bytes)
        return;
    struct dc_cursor behind = walker->in;
    walker->in = dc_cursor_over(bytes, length);
    walker->spare.count = 0;
    run_frame(walker, first);
    behind.failed = walker->in.failed;
    walker->in = behind;
    walker->spare.count = 0;
}

static void run_block(struct walker *walker, const struct step *step)
{
    uint64_t length = value_of(walker->slots, step->amount);
    uint64_t less = value_of(walker->slots, step->less);
    if (length < less)
        walker->in.failed = true;
    else
        run_sized_frame(walker, step->first_child, length - less);
}

/* The rows before a misfit are kept, and the rest of the block or packet is skipped. */
static void run_partial(struct walker *walker, const struct step *step)
{
    const struct dc_cursor before = walker->in;
    run_steps(walker, step->first_child);
    if (dc_cursor_ok(&walker->in))
        return;
    if (!walker->walk->is_proven)
        count_misfit(walker->walk, PARTLY_READ, "");
    walker->lacks_case = false;
    walker->in = dc_cursor_over(before.at + before.left, 0);
}

static size_t bits_left(const struct walker *walker)
{
    return 8 * walker->in.left + (size_t)spare_bits(walker);
}

static bool holds(const struct walker *walker, struct amount condition)
{
    return !condition.is_given || value_of(walker->slots, condition);
}

/* With neither a count nor a condition, to the end. A round that reads nothing ends the repeat, as
 * it could else run for ever. */
static void run_repeat(struct walker *walker, const struct step *step)
{
    uint64_t count = step->amount.is_given ? value_of(walker->slots, step->amount) : UINT64_MAX;
    uint64_t stride = value_of(walker->slots, step->stride);
    bool runs_to_end = !step->amount.is_given && !step->condition.is_given;
    bool goes_on = holds(walker, step->condition);
    uint64_t rounds = 0;
    while (goes_on && rounds < count && dc_cursor_ok(&walker->in) &&
           (!runs_to_end || walker->in.left)) {
        size_t left = bits_left(walker);
        if (step->table)
            walker->rounds[step->table->leading_count - 1 - FIRST_INDEX_COLUMN] = rounds;
        if (step->stride.is_given)
            run_sized_frame(walker, step->first_child, stride);
        else
            run_frame(walker, step->first_child);
        goes_on = holds(walker, step->condition);
        end_group(walker, step);
        rounds++;
        if (bits_left(walker) == left) {
            walker->in.failed |= !runs_to_end && goes_on && rounds < count;
            break;
        }
    }
    set_count(walker, &step->field, rounds);
}

__attribute__((always_inline)) static inline void run_step(struct walker *walker,
                                                           const struct step *step)
{
    struct walk *walk = walker->walk;
    switch (step->kind) {
    case WORDS:
        read_words(walker, step);
        break;
    case PACKED:
        read_packed(walker, step);
        break;
    case DATA:
        read_data(walker, step);
        break;
    case SKIP:
        dc_take(&walker->in,
                step->amount.is_given ? value_of(walker->slots, step->amount) : walker->in.left);
        break;
    case BLOCK:
        run_block(walker, step);
        break;
    case REPEAT:
        run_repeat(walker, step);
        break;
    case ROW:
        run_steps(walker, step->first_child);
        end_group(walker, step);
        break;
    case PARTIAL:
        run_partial(walker, step);
        break;
    case REMAINING:
        set_count(walker, &step->field, walker->in.left);
        break;
    case SWITCH:
        run_switch(walker, step);
        break;
    case MARKER:
        walk->needs_second_walk = true;
        if (walk->is_proven)
            add_marker(&walk->state->marking, step->marker, walker->slots, walk->record);
        break;
    default:
        derive_value(walk, step);
    }
}

static void run_steps(struct walker *walker, const struct step *step)
{
    for (; step && dc_cursor_ok(&walker->in); step = step->next) {
        if (step->at.is_given)
            seek(walker, value_of(walker->slots, step->at));
        run_step(walker, step);
    }
}

/* NOLINTEND(misc-no-recursion) */

enum outcome walk_packet(struct walk *walk)
{
    const struct layout *layout = walk->layout;
    const struct dc_record *record = walk->record;
    uint64_t rounds[MAX_DEPTH + 1]; /* each is set as its repeat starts */
    struct walker walker = {walk, walk->state->slots,
                            dc_cursor_over(record->payload, record->length),
                            .end = record->payload + record->length, .rounds = rounds};
    run_frame(&walker, layout->root.first_child);
    end_group(&walker, &layout->root);
    walk->left = walker.in.left;
    if (dc_cursor_ok(&walker.in))
        return FITS;
    return walker.lacks_case ? NO_CASE : TOO_SHORT;
}
