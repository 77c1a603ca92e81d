/* The marking path. Each call runs the same packets, so that its cost can be taken out exactly. */
#include "buffer.h"

dcm_thread_finder *dcm_current_thread;

#ifdef DCM_WITH_POSIX_PORT
#include <diagconv/marker_posix.h>
/* This draws the port out of the static archive for a program that has nothing but scopes. */
__attribute__((used)) static dcm_thread_finder *const linked_port = dcm_posix_thread;
#endif

static inline void fill(const struct dcm_thread *thread, uint64_t *entry, uint32_t event,
                        uint32_t type, uint32_t value)
{
    const struct dcm_port *port = &thread->port;
    entry[EVENT_WORD] = (uint64_t)type << 32 | event;
    entry[VALUE_WORD] =
        (uint64_t)value << 32 | (port->read_clock_khz ? port->read_clock_khz(port->context) : 0);
    entry[TICKS_WORD] = port->read_ticks(port->context);
    if (port->read_counters)
        port->read_counters(port->context, entry + FIRST_COUNTER_WORD);
}

static inline void append(struct dcm_thread *thread, uint32_t event, uint32_t type, uint32_t value)
{
    uint64_t *entry = thread->next;
    fill(thread, entry, event, type, value);
    /* dcm_close may look from another thread. */
    __atomic_store_n(&thread->next, entry + thread->entry_words, __ATOMIC_RELEASE);
}

/* Writes a new site's name, and returns whether there is room for the markers of a flush. */
static bool name_site(struct dcm_thread *thread, struct dcm_site *site, uint32_t type)
{
    dcm_send_site(thread, site, type);
    if (thread->next + thread->entry_words < thread->limit)
        return true;
    if (!thread->setup.flushes_by_hand && dcm_empty_buffer(thread))
        return true;
    /* Filling the buffer drops the site's marker, so that open spans have a gap and not a cost that
     * nothing accounts for. */
    if (thread->next < thread->limit)
        append(thread, FLUSH_EVENT, DC_ENTRY_START, 0);
    return false;
}

/* Writes the buffer, or else the name of `site`. The two markers around a flush count as one call,
 * so what else it runs before the first and after the second is put between them. */
__attribute__((noinline)) static bool flush(struct dcm_thread *thread, enum flush_cause cause,
                                            struct dcm_site *site, uint32_t type)
{
    uint64_t start[FIRST_COUNTER_WORD + DC_MARKER_COUNTERS];
    fill(thread, start, FLUSH_EVENT, DC_ENTRY_START, 0);
    if (!dcm_begin_sending(thread))
        return false;
    bool has_room = site ? name_site(thread, site, type) : dcm_empty_buffer(thread);
    if (has_room) {
        int32_t extra_packets = site ? thread->extension.in_use.extra_naming_packets
                                     : thread->extra_flush_packets[cause];
        /* NOLINTBEGIN(clang-analyzer-core.uninitialized.Assign): dcm_open saw to read_counters */
        if (thread->port.counters & DCM_PACKETS)
            start[FIRST_COUNTER_WORD] -= (uint64_t)(int64_t)extra_packets;
        for (size_t word = 0; word < thread->entry_words; word++)
            thread->next[word] = start[word];
        /* NOLINTEND(clang-analyzer-core.uninitialized.Assign) */
        thread->next += thread->entry_words;
        append(thread, FLUSH_EVENT, DC_ENTRY_END, 0);
    }
    dcm_end_sending(thread, IDLE);
    return has_room;
}

static inline void count_as_dropped(struct dcm_thread *thread)
{
    if (thread->dropped_after < UINT32_MAX)
        __atomic_store_n(&thread->dropped_after, thread->dropped_after + 1, __ATOMIC_RELEASE);
}

__attribute__((noinline)) static void mark_when_full(struct dcm_thread *thread, uint32_t event,
                                                     uint32_t type, uint32_t value)
{
    if (!dcm_is_closed(thread) && !thread->setup.flushes_by_hand &&
        flush(thread, BUFFER_IS_FULL, NULL, 0))
        append(thread, event, type, value);
    else
        count_as_dropped(thread);
}

/* `event` and `type` are the two halves of the entry's first word. */
__attribute__((noinline)) static void mark(struct dcm_thread *thread, uint32_t event,
                                           uint32_t value, uint32_t type)
{
    if (!thread)
        return;
    if (thread->next < thread->limit)
        append(thread, event, type, value);
    else
        mark_when_full(thread, event, type, value);
}

/* It ends by jumping to `mark`, so all that it adds to a numbered marker's cost comes before the
 * counters are read. The entry says how much that is. */
__attribute__((noinline)) static void mark_site(struct dcm_site **pointer, uint32_t value,
                                                uint32_t type)
{
    dcm_thread_finder *current_thread = __atomic_load_n(&dcm_current_thread, __ATOMIC_RELAXED);
    struct dcm_thread *thread = current_thread ? current_thread() : NULL;
    if (!thread)
        return;
    struct dcm_site *site = *pointer;
    const struct dcm_thread_extension *own = &thread->extension.in_use;
    if (!own->ticket ||
        __atomic_load_n(dcm_ticket_slot(site, own->ticket), __ATOMIC_ACQUIRE) != own->ticket) {
        if (!own->ticket || dcm_is_closed(thread) || !flush(thread, SITE_IS_NEW, site, type)) {
            count_as_dropped(thread);
            return;
        }
    }
    uint32_t high_half = __atomic_load_n(&site->event_word[1], __ATOMIC_RELAXED);
    mark(thread, __atomic_load_n(&site->event_word[0], __ATOMIC_RELAXED), value,
         high_half | own->lookup_packets << 16 | type);
}

void dcm_start(struct dcm_thread *thread, uint32_t event)
{
    mark(thread, event, 0, DC_ENTRY_START);
}

void dcm_end(struct dcm_thread *thread, uint32_t event)
{
    mark(thread, event, 0, DC_ENTRY_END);
}

void dcm_instant(struct dcm_thread *thread, uint32_t event, uint32_t value)
{
    mark(thread, event, value, DC_ENTRY_INSTANT);
}

void dcm_flow_start(struct dcm_thread *thread, uint32_t event, uint32_t value)
{
    mark(thread, event, value, DC_ENTRY_FLOW_START);
}

void dcm_flow_end(struct dcm_thread *thread, uint32_t event, uint32_t value)
{
    mark(thread, event, value, DC_ENTRY_FLOW_END);
}

bool dcm_flush(struct dcm_thread *thread)
{
    return thread && thread->limit && flush(thread, CALLER_ASKED, NULL, 0);
}

void dcm_site_start(struct dcm_site **site)
{
    mark_site(site, 0, DC_ENTRY_START);
}

void dcm_site_end(struct dcm_site **site)
{
    mark_site(site, 0, DC_ENTRY_END);
}

void dcm_site_instant(struct dcm_site **site, uint32_t value)
{
    mark_site(site, value, DC_ENTRY_INSTANT);
}

void dcm_site_flow_start(struct dcm_site **site, uint32_t value)
{
    mark_site(site, value, DC_ENTRY_FLOW_START);
}

void dcm_site_flow_end(struct dcm_site **site, uint32_t value)
{
    mark_site(site, value, DC_ENTRY_FLOW_END);
}
