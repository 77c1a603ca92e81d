/* The report: a page that holds every row of a run, and that needs no network.
 *
 * Each table is cut into tiles of some thousand rows (page_table.h, tile.h). Above these stands a
 * pyramid of ever coarser tiles (pyramid.h), so that any view needs only a few of them. The page
 * holds as many tiles as fit, and the others go into a folder beside it (tile_store.h). The script
 * that draws them is in page/, where data.d.ts describes the JSON that this code writes. */
#ifndef DC_REPORT_H
#define DC_REPORT_H

#include "sink.h"
#include "writer.h"

struct dc_report_settings {
    enum dc_axis axis;
    const char *lane_names; /* to show at first, with commas between; NULL for the busiest */
    unsigned runs;          /* that share the page, and so its size */
    const char *index_link; /* may be NULL */
    /* Tiles that the page has no room for go into `folder`/`tile_folder`. If `tile_folder` is
     * NULL, they are left out. */
    const char *folder, *tile_folder;
    bool lists_files; /* of the tables, which stand beside the page */
};

/* The page is these around its data: a JSON object with "runs", and perhaps "comparison". */
void dc_report_write_head(struct dc_writer *writer);
void dc_report_write_foot(struct dc_writer *writer);

/* A sink that writes one of the runs, and leaves the writer open. These return NULL on failure. */
struct dc_sink *dc_report_run_sink(struct dc_writer *writer, struct dc_report_settings settings);
/* A sink that writes a whole page. */
struct dc_sink *dc_report_page_sink(struct dc_error *error, const char *folder, const char *name,
                                    struct dc_report_settings settings);

#endif
