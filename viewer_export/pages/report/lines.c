#include "lines.h"

#include "json.h"
#include "path.h"

#include <inttypes.h>
#include <stdlib.h>

/* Texts that agree this far share a line, as the page shows no more of them. */
enum {
    KEY_TEXT_BYTES = DC_JSON_TEXT_LIMIT + 4,
    KEY_BYTES = DC_MOST_LINE_KEYS * (KEY_TEXT_BYTES + 8)
};
/* What a line's counts and strips take in the page. */
enum { JSON_BYTES_OF_A_LINE = 120 };

static void add_key(struct dc_lines *lines, int column)
{
    for (size_t index = 0; index < lines->key_count; index++) {
        if (lines->key_columns[index] == column)
            return;
    }
    if (column != DC_NO_COLUMN && lines->key_count < DC_MOST_LINE_KEYS &&
        lines->table->columns[column]->type != DC_BYTES) {
        lines->is_text[lines->key_count] = lines->table->columns[column]->type == DC_TEXT;
        lines->key_columns[lines->key_count++] = column;
    }
}

/* Events in no lane that have text for a label, such as debug messages, seldom repeat it. */
static int label_column(const struct dc_table *table)
{
    int label = table->role_column[DC_LABEL][DC_TIME];
    bool is_free_text = label != DC_NO_COLUMN && table->kind == DC_EVENTS &&
                        table->columns[label]->type == DC_TEXT &&
                        table->role_column[DC_LANE][DC_TIME] == DC_NO_COLUMN;
    return is_free_text ? DC_NO_COLUMN : label;
}

static void choose_keys(struct dc_lines *lines)
{
    static const enum dc_role places[] = {DC_GROUP, DC_LANE, DC_LANE_NAME, DC_END_LANE,
                                          DC_END_LANE_NAME};
    const struct dc_table *table = lines->table;
    int label = label_column(table);
    add_key(lines, table->role_column[DC_INPUT][DC_TIME]);
    add_key(lines, label);
    /* Two labels may be alike and differ in their id, and a label that is an id may have a name. */
    if (label != DC_NO_COLUMN && table->columns[label]->type == DC_TEXT)
        add_key(lines, dc_column_named(table, dc_path("%s_id", table->columns[label]->name).text));
    else if (label != DC_NO_COLUMN)
        add_key(lines, dc_column_named(table, "name"));
    lines->event_key_count = lines->key_count;
    for (size_t index = 0; index < DC_COUNT(places); index++)
        add_key(lines, table->role_column[places[index]][DC_TIME]);
    for (int column = 0; column < (int)table->column_count; column++) {
        if (table->columns[column]->is_key)
            add_key(lines, column);
    }
}

void dc_lines_open(struct dc_lines *lines, struct dc_error *error, const struct dc_table *table,
                   size_t most_strips, size_t *json_budget)
{
    *lines = (struct dc_lines){error, table, .most_strips = most_strips};
    lines->json_budget = json_budget;
    dc_grouping_open(&lines->grouping, error, most_strips);
    if (table->kind != DC_SUMMARY)
        choose_keys(lines);
}

static size_t put_key(char *key, const struct dc_lines *lines, const struct dc_cell *row,
                      size_t key_count)
{
    char *out = key;
    for (size_t index = 0; index < key_count; index++) {
        const struct dc_cell *cell = &row[lines->key_columns[index]];
        *out++ = (char)cell->present;
        if (cell->present && lines->is_text[index])
            out = mempcpy(out, cell->as.text,
                          cell->length < KEY_TEXT_BYTES ? cell->length : KEY_TEXT_BYTES);
        else if (cell->present)
            out = mempcpy(out, &cell->as.u, sizeof cell->as.u);
    }
    *out++ = '\0';
    return (size_t)(out - key);
}

/* The value of the key, which is added if it is new. NULL on failure. */
static void *value_in(const struct dc_lines *lines, struct dc_map *map, const void *key,
                      size_t length, size_t value_size)
{
    void *value = dc_map_find(map, key, length);
    return value ? value : dc_allocated(lines->error, dc_map_add(map, key, length, value_size));
}

static struct dc_event *add_event(struct dc_lines *lines, const struct dc_cell *row)
{
    char key[KEY_BYTES];
    size_t known = dc_map_count(&lines->events);
    struct dc_event *event =
        value_in(lines, &lines->events, key, put_key(key, lines, row, lines->event_key_count),
                 sizeof *event);
    if (dc_map_count(&lines->events) > known)
        event->number = (uint32_t)known;
    return event;
}

/* The page shows a track on any axis, so its row is grouped as if it lay on time. */
static const struct dc_track *track_of(struct dc_lines *lines, const struct dc_cell *row)
{
    struct dc_span span;
    dc_span_read(&span, lines->table, row, DC_TIME);
    span.axis = DC_TIME;
    span.start = dc_uint(0);
    return dc_grouping_add(&lines->grouping, &span);
}

static char *name_line(const struct dc_lines *lines, const struct dc_track *track,
                       const struct dc_cell *row)
{
    char cells[DC_MOST_LINE_KEYS * (DC_JSON_CELL_BYTES + 1) + 1];
    char *out = cells;
    for (size_t index = 0; index < lines->key_count; index++) {
        int column = lines->key_columns[index];
        out = dc_put_json_string(stpcpy(out, index ? "," : ""), lines->table->columns[column],
                                 &row[column]);
    }
    *out = '\0';
    return dc_format(lines->error, "\"track\":%zu,\"key\":[%s]", track->number, cells);
}

