#include "markers.h"

static const struct dc_problem unknown_type = {
    "unknown_layout_marker",
    "a marker's type is none that its layout lists, or it lacks its event"};

static const char *const type_names[MARKER_TYPES] = {"start", "end", "instant"};

/* Either the marker always is of one type, or a field says which. */
static void compile_type(const struct scope *scope, const xmlNode *element,
                         struct marker_step *step)
{
    bool has_values = false;
    for (int type = 0; type < MARKER_TYPES; type++) {
        step->type_values[type] = compile_amount(scope, element, type_names[type]);
        has_values |= step->type_values[type].is_given;
    }
    for (int type = 0; type < MARKER_TYPES && !has_values; type++) {
        if (attribute_is(element, "type", type_names[type])) {
            step->type.is_given = step->type_values[type].is_given = true;
            return;
        }
    }
    step->type = compile_amount(scope, element, "type");
    if (!has_values)
        refuse(scope->document, element,
               "say which values of its type are start, end and instant, as in start=\"0\"");
}

struct marker_step *compile_marker(const struct scope *scope, const xmlNode *element)
{
    static const char *const counters[DC_COUNTERS] = {"packets",      "cycles", "instructions",
                                                      "stall-cycles", "user-0", "user-1",
                                                      "user-2",       "user-3"};
    struct marker_step *step = allocate(scope->document, sizeof *step);
    if (!step)
        return NULL;
    scope->layout->has_markers = true;
    compile_type(scope, element, step);
    step->event = compile_amount(scope, element, "event");
    step->thread = compile_amount(scope, element, "thread");
    step->run = compile_amount(scope, element, "run");
    step->ticks = compile_amount(scope, element, "ticks");
    step->ticks_per_second = compile_amount(scope, element, "ticks-per-second");
    step->clock_khz = compile_amount(scope, element, "clock-khz");
    step->value = compile_amount(scope, element, "value");
    step->call_packets = compile_amount(scope, element, "call-packets");
    for (int counter = 0; counter < DC_COUNTERS; counter++)
        step->counters[counter] = compile_amount(scope, element, counters[counter]);
    step->name = compile_reference(scope, element, "name");
    if (step->ticks.is_given != step->ticks_per_second.is_given ||
        step->ticks_per_second.number > UINT32_MAX)
        refuse(scope->document, element, "ticks needs ticks-per-second, of up to 4294967295");
    return step;
}

/* All threads read one clock, so a narrow one is taken to be nearest to its latest reading. */
static uint64_t unwrapped_ticks(struct marking *marking, const struct slot *ticks)
{
    int missing = 64 - ticks->bits;
    int64_t step = (int64_t)((ticks->raw - marking->latest_ticks) << missing) >> missing;
    if (marking->has_ticks)
        return marking->latest_ticks += (uint64_t)step;
    marking->has_ticks = true;
    /* One turn ahead, so that an earlier marker of another thread does not fall below zero. */
    return marking->latest_ticks = ticks->raw + (missing ? 1ULL << ticks->bits : 0);
}

/* With no clock of its own, a marker has the time of its packet. */
static void read_time(struct marking *marking, const struct marker_step *step,
                      const struct slot *slots, const struct dc_record *record,
                      struct dc_marker_block *block, struct dc_marker_entry *marker)
{
    if (is_known(slots, step->ticks)) {
        marker->ticks = unwrapped_ticks(marking, &slots[step->ticks.field->slot]);
        block->ticks_per_second = (uint32_t)value_of(slots, step->ticks_per_second);
    } else {
        marker->ticks = record->utc_us >= 0 && record->time_ns != DC_NO_TIME
                            ? (uint64_t)record->utc_us
                            : marking->latest_us;
        marking->latest_us = marker->ticks;
        block->ticks_per_second = 1000000;
    }
}

static void read_counters(const struct marker_step *step, const struct slot *slots,
                          struct dc_marker_block *block, uint64_t *counters)
{
    for (int counter = 0; counter < DC_COUNTERS; counter++) {
        const struct slot *field = filled(slots, step->counters[counter].field);
        if (!field)
            continue;
        block->counter_mask |= (uint8_t)(1 << counter);
        counters[counter] = field->raw;
        block->missing_bits[counter] = (uint8_t)(64 - field->bits);
    }
}

static void feed_name(const struct marking *marking, struct dc_thread_key key, enum dc_named what,
                      uint32_t id, const struct slot *field)
{
    if (field && field->is_named)
        dc_feed_name(&marking->feed, &(struct dc_marker_name){key, what, id, field->cell});
}

void add_marker(struct marking *marking, const struct marker_step *step, const struct slot *slots,
                const struct dc_record *record)
{
    struct dc_host *host = marking->feed.host;
    uint8_t type = 0;
    while (type < MARKER_TYPES && !(step->type_values[type].is_given &&
                                    step->type_values[type].number == value_of(slots, step->type)))
        type++;
    if (type == MARKER_TYPES || !is_known(slots, step->type) || !is_known(slots, step->event)) {
        host->report(host, &unknown_type, record->offset, 1, 0);
        return;
    }
    struct dc_marker_entry marker = {(uint32_t)value_of(slots, step->event), DC_ENTRY_START + type,
                                     .clock_khz = (uint32_t)value_of(slots, step->clock_khz),
                                     .value = (uint32_t)value_of(slots, step->value)};
    uint64_t counters[DC_COUNTERS] = {0};
    struct dc_marker_block block = {
        .key = {DC_FROM_LAYOUTS, (uint32_t)value_of(slots, step->run),
                (uint32_t)value_of(slots, step->thread)},
        .offset = record->offset,
        .utc_us = record->time_ns == DC_NO_TIME ? DC_NO_TIME : record->utc_us,
        .call_packets = (uint32_t)value_of(slots, step->call_packets),
    };
    read_time(marking, step, slots, record, &block, &marker);
    read_counters(step, slots, &block, counters);
    feed_name(marking, block.key, DC_EVENT_NAME, (uint32_t)marker.event,
              filled(slots, step->name ? step->name : step->event.field));
    feed_name(marking, block.key, DC_THREAD_NAME, block.key.thread,
              filled(slots, step->thread.field));
    dc_feed_marker(&marking->feed, block, &marker, counters);
}
