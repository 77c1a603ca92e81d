/* Sorts the rows of one table into the lines of the timeline, and each line into strips.
 *
 * A line holds the rows of one track and one label, such as the spans of fft in thread 64, or the
 * samples of one thread. A span goes into the first layer of its line in which it overlaps no
 * other. Of the spans 0-10, 2-4 and 12-15, the second lies in layer 1 and the others in layer 0. So
 * the lengths within a layer add up to the true time that it is busy, and a recursing span never
 * hides another. Each layer has two strips: one for trusted rows, and one for the others. */
#ifndef DC_LINES_H
#define DC_LINES_H

#include "digits.h"
#include "grouping.h"
#include "histogram.h"
#include "writer.h"

/* The last layer takes all spans that overlap those before it, and so may overlap itself. */
enum { DC_MOST_LINE_DEPTHS = 16, DC_MOST_LINE_KEYS = 12 };

/* Where a row lies on one axis. If that is unknown, it is from INT64_MAX to INT64_MIN. */
struct dc_row_extent {
    int64_t start, end;
};

/* One layer of a line. */
struct dc_line_depth {
    int64_t ends[DC_AXIS_COUNT]; /* of its latest span */
    uint32_t strips[2];          /* by whether they are trusted; plus 1, and 0 if unused */
};

/* A counter starts anywhere, so the page counts it from the first row of its track. */
struct dc_origin {
    struct dc_cell of_axis[DC_AXIS_COUNT];
};

/* What the spans of one label share across all tracks. */
struct dc_event {
    uint32_t number;
    struct dc_histogram histograms[DC_AXIS_COUNT];
};

struct dc_line {
    char *json;               /* the members that name it */
    struct dc_origin *origin; /* NULL for the line that takes the rest */
    struct dc_event *event;   /* NULL but for spans */
    bool tells_whole_keys;    /* its name has its rows' key cells, and none is cut short */
    bool has_faults;          /* some row's status is not ok */
    uint64_t row_count;
    struct dc_line_depth *layers;
    size_t layer_count;
};

struct dc_lines {
    struct dc_error *error;
    const struct dc_table *table;
    /* The first `event_key_count` of these tell events apart. */
    int key_columns[DC_MOST_LINE_KEYS];
    bool is_text[DC_MOST_LINE_KEYS];
    size_t key_count, event_key_count;
    size_t strip_count, most_strips;
    size_t *json_budget; /* the bytes of names that the page still has room for */
    struct dc_grouping grouping;
    struct dc_map lines, events, origins;
    struct dc_line rest; /* of the rows whose own line found no room */
};

void dc_lines_open(struct dc_lines *lines, struct dc_error *error, const struct dc_table *table,
                   size_t most_strips, size_t *json_budget);
struct dc_line *dc_line_of(struct dc_lines *lines, const struct dc_cell *row);
/* NULL if the row is no span, or if its event found no room. */
struct dc_event *dc_event_of(const struct dc_lines *lines, const struct dc_line *line,
                             const struct dc_cell *row);
/* Returns false if the line can have no more. */
bool dc_line_add_layer(struct dc_lines *lines, struct dc_line *line);

/* Counts the row into its line, and returns its strip. A span has a position for each axis. Other
 * rows have none, and all lie in one layer. */
DC_INLINE uint32_t dc_line_place(struct dc_lines *lines, struct dc_line *line,
                                 const struct dc_row_extent *positions, int axis_count,
                                 bool is_trusted)
{
    struct dc_line_depth *layer = NULL;
    for (size_t depth = 0; depth < line->layer_count || dc_line_add_layer(lines, line); depth++) {
        layer = &line->layers[depth];
        bool is_free = true;
        for (int axis = 0; axis < axis_count; axis++)
            is_free &= positions[axis].start >= layer->ends[axis];
        if (is_free)
            break;
    }
    if (!layer)
        return 0;
    for (int axis = 0; axis < axis_count; axis++) {
        const int64_t end = positions[axis].end;
        layer->ends[axis] = end > layer->ends[axis] ? end : layer->ends[axis];
    }
    if (!layer->strips[is_trusted])
        layer->strips[is_trusted] = (uint32_t)++lines->strip_count;
    line->row_count++;
    return layer->strips[is_trusted] - 1;
}

/* Writes members of the table's JSON object, each after a comma. */
void dc_lines_write(const struct dc_lines *lines, struct dc_writer *page);
void dc_lines_close(struct dc_lines *lines);

#endif
