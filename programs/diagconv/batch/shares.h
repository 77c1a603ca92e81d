/* What one log adds to one cell of a roll-up, and rows of these as the items of a spool. */
#ifndef DC_SHARES_H
#define DC_SHARES_H

#include "speller.h"
#include "spool.h"

struct dc_share {
    /* A lost share makes the figure over all logs unknown. An empty cell adds nothing. */
    enum { DC_LOST_SHARE, DC_NO_SHARE, DC_NUMBER_SHARE, DC_WEIGHTED_SHARE, DC_TEXT_SHARE } form;
    struct dc_cell cell; /* if it is weighted, a real: the log's mean times its weight */
    double weight;
};

static inline struct dc_share dc_share_of(struct dc_cell cell, enum dc_type type)
{
    if (!cell.present)
        return (struct dc_share){DC_NO_SHARE};
    return (struct dc_share){type == DC_TEXT ? DC_TEXT_SHARE : DC_NUMBER_SHARE, cell};
}

/* Packs the shares in `scratch`, which stays empty, and appends them as one item. */
void dc_append_shares(struct dc_spool *spool, const struct dc_key *key,
                      struct dc_text_buffer *scratch, struct dc_error *error,
                      const struct dc_share *shares, size_t count);
/* Those that the bytes lack are lost. Texts point into the bytes. */
void dc_unpack_shares(struct dc_share *shares, size_t count, const char *bytes, size_t length);

#endif
