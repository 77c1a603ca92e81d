/* A software thread of a TLP capture, and what it gained from one sample to the next. */
#ifndef THREADS_THREAD_H
#define THREADS_THREAD_H

#include "activity.h"
#include "sample_status.h"
#include "tlp_sample.h"

#include <math.h>

struct moment {
    uint64_t ticks;
    int64_t ns;
};

struct thread {
    uint32_t id, priority, process;
    uint16_t number; /* from 0, in the order of first sight */
    bool is_named, has_process;
    char name[DC_TLP_NAME_BYTES + 1]; /* its id, until it is named */
    size_t name_length;

    /* While reading: the last trusted sample that held it, counted from 1, and its totals there. */
    uint64_t seen_in, seen_ticks, cycles, packets;
    uint64_t listed_in;       /* the last sample of any status that held it */
    struct thread *successor; /* in that sample, and so probably in the next */

    /* While emitting. */
    struct moment seen_at;
    struct dc_episode busy;
    uint64_t rows, rated_rows, timed_rows, total_cycles, total_packets;
    double watched_us, mcps_sum, mpps_sum, active_us, most_active_us;
    double lost_us, lost_cycles, lost_packets; /* of the rows that span lost samples */
};

/* A sample as it is held back, since names may come late. */
struct held_sample {
    struct moment at;
    uint32_t pcycles, clock_khz;
    enum dc_sample_status status;      /* of its entries */
    enum dc_sample_status core_status; /* of its own cycles and length */
    bool is_baseline;                  /* the first sample, or the first after a reboot */
    bool continues;                    /* it only has further entries of the one before */
    uint64_t offset;                   /* of its first record */
    /* Gains seldom pass 32 bits. If one does, an entry with the upper halves comes first. */
    struct held_entry {
        uint32_t cycles, packets; /* gained */
        uint16_t thread;          /* its number */
        bool has_gain : 1;        /* else the thread only counts anew from here */
        bool is_impossible : 1, spans_lost_samples : 1, has_upper_halves : 1;
    } entries[];
};

/* With no thread, it is the whole core's. */
struct gain {
    struct thread *thread;
    int64_t start_ns, end_ns;
    uint64_t timestamp, cycles, packets;
    double us; /* 0 if unknown */
    uint32_t clock_khz;
    enum dc_sample_status status;
    bool spans_lost_samples;
};

/* NaN, which becomes an empty cell, if there is none. */
static inline double quotient(double dividend, double divisor)
{
    return divisor > 0 ? dividend / divisor : NAN;
}

static inline double active_us_of(const struct gain *gain)
{
    return quotient((double)gain->cycles * 1000, gain->clock_khz);
}

#endif
