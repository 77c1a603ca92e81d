/* Flows, as arrows from one thread to another.
 *
 * Viewers draw an arrow only between two slices, and a flow may start or end outside every span. So
 * each end is an instant of its own, which also shows the flow's figures. The ends are held back
 * until the spans are written, and then go onto the threads that have the titles of their lanes. */
#ifndef DC_ARROWS_H
#define DC_ARROWS_H

#include "trace_file.h"

struct dc_arrows {
    struct dc_spool *ends;
    struct dc_registry threads; /* a dc_trace_thread on the time axis, by its titles */
    uint64_t count;
    char *item; /* room to put one item of the spool together */
};

void dc_arrows_open(struct dc_arrows *arrows, struct dc_error *error, struct dc_host *host);
/* Moves `time_origin`, which is as dc_sortable has it, back to the flow if that is earlier. */
void dc_arrows_add(struct dc_arrows *arrows, const struct dc_table *table,
                   const struct dc_cell *row, uint64_t *time_origin);
/* Offers a thread of spans on the time axis for arrows to start and end on. */
void dc_arrows_offer_thread(struct dc_arrows *arrows, const struct dc_titles *titles,
                            struct dc_trace_thread thread);
void dc_arrows_write(struct dc_arrows *arrows, struct dc_trace_file *file, uint64_t time_origin);
void dc_arrows_close(struct dc_arrows *arrows);

#endif
