/* A share is packed as a byte with its form, and then what that form has. */
#include "shares.h"

void dc_append_shares(struct dc_spool *spool, const struct dc_key *key,
                      struct dc_text_buffer *scratch, struct dc_error *error,
                      const struct dc_share *shares, size_t count)
{
    size_t most = count * sizeof *shares;
    for (size_t index = 0; index < count; index++)
        most += shares[index].form == DC_TEXT_SHARE ? shares[index].cell.length : 0;
    char *out = dc_text_buffer_room(scratch, error, most);
    if (!out)
        return;
    for (const struct dc_share *share = shares; share < shares + count; share++) {
        const struct dc_cell *cell = &share->cell;
        *out++ = (char)share->form;
        if (share->form == DC_TEXT_SHARE)
            out = mempcpy(mempcpy(out, &cell->length, sizeof cell->length), cell->as.text,
                          cell->length);
        if (share->form == DC_NUMBER_SHARE || share->form == DC_WEIGHTED_SHARE)
            out = mempcpy(out, &cell->as.u, sizeof cell->as.u);
        if (share->form == DC_WEIGHTED_SHARE)
            out = mempcpy(out, &share->weight, sizeof share->weight);
    }
    dc_spool_append(spool, key, scratch->text, (size_t)(out - scratch->text));
}

static const char *take(void *value, const char *bytes, size_t length)
{
    memcpy(value, bytes, length);
    return bytes + length;
}

void dc_unpack_shares(struct dc_share *shares, size_t count, const char *bytes, size_t length)
{
    const char *const end = bytes + length;
    for (struct dc_share *share = shares; share < shares + count; share++) {
        struct dc_cell *cell = &share->cell;
        *share = (struct dc_share){bytes < end ? (unsigned char)*bytes++ : DC_LOST_SHARE};
        cell->present = share->form > DC_NO_SHARE;
        if (share->form == DC_TEXT_SHARE) {
            cell->as.text = take(&cell->length, bytes, sizeof cell->length);
            bytes = cell->as.text + cell->length;
        } else if (cell->present) {
            bytes = take(&cell->as.u, bytes, sizeof cell->as.u);
        }
        if (share->form == DC_WEIGHTED_SHARE)
            bytes = take(&share->weight, bytes, sizeof share->weight);
    }
}
