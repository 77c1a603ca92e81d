/* Chooses how many rows of each section fit on one screen, and prints the summary with those. */
#ifndef DC_FITTING_H
#define DC_FITTING_H

#include "section.h"

/* How many log packets there are, and how many of them gave a row of a table. */
struct dc_decoded_share {
    uint64_t packets, decoded;
};

/* `sections` has one for each table of the model. That of a table with no place in it is zeroed. */
void dc_print_summary(const struct dc_model *model, const struct dc_section *sections,
                      struct dc_decoded_share share);

#endif
