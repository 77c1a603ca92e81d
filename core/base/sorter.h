/* Sorts millions of small records that come nearly in order, several times faster than a spool
 * alone, and with a fraction of its temporary file.
 *
 * A record is a struct of whole 64-bit words that starts with a dc_key. It is added to a lane,
 * such as its thread, in which the keys mostly rise. Each lane keeps its latest records sorted, and
 * then packs them into a block, as the steps of the words that vary. Only the blocks go
 * through a spool, which orders them by their first keys. A replay opens each block when its first
 * record is due, and merges the few that are open through a heap. For two lanes and blocks of
 * three:
 *
 *     lane A   [1 4 5] [9 10 12]       the spool gives [1 4 5] [2 3 8] [9 10 12] [11 13]
 *     lane B   [2 3 8] [11 13]         and no more than two of them are ever open
 *
 * Any order of records and any choice of lanes gives the right result in bounded memory. Records of
 * equal keys come in no certain order. */
#ifndef DC_SORTER_H
#define DC_SORTER_H

#include <diagconv/plugin.h>

enum { DC_MOST_RECORD_WORDS = 32 };

/* Like a spool's calls, all of these take NULL for a sorter that stays empty. */
struct dc_sorter *dc_sorter_open(struct dc_host *host, size_t record_bytes);
/* Returns room for `*count` records, or for fewer, as `*count` then says. NULL on failure. The
 * caller fills them in before the next call, with keys that rise from `key` and share its first
 * word. */
void *dc_sorter_add_rising(struct dc_sorter *self, uint64_t lane, const struct dc_key *key,
                           size_t *count);

static inline void *dc_sorter_add(struct dc_sorter *self, uint64_t lane, const struct dc_key *key)
{
    return dc_sorter_add_rising(self, lane, key, &(size_t){1});
}

/* After the last record. It may be repeated. */
void dc_sorter_replay(struct dc_sorter *self);
/* The record is valid until the next call. NULL after the last. */
const void *dc_sorter_next(struct dc_sorter *self);
/* In place of that: gives the next few records, and returns how many. */
size_t dc_sorter_next_some(struct dc_sorter *self, const void *const **records);
void dc_sorter_close(struct dc_sorter *self);

#endif
