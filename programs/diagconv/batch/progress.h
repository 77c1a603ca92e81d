/* What the user sees of a batch: a bar on a terminal, lines, and a closing summary. */
#ifndef DC_PROGRESS_H
#define DC_PROGRESS_H

#include "candidate.h"

struct dc_progress {
    const struct dc_batch_order *batch;
    uint64_t total_bytes;   /* of the files on disk */
    uint64_t skipped_bytes; /* of those that needed no work */
    uint64_t inputs, counts[DC_STATUS_COUNT], unchanged;
    enum dc_exit status;
    double started_s, shown_s;
    bool has_bar, is_bar_drawn;
};

void dc_progress_start(struct dc_progress *progress, const struct dc_batch_order *batch);
void dc_progress_tell(struct dc_progress *progress, const struct dc_candidate *candidate,
                      const struct dc_verdict *verdict);
/* For an archive that is unchanged, with these counts of its inputs. */
void dc_progress_skip(struct dc_progress *progress, const struct dc_candidate *archive,
                      const uint64_t *counts);
/* Shows how far it is, if that is due. `read_bytes` are of the files that need work. */
void dc_progress_show(struct dc_progress *progress, uint64_t read_bytes);
void dc_progress_hide(struct dc_progress *progress);
void dc_progress_sum_up(const struct dc_progress *progress, const char *ending);

#endif
