/* `summary --rules`: checks the budgets of one run after the other. */
#ifndef DC_BUDGETS_H
#define DC_BUDGETS_H

#include "command.h"
#include "manifest.h"
#include "study.h"

struct dc_budgets {
    const struct dc_call *call;
    struct dc_study study; /* of the one run that is being checked */
    struct dc_map overruns;
};

enum { DC_BUDGET_SINKS = 2 };

/* Whether the flags make sense for this many runs. Tells why not. */
bool dc_budgets_can_judge(const struct dc_call *call, size_t run_count);
/* Reads the rules, and adds what they need to the selection. Tells its failure, and then returns
 * false. It must be closed even so. */
bool dc_budgets_open(struct dc_budgets *budgets, const struct dc_call *call,
                     struct dc_selection *selection);
/* Starts on a run, and makes the sinks that it must be fed to. */
void dc_budgets_watch(struct dc_budgets *budgets, struct dc_model *model,
                      struct dc_sink *sinks[DC_BUDGET_SINKS]);
/* Once the run is fed: prints the verdicts and the spans over budget, writes --junit and
 * --markdown, and returns the exit status. With `json`, the verdicts become its member "budgets",
 * and are not printed. */
enum dc_exit dc_budgets_conclude(struct dc_budgets *budgets, json_t *json);
/* Also takes a zeroed one. */
void dc_budgets_close(struct dc_budgets *budgets);

#endif
