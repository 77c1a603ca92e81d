/* What the chart shows: a panel for each track, in it a row for each label, and the spans. */
#ifndef DC_CHART_H
#define DC_CHART_H

#include "grouping.h"
#include "sink.h"

/* Spans of further tracks are only counted, and further labels share one row of their panel. But a
 * table that comes late may take a few of the spare ones, so that others cannot crowd it out. */
enum {
    DC_CHART_USUAL_PANELS = 64,
    DC_CHART_PANELS = DC_CHART_USUAL_PANELS + 16,
    DC_CHART_USUAL_NAMED_ROWS = 448,
    DC_CHART_NAMED_ROWS = DC_CHART_USUAL_NAMED_ROWS + 64,
    DC_CHART_ROWS = DC_CHART_NAMED_ROWS + DC_CHART_PANELS,
};

/* In the order of drawing. */
enum dc_look { DC_WHOLE, DC_DOUBTFUL, DC_UNSTARTED, DC_UNENDED, DC_LOOK_COUNT };

/* Positions are those of dc_sortable. A span with one end has it in both. */
struct dc_bar {
    enum dc_look look;
    uint64_t start, end;
};

struct dc_chart_row {
    struct dc_panel *panel;
    const char *label; /* NULL in the row that the further labels share */
    size_t colour;
    uint64_t counts[DC_LOOK_COUNT];
    uint64_t measured;     /* whole spans whose table gives their length */
    double total, longest; /* of those */
    size_t place;          /* from the top of its panel */
};

struct dc_panel {
    struct dc_track *track;
    uint64_t first, last; /* the range that is drawn, once the chart is settled */
    size_t row_count;
    struct dc_chart_row *shared_row;
    size_t place; /* from the top of the chart */
};

struct dc_chart {
    struct dc_error *error;
    struct dc_sorter *bars;
    struct dc_grouping grouping;
    struct dc_panel panels[DC_CHART_PANELS]; /* by the number of their track */
    struct dc_chart_row rows[DC_CHART_ROWS];
    struct dc_map labels; /* each label has one colour in all panels */
    size_t panel_count, row_count, named_row_count;
    size_t panels_of_table[DC_MAX_TABLES], named_rows_of_table[DC_MAX_TABLES];
    uint64_t counts[DC_LOOK_COUNT];
    uint64_t drawn, left_out;
};

void dc_chart_open(struct dc_chart *chart, struct dc_error *error, struct dc_host *host);
/* NULL if the span has no position, or the chart has no room for its panel. */
struct dc_chart_row *dc_chart_row_for(struct dc_chart *chart, const struct dc_span *span);
/* Takes that row. Of the span, it needs only the position and `is_ok`. */
void dc_chart_add(struct dc_chart *chart, struct dc_chart_row *row, const struct dc_span *span);
/* After the last span: gives the panels their final places and ranges. */
void dc_chart_settle(struct dc_chart *chart, struct dc_interval window);
/* Then gives every bar once: by row as in `rows`, by look, by start, the longer first. */
bool dc_chart_next_bar(struct dc_chart *chart, struct dc_bar *bar);
void dc_chart_close(struct dc_chart *chart);

#endif
