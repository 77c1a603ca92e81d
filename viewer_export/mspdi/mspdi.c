/* project.xml, in Microsoft Project's XML: a summary task for each track, and a task for each span.
 * GanttProject rounds every task to whole days of a calendar, so an axis is stretched to days. */
#include "origins.h"
#include "row.h"
#include "sink_plugin.h"
#include "syntax.h"
#include "text.h"
#include "tracks.h"

#include <inttypes.h>
#include <stdlib.h>

/* The calendar starts on 2000-01-03, and ends before 2038, when a 32-bit time runs out. */
enum { FIRST_DAY = 946857600, MOST_DAYS = 10000, MINUTES_PER_DAY = 24 * 60 };

/* This is a guess at what project planners can take. */
enum { COMFORTABLE_SPANS = 2000 };

/* The schema gives a task's name 512 characters, and ours has two parts and a scale. */
enum { MOST_PART_BYTES = 230 };

#define TOO_MANY                                                                                   \
    "project.xml has %" PRIu64 " spans, and its viewers take about %d: narrow it with "            \
    "--window START:END"

struct mspdi {
    struct dc_sink sink;
    struct dc_writer *writer;
    struct dc_host *host;
    struct dc_tracks tracks;
    uint64_t per_day[DC_AXIS_COUNT]; /* 0 for an axis that no track has */
    uint64_t tasks, in_track;
};

/* Powers of ten, so that a reader can tell the amount from the days. Returns the days that
 * the project lasts. */
static uint64_t choose_scales(struct mspdi *self)
{
    const struct dc_grouping *grouping = &self->tracks.grouping;
    for (size_t number = 0; number < dc_track_count(grouping); number++) {
        const struct dc_track *track = dc_track_at(grouping, number);
        uint64_t *scale = &self->per_day[track->axis];
        for (*scale += !*scale; dc_track_range(&self->tracks, track).end / *scale > MOST_DAYS;)
            *scale *= 10;
    }
    uint64_t last_day = 0;
    for (size_t number = 0; number < dc_track_count(grouping); number++) {
        const struct dc_track *track = dc_track_at(grouping, number);
        uint64_t day = dc_track_range(&self->tracks, track).end / self->per_day[track->axis];
        last_day = day > last_day ? day : last_day;
    }
    return last_day + 1;
}

static void write_date(struct dc_writer *writer, const char *element, uint64_t minute)
{
    char date[DC_NUMBER_BYTES];
    dc_put_utc(date, (FIRST_DAY + (int64_t)minute * 60) * 1000000);
    dc_write_format(writer, "<%s>%.19s</%s>", element, date, element);
}

static const char *unit_of(enum dc_axis axis)
{
    return axis == DC_TIME ? "ns" : dc_axis_name(axis);
}

static void write_head(struct mspdi *self, const char *note)
{
    struct dc_writer *writer = self->writer;
    uint64_t days = choose_scales(self);
    dc_write_text(writer, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                          "<Project xmlns=\"http://schemas.microsoft.com/project\">\n"
                          "<SaveVersion>12</SaveVersion><Name>project.xml</Name>\n<Title>Spans");
    for (enum dc_axis axis = DC_TIME; (int)axis < DC_AXIS_COUNT; axis++) {
        if (self->per_day[axis])
            dc_write_format(writer, "; 1 day = %" PRIu64 " %s", self->per_day[axis], unit_of(axis));
    }
    if (note)
        dc_write_format(writer, ". %s", note);
    dc_write_text(writer, "</Title>\n");
    if (self->tracks.span_count > COMFORTABLE_SPANS)
        dc_write_format(writer, "<Subject>" TOO_MANY "</Subject>\n", self->tracks.span_count,
                        COMFORTABLE_SPANS);
    dc_write_text(writer, "<ScheduleFromStart>1</ScheduleFromStart>");
    write_date(writer, "StartDate", 0);
    write_date(writer, "FinishDate", days * MINUTES_PER_DAY);
    dc_write_text(writer,
                  "\n<CurrencyCode>USD</CurrencyCode>" /* the schema requires one */
                  "<CalendarUID>1</CalendarUID><MinutesPerDay>1440</MinutesPerDay>"
                  "<MinutesPerWeek>10080</MinutesPerWeek>\n<Calendars><Calendar><UID>1</UID>"
                  "<Name>24 Hours</Name><IsBaseCalendar>1</IsBaseCalendar><WeekDays>\n");
    for (int day = 1; day <= 7; day++)
        dc_write_format(writer,
                        "<WeekDay><DayType>%d</DayType><DayWorking>1</DayWorking><WorkingTimes>"
                        "<WorkingTime><FromTime>00:00:00</FromTime><ToTime>00:00:00</ToTime>"
                        "</WorkingTime></WorkingTimes></WeekDay>\n",
                        day);
    dc_write_text(writer, "</WeekDays></Calendar></Calendars>\n<Tasks>\n");
}

static void write_part(struct dc_writer *writer, struct dc_cell text)
{
    text = dc_text_within(text, MOST_PART_BYTES);
    dc_write_xml_text(writer, text.as.text, text.length);
}

