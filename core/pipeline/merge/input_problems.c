#include "input_problems.h"

#include <stdlib.h>

static void list(struct dc_model *model, const char *input, const struct dc_tally *tally)
{
    model->input_problems[model->input_problem_count++] = (struct dc_input_tally){input, tally};
}

void dc_list_input_problems(struct dc_model *model)
{
    size_t most = model->problems.count;
    for (size_t log = 0; log < model->log_count; log++)
        most += model->logs[log].problems.count;
    free(model->input_problems);
    model->input_problem_count = 0;
    model->input_problems =
        most ? dc_allocate(&model->error, most * sizeof *model->input_problems) : NULL;
    if (!model->input_problems)
        return;
    for (size_t number = 0; number < model->log_count; number++) {
        const struct dc_merged_log *log = &model->logs[number];
        for (size_t index = 0; index < log->problems.count; index++)
            list(model, log->name, &log->problems.tallies[index]);
    }
    for (size_t index = 0; index < model->problems.count; index++) {
        if (!dc_is_problem_of_a_log(model, model->problems.tallies[index].kind))
            list(model, model->input, &model->problems.tallies[index]);
    }
}
