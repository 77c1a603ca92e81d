/* The events and metrics of one core: from catalog.csv, which is built in, and the user's file. */
#ifndef DC_CATALOG_H
#define DC_CATALOG_H

#include "formula.h"

#include <diagconv/plugin.h>

enum { DC_MAX_METRICS = 512 };

/* For the options of each plugin that loads a catalog. */
#define DC_METRICS_OPTION                                                                          \
    {                                                                                              \
        "metrics", "a CSV of further events, metrics or cores (default: $DIAGCONV_METRICS)"        \
    }

struct dc_definition {
    char *name, *unit, *description; /* NULL if it is not defined */
};

struct dc_metric {
    struct dc_definition is;
    char *formula_text;
    struct dc_formula formula;
    enum dc_worse worse;
    char *plot_group; /* may be NULL */
    bool is_headline;
    bool is_gated; /* --fail-above judges it */
};

struct dc_catalog {
    struct dc_host *host;
    uint8_t core; /* 0x68 for V68, or 0 */
    bool knows_core;
    bool is_assumed; /* the built-in catalog only takes the core to be like an earlier one */
    struct dc_definition events[DC_PMU_EVENTS];
    struct dc_metric *metrics[DC_MAX_METRICS];
    size_t metric_count;
};

/* The catalog must be zeroed. A header of zeros gives what is common to all cores. */
void dc_catalog_load(struct dc_catalog *catalog, struct dc_host *host,
                     const struct dc_sysmon_header *header);
void dc_catalog_free(struct dc_catalog *catalog);

#endif