static struct dc_line *add_line(struct dc_lines *lines, const struct dc_cell *row, const char *key,
                                size_t key_length)
{
    bool has_room = lines->strip_count < lines->most_strips && *lines->json_budget;
    const struct dc_track *track = has_room ? track_of(lines, row) : NULL;
    struct dc_line *line =
        track ? value_in(lines, &lines->lines, key, key_length, sizeof *line) : NULL;
    if (!line)
        return &lines->rest;
    line->json = name_line(lines, track, row);
    line->tells_whole_keys = true;
    for (size_t index = 0; index < lines->key_count; index++)
        line->tells_whole_keys &= row[lines->key_columns[index]].length <= DC_JSON_TEXT_LIMIT;
    line->origin = value_in(lines, &lines->origins, &track->number, sizeof track->number,
                            sizeof *line->origin);
    line->event = lines->table->kind == DC_SPANS ? add_event(lines, row) : NULL;
    size_t bytes = JSON_BYTES_OF_A_LINE + (line->json ? strlen(line->json) : 0);
    *lines->json_budget -= bytes < *lines->json_budget ? bytes : *lines->json_budget;
    return line;
}

struct dc_line *dc_line_of(struct dc_lines *lines, const struct dc_cell *row)
{
    const struct dc_table *table = lines->table;
    struct dc_cell of_log[DC_MAX_COLUMNS];
    if (table->log_of) { /* the parts of a rotated log share their lines */
        int input = table->role_column[DC_INPUT][DC_TIME];
        memcpy(of_log, row, table->column_count * sizeof *row);
        of_log[input] = table->log_of(table, row[input]);
        row = of_log;
    }
    char key[KEY_BYTES];
    size_t length = put_key(key, lines, row, lines->key_count);
    struct dc_line *line = dc_map_find(&lines->lines, key, length);
    return line ? line : add_line(lines, row, key, length);
}

struct dc_event *dc_event_of(const struct dc_lines *lines, const struct dc_line *line,
                             const struct dc_cell *row)
{
    if (line != &lines->rest)
        return line->event;
    char key[KEY_BYTES];
    return dc_map_find(&lines->events, key, put_key(key, lines, row, lines->event_key_count));
}

bool dc_line_add_layer(struct dc_lines *lines, struct dc_line *line)
{
    /* Lines that have room for their first layer leave as much again for the further ones. */
    if (line->layer_count == DC_MOST_LINE_DEPTHS ||
        (line->layer_count && lines->strip_count >= 2 * lines->most_strips))
        return false;
    struct dc_line_depth *layers = dc_allocated(
        lines->error, reallocarray(line->layers, line->layer_count + 1, sizeof *layers));
    if (!layers)
        return false;
    layers[line->layer_count++] = (struct dc_line_depth){{INT64_MIN, INT64_MIN, INT64_MIN}};
    line->layers = layers;
    return true;
}

static void write_line(const struct dc_line *line, struct dc_writer *page)
{
    dc_write_text(page, "\n{");
    dc_write_text(page, line->json ? line->json : "\"track\":-1,\"key\":[]");
    if (line->event)
        dc_write_format(page, ",\"event\":%" PRIu32, line->event->number);
    for (enum dc_axis axis = DC_PACKETS; line->origin && (int)axis < DC_AXIS_COUNT; axis++) {
        if (line->origin->of_axis[axis].present)
            dc_write_format(page, ",\"%s\":\"%" PRIu64 "\"", dc_axis_name(axis),
                            line->origin->of_axis[axis].as.u);
    }
    dc_write_text(page, line->has_faults ? ",\"hasFaults\":true" : "");
    dc_write_format(page, ",\"count\":%" PRIu64 ",\"layers\":[", line->row_count);
    for (size_t depth = 0; depth < line->layer_count; depth++)
        dc_write_format(page, "%s[%d,%d]", depth ? "," : "", (int)line->layers[depth].strips[1] - 1,
                        (int)line->layers[depth].strips[0] - 1);
    dc_write_text(page, "]}");
}

void dc_lines_write(const struct dc_lines *lines, struct dc_writer *page)
{
    dc_write_format(page, ",\"eventKeyCount\":%zu,\"keyColumns\":[", lines->event_key_count);
    for (size_t index = 0; index < lines->key_count; index++)
        dc_write_format(page, "%s\"%s\"", index ? "," : "",
                        lines->table->columns[lines->key_columns[index]]->name);
    dc_write_text(page, "],\"lines\":[");
    const char *comma = "";
    for (const struct dc_line *line = NULL; (line = dc_map_next(&lines->lines, line));
         comma = ",") {
        dc_write_text(page, comma);
        write_line(line, page);
    }
    if (lines->rest.row_count) {
        dc_write_text(page, comma);
        write_line(&lines->rest, page);
    }
    dc_write_char(page, ']');
}

void dc_lines_close(struct dc_lines *lines)
{
    for (struct dc_line *line = NULL; (line = dc_map_next(&lines->lines, line));) {
        free(line->json);
        free(line->layers);
    }
    free(lines->rest.layers);
    dc_map_clear(&lines->lines);
    dc_map_clear(&lines->events);
    dc_map_clear(&lines->origins);
    dc_grouping_close(&lines->grouping);
}
