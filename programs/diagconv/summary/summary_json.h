/* The summary for programs: the rows that the screen chooses from, whole and not rounded. */
#ifndef DC_SUMMARY_JSON_H
#define DC_SUMMARY_JSON_H

#include "fitting.h"
#include "manifest.h"

/* Takes what dc_print_summary takes. Returns NULL on failure. */
json_t *dc_summary_json(struct dc_model *model, const struct dc_section *sections,
                        struct dc_decoded_share share);

#endif
