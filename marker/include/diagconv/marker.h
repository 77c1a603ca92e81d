/* Markers: call dcm_start and dcm_end around a piece of work, and diagconv shows what it cost.
 * marker_scope.h does the same in one line, by name.
 *
 * The library is freestanding C. Marking takes no lock and allocates nothing. A dcm_thread belongs
 * to one thread, and must not be used by an interrupt or a signal handler of that thread.
 *
 * With DIAGCONV_NO_MARKERS defined, every call compiles to nothing and nothing needs linking. */
#ifndef DIAGCONV_MARKER_H
#define DIAGCONV_MARKER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum dcm_counter {
    DCM_PACKETS = 1 << 0,
    DCM_CYCLES = 1 << 1,
    DCM_INSTRUCTIONS = 1 << 2,
    DCM_STALL_CYCLES = 1 << 3,
    DCM_USER_0 = 1 << 4,
    DCM_USER_1 = 1 << 5,
    DCM_USER_2 = 1 << 6,
    DCM_USER_3 = 1 << 7
};

/* What the library needs of a machine. Each function gets `context`. */
struct dcm_port {
    /* Stores one value for each of `counters`, the lowest bit first. NULL if there are none. */
    void (*read_counters)(void *context, uint64_t *values);
    uint64_t (*read_ticks)(void *context);
    /* Takes a whole DIAG log record, whose timestamp is still zero. It may change the record, but
     * not keep it. Returns false if it cannot take it now. */
    bool (*write_record)(void *context, uint8_t *record, size_t length);
    /* May be NULL. */
    uint32_t (*read_clock_khz)(void *context);
    void *context;
    uint32_t ticks_per_second;
    uint8_t counters;     /* those of dcm_counter that the machine really has */
    uint8_t counter_bits; /* 32 or 64 */
};

/* Zero is a good value for all but the buffer. */
struct dcm_setup {
    uint64_t *buffer;
    size_t buffer_bytes; /* at least DCM_MIN_BYTES */
    uint32_t thread_id;
    uint32_t run_id;           /* the same for all threads, and new at each start of the program */
    uint16_t log_code;         /* 0 means 0x0D1A */
    uint16_t max_record_bytes; /* at least DCM_MIN_BYTES; 0 means 4096 */
    /* A full buffer is then not written until dcm_flush, and further markers are dropped. */
    bool flushes_by_hand;
};

#define DCM_MIN_BYTES 1024

/* These two structs are the library's own. */
struct dcm_thread_extension {
    const struct dcm_system *system; /* NULL in firmware */
    uint32_t ticket;                 /* see dcm_site; 0 until the thread can mark by name */
    uint32_t lookup_packets;         /* what a marker by name costs more than a numbered one */
    int32_t extra_naming_packets;
};

struct dcm_thread {
    uint64_t *next, *limit;
    size_t entry_words;
    struct dcm_port port;
    struct dcm_setup setup;
    uint64_t *unsent;
    uint32_t sequence, dropped_before, dropped_after, state;
    uint16_t call_packets;
    int32_t extra_flush_packets[2];
    union {
        struct dcm_thread_extension in_use;
        uint64_t reserved[4]; /* so that the struct keeps its size */
    } extension;
};

#ifndef DIAGCONV_NO_MARKERS
#pragma GCC visibility push(default)

/* Call it on the thread itself: it measures what a marker costs there. Returns false if the port
 * or the setup is incomplete. */
bool dcm_open(struct dcm_thread *thread, const struct dcm_port *port,
              const struct dcm_setup *setup);

/* All the rest do nothing with a NULL thread. The event id 0xFFFFFFFF is the library's own. */
void dcm_start(struct dcm_thread *thread, uint32_t event);
void dcm_end(struct dcm_thread *thread, uint32_t event);
void dcm_instant(struct dcm_thread *thread, uint32_t event, uint32_t value);
/* A flow is work that moves between threads, such as a buffer in a queue. Its end, on any thread,
 * names the same event and value as its start. The value tells apart the flows of an event that are
 * under way together. Start a flow before you hand the work over. */
void dcm_flow_start(struct dcm_thread *thread, uint32_t event, uint32_t value);
void dcm_flow_end(struct dcm_thread *thread, uint32_t event, uint32_t value);

/* These return false if the port did not take a record. */

/* A name is up to 255 bytes of UTF-8, and holds for all threads of the run. It is written at once,
 * so give names outside of spans. */
bool dcm_name_event(struct dcm_thread *thread, uint32_t event, const char *name);
bool dcm_name_thread(struct dcm_thread *thread, const char *name);
/* Writes the buffer. What that costs is left out of the net packets of open spans. */
bool dcm_flush(struct dcm_thread *thread);
/* Writes what is left, after which markers are dropped. This alone may be called from another
 * thread, even while the owner goes on marking; it then fails if the owner is writing just now. */
bool dcm_close(struct dcm_thread *thread);

#pragma GCC visibility pop
#else

static inline bool dcm_nothing(size_t unevaluated)
{
    return unevaluated != 0;
}

#define dcm_open(thread, port, setup)                                                              \
    dcm_nothing(sizeof *(thread) + sizeof *(port) + sizeof *(setup))
#define dcm_start(thread, event) ((void)sizeof *(thread), (void)sizeof(event))
#define dcm_end(thread, event) dcm_start(thread, event)
#define dcm_instant(thread, event, value) (dcm_start(thread, event), (void)sizeof(value))
#define dcm_flow_start(thread, event, value) dcm_instant(thread, event, value)
#define dcm_flow_end(thread, event, value) dcm_instant(thread, event, value)
#define dcm_name_event(thread, event, name)                                                        \
    dcm_nothing(sizeof *(thread) + sizeof(event) + sizeof *(name))
#define dcm_name_thread(thread, name) dcm_name_event(thread, 0U, name)
#define dcm_flush(thread) dcm_nothing(sizeof *(thread))
#define dcm_close(thread) dcm_flush(thread)

#endif

#ifdef __cplusplus
}
#endif

#endif
