/* A thread's buffer: room for a record's head, then marker entries as they go on the wire.
 * See formats/marker_packet.h. */
#ifndef DCM_BUFFER_H
#define DCM_BUFFER_H

#include "marker_packet.h"

#include <diagconv/marker_scope.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "words go on the wire as they are");

#define FLUSH_EVENT UINT32_MAX

/* A record starts half a word into its head, so that its entries are aligned. */
enum { HEAD_WORDS = 6, HEAD_PADDING = 4 };
enum { EVENT_WORD, TICKS_WORD, VALUE_WORD, FIRST_COUNTER_WORD };
enum { DCM_TRIALS = 8 }; /* of each measurement of our own cost */
enum state { CLOSED, IDLE, SENDING };
enum flush_cause { BUFFER_IS_FULL, CALLER_ASKED, SITE_IS_NEW };

static inline uint64_t *dcm_first_entry(const struct dcm_thread *thread)
{
    return thread->setup.buffer + HEAD_WORDS;
}

/* What the POSIX port adds to the writing of a buffer. */
struct dcm_system {
    void (*shield)(bool is_on); /* keeps signal handlers out */
    void (*sleep_briefly)(void);
};

/* Firmware has none, and does not pay for the check. */
static inline const struct dcm_system *dcm_system_of(const struct dcm_thread *thread)
{
    return __STDC_HOSTED__ ? thread->extension.in_use.system : NULL;
}

/* Whoever writes a thread's records must call this first. It fails if the thread is closed, or if
 * someone else is writing them. */
static inline bool dcm_try_sending(struct dcm_thread *thread)
{
    const struct dcm_system *system = dcm_system_of(thread);
    if (system)
        system->shield(true);
    uint32_t expected = IDLE;
    bool has_begun = __atomic_compare_exchange_n(&thread->state, &expected, SENDING, false,
                                                 __ATOMIC_ACQUIRE, __ATOMIC_RELAXED);
    if (system && !has_begun)
        system->shield(false);
    return has_begun;
}

static inline bool dcm_is_closed(const struct dcm_thread *thread)
{
    return __atomic_load_n(&thread->state, __ATOMIC_ACQUIRE) == CLOSED;
}

/* The same, but on POSIX it waits for the other writer. That is a thread that forks or exits. */
static inline bool dcm_begin_sending(struct dcm_thread *thread)
{
    while (!dcm_try_sending(thread)) {
        if (!dcm_system_of(thread) || dcm_is_closed(thread))
            return false;
        dcm_system_of(thread)->sleep_briefly();
    }
    return true;
}

static inline void dcm_end_sending(struct dcm_thread *thread, enum state state)
{
    const struct dcm_system *system = dcm_system_of(thread);
    __atomic_store_n(&thread->state, state, __ATOMIC_RELEASE);
    if (system)
        system->shield(false);
}

/* A site's name must be written once into each log, and firmware may give each thread a log of its
 * own. So each thread that is opened draws a ticket, and a site notes the tickets of the threads
 * that have written its name. Where two tickets share a slot, the name is merely written again. */
uint32_t dcm_draw_ticket(void);

static inline uint32_t *dcm_ticket_slot(struct dcm_site *site, uint32_t ticket)
{
    return &site->tickets[ticket % DCM_SITE_TICKETS];
}

/* Assigning a struct may call memcpy, which firmware need not have. */
static inline void dcm_copy(volatile void *to, const void *from, size_t length)
{
    for (size_t at = 0; at < length; at++)
        /* NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): it loses track of lengths */
        ((volatile char *)to)[at] = ((const char *)from)[at];
}

static inline bool dcm_can_be_read(const struct dcm_port *port)
{
    return port->read_ticks && port->ticks_per_second &&
           (!port->counters ||
            (port->read_counters && (port->counter_bits == 32 || port->counter_bits == 64)));
}

/* Writes the entries so far, and makes no room. Unlike a flush, it adds no markers, and any thread
 * may call it. */
void dcm_send_entries(struct dcm_thread *thread);

/* Call the rest between dcm_begin_sending and dcm_end_sending. */

/* Writes all entries, and empties the buffer. If that fails, the rest stays for the next try. */
bool dcm_empty_buffer(struct dcm_thread *thread);
/* `file` is NULL unless the entry is a site. */
bool dcm_send_name(struct dcm_thread *thread, uint8_t what, uint32_t id, const char *name,
                   const char *file);
/* Gives the site its event, and writes its name and place. `type` is that of its marker. */
void dcm_send_site(struct dcm_thread *thread, struct dcm_site *site, uint32_t type);

#endif
