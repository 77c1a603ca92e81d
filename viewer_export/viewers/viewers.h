/* The exporters for other programs' formats. Each returns NULL on failure. */
#ifndef DC_VIEWERS_H
#define DC_VIEWERS_H

#include "export.h"

struct dc_sink *dc_perfetto_sink(struct dc_error *error, struct dc_export_settings settings);
struct dc_sink *dc_paje_sink(struct dc_error *error, struct dc_export_settings settings);
struct dc_sink *dc_mspdi_sink(struct dc_error *error, struct dc_export_settings settings);

#endif
