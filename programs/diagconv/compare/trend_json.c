#include "difference.h"
#include "manifest.h"
#include "sheet/words.h"
#include "study_json.h"
#include "trend_output.h"

static json_t *figure_json(const struct dc_build_series *series)
{
    json_t *object = dc_subject_json(series->subject);
    json_object_update_new(object,
                           json_pack("{ss ss ss}", "measure", series->of.name, "unit",
                                     series->of.unit, "worse", dc_worse_name(series->of.worse)));
    return object;
}

static json_t *step_json(const void *content, size_t index)
{
    const struct dc_history *history = content;
    const struct dc_lasting_step *step = &history->steps[index];
    json_t *object = figure_json(step->series);
    json_object_update_new(
        object, json_pack("{so so so so ss sb}", "build",
                          dc_json_text(history->study->sides[step->build].operand), "from",
                          dc_json_number(step->from), "to", dc_json_number(step->to),
                          "change_percent", dc_json_number(step->percent), "direction",
                          dc_step_direction(step), "regression", step->is_regression));
    return object;
}

static json_t *series_json(const void *content, size_t index)
{
    const struct dc_history *history = content;
    const struct dc_build_series *series = &history->series[index];
    json_t *values = json_array();
    json_t *spreads = json_array();
    json_t *levels = json_array();
    for (size_t build = 0; build < history->study->side_count; build++) {
        json_array_append_new(values, dc_json_number(series->builds[build].centre));
        json_array_append_new(
            spreads, dc_json_number(dc_spread_percent(&series->builds[build], series->of.unit)));
        json_array_append_new(levels, dc_json_number(series->levels[build]));
    }
    json_t *object = figure_json(series);
    json_object_update_new(object, json_pack("{so so so}", "values", values, "spreads_percent",
                                             spreads, "levels", levels));
    return object;
}

static json_t *verdict_json(const void *content, size_t index)
{
    const struct dc_history *history = content;
    const struct dc_verdict_line *line = &history->verdicts.lines[index];
    json_t *object = dc_subject_json(&history->study->subjects[line->check->subject]);
    json_object_update_new(object, json_pack("{ss?}", "measure", line->of.name));
    json_object_update_new(object, dc_check_json(line->check, line->ruling, line->reason));
    return object;
}

void dc_print_trend_json(const struct dc_history *history, const struct dc_call *call)
{
    const struct dc_json_list lists[] = {
        {"steps", history->step_count, step_json},
        {"series", history->series_count, series_json},
        {"verdicts", history->verdicts.count, verdict_json},
    };
    dc_print_json(json_pack("{so sI so}", "fail_above_percent",
                            dc_json_number(call->fail_above_percent), "regressions",
                            (json_int_t)history->verdicts.counts[DC_BROKEN], "builds",
                            dc_sides_json(history->study)),
                  lists, DC_COUNT(lists), history);
}
