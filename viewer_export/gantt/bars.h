/* Draws the spans of a row, into a box of DC_PLOT_WIDTH by DC_ROW_HEIGHT at the origin. */
#ifndef DC_BARS_H
#define DC_BARS_H

#include "scale.h"
#include "writer.h"

enum { DC_ROW_HEIGHT = 24 };

/* With more spans than a small file can hold one by one, a row shows how busy it is. */
bool dc_chart_is_condensed(const struct dc_chart *chart);

/* Takes the row's bars from the chart, so rows are drawn in the order of `rows`. */
void dc_draw_bars(struct dc_writer *svg, struct dc_chart *chart, const struct dc_chart_row *row);
/* For the legend. */
void dc_draw_sample(struct dc_writer *svg, enum dc_look look, double width);

#endif
