/* How decoders feed the analysis `spans`, whatever wire layout their markers came in.
 *
 * There are two internal tables. A row of `marker_blocks` holds some markers of one thread in one
 * cell, because a row for each marker would cost more than the pairing itself. They have the layout
 * of marker_packet.h, so those of our own packets pass as they were logged. A row of `marker_names`
 * names an event or a thread. */
#ifndef DC_MARKER_FEED_H
#define DC_MARKER_FEED_H

#include "counters.h"
#include "marker_packet.h"

#include <diagconv/rows.h>

#define DC_FLUSH_EVENT UINT32_MAX
/* A numbered event's id has 32 bits. An event that is marked by name has a larger one. */
enum { DC_EVENT_BITS = 41 };

/* Each decoder numbers its runs and events in its own way, so theirs are kept apart. */
enum dc_marker_source { DC_FROM_MARKER_PACKETS, DC_FROM_LAYOUTS, DC_MARKER_SOURCES };

struct dc_thread_key {
    uint32_t source, run, thread;
};

/* Whose markers may be missing right after a block. */
enum dc_marker_loss { DC_NO_LOSS, DC_LOSS_IN_THREAD, DC_LOSS_IN_ANY_THREAD };

struct dc_marker_block {
    struct dc_thread_key key; /* with DC_LOSS_IN_ANY_THREAD, only its source counts */
    uint64_t offset;          /* of its record, for problems */
    int64_t utc_us;          /* a believed time of day from just after its markers, or DC_NO_TIME */
    struct dc_cell sequence; /* of the thread's packets; empty unless the block starts one */
    uint32_t dropped;        /* markers that the target dropped before it */
    uint32_t ticks_per_second;
    uint32_t call_packets;             /* what one marker costs */
    uint8_t missing_bits[DC_COUNTERS]; /* by which each counter is narrower than 64 */
    enum dc_marker_loss loss;
    uint8_t counter_mask;
    const uint8_t *entries; /* of known types, in the order in which the thread made them */
    size_t count;
};

enum dc_named { DC_EVENT_NAME, DC_THREAD_NAME };

/* It holds for the whole run of the thread that gave it. */
struct dc_marker_name {
    struct dc_thread_key key;
    enum dc_named what;
    uint64_t id;
    struct dc_cell text;
    struct dc_cell file; /* and line of a scope that has the name; else empty */
    uint32_t line;
};

/* ---- For decoders ---- */

struct dc_marker_feed {
    struct dc_host *host;
    struct dc_table *blocks, *names;
};

void dc_marker_feed_open(struct dc_marker_feed *feed, struct dc_host *host);
void dc_feed_block(const struct dc_marker_feed *feed, const struct dc_marker_block *block);
/* Feeds a block of this one marker, whose event is numbered. */
void dc_feed_marker(const struct dc_marker_feed *feed, struct dc_marker_block block,
                    const struct dc_marker_entry *entry, const uint64_t counters[DC_COUNTERS]);
void dc_feed_name(const struct dc_marker_feed *feed, const struct dc_marker_name *name);

/* ---- For the analysis ---- */

bool dc_is_marker_block_table(const struct dc_table *table);
bool dc_is_marker_name_table(const struct dc_table *table);
struct dc_marker_block dc_marker_block_of(const struct dc_cell *row);
struct dc_marker_name dc_marker_name_of(const struct dc_cell *row);

#endif
