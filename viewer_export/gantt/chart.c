#include "chart.h"

#include "spool.h"

#include <stdlib.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

void dc_chart_open(struct dc_chart *chart, struct dc_error *error)
{
    chart->error = error;
    chart->spool = dc_spool_open(error, DC_SPOOL_MEMORY);
}

static char *copy_of(struct dc_chart *chart, struct dc_cell text)
{
    return dc_format(chart->error, "%.*s", (int)text.length, text.present ? text.as.text : "");
}

static bool equals(const char *copy, struct dc_cell text)
{
    return (!text.length || strncmp(copy, text.as.text, text.length) == 0) && !copy[text.length];
}

static struct dc_panel *panel_for(struct dc_chart *chart, const struct dc_span *span)
{
    for (size_t index = chart->panel_count; index--;) {
        struct dc_panel *panel = &chart->panels[index];
        if (panel->table == span->table && panel->axis == span->axis &&
            equals(panel->lane, span->lane) && equals(panel->group, span->group))
            return panel;
    }
    if (chart->panel_count == DC_CHART_PANELS)
        return NULL;
    struct dc_panel *panel = &chart->panels[chart->panel_count++];
    *panel = (struct dc_panel){
        .table = span->table,
        .group = copy_of(chart, span->group),
        .lane = copy_of(chart, span->lane),
        .lane_name = copy_of(chart, span->lane_name),
        .axis = span->axis,
        .first = UINT64_MAX,
    };
    return chart->error->failed ? NULL : panel;
}

static struct dc_chart_row *add_row(struct dc_chart *chart, struct dc_panel *panel)
{
    struct dc_chart_row *row = &chart->rows[chart->row_count++];
    row->panel = panel;
    panel->row_count++;
    return row;
}

/* One label falls into one bucket, so its rows in all panels are found together. */
static struct dc_chart_row **bucket_of(struct dc_chart *chart, struct dc_cell label)
{
    return &chart->buckets[XXH3_64bits(label.as.text, label.length) % DC_COUNT(chart->buckets)];
}

static struct dc_chart_row *row_for(struct dc_chart *chart, struct dc_panel *panel,
                                    struct dc_cell label)
{
    struct dc_chart_row **bucket = bucket_of(chart, label);
    const struct dc_chart_row *namesake = NULL;
    for (struct dc_chart_row *row = *bucket; row; row = row->next_in_bucket) {
        if (!equals(row->label, label))
            continue;
        if (row->panel == panel)
            return row;
        namesake = row;
    }
    if (chart->named_row_count == DC_CHART_NAMED_ROWS) {
        if (!panel->shared_row)
            panel->shared_row = add_row(chart, panel);
        return panel->shared_row;
    }
    struct dc_chart_row *row = add_row(chart, panel);
    row->label = copy_of(chart, label);
    row->colour = namesake ? namesake->colour : chart->colour_count++;
    row->next_in_bucket = *bucket;
    *bucket = row;
    chart->named_row_count++;
    return row;
}

static struct dc_bar bar_of(const struct dc_span *span)
{
    uint64_t start = dc_sortable(span->axis, span->start.as.u);
    uint64_t end = dc_sortable(span->axis, span->end.as.u);
    if (!span->start.present)
        return (struct dc_bar){DC_UNSTARTED, end, end};
    if (!span->end.present)
        return (struct dc_bar){DC_UNENDED, start, start};
    if (!span->length.present)
        return (struct dc_bar){DC_DOUBTFUL, start, start};
    return (struct dc_bar){span->is_ok ? DC_WHOLE : DC_DOUBTFUL, start, end};
}

static void widen(struct dc_panel *panel, uint64_t first, uint64_t last)
{
    panel->first = first < panel->first ? first : panel->first;
    panel->last = last > panel->last ? last : panel->last;
}

