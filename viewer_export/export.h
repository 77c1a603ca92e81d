/* The exporters that --to chooses from. */
#ifndef DC_EXPORT_H
#define DC_EXPORT_H

#include "model.h"

struct dc_export_settings {
    const char *folder; /* must outlive the sink */
    enum dc_axis axis;
};

struct dc_exporter {
    const char *name;
    const char *files; /* for --help */
    bool is_default;
    /* Returns NULL on failure. */
    struct dc_sink *(*open)(struct dc_error *, struct dc_export_settings);
};

/* Ended by one with no name. */
extern const struct dc_exporter dc_exporters[];

#endif
