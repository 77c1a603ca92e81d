/* trace.json, in the Trace Event format. Spans become slices, flows arrows, and samples counters.
 */
#include "arrows.h"
#include "file_status.h"
#include "json.h"
#include "origins.h"
#include "path.h"
#include "row_status.h"
#include "sink_plugin.h"
#include "tracks.h"

#include <stdlib.h>

/* A browser holds more than the file to show it, so the advice comes before the limit. */
enum { MOST_LOADED_BYTES = 1000000000 };

struct perfetto {
    struct dc_sink sink;
    struct dc_host *host;
    struct dc_trace_file file;
    struct dc_tracks tracks;
    struct dc_arrows arrows;
    struct dc_titles titles;             /* of the track that is being written */
    struct dc_trace_thread first_thread; /* and the thread of its first lane */
    bool has_spans_off_time;
};

/* One event for a row: viewers make a track of each of its arguments. Samples of a group stand with
 * that group's spans, and those of a merged run with their input. */
static void write_sample(struct perfetto *self, const struct dc_table *table,
                         const struct dc_cell *row)
{
    struct dc_writer *writer = self->file.writer;
    struct dc_cell time = dc_role_cell(table, row, DC_START, DC_TIME);
    if (!time.present || !dc_is_trusted(table, row))
        return;
    struct dc_span span;
    struct dc_titles titles;
    dc_span_read(&span, table, row, DC_TIME);
    dc_span_titles(&titles, &span);
    const char *group =
        span.group.present || span.input.present ? titles.group : "samples, by time";
    dc_trace_start_event(&self->file, "C",
                         (struct dc_trace_thread){dc_trace_process(&self->file, group, DC_TIME)});
    dc_trace_write_amount(&self->file, time.as.i < 0 ? ",\"ts\":-" : ",\"ts\":", DC_TIME,
                          time.as.i < 0 ? -time.as.u : time.as.u);
    dc_write_json_text(writer, ",\"cat\":\"samples\",\"name\":", dc_text(titles.lane));
    dc_write_text(writer, ",\"args\":{");
    const char *separator = "\"";
    for (size_t index = 0; index < table->column_count; index++) {
        const struct dc_column *column = table->columns[index];
        if (!dc_is_series(column) || !row[index].present)
            continue;
        char *out = dc_writer_room(writer, 2 * (size_t)DC_MAX_NAME_BYTES + DC_NUMBER_BYTES);
        out = stpcpy(stpcpy(stpcpy(out, separator), column->name), "\":");
        writer->end = dc_put_number(out, column, &row[index]);
        separator = ",\"";
    }
    dc_write_text(writer, "}}");
}

static void start_track(struct perfetto *self, const struct dc_track *track)
{
    dc_track_titles(&self->titles, track);
    size_t process = dc_trace_process(&self->file, self->titles.group, track->axis);
    self->first_thread = dc_trace_add_thread(&self->file, process, self->titles.lane, 0);
    if (track->axis == DC_TIME)
        dc_arrows_offer_thread(&self->arrows, &self->titles, self->first_thread);
    else
        self->has_spans_off_time = true;
}

static void write_span(struct perfetto *self, const struct dc_placed_span *span)
{
    struct dc_trace_file *file = &self->file;
    if (span->starts_track)
        start_track(self, span->track);
    else if (span->starts_lane)
        dc_trace_add_thread(file, self->first_thread.process, self->titles.lane, span->lane);
    struct dc_trace_thread thread = self->first_thread;
    thread.thread += span->lane;
    dc_trace_start_event(file, "X", thread);
    dc_trace_write_amount(file, ",\"ts\":", span->track->axis, span->at.start);
    dc_trace_write_amount(file, ",\"dur\":", span->track->axis, span->at.end - span->at.start);
    dc_write_json_text(file->writer, ",\"cat\":\"spans\",\"name\":", span->label);
    dc_write_json_text(file->writer, ",\"args\":{\"status\":", span->status);
    dc_write(file->writer, span->figures.as.text, span->figures.length);
    dc_write_text(file->writer, "}}");
}

/* Viewers show no text of the file as a whole, so a note is the name of a process. An instant keeps
 * them from hiding that as empty. */
static void write_note(struct dc_trace_file *file, const char *note)
{
    size_t process = dc_trace_process(file, note, DC_TIME);
    dc_trace_start_event(file, "i", dc_trace_add_thread(file, process, "note", 0));
    dc_write_json_text(file->writer,
                       ",\"ts\":0,\"cat\":\"note\",\"s\":\"t\",\"name\":", dc_text(note));
    dc_write_char(file->writer, '}');
}

static bool open_table(struct dc_sink *sink, const struct dc_table *table)
{
    (void)sink;
    return table->kind == DC_SPANS || dc_has_series(table);
}

static void write_row(struct dc_sink *sink, const struct dc_table *table, const struct dc_cell *row)
{
    struct perfetto *self = (struct perfetto *)sink;
    if (dc_has_flows(table))
        dc_arrows_add(&self->arrows, table, row, &self->tracks.time_origin);
    else if (table->kind == DC_SPANS)
        dc_tracks_add(&self->tracks, table, row, true);
    else
        write_sample(self, table, row);
}

static void finish(struct dc_sink *sink, const struct dc_overview *overview)
{
    struct perfetto *self = (struct perfetto *)sink;
    if (dc_origins_note(overview))
        write_note(&self->file, dc_origins_note(overview));
    for (struct dc_placed_span span; dc_tracks_next(&self->tracks, &span);)
        write_span(self, &span);
    dc_arrows_write(&self->arrows, &self->file, self->tracks.time_origin);
    dc_trace_file_finish(&self->file);
    const struct dc_path path = dc_path("%s/trace.json", self->host->rows->folder);
    if (dc_file_status(path.text).size > MOST_LOADED_BYTES)
        self->host->rows->advise(
            self->host,
            "trace.json has over 1 GB, and Perfetto's page has only about 2 GB of memory: convert "
            "a part with --window, or open it with trace_processor --httpd");
    if (self->arrows.count && self->has_spans_off_time && self->tracks.axis != DC_TIME)
        self->host->rows->advise(self->host,
                                 "the arrows of trace.json lie on time: add --axis time "
                                 "to see them between the spans");
}

static void free_sink(struct dc_sink *sink)
{
    struct perfetto *self = (struct perfetto *)sink;
    dc_trace_file_close(&self->file);
    dc_tracks_close(&self->tracks);
    dc_arrows_close(&self->arrows);
    free(self);
}

struct dc_sink *dc_open_export(struct dc_error *error, struct dc_host *host)
{
    struct perfetto *self = dc_allocate(error, sizeof *self);
    if (!self)
        return NULL;
    *self = (struct perfetto){{open_table, write_row, finish, free_sink}, host};
    dc_trace_file_open(&self->file, error, host->rows->folder);
    dc_tracks_open(&self->tracks, error, host);
    dc_arrows_open(&self->arrows, error, host);
    return &self->sink;
}

DC_SINK_PLUGIN(.name = "perfetto",
               .description = "trace.json, for Perfetto, Chrome and speedscope");
