#include "tlp_samples.h"

#include "spelling.h"
#include "syntax.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { ACTIVE_TIME = TLP_FIGURES - 1 };

void tlp_samples_open(struct tlp_samples *file, struct dc_error *error, const char *folder)
{
    file->writer = dc_writer_create(error, folder, "SysMontlp_rawdata.csv");
    if (file->writer)
        dc_write_text(file->writer, "ThreadName(Prio),,,,");
}

void tlp_samples_add_thread(struct tlp_samples *file, struct dc_row thread)
{
    struct tlp_thread *threads = dc_grow(file->writer->error, file->threads, &file->capacity,
                                         file->count + 1, sizeof *threads);
    if (!threads)
        return;
    file->threads = threads;
    threads[file->count++] = (struct tlp_thread){dc_cell_named(thread, "thread").as.u};
    struct dc_cell name = dc_cell_named(thread, "thread_name");
    char heading[SPELLED_BYTES];
    snprintf(heading, sizeof heading, "%.*s(%" PRIu64 ")", (int)name.length, name.as.text,
             dc_cell_named(thread, "priority").as.u);
    dc_write_csv_text(file->writer, heading, strlen(heading));
    dc_write_text(file->writer, ",,,,");
}

static int compare_ids(const void *a, const void *b, void *context)
{
    const struct tlp_thread *threads = context;
    uint64_t first = threads[*(const uint32_t *)a].id;
    uint64_t second = threads[*(const uint32_t *)b].id;
    return (first > second) - (first < second);
}

void tlp_samples_bind(struct tlp_samples *file, const struct dc_table *thread_samples)
{
    static const char *const figures[TLP_FIGURES] = {"mcps", "mpps", "cpp", "active_s"};
    file->id_column = dc_column_named(thread_samples, "thread");
    file->timestamp_column = dc_column_named(thread_samples, "timestamp");
    for (int index = 0; index < TLP_FIGURES; index++)
        file->figure_columns[index] = dc_column_named(thread_samples, figures[index]);

    dc_write_text(file->writer, "\nTIMESTAMP,SamplingPeriod,TotalPCycle,CoreClockinMHz,");
    for (size_t index = 0; index < file->count; index++)
        dc_write_text(file->writer, "MCPS,MPPS,CPP,Time(us),");
    dc_write_char(file->writer, '\n');

    file->by_id = dc_allocate(file->writer->error, (file->count + 1) * sizeof *file->by_id);
    if (!file->by_id)
        return;
    for (uint32_t index = 0; index < file->count; index++)
        file->by_id[index] = index;
    qsort_r(file->by_id, file->count, sizeof *file->by_id, compare_ids, file->threads);
}

static void end_line(struct tlp_samples *file)
{
    const struct tlp_line *line = &file->lines[file->open_line++];
    char *out = dc_writer_room(file->writer, SPELLED_BYTES);
    out = stpcpy(put_clock(out, line->timestamp, true), ",");
    out = stpcpy(dc_put_real(out, line->ms, 2), ",");
    out = stpcpy(dc_put_uint(out, line->pcycles), ",");
    file->writer->end = stpcpy(dc_put_real(out, line->clock_mhz, 2), ",");
    for (size_t place = 0; place < file->count; place++) {
        struct tlp_thread *thread = &file->threads[place];
        out = dc_writer_room(file->writer, TLP_FIGURES * (size_t)SPELLED_BYTES);
        if (thread->has_figures) {
            for (int index = 0; index < ACTIVE_TIME; index++)
                out = stpcpy(dc_put_real(out, thread->figures[index], 2), ",");
            out = stpcpy(dc_put_real(out, thread->figures[ACTIVE_TIME], 3), ",");
        } else {
            out = stpcpy(out, ",,,,");
        }
        file->writer->end = out;
        thread->has_figures = false;
    }
    dc_write_char(file->writer, '\n');
}

static void end_all_lines(struct tlp_samples *file)
{
    while (file->open_line < file->line_count)
        end_line(file);
    file->open_line = file->line_count = 0;
}

/* 0 for an empty cell, or if there is no such column. */
static uint64_t whole_at(const struct dc_columns *part, int column, size_t row)
{
    return column == DC_NO_COLUMN ? 0 : part->arrays[column].values[row];
}

static double real_at(const struct dc_columns *part, int column, size_t row)
{
    return dc_uint(whole_at(part, column, row)).as.real;
}

static double seconds_at(const struct dc_columns *part, int column, size_t row)
{
    return dc_number_of(DC_SECONDS, dc_uint(whole_at(part, column, row)));
}

void tlp_samples_add_lines(struct tlp_samples *file, const struct dc_columns *core_samples)
{
    const int timestamp = dc_column_named(core_samples->table, "timestamp");
    const int pcycles = dc_column_named(core_samples->table, "pcycles");
    const int duration = dc_column_named(core_samples->table, "duration_s");
    const int clock = dc_column_named(core_samples->table, "core_clock_mhz");
    end_all_lines(file);
    for (size_t row = 0; row < core_samples->row_count; row++)
        file->lines[file->line_count++] = (struct tlp_line){
            whole_at(core_samples, timestamp, row), whole_at(core_samples, pcycles, row),
            seconds_at(core_samples, duration, row) * 1e3, real_at(core_samples, clock, row)};
}

static struct tlp_thread *find_thread(struct tlp_samples *file, uint64_t id)
{
    /* Mostly, they come in the same order each time. */
    if (++file->latest < file->count && file->threads[file->latest].id == id)
        return &file->threads[file->latest];
    for (size_t low = 0, high = file->count; low < high;) {
        size_t middle = (low + high) / 2;
        struct tlp_thread *thread = &file->threads[file->by_id[middle]];
        file->latest = file->by_id[middle];
        if (thread->id == id)
            return thread;
        if (thread->id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

void tlp_samples_add_figures(struct tlp_samples *file, const struct dc_columns *thread_samples)
{
    for (size_t row = 0; row < thread_samples->row_count; row++) {
        const uint64_t timestamp = whole_at(thread_samples, file->timestamp_column, row);
        while (file->open_line + 1 < file->line_count &&
               file->lines[file->open_line].timestamp != timestamp)
            end_line(file);
        struct tlp_thread *thread =
            find_thread(file, whole_at(thread_samples, file->id_column, row));
        if (!thread)
            continue;
        thread->has_figures = true;
        for (int index = 0; index < ACTIVE_TIME; index++)
            thread->figures[index] = real_at(thread_samples, file->figure_columns[index], row);
        thread->figures[ACTIVE_TIME] =
            seconds_at(thread_samples, file->figure_columns[ACTIVE_TIME], row) * 1e6;
    }
}

void tlp_samples_close(struct tlp_samples *file)
{
    end_all_lines(file);
    dc_writer_close(file->writer);
    free(file->threads);
    free(file->by_id);
    *file = (struct tlp_samples){0};
}
