/* hvx_invokes.csv: a line for each run of samples above 1 HVX MPPS that ends within the capture. */
#ifndef SDK_HVX_INVOKES_H
#define SDK_HVX_INVOKES_H

#include "sample_file.h"

enum { HVX_TOTALS = 6 };

struct hvx_invokes {
    struct dc_writer *writer; /* NULL if HVX packets were never watched */
    int columns[HVX_TOTALS], timestamp_column, duration_column;
    bool is_running;
    uint64_t first_ticks, last_ticks;
    double totals[HVX_TOTALS];
};

void hvx_invokes_open(struct hvx_invokes *invokes, struct dc_error *error, const char *folder,
                      const struct sample_tables *tables);
void hvx_invokes_add(struct hvx_invokes *invokes, const struct sample *sample);
/* Ends the run, if there is one, at a sample that is not trusted. */
void hvx_invokes_interrupt(struct hvx_invokes *invokes);

#endif
