/* trace.paje, for ViTE: a container for each lane, whose state is the stack of its open spans. */
#include "origins.h"
#include "row.h"
#include "sink_plugin.h"
#include "spool.h"
#include "tracks.h"
#include "writer.h"

#include <stdlib.h>

static const unsigned char definitions[] = {
#include "paje/definitions.paje.inc"
};

enum { MOST_VALUES = 1 << 16, MOST_VALUE_BYTES = 8 << 20 };

/* At one moment, what ends comes first. A span of no length ends right after it starts. */
enum { ENDS, STARTS };

struct paje {
    struct dc_sink sink;
    struct dc_writer *writer;
    struct dc_tracks tracks;
    struct dc_registry values;
    struct dc_spool *changes; /* since readers want them in order of time */
    uint64_t lanes, first_lane, span_count;
};

/* The format has no escapes, so a quote becomes an apostrophe, and a line break a space. */
static void write_text(struct dc_writer *writer, struct dc_cell text)
{
    for (size_t at = 0; at < text.length; at++) {
        char letter = text.as.text[at];
        if (letter == '"')
            letter = '\'';
        dc_write_char(writer, (char)(letter == '\n' || letter == '\t' ? ' ' : letter));
    }
}

static void create_lane(struct paje *self, const struct dc_placed_span *span)
{
    struct dc_writer *writer = self->writer;
    struct dc_titles titles;
    dc_track_titles(&titles, span->track);
    dc_write_format(writer, "3 0 L%zu LANE 0 \"", (size_t)self->lanes++);
    write_text(writer, dc_text(titles.group));
    dc_write_text(writer, ", ");
    write_text(writer, dc_text(titles.lane));
    if (span->lane)
        dc_write_format(writer, ", overlap %zu", span->lane);
    dc_write_format(writer, " (%s)\"\n",
                    span->track->axis == DC_TIME ? "seconds" : dc_axis_name(span->track->axis));
}

static void write_value_name(struct dc_writer *writer, struct dc_cell label, struct dc_cell status)
{
    dc_write_char(writer, '"');
    write_text(writer, label.length ? label : dc_text("(no name)"));
    if (!dc_cell_is(status, "ok")) {
        dc_write_text(writer, " [");
        write_text(writer, status);
        dc_write_char(writer, ']');
    }
    dc_write_char(writer, '"');
}

/* Past the limit, spans share the value V. */
static size_t value_of(struct paje *self, const struct dc_placed_span *span)
{
    static const char *const colours[] = {"0.18 0.42 0.71", "0.11 0.62 0.54", "0.89 0.60 0.13",
                                          "0.48 0.35 0.70", "0.34 0.63 0.24", "0.23 0.65 0.84",
                                          "0.60 0.42 0.25", "0.71 0.34 0.61"};
    size_t known = self->values.count;
    size_t value =
        dc_register(&self->values, (const struct dc_cell[]){span->label, span->status}, 2);
    if (value == known) {
        dc_write_format(self->writer, "2 V%zu SPAN ", value);
        write_value_name(self->writer, span->label, span->status);
        dc_write_format(self->writer, " \"%s\"\n",
                        dc_cell_is(span->status, "ok") ? colours[value % DC_COUNT(colours)]
                                                       : "0.81 0.17 0.17");
    }
    return value;
}

struct change {
    uint64_t lane, value;
    bool is_push, is_in_seconds;
};

/* Tracks may lie on different axes, so moments are sorted as the numbers that they are written as.
 */
static void add_change(struct paje *self, struct change change, uint64_t at, uint64_t phase)
{
    const uint64_t second = 1000000000;
    const struct dc_key key = {{change.is_in_seconds ? at / second : at,
                                (change.is_in_seconds ? at % second : 0) * 2 + phase,
                                self->span_count}};
    dc_spool_append(self->changes, &key, &change, sizeof change);
}

static void take_span(struct paje *self, const struct dc_placed_span *span)
{
    if (span->starts_track)
        self->first_lane = self->lanes;
    if (span->starts_lane)
        create_lane(self, span);
    struct change change;
    memset(&change, 0, sizeof change);
    change.lane = self->first_lane + span->lane;
    change.value = value_of(self, span);
    change.is_in_seconds = span->track->axis == DC_TIME;
    change.is_push = true;
    add_change(self, change, span->at.start, STARTS);
    change.is_push = false;
    add_change(self, change, span->at.end, span->at.end == span->at.start ? STARTS : ENDS);
    self->span_count++;
}

static char *put_moment(char *out, const struct dc_key *key)
{
    out = dc_put_uint(out, key->word[0]);
    if (key->word[1] / 2 == 0)
        return out;
    char *end = dc_put_uint(out, 1000000000 + key->word[1] / 2);
    *out = '.';
    return end;
}

static void write_changes(struct paje *self)
{
    struct dc_writer *writer = self->writer;
    struct dc_key last = {{0}};
    dc_spool_replay(self->changes);
    for (struct dc_item item; dc_spool_next(self->changes, &item); last = item.key) {
        const struct change *change = item.data;
        char *out = dc_writer_room(writer, 5 * (size_t)DC_NUMBER_BYTES);
        out = put_moment(stpcpy(out, change->is_push ? "5 " : "6 "), &item.key);
        out = dc_put_uint(stpcpy(out, " SPAN L"), change->lane);
        if (change->is_push)
            out = stpcpy(out, " V");
        if (change->is_push && change->value != DC_NOT_REGISTERED)
            out = dc_put_uint(out, change->value);
        *out++ = '\n';
        writer->end = out;
    }
    char end[2 * DC_NUMBER_BYTES];
    *put_moment(end, &last) = '\0';
    for (size_t lane = 0; lane < self->lanes; lane++)
        dc_write_format(writer, "4 %s LANE L%zu\n", end, lane);
}

static bool open_table(struct dc_sink *sink, const struct dc_table *table)
{
    (void)sink;
    return table->kind == DC_SPANS;
}

static void write_row(struct dc_sink *sink, const struct dc_table *table, const struct dc_cell *row)
{
    dc_tracks_add(&((struct paje *)sink)->tracks, table, row, false);
}

static void finish(struct dc_sink *sink, const struct dc_overview *overview)
{
    struct paje *self = (struct paje *)sink;
    dc_write_text(self->writer, (const char *)definitions);
    if (dc_origins_note(overview)) /* as an empty lane, since viewers show no comments */
        dc_write_format(self->writer, "3 0 NOTE LANE 0 \"%s\"\n", dc_origins_note(overview));
    for (struct dc_placed_span span; dc_tracks_next(&self->tracks, &span);)
        take_span(self, &span);
    write_changes(self);
    dc_writer_close(self->writer);
    self->writer = NULL;
}

static void free_sink(struct dc_sink *sink)
{
    struct paje *self = (struct paje *)sink;
    dc_writer_close(self->writer);
    dc_tracks_close(&self->tracks);
    dc_registry_free(&self->values);
    dc_spool_close(self->changes);
    free(self);
}

struct dc_sink *dc_open_export(struct dc_error *error, struct dc_host *host)
{
    struct paje *self = dc_allocate(error, sizeof *self);
    if (!self)
        return NULL;
    *self = (struct paje){{open_table, write_row, finish, free_sink},
                          dc_writer_create(error, host->rows->folder, "trace.paje"),
                          .values = {error, 0, MOST_VALUES, MOST_VALUE_BYTES},
                          .changes = host->spool_open(host)};
    dc_tracks_open(&self->tracks, error, host);
    return &self->sink;
}

DC_SINK_PLUGIN(.name = "paje", .description = "trace.paje, for ViTE");
