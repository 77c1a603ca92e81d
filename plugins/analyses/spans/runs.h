/* The runs and threads of a marker log, and the names of its threads and events. */
#ifndef DC_RUNS_H
#define DC_RUNS_H

#include "gatherer.h"
#include "marker_feed.h"
#include "plugin_support.h"
#include "ticks.h"

/* One start of a marked program. */
struct dc_run {
    uint32_t source, id;
    uint32_t index;                   /* in order of first appearance */
    uint32_t ticks_per_second;        /* 0 if unknown */
    uint64_t first_ticks, last_ticks; /* of its markers so far */
    uint32_t fastest_clock_khz;       /* so far; 0 if unknown */
    uint8_t moved_mask;               /* the counters that have changed on any thread */
    uint64_t offset;                  /* of its latest marker, for problems */
    bool has_instant_values;          /* an instant has had a value other than 0 */
    uint64_t markers_in_a_buffer;     /* at the latest flush of any thread; 0 if none flushed */
    bool has_shared_ids;              /* it has given several names to one event id */
    struct dc_clock *clock;           /* NULL while its rate is unknown */
    int64_t start_ns;                 /* from dc_runs_close on, if all its markers have a time */
};

struct dc_thread {
    struct dc_run *run;
    uint32_t id;
    uint32_t index;
    struct dc_cell name; /* as of dc_update_thread_name, which dc_runs_close calls too */

    uint32_t next_sequence;
    uint32_t gaps;                         /* so far: a span is whole if its ends agree on this */
    uint64_t ticks, counters[DC_COUNTERS]; /* at its latest marker */
    uint8_t seen_mask, compared_mask;      /* the counters that it has read once, and again */
    uint8_t moved_mask, dead_mask; /* those that changed, and in the end those that never did */
    uint32_t breaks[DC_COUNTERS];  /* steps so far over which a counter's gain is unknown */
    uint64_t offset;               /* of its latest marker, for problems */
    uint64_t overhead;             /* packets that marking has cost so far */
    bool is_flushing;
    bool has_just_lost;       /* markers, and has made none since */
    uint64_t resumed_ticks;   /* of its first marker after its latest loss */
    uint32_t next_loss_index; /* see flow_pairing.h; 0 until it starts a flow, and after a loss */
    uint64_t flush_start_packets;
    uint64_t buffered_markers, buffer_start_ticks; /* since its latest flush; see open_spans.h */
    uint32_t gaps_at_latest_marker;
};

/* A marker with its counters unwrapped, and its ticks at the rate of its run. */
struct dc_marker {
    uint64_t run_index, ticks, order; /* a sorter's key; the order is among all markers */
    const struct dc_thread *thread;
    uint64_t event;
    uint16_t type, counter_mask; /* the type is a DC_ENTRY_ */
    uint32_t clock_khz;          /* 0 if unknown */
    uint64_t value;
    uint64_t counters[DC_COUNTERS]; /* 0 outside the mask */
};

/* The same, with what its thread had been through by then. */
struct dc_point {
    struct dc_marker marker;
    uint64_t offset;   /* for problems */
    uint64_t overhead; /* before this marker */
    uint32_t breaks[DC_COUNTERS];
    uint32_t gaps;       /* with those of all threads of its source */
    uint16_t below, end; /* see pairing.h */
};

struct dc_runs {
    struct dc_host *host;
    struct dc_map by_id, threads;
    uint32_t run_count, thread_count, text_count;
    uint64_t marker_count;
    bool has_time_fallen;             /* from one marker of a thread to its next */
    uint32_t gaps[DC_MARKER_SOURCES]; /* places so far where any thread may have lost markers */
    struct dc_map names;              /* of an id in a run */
    struct dc_map texts;              /* each distinct name, once */
    struct dc_map places;             /* of each scope, by its event id */
    struct dc_spool *namings;         /* which thread gave which name to an event id */
    struct dc_recent_label *recent_labels;
    uint64_t name_changes; /* so far; a label that was looked up before the latest is stale */
};

/* Call this before the first thread. Returns false if the conversion has failed. */
bool dc_runs_begin(struct dc_runs *runs);
/* Adds the thread if it is new. NULL if the conversion has failed. */
struct dc_thread *dc_runs_thread(struct dc_runs *runs, struct dc_thread_key key);
/* A name holds for the whole run. A thread keeps the last one that it was given. If an event id
 * gets several, each thread that gave just one of them keeps that one. For all other threads the
 * event is called "A or B", and its first use there is reported as damage. */
void dc_runs_name(struct dc_runs *runs, const struct dc_thread *thread,
                  const struct dc_marker_name *given);
void dc_update_thread_name(const struct dc_runs *runs, struct dc_thread *thread);
/* Call this after the last marker. Until then, names and times are those that are known so far. */
void dc_runs_close(struct dc_runs *runs);
void dc_runs_free(struct dc_runs *runs);

struct dc_label {
    struct dc_cell name; /* empty if there is none; valid until dc_runs_free */
    uint32_t number;     /* differs where the names of one event id do */
};

/* Returns the name from --names, or else the one that the thread's run logged. With `may_borrow`,
 * the name from the first run that has one will do. */
struct dc_label dc_event_label(const struct dc_runs *runs, const struct dc_thread *thread,
                               uint64_t event, bool may_borrow);
/* The same without borrowing, as a cell for a gathered row: the name, or else the id. */
struct dc_cell dc_gather_event(struct dc_gatherer *rows, const struct dc_runs *runs,
                               const struct dc_thread *thread, uint64_t event);

/* Summaries have a row for each key, in order of the event ids. */
static inline uint64_t dc_summary_key(uint64_t event, struct dc_label label)
{
    return event << (64 - DC_EVENT_BITS) | label.number;
}

static inline uint64_t dc_event_of_key(uint64_t key)
{
    return key >> (64 - DC_EVENT_BITS);
}

struct dc_place {
    struct dc_cell file, line;
};

/* Where the scope stands in the source: of several with one name, the first by file and line. The
 * cells are empty for a numbered event. */
struct dc_place dc_event_place(const struct dc_runs *runs, uint64_t event);

struct dc_id_text {
    char digits[24]; /* with room for the bytes that are written past the last */
};

struct dc_cell dc_name_or_id(struct dc_cell name, uint64_t id, struct dc_id_text *buffer);

/* These two give DC_NO_TIME if the run's rate is unknown, or the result is out of range. */
static inline int64_t dc_run_length_ns(const struct dc_run *run, uint64_t ticks)
{
    /* Dividing by a constant is several times faster. */
    return run->ticks_per_second == DC_CHIP_TIMER_HZ && ticks <= UINT64_MAX >> 11
               ? dc_timer_ns(ticks)
               : dc_ticks_ns(ticks, run->ticks_per_second);
}

static inline int64_t dc_run_time_ns(struct dc_host *host, const struct dc_run *run, uint64_t ticks)
{
    if (run->start_ns != DC_NO_TIME) /* as the clock works it out, but without a call */
        return run->start_ns + dc_run_length_ns(run, ticks - run->first_ticks);
    bool is_known = run->ticks_per_second && ticks - run->first_ticks <= INT64_MAX;
    return is_known ? host->time_of(run->clock, ticks) : DC_NO_TIME;
}

#endif
