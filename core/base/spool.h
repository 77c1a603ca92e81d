/* Append, sort by key, replay: in memory while small, through a temporary file when large.
 * The contract is that of the spool calls in plugin.h.
 *
 * The code is in core/model, where it can use the host's threads. A plugin gets its spools from the
 * host, and each spool carries its calls, so that code which plugins and programs share can use
 * either kind. */
#ifndef DC_SPOOL_H
#define DC_SPOOL_H

#include "error.h"

#include <diagconv/plugin.h>

#define DC_SPOOL_MEMORY (1U << 20)

/* These two are not for plugins. A spool holds up to `memory` bytes, and a file the rest. */
struct dc_spool *dc_spool_open(struct dc_error *error, size_t memory);
/* Adds to `*steps` as it replays, to show that the work goes on. Returns the spool, or NULL. */
struct dc_spool *dc_spool_count_steps(struct dc_spool *spool, volatile uint64_t *steps);

/* A spool starts with this. */
struct dc_spool_calls {
    void (*append)(struct dc_spool *, const struct dc_key *, const void *data, size_t length);
    void (*replay)(struct dc_spool *);
    bool (*next)(struct dc_spool *, struct dc_item *);
    void (*close)(struct dc_spool *);
};

static inline void dc_spool_append(struct dc_spool *spool, const struct dc_key *key,
                                   const void *data, size_t length)
{
    if (spool)
        ((struct dc_spool_calls *)spool)->append(spool, key, data, length);
}

static inline void dc_spool_replay(struct dc_spool *spool)
{
    if (spool)
        ((struct dc_spool_calls *)spool)->replay(spool);
}

static inline bool dc_spool_next(struct dc_spool *spool, struct dc_item *item)
{
    return spool && ((struct dc_spool_calls *)spool)->next(spool, item);
}

static inline void dc_spool_close(struct dc_spool *spool)
{
    if (spool)
        ((struct dc_spool_calls *)spool)->close(spool);
}

static inline bool dc_key_less(const struct dc_key *a, const struct dc_key *b)
{
    if (a->word[0] != b->word[0])
        return a->word[0] < b->word[0];
    if (a->word[1] != b->word[1])
        return a->word[1] < b->word[1];
    return a->word[2] < b->word[2];
}

#endif
