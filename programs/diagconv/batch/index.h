/* The tables over all inputs of an output folder, made from its state alone. */
#ifndef DC_INDEX_H
#define DC_INDEX_H

#include "model.h"
#include "state.h"

struct dc_index_counts {
    uint64_t inputs;
    uint64_t left_out; /* those with an output that is in no total */
};

/* `add_sinks` must write the files of `dc_index_files`. */
struct dc_index_counts dc_index_write(const struct dc_state *state, struct dc_error *error,
                                      void (*add_sinks)(struct dc_model *, const char *folder));

#endif
