#include "aligned_line.h"
#include "trend_output.h"

#include <math.h>

enum { LINE_WIDTH = 100, MOST_COLUMNS = 60, MOST_HEADING_BYTES = 28, LEAST_WIDTH = 10, GAP = 3 };

/* A block is as many series, side by side, as fit a line. */
struct block {
    const struct dc_history *history;
    int label_width, width;
    const struct dc_build_series *columns[LINE_WIDTH / LEAST_WIDTH];
    size_t count;
};

/* Long names differ at their ends more often than at their starts. */
static struct dc_path heading_of(const struct dc_build_series *series)
{
    const char *name = series->subject->name;
    if (strlen(name) <= MOST_HEADING_BYTES)
        return dc_path("%s", name);
    const char *end = name + strlen(name) - (MOST_HEADING_BYTES - strlen("..."));
    while (((unsigned char)*end & 0xC0) == 0x80)
        end++;
    return dc_path("...%s", end);
}

static int column_width(const struct dc_build_series *series)
{
    return (int)fmax(LEAST_WIDTH, fmax(dc_width_of(dc_text(heading_of(series).text)),
                                       dc_width_of(dc_text(series->of.name))));
}

static const char *mark_of(const struct dc_history *history, const struct dc_build_series *series,
                           size_t build)
{
    for (size_t index = series->first_step; index < series->first_step + series->step_count;
         index++) {
        if (history->steps[index].build == build)
            return history->steps[index].percent > 0 ? "^" : "v";
    }
    return dc_is_odd_build(series, build) ? "?" : "";
}

enum { NAME_LINE = -2, MEASURE_LINE = -1 };

static void print_block_line(const struct block *block, long build)
{
    const char *label = build < 0 ? "" : block->history->study->sides[build].operand;
    label = build == MEASURE_LINE ? "build" : label;
    struct dc_aligned_line line = {0};
    dc_line_add(&line, 0, dc_text(label), block->label_width, DC_TO_THE_LEFT);
    for (size_t index = 0; index < block->count; index++) {
        const struct dc_build_series *series = block->columns[index];
        const char *unit = strcmp(series->of.unit, "s") == 0 ? "s" : "";
        struct dc_path cell =
            build == NAME_LINE ? heading_of(series) : dc_path("%s", series->of.name);
        if (build >= 0)
            cell = dc_path("%s", dc_spell_amount(series->builds[build].centre, unit).text);
        dc_line_add(&line, 1, dc_text(cell.text), column_width(series), DC_TO_THE_RIGHT);
        dc_line_add(&line, 1,
                    dc_text(build < 0 ? "" : mark_of(block->history, series, (size_t)build)), 1,
                    DC_TO_THE_LEFT);
    }
    dc_print_line(stdout, "%s", dc_line_end(&line));
    dc_line_free(&line);
}

static void print_block(struct block *block)
{
    for (long build = NAME_LINE; build < (long)block->history->study->side_count; build++)
        print_block_line(block, build);
    putchar('\n');
    block->count = 0;
    block->width = 0;
}

static void add_column(void *context, const struct dc_build_series *series)
{
    struct block *block = context;
    int width = column_width(series) + GAP;
    if (block->count && block->label_width + block->width + width > LINE_WIDTH)
        print_block(block);
    block->columns[block->count++] = series;
    block->width += width;
}

void dc_for_main_series(const struct dc_history *history, size_t most,
                        void (*take)(void *context, const struct dc_build_series *), void *context)
{
    enum { GATING_STEP, OTHER_STEP, GATING, OTHER, RANKS };
    for (int rank = 0; rank < RANKS; rank++) {
        for (size_t index = 0; index < history->series_count && most; index++) {
            const struct dc_build_series *series = &history->series[index];
            bool has_news =
                series->step_count || dc_is_odd_build(series, history->study->side_count - 1);
            if ((has_news ? GATING_STEP : GATING) + !series->can_gate == rank) {
                take(context, series);
                most--;
            }
        }
    }
}

static void print_steps(const struct dc_history *history)
{
    puts(history->step_count ? "Lasting steps:" : "There is no lasting step.");
    for (const struct dc_lasting_step *step = history->steps;
         step && step < history->steps + history->step_count; step++) {
        const struct dc_build_series *series = step->series;
        dc_print_line(stdout, "%11s  %s %s, at %s: %s from %s to %s%s", dc_spell_step(step).text,
                      series->subject->table->kind, series->subject->name,
                      history->study->sides[step->build].operand, series->of.name,
                      dc_spell_amount(step->from, series->of.unit).text,
                      dc_spell_amount(step->to, series->of.unit).text,
                      step->is_regression ? "  << regression" : "");
    }
}

static void print_rest(const struct dc_history *history)
{
    size_t last = history->study->side_count - 1;
    for (size_t index = 0; index < history->series_count; index++) {
        const struct dc_build_series *series = &history->series[index];
        if (series->can_gate && dc_is_odd_build(series, last))
            dc_print_line(
                stdout,
                "The last build is odd for %s %s: %s. The next will tell whether that lasts.",
                series->subject->table->kind, series->subject->name, series->of.name);
    }
    for (size_t index = 0; index < history->verdicts.count; index++) {
        const struct dc_verdict_line *line = &history->verdicts.lines[index];
        const struct dc_row_figures *subject = &history->study->subjects[line->check->subject];
        if (line->ruling < DC_KEPT)
            dc_print_line(stdout, "%s: %s %s: %s", dc_ruling_name(line->ruling),
                          subject->table->kind, subject->name, dc_spell_verdict(line).text);
    }
    if (history->verdicts.caveat)
        puts(history->verdicts.caveat);
}

void dc_print_trend(const struct dc_history *history)
{
    struct block block = {history, dc_width_of(dc_text("build"))};
    for (size_t build = 0; build < history->study->side_count; build++)
        block.label_width =
            (int)fmax(block.label_width,
                      fmin(dc_width_of(dc_text(history->study->sides[build].operand)), LINE_WIDTH));
    dc_for_main_series(history, MOST_COLUMNS, add_column, &block);
    print_block(&block);
    puts("^ and v: a lasting step up or down begins.  ?: an odd build, which is no step.");
    if (history->series_count > MOST_COLUMNS)
        printf("--json has %zu further columns.\n", history->series_count - MOST_COLUMNS);
    putchar('\n');
    print_steps(history);
    print_rest(history);
}
