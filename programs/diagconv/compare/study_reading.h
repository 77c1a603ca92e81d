/* Fills a study from the operands of a command. Each is a log, or a folder or archive of runs. */
#ifndef DC_STUDY_READING_H
#define DC_STUDY_READING_H

#include "command.h"
#include "compare_page.h"
#include "study.h"

/* Tells its failure, and then returns false. Unless `page` is NULL, it opens that, and also writes
 * the first run of each side to it. */
bool dc_study_read(struct dc_study *study, const struct dc_call *call, const struct dc_job *job,
                   struct dc_page *page);

#endif
