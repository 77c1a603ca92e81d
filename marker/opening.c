/* Setting a thread up, and measuring what marking costs. This stands apart from marking.c, so that
 * it calls those functions as a user's code does. */
#include "buffer.h"

enum { DEFAULT_LOG_CODE = 0x0D1A, DEFAULT_RECORD_BYTES = 4096 };

static bool discard(void *context, uint8_t *record, size_t length)
{
    (void)context, (void)record, (void)length;
    return true;
}

static void place_next_at(struct dcm_thread *thread, uint64_t *entry)
{
    thread->next = thread->unsent = entry;
}

static int32_t packets_between(const uint64_t *earlier, const uint64_t *later)
{
    return (int32_t)(uint32_t)(later[FIRST_COUNTER_WORD] - earlier[FIRST_COUNTER_WORD]);
}

__attribute__((noinline)) static void mark_empty_span(struct dcm_thread *thread)
{
    dcm_start(thread, 1);
    dcm_end(thread, 1);
    __asm__ volatile(""); /* a tail call would run other packets */
}

__attribute__((noinline)) static void mark_span_around_flush(struct dcm_thread *thread)
{
    dcm_start(thread, 1);
    dcm_flush(thread);
    dcm_end(thread, 1);
    __asm__ volatile("");
}

static int32_t measure_call(struct dcm_thread *thread)
{
    uint64_t *first = dcm_first_entry(thread);
    place_next_at(thread, first);
    mark_empty_span(thread);
    return packets_between(first, first + thread->entry_words);
}

/* The packets of a span with only a flush in it, less those between the flush's markers. */
static int32_t measure_around_flush(struct dcm_thread *thread, enum flush_cause cause)
{
    uint64_t *start = thread->limit - 1; /* so that it fills the buffer */
    uint64_t *flush_start = dcm_first_entry(thread);
    uint64_t *flush_end = flush_start + thread->entry_words;
    place_next_at(thread, start);
    (cause == BUFFER_IS_FULL ? mark_empty_span : mark_span_around_flush)(thread);
    return packets_between(start, flush_start) +
           packets_between(flush_end, flush_end + thread->entry_words);
}

static int32_t least(int32_t a, int32_t b)
{
    return a < b ? a : b;
}

/* The least of several trials, since an interrupt may fall into one. */
static void measure_costs(struct dcm_thread *thread)
{
    int32_t call = UINT16_MAX;
    int32_t when_full = INT32_MAX;
    int32_t when_asked = INT32_MAX;
    for (int trial = 0; trial < DCM_TRIALS; trial++) {
        call = least(call, measure_call(thread));
        when_full = least(when_full, measure_around_flush(thread, BUFFER_IS_FULL));
        when_asked = least(when_asked, measure_around_flush(thread, CALLER_ASKED));
    }
    thread->call_packets = (uint16_t)call;
    /* One call is the span's, and one the flush's. */
    thread->extra_flush_packets[BUFFER_IS_FULL] = when_full - 2 * call;
    thread->extra_flush_packets[CALLER_ASKED] = when_asked - 2 * call;
}

__attribute__((noinline)) static void mark_number_then_name(struct dcm_thread *thread,
                                                            struct dcm_site **site)
{
    dcm_start(thread, 1);
    dcm_site_start(site);
    __asm__ volatile("");
}

/* Each trial marks a site twice. The first time, a flush stands between the two markers. */
static void measure_costs_by_name(struct dcm_thread *thread)
{
    struct dcm_site site;
    site.name = site.signature = site.file = "";
    site.line = 0;
    struct dcm_site *pointer = &site;
    uint64_t *first = dcm_first_entry(thread);
    size_t step = thread->entry_words;
    int32_t when_new = INT32_MAX;
    int32_t when_known = UINT16_MAX;
    for (int trial = 0; trial < DCM_TRIALS; trial++) {
        *dcm_ticket_slot(&site, thread->extension.in_use.ticket) = 0;
        place_next_at(thread, first);
        mark_number_then_name(thread, &pointer);
        mark_number_then_name(thread, &pointer);
        when_new = least(when_new, packets_between(first, first + step) +
                                       packets_between(first + 2 * step, first + 3 * step));
        when_known = least(when_known, packets_between(first + 4 * step, first + 5 * step));
    }
    thread->extension.in_use.lookup_packets = (uint16_t)(when_known - thread->call_packets);
    thread->extension.in_use.extra_naming_packets = when_new - when_known - thread->call_packets;
}

/* Runs `measure` if the port counts packets, and throws away all that it writes. */
static void measure_unlogged(struct dcm_thread *thread, void (*measure)(struct dcm_thread *thread))
{
    bool (*write_record)(void *, uint8_t *, size_t) = thread->port.write_record;
    bool flushes_by_hand = thread->setup.flushes_by_hand;
    uint32_t sequence = thread->sequence;
    thread->port.write_record = discard;
    thread->setup.flushes_by_hand = false;
    if (thread->port.counters & DCM_PACKETS)
        measure(thread);
    thread->port.write_record = write_record;
    thread->setup.flushes_by_hand = flushes_by_hand;
    thread->sequence = sequence;
    place_next_at(thread, dcm_first_entry(thread));
}

static bool is_complete(const struct dcm_port *port, const struct dcm_setup *setup)
{
    return dcm_can_be_read(port) && port->write_record && setup->buffer &&
           setup->buffer_bytes >= DCM_MIN_BYTES &&
           (!setup->max_record_bytes || setup->max_record_bytes >= DCM_MIN_BYTES);
}

bool dcm_open(struct dcm_thread *thread, const struct dcm_port *port, const struct dcm_setup *setup)
{
    static const struct dcm_thread closed = {.state = CLOSED, .setup.flushes_by_hand = true};
    dcm_copy(thread, &closed, sizeof closed);
    if (!is_complete(port, setup))
        return false;
    dcm_copy(&thread->port, port, sizeof *port);
    dcm_copy(&thread->setup, setup, sizeof *setup);
    thread->state = IDLE;
    if (!port->counters) {
        thread->port.read_counters = NULL;
        thread->port.counter_bits = 64;
    }
    if (!setup->log_code)
        thread->setup.log_code = DEFAULT_LOG_CODE;
    if (!setup->max_record_bytes)
        thread->setup.max_record_bytes = DEFAULT_RECORD_BYTES;
    thread->entry_words = FIRST_COUNTER_WORD;
    for (unsigned counters = port->counters; counters; counters &= counters - 1)
        thread->entry_words++;
    thread->limit =
        setup->buffer + setup->buffer_bytes / sizeof *setup->buffer - thread->entry_words + 1;
    measure_unlogged(thread, measure_costs);
    return true;
}

uint32_t dcm_draw_ticket(void)
{
    static uint32_t drawn;
    uint32_t ticket = 0;
    while (!ticket)
        ticket = __atomic_add_fetch(&drawn, 1, __ATOMIC_RELAXED);
    return ticket;
}

bool dcm_open_scopes(struct dcm_thread *thread, dcm_thread_finder *current_thread)
{
    if (!thread || !current_thread || current_thread() != thread || dcm_is_closed(thread) ||
        thread->next != dcm_first_entry(thread))
        return false;
    __atomic_store_n(&dcm_current_thread, current_thread, __ATOMIC_RELAXED);
    thread->extension.in_use =
        (struct dcm_thread_extension){dcm_system_of(thread), dcm_draw_ticket()};
    measure_unlogged(thread, measure_costs_by_name);
    return true;
}
