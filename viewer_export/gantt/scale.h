/* From positions on a panel's axis to pixels, ticks and figures for people. */
#ifndef DC_SCALE_H
#define DC_SCALE_H

#include "chart.h"

enum { DC_PLOT_WIDTH = 860 };

struct dc_figure {
    char text[48];
};

/* From 0 to DC_PLOT_WIDTH. What lies outside the panel's range comes to lie on its edge. */
double dc_scale_x(const struct dc_panel *panel, uint64_t position);

/* A length in three digits, such as "1.25 M" or "340 µs". */
struct dc_figure dc_rounded_figure(enum dc_axis axis, double length);
/* A number in full, such as "1,250,000" or "0.000340000 s". */
struct dc_figure dc_exact_figure(enum dc_axis axis, uint64_t value);
struct dc_figure dc_count_figure(uint64_t count);

struct dc_tick {
    double x;
    struct dc_figure label;
};

/* Gives the tick of this index, or false past the last. Ticks of time are those of `time_s`.
 * Those of a counter count from the panel's left edge. */
bool dc_scale_tick(const struct dc_panel *panel, int index, struct dc_tick *tick);

#endif
