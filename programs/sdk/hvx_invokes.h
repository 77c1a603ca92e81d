/* hvx_invokes.csv: a line for each run of samples above 1 HVX MPPS that ends within the capture. */
#ifndef SDK_HVX_INVOKES_H
#define SDK_HVX_INVOKES_H

#include "sample_file.h"

enum { HVX_TOTALS = 6 };

struct hvx_invokes {
    struct dc_writer *writer; /* NULL if HVX packets were never watched */
    const struct held_column *sources[HVX_TOTALS], *timestamps, *durations;
    bool is_running;
    uint64_t first_ticks, last_ticks;
    double totals[HVX_TOTALS];
};

void hvx_invokes_open(struct hvx_invokes *invokes, struct dc_error *error, const char *folder,
                      struct sample_block *block);
void hvx_invokes_add(struct hvx_invokes *invokes, const struct sample_block *block);

#endif