void dc_chart_add(struct dc_chart *chart, const struct dc_span *span)
{
    bool has_place = !chart->error->failed && (span->start.present || span->end.present);
    struct dc_panel *panel = has_place ? panel_for(chart, span) : NULL;
    if (!panel) {
        chart->left_out++;
        return;
    }
    struct dc_chart_row *row = row_for(chart, panel, span->label);
    struct dc_bar bar = bar_of(span);
    widen(panel, bar.start, bar.end);
    chart->drawn++;
    chart->counts[bar.look]++;
    row->counts[bar.look]++;
    if (bar.look == DC_WHOLE) {
        double length = (double)(bar.end - bar.start);
        row->total += length;
        row->longest = length > row->longest ? length : row->longest;
    }
    const struct dc_key key = {
        {(size_t)(row - chart->rows) * DC_LOOK_COUNT + bar.look, bar.start, ~bar.end}};
    dc_spool_append(chart->spool, &key, NULL, 0);
}

/* The first panel of the same table and group. */
static const struct dc_panel *leader_of(const struct dc_chart *chart, const struct dc_panel *panel)
{
    const struct dc_panel *leader = chart->panels;
    while (leader->table != panel->table || strcmp(leader->group, panel->group) != 0)
        leader++;
    return leader;
}

/* Groups stand as they first appeared, and their lanes by number. */
static bool stands_above(const struct dc_chart *chart, const struct dc_panel *a,
                         const struct dc_panel *b)
{
    if (leader_of(chart, a) != leader_of(chart, b))
        return leader_of(chart, a) < leader_of(chart, b);
    int order = strverscmp(a->lane, b->lane);
    return order ? order < 0 : a < b;
}

/* Lanes of a group share a clock, but each counts its own packets and cycles. */
static void share_time_range(const struct dc_chart *chart, struct dc_panel *panel,
                             struct dc_interval window)
{
    for (const struct dc_panel *other = chart->panels; other < chart->panels + chart->panel_count;
         other++) {
        if (other->axis == DC_TIME && strcmp(other->group, panel->group) == 0)
            widen(panel, other->first, other->last);
    }
    uint64_t first = dc_sortable(DC_TIME, (uint64_t)window.first);
    uint64_t last = dc_sortable(DC_TIME, (uint64_t)window.last);
    if (first > panel->first && first < panel->last)
        panel->first = first;
    if (last < panel->last && last > panel->first)
        panel->last = last;
}

/* Labels stand in one order in all panels: as they first appeared, which their colours record. */
static size_t place_in_panel(const struct dc_chart *chart, const struct dc_chart_row *row)
{
    if (!row->label)
        return row->panel->row_count - 1;
    size_t place = 0;
    for (const struct dc_chart_row *other = chart->rows; other < chart->rows + chart->row_count;
         other++)
        place += other->panel == row->panel && other->label && other->colour < row->colour;
    return place;
}

void dc_chart_settle(struct dc_chart *chart, struct dc_interval window)
{
    for (size_t index = 0; index < chart->panel_count; index++) {
        struct dc_panel *panel = &chart->panels[index];
        for (size_t other = 0; other < chart->panel_count; other++)
            panel->place += stands_above(chart, &chart->panels[other], panel);
        if (panel->axis == DC_TIME)
            share_time_range(chart, panel, window);
    }
    for (size_t index = 0; index < chart->row_count; index++)
        chart->rows[index].place = place_in_panel(chart, &chart->rows[index]);
    dc_spool_replay(chart->spool);
}

bool dc_chart_next_bar(struct dc_chart *chart, struct dc_bar *bar)
{
    struct dc_item item;
    if (!dc_spool_next(chart->spool, &item))
        return false;
    *bar = (struct dc_bar){item.key.word[0] % DC_LOOK_COUNT, item.key.word[1], ~item.key.word[2]};
    return true;
}

void dc_chart_close(struct dc_chart *chart)
{
    for (size_t index = 0; index < chart->panel_count; index++) {
        free(chart->panels[index].group);
        free(chart->panels[index].lane);
        free(chart->panels[index].lane_name);
    }
    for (size_t index = 0; index < chart->row_count; index++)
        free(chart->rows[index].label);
    dc_spool_close(chart->spool);
}
