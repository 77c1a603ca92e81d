/* What threads did, as stints that are held back and replayed by their starts. A stint is a span of
 * markers, or a thread's row in a TLP sample. */
#ifndef WORK_H
#define WORK_H

#include "sources.h"

struct event {
    uint64_t id;
    struct dc_cell name;
    size_t number; /* from 0, in the order in which the events came */
};

struct thread {
    uint64_t id;
    struct dc_cell name; /* or else its id as text */
    size_t number;
    uint64_t rank; /* differs between the threads of TLP and markers too, and is not 0 */
    const struct thread *twin; /* the same thread in the other kind of log, if that is known */
};

/* Spans and rows of TLP are measured in these. */
enum measure { SELF_TIME, CYCLES, PACKETS, MEASURES };

struct stint {
    const struct thread *thread;
    const struct event *event; /* NULL for TLP */
    int64_t start_ns, end_ns;
    float cycles, packets; /* for each nanosecond of its self time */
    bool is_trusted;       /* false for a span that lost markers, which may hide other events */
};

struct work {
    struct dc_host *host;
    struct dc_spool *stints; /* NULL while there is none */
    struct sources logs;
    struct dc_map threads, events;
    bool is_past_limit; /* so that some stints are missing */
    bool has_cycles, has_packets;
    struct dc_interval time_ns; /* of all stints */
    double stint_count, log_lengths;
};

enum { MOST_EVENTS = 16384, MOST_THREADS = 65536 };

/* Where a table has these. Only spans have an event and a self time. */
struct work_columns {
    int event_id, self_time, cycles, packets;
};

void work_add_span(struct work *work, struct dc_row row, struct work_columns columns);
void work_add_thread_sample(struct work *work, struct dc_row row, struct work_columns columns);
/* Finds the twins. Markers may number threads in another way than TLP, so names go before ids. */
void match_threads(struct work *tlp, struct work *markers);
/* Takes a thread of TLP or of markers, and one of markers. */
bool may_be_same_thread(const struct thread *thread, const struct thread *marked);
/* The geometric mean of the lengths of TLP's rows, or NaN if there is none. */
double usual_stint_ns(const struct work *tlp);
/* How much of this time lies between the first stint and the last, from 0 to 1. */
double share_covered(const struct work *work, struct dc_interval time_ns);

void work_replay(struct work *work);
bool work_next(struct work *work, struct stint *stint);
void work_free(struct work *work);

#endif