static void start_task(struct mspdi *self)
{
    self->tasks++;
    dc_write_format(self->writer, "<Task><UID>%" PRIu64 "</UID><ID>%" PRIu64 "</ID><Name>",
                    self->tasks, self->tasks);
}

/* A task lasts at least a day, or viewers would draw it as a milestone. It finishes at 23:59,
 * because GanttProject would count a finish at midnight as one more day. */
static void end_task(struct mspdi *self, const struct dc_track *track, struct dc_stretch range)
{
    struct dc_writer *writer = self->writer;
    uint64_t first_day = range.start / self->per_day[track->axis];
    uint64_t days = range.end / self->per_day[track->axis] - first_day;
    uint64_t start = first_day * MINUTES_PER_DAY;
    uint64_t minutes = (days ? days : 1) * MINUTES_PER_DAY - 1;
    dc_write_format(writer, "</Name><Type>1</Type><OutlineNumber>%zu", track->number + 1);
    if (self->in_track)
        dc_write_format(writer, ".%" PRIu64, self->in_track);
    dc_write_format(writer, "</OutlineNumber><OutlineLevel>%d</OutlineLevel>",
                    self->in_track ? 2 : 1);
    write_date(writer, "Start", start);
    write_date(writer, "Finish", start + minutes);
    dc_write_format(writer,
                    "<Duration>PT%" PRIu64 "H%" PRIu64
                    "M0S</Duration><DurationFormat>7</DurationFormat>"
                    "<Work>PT%" PRIu64 "H%" PRIu64 "M0S</Work><Milestone>0</Milestone>"
                    "<Summary>%d</Summary><ConstraintType>%d</ConstraintType>",
                    minutes / 60, minutes % 60, minutes / 60, minutes % 60, !self->in_track,
                    self->in_track ? 2 /* must start on */ : 0);
    write_date(writer, "ConstraintDate", start);
    dc_write_format(writer, "<Notes>%" PRIu64 " %s, from %" PRIu64 "</Notes></Task>\n",
                    range.end - range.start, unit_of(track->axis), range.start);
    self->in_track++;
}

static void write_track(struct mspdi *self, const struct dc_track *track)
{
    struct dc_titles titles;
    dc_track_titles(&titles, track);
    self->in_track = 0;
    start_task(self);
    write_part(self->writer, dc_text(titles.group));
    dc_write_text(self->writer, ", ");
    write_part(self->writer, dc_text(titles.lane));
    dc_write_format(self->writer, ", 1 day = %" PRIu64 " %s", self->per_day[track->axis],
                    unit_of(track->axis));
    end_task(self, track, dc_track_range(&self->tracks, track));
}

static void write_span(struct mspdi *self, const struct dc_placed_span *span)
{
    if (span->starts_track)
        write_track(self, span->track);
    start_task(self);
    write_part(self->writer, span->label);
    if (!dc_cell_is(span->status, "ok")) {
        dc_write_text(self->writer, " [");
        write_part(self->writer, span->status);
        dc_write_char(self->writer, ']');
    }
    end_task(self, span->track, span->at);
}

static bool open_table(struct dc_sink *sink, const struct dc_table *table)
{
    (void)sink;
    return table->kind == DC_SPANS;
}

static void write_row(struct dc_sink *sink, const struct dc_table *table, const struct dc_cell *row)
{
    dc_tracks_add(&((struct mspdi *)sink)->tracks, table, row, false);
}

static void finish(struct dc_sink *sink, const struct dc_overview *overview)
{
    struct mspdi *self = (struct mspdi *)sink;
    write_head(self, dc_origins_note(overview));
    for (struct dc_placed_span span; dc_tracks_next(&self->tracks, &span);)
        write_span(self, &span);
    dc_write_text(self->writer, "</Tasks>\n</Project>\n");
    dc_writer_close(self->writer);
    self->writer = NULL;
    char advice[sizeof TOO_MANY + DC_NUMBER_BYTES];
    snprintf(advice, sizeof advice, TOO_MANY, self->tracks.span_count, COMFORTABLE_SPANS);
    if (self->tracks.span_count > COMFORTABLE_SPANS && !self->tracks.error->failed)
        self->host->rows->advise(self->host, advice);
}

static void free_sink(struct dc_sink *sink)
{
    struct mspdi *self = (struct mspdi *)sink;
    dc_writer_close(self->writer);
    dc_tracks_close(&self->tracks);
    free(self);
}

struct dc_sink *dc_open_export(struct dc_error *error, struct dc_host *host)
{
    struct mspdi *self = dc_allocate(error, sizeof *self);
    if (!self)
        return NULL;
    *self = (struct mspdi){{open_table, write_row, finish, free_sink},
                           dc_writer_create(error, host->rows->folder, "project.xml"),
                           host};
    dc_tracks_open(&self->tracks, error, host);
    return &self->sink;
}

DC_SINK_PLUGIN(.name = "mspdi",
               .description = "project.xml, for GanttProject, ProjectLibre and Planner");
