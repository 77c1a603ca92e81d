/* Takes one plugin through a conversion with no input, so that its faults and its tables show. */
#ifndef DC_PLUGIN_CHECK_H
#define DC_PLUGIN_CHECK_H

#include "model.h"

/* An analysis or an exporter is offered a small table of each kind, whose names start with
 * DC_TRIAL_PREFIX. An exporter needs the model to have an output folder. */
bool dc_check_plugin(const struct dc_plugin *plugin, struct dc_model *model);

#define DC_TRIAL_PREFIX "trial_"

#endif
