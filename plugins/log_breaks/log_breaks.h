/* The internal table `log_breaks`: where a DIAG log stops telling one unbroken story. Its rows
 * stand between the rows of other tables, so an analysis knows what they apply to. */
#ifndef DC_LOG_BREAKS_H
#define DC_LOG_BREAKS_H

#include <diagconv/columns.h>

enum dc_log_break {
    DC_DAMAGE,        /* records may be missing here */
    DC_REPEAT_BEGINS, /* the rows that follow were in the log before */
    DC_REPEAT_ENDS,
};

struct dc_log_breaks {
    struct dc_table *table;
    uint32_t damage_count;
    bool is_repeating;
};

/* For the decoder that sees every record first. */
void dc_emit_log_breaks(struct dc_host *host, struct dc_log_breaks *breaks,
                        const struct dc_record *record);

bool dc_is_log_breaks(const struct dc_table *table);

static inline enum dc_log_break dc_log_break_at(const struct dc_columns *part, size_t row)
{
    return (enum dc_log_break)part->arrays[0].values[row];
}

#endif
