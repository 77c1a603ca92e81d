/* The report of two runs, which are written into one file in turn. */
#ifndef DC_COMPARE_PAGE_H
#define DC_COMPARE_PAGE_H

#include "command.h"
#include "writer.h"

#include <jansson.h>

/* Starts zeroed. */
struct dc_page {
    struct dc_error error;
    const char *path;
    struct dc_staging staging;
    struct dc_writer *writer; /* NULL if no page is asked for */
    char *tile_folder;        /* its name, beside the page */
    enum dc_axis axis;
};

/* These two tell their failure, and then return false. */
bool dc_page_open(struct dc_page *page, const struct dc_call *call);
/* Sorts the comparison's changes, the worst first, and cuts them down to what fits. */
bool dc_page_finish(struct dc_page *page, json_t *comparison);
/* A sink that writes a run into the page. Its failure goes to the page's error. */
struct dc_sink *dc_page_run_sink(struct dc_page *page);
void dc_page_close(struct dc_page *page);

#endif
