/* The page of `trend`: the steps, and a plot for each series. It has no script, so that it also
 * shows where a CI server forbids them. */
#include "result_file.h"
#include "trend_output.h"

#include <math.h>

enum { MOST_PLOTS = 200, MOST_LABEL_BYTES = 22 };
enum { WIDTH = 560, HEIGHT = 220, LEFT = 76, RIGHT = 548, TOP = 24, BOTTOM = 190 };

static const char head[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<title>Trend</title>\n<style>\n"
    ":root{color-scheme:light dark;--page:#f6f7f9;--card:#fff;--text:#1f2630;--soft:#5b6675;\n"
    " --line:#dde1e7;--changed:#2f6bb5;--worse:#c22b2b;--better:#1d7a46}\n"
    "@media(prefers-color-scheme:dark){:root{--page:#14171c;--card:#1d2128;--text:#e4e8ee;\n"
    " --soft:#9aa5b4;--line:#343b46;--changed:#74a9ec;--worse:#f07a7a;--better:#5fc68c}}\n"
    "body{max-width:1600px;margin:auto;padding:20px;background:var(--page);color:var(--text);\n"
    " font:14px/1.45 system-ui,sans-serif;overflow-wrap:anywhere}\n"
    "h1,h2,p{margin:0 0 4px} h2{font-size:16px} .soft{color:var(--soft);font-weight:400}\n"
    "section{margin-top:16px;padding:16px;background:var(--card);border:1px solid var(--line);\n"
    " border-radius:8px;overflow-x:auto}\n"
    ".plots{display:grid;grid-template-columns:repeat(auto-fill,minmax(min(460px,100%),1fr));\n"
    " gap:0 16px}\n"
    "table{border-collapse:collapse;overflow-wrap:normal}\n"
    "th,td{padding:3px 20px 3px 0;text-align:left} th{border-bottom:1px solid var(--line)}\n"
    ".whole{display:inline-block;min-width:10ch;text-align:right} b .whole{min-width:5ch}\n"
    "th.figure{text-align:center} td{font-variant-numeric:tabular-nums}\n"
    "td:not(:nth-child(2),:nth-child(3)){white-space:nowrap}\n"
    ".worse{color:var(--worse)} .better{color:var(--better)} .changed{color:var(--changed)}\n"
    "svg{width:100%;min-width:320px;font-size:13px;color:var(--soft)} text{fill:currentColor}\n"
    "@media(max-width:520px){svg{font-size:18px} "
    "td:nth-child(3){overflow-wrap:anywhere;min-width:16ch}}\n"
    ".grid{stroke:var(--line)} .step line{stroke:currentColor;stroke-dasharray:4 3}\n"
    ".step text{font-size:13px;font-weight:600} .level{stroke:var(--soft);stroke-width:1.5}\n"
    "circle,.runs{fill:var(--changed);stroke:var(--changed)}\n"
    "circle.odd{fill:var(--card);stroke-width:1.5}\n"
    "</style>\n<h1>Trend</h1>\n";

struct plot {
    struct dc_writer *writer;
    const struct dc_history *history;
    const struct dc_build_series *series;
    double low, high;
};

/* Each % of the markup stands for the next text, which is escaped. */
static void write_markup(struct dc_writer *writer, const char *markup, const char *const *texts)
{
    for (; *markup; markup++) {
        if (*markup == '%')
            dc_write_raw_as_xml(writer, *texts++);
        else
            dc_write_char(writer, *markup);
    }
}
#define WRITE(writer, markup, ...) write_markup(writer, markup, (const char *const[]){__VA_ARGS__})

static double x_of(const struct plot *plot, double build)
{
    return LEFT + (RIGHT - LEFT) * (build + 0.5) / (double)plot->history->study->side_count;
}

static double y_of(const struct plot *plot, double value)
{
    return BOTTOM - (BOTTOM - TOP) * (value - plot->low) / (plot->high - plot->low);
}

/* The axis spans at least a fifth of the figure, so that a little noise does not look like much. */
static void choose_range(struct plot *plot)
{
    double least = NAN;
    double most = NAN;
    for (size_t build = 0; build < plot->history->study->side_count; build++) {
        least = fmin(least, plot->series->builds[build].least);
        most = fmax(most, plot->series->builds[build].most);
    }
    double middle = (least + most) / 2;
    double reach = fmax(0.58 * (most - least), fabs(middle) / 10);
    reach = reach > 0 ? reach : 1;
    plot->low = least >= 0 ? fmax(0, middle - reach) : middle - reach;
    plot->high = middle + reach;
}

static void write_value_axis(const struct plot *plot)
{
    double rough = (plot->high - plot->low) / 5;
    double power = pow(10, floor(log10(rough)));
    double spacing = power * (rough > 2 * power ? 5 : 2);
    spacing *= rough > 5 * power ? 2 : 1;
    double first = ceil(plot->low / spacing);
    for (int tick = 0; (first + tick) * spacing <= plot->high; tick++) {
        double value = (first + tick) * spacing;
        double y = y_of(plot, value);
        dc_write_format(plot->writer,
                        "<path class=\"grid\" d=\"M%d %.1fH%d\"/><text x=\"%d\" y=\"%.1f\" "
                        "text-anchor=\"end\">",
                        LEFT, y, RIGHT, LEFT - 6, y + 4);
        WRITE(plot->writer, "%</text>\n",
              dc_spell_amount(value, strcmp(plot->series->of.unit, "s") ? "" : "s").text);
    }
}

/* The end of a path is what tells builds apart. */
static struct dc_path short_name(const struct plot *plot, size_t build)
{
    const char *name = plot->history->study->sides[build].operand;
    if (strlen(name) <= MOST_LABEL_BYTES)
        return dc_path("%s", name);
    const char *end = name + strlen(name) - MOST_LABEL_BYTES;
    while (((unsigned char)*end & 0xC0) == 0x80)
        end++;
    return dc_path("\u2026%s", end);
}

static void write_build_axis(const struct plot *plot)
{
    dc_write_format(plot->writer, "<text x=\"%d\" y=\"%d\">", LEFT, HEIGHT - 10);
    WRITE(plot->writer, "%</text>", short_name(plot, 0).text);
    dc_write_format(plot->writer, "<text x=\"%d\" y=\"%d\" text-anchor=\"end\">", RIGHT,
                    HEIGHT - 10);
    WRITE(plot->writer, "%</text>\n", short_name(plot, plot->history->study->side_count - 1).text);
}

static void write_step(const struct plot *plot, const struct dc_lasting_step *step)
{
    double x = x_of(plot, (double)step->build - 0.5);
    bool is_alone = plot->series->step_count == 1;
    const char *anchor = x < 0.5 * WIDTH ? "start" : "end";
    dc_write_format(plot->writer,
                    "<g class=\"step %s\"><line x1=\"%.1f\" x2=\"%.1f\" y1=\"%d\" y2=\"%d\"/>",
                    dc_step_direction(step), x, x, TOP - 4, BOTTOM);
    dc_write_format(plot->writer, "<text x=\"%.1f\" y=\"%d\" text-anchor=\"%s\">", x, TOP - 9,
                    is_alone ? anchor : "middle");
    WRITE(plot->writer, "%%%</text></g>\n", dc_spell_step(step).text, is_alone ? " at " : "",
          is_alone ? short_name(plot, step->build).text : "");
}

static void write_build(const struct plot *plot, size_t build)
{
    struct dc_writer *writer = plot->writer;
    const struct dc_estimate *figure = &plot->series->builds[build];
    bool is_odd = dc_is_odd_build(plot->series, build);
    double x = x_of(plot, (double)build);
    if (!is_odd)
        dc_write_format(writer, "<path class=\"level\" d=\"M%.1f %.1fH%.1f\"/>",
                        x_of(plot, (double)build - 0.5), y_of(plot, plot->series->levels[build]),
                        x_of(plot, (double)build + 0.5));
    if (figure->runs > 1)
        dc_write_format(writer, "<path class=\"runs\" d=\"M%.1f %.1fV%.1f\"/>", x,
                        y_of(plot, figure->least), y_of(plot, figure->most));
    dc_write_format(writer, "<circle%s cx=\"%.1f\" cy=\"%.1f\" r=\"%.1f\">",
                    is_odd ? " class=\"odd\"" : "", x, y_of(plot, figure->centre),
                    is_odd ? 3.5 : fmax(1, fmin(3.5, (x_of(plot, 1) - x_of(plot, 0)) / 2)));
    WRITE(writer, "<title>%: %</title></circle>\n", plot->history->study->sides[build].operand,
          dc_spell_amount(figure->centre, plot->series->of.unit).text);
}

static void write_plot(void *context, const struct dc_build_series *series)
{
    struct plot *plot = context;
    plot->series = series;
    choose_range(plot);
    const char *subject = series->subject->title;
    const char *measure = series->of.title;
    bool names_unit = series->of.unit[0] && strcmp(series->of.unit, "s") != 0 &&
                      !strstr(measure, series->of.unit);
    WRITE(plot->writer,
          "<section><h2>% <span class=\"soft\">%%%</span></h2>\n<svg role=\"img\" aria-label=\"% "
          "by build\" ",
          subject, measure, names_unit ? ", in " : "", names_unit ? series->of.unit : "", subject);
    dc_write_format(plot->writer, "viewBox=\"0 0 %d %d\">\n", WIDTH, HEIGHT);
    write_value_axis(plot);
    write_build_axis(plot);
    for (size_t index = 0; index < series->step_count; index++)
        write_step(plot, &plot->history->steps[series->first_step + index]);
    for (size_t build = 0; build < plot->history->study->side_count; build++) {
        if (series->builds[build].runs)
            write_build(plot, build);
    }
    dc_write_text(plot->writer, "</svg></section>\n");
}

/* The whole part has a fixed width, so that the decimal points of a column line up. */
static void write_figure(struct dc_writer *writer, const char *figure)
{
    int whole = (int)strspn(figure, "+-0123456789");
    WRITE(writer, "<span class=\"whole\">%</span>%", dc_path("%.*s", whole, figure).text,
          figure + whole);
}

static void write_steps(struct dc_writer *writer, const struct dc_history *history)
{
    if (!history->step_count) {
        dc_write_text(writer, "<section><h2>There is no lasting step</h2></section>\n");
        return;
    }
    dc_write_text(writer,
                  "<section><h2>Lasting steps</h2><table>\n<tr><th>change<th>of<th>began "
                  "at<th>measure<th class=\"figure\">from<th class=\"figure\">to<th>verdict\n");
    for (int is_regression = 1; is_regression >= 0; is_regression--) {
        for (const struct dc_lasting_step *step = history->steps;
             step < history->steps + history->step_count; step++) {
            const struct dc_build_series *series = step->series;
            if (step->is_regression != is_regression)
                continue;
            WRITE(writer, "<tr><td class=\"%\"><b>", dc_step_direction(step));
            write_figure(writer, dc_spell_step(step).text);
            WRITE(writer, "</b><td>% %<td>%<td>%<td>", dc_kind_in_words(series->subject).text,
                  series->subject->title, history->study->sides[step->build].operand,
                  series->of.title);
            write_figure(writer, dc_spell_amount(step->from, series->of.unit).text);
            dc_write_text(writer, "<td>");
            write_figure(writer, dc_spell_amount(step->to, series->of.unit).text);
            WRITE(writer, "<td>%\n", is_regression ? "regression" : dc_step_direction(step));
        }
    }
    dc_write_text(writer, "</table></section>\n");
}

/* The checks that failed or could not be decided come first, and then the odd last builds. */
static void write_verdicts(struct dc_writer *writer, const struct dc_history *history)
{
    const struct dc_verdicts *verdicts = &history->verdicts;
    const size_t *counts = verdicts->counts;
    dc_write_text(writer, "<section><h2>");
    if (counts[DC_NOT_ASKED] == verdicts->count)
        dc_write_text(writer, "No limit or budget applies</h2>\n");
    else
        dc_write_format(writer, "Checks: %zu failed, %zu undecided, %zu passed</h2>\n",
                        counts[DC_BROKEN], counts[DC_UNDECIDED], counts[DC_KEPT]);
    for (size_t index = 0; index < verdicts->count; index++) {
        const struct dc_verdict_line *line = &verdicts->lines[index];
        const struct dc_row_figures *subject = &history->study->subjects[line->check->subject];
        if (line->ruling >= DC_KEPT)
            continue;
        struct dc_verdict_line titled = *line;
        titled.of.name = line->of.title;
        WRITE(writer, "<p><b class=\"worse\">%: % %</b>: %</p>\n", dc_ruling_name(line->ruling),
              dc_kind_in_words(subject).text, subject->title, dc_spell_verdict(&titled).text);
    }
    for (size_t index = 0; index < history->series_count; index++) {
        const struct dc_build_series *series = &history->series[index];
        if (series->can_gate && dc_is_odd_build(series, history->study->side_count - 1))
            WRITE(writer, "<p>The last build is odd for % %: %.</p>\n",
                  dc_kind_in_words(series->subject).text, series->subject->title, series->of.title);
    }
    dc_write_text(writer, "</section>\n");
}

static void write_note(struct dc_writer *writer, const char *sentence)
{
    WRITE(writer, "<p class=\"worse\">%</p>\n", sentence);
}

void dc_write_trend_page(struct dc_writer *writer, const void *content)
{
    const struct dc_history *history = content;
    const struct dc_study *study = history->study;
    dc_write_text(writer, head);
    dc_write_format(writer, "<p>%zu build%s, ", study->side_count, DC_PLURAL(study->side_count));
    WRITE(writer, "from % to %.</p>\n", study->sides[0].operand,
          study->sides[study->side_count - 1].operand);
    dc_write_text(writer, "<p class=\"soft\">A dot is a build, its bar the range of its runs, and "
                          "the grey line its lasting "
                          "level. A hollow dot is an odd build, which is no step. Point at a dot "
                          "for its figure.</p>\n");
    if (history->verdicts.caveat)
        write_note(writer, history->verdicts.caveat);
    dc_for_each_mishap(study, write_note, writer);
    write_verdicts(writer, history);
    write_steps(writer, history);
    dc_write_text(writer, "<div class=\"plots\">\n");
    dc_for_main_series(history, MOST_PLOTS, write_plot, &(struct plot){writer, history});
    dc_write_text(writer, "</div>\n");
    if (history->series_count > MOST_PLOTS)
        dc_write_format(writer, "<p>%zu further series are not plotted. --json has them.</p>\n",
                        history->series_count - MOST_PLOTS);
    dc_write_text(writer, "</html>\n");
}
