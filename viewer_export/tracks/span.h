/* A row of any table of spans, read by the roles of its columns alone. */
#ifndef DC_SPAN_H
#define DC_SPAN_H

#include "number.h"
#include "row.h"

/* Its text may point into the struct itself, so it is not to be copied. */
struct dc_span {
    const struct dc_table *table;
    /* All of these are text. The first four are empty where the table has no such role. */
    struct dc_cell input, group, lane, lane_name;
    struct dc_cell label, status;
    enum dc_axis axis;
    struct dc_cell start, end;
    struct dc_cell length; /* empty too if the end lies before the start */
    bool is_ok;
    /* The row has both times and yet leaves its length empty, as the clock was set between them. It
     * can be drawn, but must stay out of a mean. */
    bool is_length_withheld;

    char digits[3][DC_NUMBER_BYTES];
};

/* The cell of this role as text, for which `digits` has DC_NUMBER_BYTES. */
struct dc_cell dc_role_text(const struct dc_table *table, const struct dc_cell *row,
                            enum dc_role role, char *digits);
/* A span that has no position on `axis` is placed on the first axis on which it has one. */
void dc_span_read(struct dc_span *span, const struct dc_table *table, const struct dc_cell *row,
                  enum dc_axis axis);
/* Sets only the table, the axis and the position, from a row of a batch. */
void dc_span_place(struct dc_span *span, const struct dc_columns *part, size_t row,
                   enum dc_axis axis);

/* The last whole characters that fit, since the end of a path says most. */
struct dc_cell dc_end_of_path(struct dc_cell path, uint32_t most_bytes);

enum { DC_TITLE_BYTES = 290 };

/* Such as "run 1" and "thread 64: audio", or the table's name where it has no such role. In a
 * merged run the group starts with the input, as in "markers.dlf, run 1". */
struct dc_titles {
    char group[DC_TITLE_BYTES], lane[DC_TITLE_BYTES];
};

void dc_span_titles(struct dc_titles *titles, const struct dc_span *span);

static inline bool dc_is_merged(const struct dc_table *table)
{
    return table->role_column[DC_INPUT][DC_TIME] != DC_NO_COLUMN;
}

/* A flow is a span that ends in another lane than it starts in. */
static inline bool dc_has_flows(const struct dc_table *table)
{
    return table->kind == DC_SPANS && table->role_column[DC_END_LANE][DC_TIME] != DC_NO_COLUMN;
}

/* A position on `axis` as a number that sorts like it, though time is signed. */
static inline uint64_t dc_sortable(enum dc_axis axis, uint64_t position)
{
    return axis == DC_TIME ? position ^ 1ULL << 63 : position;
}

#endif
