#include "chart.h"

#include "sorter.h"

#include <stdlib.h>

enum { FEW_PANELS = 4, FEW_ROWS = 16 };

struct label {
    char *text;
    size_t colour;
    struct dc_chart_row *rows[DC_CHART_PANELS]; /* NULL in a panel that has no row for it yet */
};

void dc_chart_open(struct dc_chart *chart, struct dc_error *error, struct dc_host *host)
{
    chart->error = error;
    chart->bars = dc_sorter_open(host, sizeof(struct dc_key));
    dc_grouping_open(&chart->grouping, error, DC_CHART_PANELS);
}

static struct dc_panel *panel_for(struct dc_chart *chart, const struct dc_span *span)
{
    size_t *of_table = &chart->panels_of_table[span->table->index];
    chart->grouping.tracks.most_keys =
        *of_table < FEW_PANELS ? DC_CHART_PANELS : DC_CHART_USUAL_PANELS;
    struct dc_track *track = dc_grouping_add(&chart->grouping, span);
    if (!track)
        return NULL;
    *of_table += track->number == chart->panel_count;
    chart->panel_count = dc_track_count(&chart->grouping);
    chart->panels[track->number].track = track;
    return &chart->panels[track->number];
}

static struct dc_chart_row *add_row(struct dc_chart *chart, struct dc_panel *panel)
{
    struct dc_chart_row *row = &chart->rows[chart->row_count++];
    row->panel = panel;
    panel->row_count++;
    return row;
}

static struct label *add_label(struct dc_chart *chart, struct dc_cell text)
{
    size_t colour = dc_map_count(&chart->labels);
    struct label *label = dc_allocated(
        chart->error, dc_map_add(&chart->labels, text.as.text, text.length, sizeof *label));
    if (label) {
        label->text = dc_format(chart->error, "%.*s", (int)text.length, text.as.text);
        label->colour = colour;
    }
    return label;
}

static struct dc_chart_row *row_for(struct dc_chart *chart, struct dc_panel *panel,
                                    struct dc_cell text)
{
    struct label *label = dc_map_find(&chart->labels, text.as.text, text.length);
    if (label && label->rows[panel->track->number])
        return label->rows[panel->track->number];
    size_t *of_table = &chart->named_rows_of_table[panel->track->table->index];
    bool has_room = chart->named_row_count <
                    (*of_table < FEW_ROWS ? DC_CHART_NAMED_ROWS : DC_CHART_USUAL_NAMED_ROWS);
    if (!has_room || !(label || (label = add_label(chart, text)))) {
        if (!panel->shared_row)
            panel->shared_row = add_row(chart, panel);
        return panel->shared_row;
    }
    struct dc_chart_row *row = label->rows[panel->track->number] = add_row(chart, panel);
    row->label = label->text;
    row->colour = label->colour;
    chart->named_row_count++;
    ++*of_table;
    return row;
}

static enum dc_look look_of(const struct dc_span *span)
{
    if (!span->start.present)
        return DC_UNSTARTED;
    if (!span->end.present)
        return DC_UNENDED;
    return span->length.present && span->is_ok ? DC_WHOLE : DC_DOUBTFUL;
}

static void widen(struct dc_panel *panel, uint64_t first, uint64_t last)
{
    panel->first = first < panel->first ? first : panel->first;
    panel->last = last > panel->last ? last : panel->last;
}

struct dc_chart_row *dc_chart_row_for(struct dc_chart *chart, const struct dc_span *span)
{
    struct dc_panel *panel = chart->error->failed ? NULL : panel_for(chart, span);
    return panel ? row_for(chart, panel, span->label) : NULL;
}

void dc_chart_add(struct dc_chart *chart, struct dc_chart_row *row, const struct dc_span *span)
{
    if (!row) {
        chart->left_out++;
        return;
    }
    struct dc_stretch at = dc_stretch_of(span);
    dc_track_cover(row->panel->track, at);
    const struct dc_bar bar = {look_of(span), at.start, at.end};
    chart->drawn++;
    chart->counts[bar.look]++;
    row->counts[bar.look]++;
    if (bar.look == DC_WHOLE && !span->is_length_withheld) {
        double length = (double)(bar.end - bar.start);
        row->measured++;
        row->total += length;
        row->longest = length > row->longest ? length : row->longest;
    }
    const struct dc_key key = {
        {(size_t)(row - chart->rows) * DC_LOOK_COUNT + bar.look, bar.start, ~bar.end}};
    struct dc_key *stored = dc_sorter_add(chart->bars, 0, &key);
    if (stored)
        *stored = key;
}

/* The number of the first track of the same table, input and group. */
static size_t first_of_group(const struct dc_chart *chart, const struct dc_track *track)
{
    for (const struct dc_panel *panel = chart->panels;; panel++) {
        const struct dc_track *other = panel->track;
        if (other->table == track->table && strcmp(other->input, track->input) == 0 &&
            strcmp(other->group, track->group) == 0)
            return other->number;
    }
}

/* Groups stand as they first appeared, and their lanes by number. */
static bool stands_above(const struct dc_chart *chart, const struct dc_track *a,
                         const struct dc_track *b)
{
    if (first_of_group(chart, a) != first_of_group(chart, b))
        return first_of_group(chart, a) < first_of_group(chart, b);
    int order = strverscmp(a->lane, b->lane);
    return order ? order < 0 : a->number < b->number;
}

/* The lanes of a group share a clock, and so does all of a merged run. But each lane counts its own
 * packets and cycles. */
static void share_time_range(const struct dc_chart *chart, struct dc_panel *panel,
                             struct dc_interval window)
{
    for (size_t index = 0; index < chart->panel_count; index++) {
        const struct dc_track *other = chart->panels[index].track;
        if (other->axis == DC_TIME &&
            (dc_is_merged(other->table) || strcmp(other->group, panel->track->group) == 0))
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
            panel->place += stands_above(chart, chart->panels[other].track, panel->track);
        panel->first = panel->track->first;
        panel->last = panel->track->last;
        if (panel->track->axis == DC_TIME)
            share_time_range(chart, panel, window);
    }
    for (size_t index = 0; index < chart->row_count; index++)
        chart->rows[index].place = place_in_panel(chart, &chart->rows[index]);
    dc_sorter_replay(chart->bars);
}

bool dc_chart_next_bar(struct dc_chart *chart, struct dc_bar *bar)
{
    const struct dc_key *key = dc_sorter_next(chart->bars);
    if (key)
        *bar = (struct dc_bar){key->word[0] % DC_LOOK_COUNT, key->word[1], ~key->word[2]};
    return key != NULL;
}

void dc_chart_close(struct dc_chart *chart)
{
    for (struct label *label = NULL; (label = dc_map_next(&chart->labels, label));)
        free(label->text);
    dc_map_clear(&chart->labels);
    dc_grouping_close(&chart->grouping);
    dc_sorter_close(chart->bars);
}
