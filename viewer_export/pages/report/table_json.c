#include "table_json.h"

#include "json.h"
#include "sheet/words.h"
#include "title.h"

#include <inttypes.h>

/* The page has no use for the others. */
static const char *const role_names[DC_ROLE_COUNT] = {
    [DC_START] = "start", [DC_END] = "end",          [DC_LENGTH] = "length",
    [DC_GROUP] = "group", [DC_LANE] = "lane",        [DC_LANE_NAME] = "laneName",
    [DC_LABEL] = "label", [DC_STATUS] = "status",    [DC_COUNTER] = "counter",
    [DC_INPUT] = "input", [DC_END_LANE] = "endLane", [DC_END_LANE_NAME] = "endLaneName",
    [DC_PATH] = "path",   [DC_PHASE] = "phase",      [DC_OFFSET] = "offset",
    [DC_BUSY] = "busy",
};

static const char *const form_names[] = {NULL, "keywords", "namedValues"};
static const char *const roll_up_names[] = {NULL, "sum", "least", "greatest", "mean"};

static void write_if_given(struct dc_writer *page, const char *before, const char *text)
{
    if (text && text[0])
        dc_write_json_text(page, before, dc_text(text));
}

void dc_write_column_json(struct dc_writer *page, const struct dc_column *column)
{
    dc_write_format(page, "\n{\"name\":\"%s\",\"type\":\"%s\",\"axis\":\"%s\",\"decimals\":%d",
                    column->name, dc_type_name(column->type), dc_axis_name(column->axis),
                    column->decimals);
    write_if_given(page, ",\"title\":", dc_column_title(column).text);
    write_if_given(page, ",\"form\":", form_names[dc_text_form_of(column)]);
    write_if_given(page, ",\"rollUp\":", roll_up_names[column->roll_up]);
    write_if_given(page, ",\"role\":", role_names[column->role]);
    write_if_given(page, ",\"unit\":", column->unit);
    write_if_given(page, ",\"description\":", column->description);
    write_if_given(page, ",\"plotGroup\":", column->plot_group);
    write_if_given(page, ",\"worse\":", column->worse ? dc_worse_name(column->worse) : NULL);
    dc_write_text(page, column->is_key ? ",\"isKey\":true" : "");
    dc_write_text(page, column->is_headline ? ",\"isHeadline\":true" : "");
    dc_write_char(page, '}');
}

static void write_pyramids(struct dc_writer *page, const struct dc_page_table *self)
{
    dc_write_text(page, ",\"pyramids\":{");
    const char *comma = "";
    for (enum dc_axis axis = DC_TIME; (int)axis < DC_AXIS_COUNT; axis++) {
        const struct dc_pyramid *pyramid = &self->pyramids[axis];
        if (!dc_has_axis(self->table, axis))
            continue;
        dc_write_format(
            page, "%s\"%s\":{\"root\":%" PRIu32 ",\"height\":%" PRIu32 ",\"count\":%" PRIu64 "}",
            comma, dc_axis_name(axis), pyramid->root, pyramid->height, pyramid->row_count);
        comma = ",";
    }
    dc_write_char(page, '}');
}

void dc_write_table_json(struct dc_writer *page, const struct dc_page_table *self)
{
    const struct dc_table *table = self->table;
    dc_write_format(page, "\n{\"name\":\"%s\",\"kind\":\"%s\",\"count\":%" PRIu64, table->name,
                    dc_kind_name(table->kind), self->row_count);
    write_if_given(page, ",\"title\":", dc_table_title(table).text);
    write_if_given(page, ",\"description\":", table->description);
    dc_write_text(page, ",\"columns\":[");
    for (size_t index = 0; index < self->column_count; index++) {
        dc_write_text(page, index ? "," : "");
        dc_write_column_json(page, table->columns[self->columns[index].index]);
    }
    dc_write_text(page, "],\"rowTiles\":[");
    for (size_t index = 0; index < self->row_tile_count; index++)
        dc_write_format(page, "%s[%" PRIu64 ",%" PRIu64 "]", index ? "," : "",
                        self->row_tiles[index].number, self->row_tiles[index].first_row);
    dc_write_char(page, ']');
    write_pyramids(page, self);
    dc_lines_write(&self->lines, page);
    if (table->kind == DC_SPANS)
        dc_write_format(page, ",\"histogramTile\":%" PRIu32, self->histogram_tile);
    if (self->utc_at_zero_us.first <= self->utc_at_zero_us.last)
        dc_write_format(page, ",\"utcAtZero\":[%" PRId64 ",%" PRId64 "]",
                        self->utc_at_zero_us.first, self->utc_at_zero_us.last);
    dc_write_char(page, '}');
}
