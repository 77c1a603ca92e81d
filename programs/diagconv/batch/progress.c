#include "progress.h"

#include "console.h"
#include "messages.h"
#include "process.h"
#include "text.h"

#include <inttypes.h>
#include <math.h>

#define BAR_INTERVAL_S 0.1
#define LINE_INTERVAL_S 10.0
#define ERASE_LINE "\r\033[K"
enum { BAR_WIDTH = 20 };

void dc_progress_start(struct dc_progress *progress, const struct dc_batch_order *batch)
{
    *progress = (struct dc_progress){
        .batch = batch,
        .started_s = dc_steady_seconds(),
        .has_bar = dc_console_columns() > 0,
    };
    progress->shown_s = progress->has_bar ? 0 : progress->started_s;
}

void dc_progress_hide(struct dc_progress *progress)
{
    if (progress->is_bar_drawn)
        fputs(ERASE_LINE, stderr);
    progress->is_bar_drawn = false;
}

static void fail_if_strict(struct dc_progress *progress, const struct dc_candidate *candidate)
{
    if (!progress->batch->is_strict)
        return;
    dc_progress_hide(progress);
    progress->status = dc_tell_strictness(candidate->place.input);
}

static void tell_output(const char *output, const char *folder, const struct dc_model *model)
{
    uint64_t rows = 0;
    for (size_t index = 0; index < model->table_count; index++)
        rows += model->tables[index]->rows;
    dc_print_line(stdout, "%s%s%s: %s, %" PRIu64 " row%s in %zu table%s", output,
                  dc_slash_after(output), folder, model->format, rows, DC_PLURAL(rows),
                  model->table_count, DC_PLURAL(model->table_count));
    fflush(stdout);
}

void dc_progress_tell(struct dc_progress *progress, const struct dc_candidate *candidate,
                      const struct dc_verdict *verdict)
{
    const struct dc_batch_order *batch = progress->batch;
    bool is_failure = verdict->status == DC_FAILED || verdict->lacks_a_log ||
                      (candidate->is_named && !candidate->is_archive && !verdict->has_output);
    progress->inputs++;
    progress->counts[verdict->status]++;
    progress->unchanged += verdict->is_unchanged;
    if (is_failure)
        progress->status = DC_EXIT_FAILED;
    if (verdict->trouble.failed && (is_failure || verdict->status == DC_DAMAGED)) {
        dc_progress_hide(progress);
        dc_tell_failure(candidate->place.input, &verdict->trouble);
    } else if (verdict->model) {
        dc_progress_hide(progress);
        if (!batch->is_quiet)
            tell_output(batch->output, candidate->place.folder, verdict->model);
        if (verdict->trouble.cause[0])
            dc_tell(candidate->place.input, verdict->trouble.cause);
        dc_conclude(verdict->model, false);
    }
    if (verdict->status == DC_DAMAGED && !is_failure)
        fail_if_strict(progress, candidate);
}

void dc_progress_skip(struct dc_progress *progress, const struct dc_candidate *archive,
                      const uint64_t *counts)
{
    for (int status = 0; status < DC_STATUS_COUNT; status++) {
        progress->inputs += counts[status];
        progress->counts[status] += counts[status];
        progress->unchanged += counts[status];
    }
    if (counts[DC_DAMAGED])
        fail_if_strict(progress, archive);
}

static struct dc_path duration(double seconds)
{
    uint64_t whole = (uint64_t)fmin(seconds + 0.5, 1e9);
    return dc_path("%" PRIu64 ":%02d:%02d", whole / 3600, (int)(whole / 60 % 60),
                   (int)(whole % 60));
}

static void draw_bar(struct dc_progress *progress, double share, const char *figures)
{
    char bar[BAR_WIDTH + 1] = "";
    memset(bar, '-', BAR_WIDTH);
    memset(bar, '#', (size_t)(share * BAR_WIDTH));
    fprintf(stderr, ERASE_LINE "%.*s", dc_console_columns() - 1,
            dc_path("[%s] %s", bar, figures).text);
    progress->is_bar_drawn = true;
}

void dc_progress_show(struct dc_progress *progress, uint64_t read_bytes)
{
    double now_s = dc_steady_seconds();
    bool is_due =
        now_s - progress->shown_s >= (progress->has_bar ? BAR_INTERVAL_S : LINE_INTERVAL_S);
    if (progress->batch->is_quiet || !is_due)
        return;
    progress->shown_s = now_s;
    double read = (double)read_bytes;
    double total = fmax((double)progress->total_bytes, 1);
    double left = fmax(total - (double)progress->skipped_bytes - read, 0);
    double rate = read / fmax(now_s - progress->started_s, 1e-3);
    uint64_t inputs = progress->inputs;
    struct dc_path figures = dc_path(
        "%.0f%%, %" PRIu64 " input%s, %.1f MB/s, %s left", floor(100 * (1 - left / total)), inputs,
        DC_PLURAL(inputs), rate / 1e6, left > 0 && rate > 0 ? duration(left / rate).text : "?");
    if (progress->has_bar) {
        draw_bar(progress, 1 - left / total, figures.text);
    } else {
        puts(figures.text);
        fflush(stdout);
    }
}

void dc_progress_sum_up(const struct dc_progress *progress, const char *ending)
{
    if (progress->batch->is_quiet)
        return;
    const char *separator = ": ";
    printf("%" PRIu64 " input%s in %s", progress->inputs, DC_PLURAL(progress->inputs),
           duration(dc_steady_seconds() - progress->started_s).text);
    for (enum dc_status status = DC_CONVERTED; status <= DC_FAILED; status++) {
        if (progress->counts[status]) {
            printf("%s%" PRIu64 " %s", separator, progress->counts[status],
                   dc_status_names[status]);
            separator = ", ";
        }
    }
    if (progress->unchanged)
        printf(" (%" PRIu64 " unchanged, and left as they were)", progress->unchanged);
    dc_print_line(stdout, ".%s%s", ending[0] ? " " : "", ending);
}
