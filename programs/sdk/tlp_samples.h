/* SysMontlp_rawdata.csv: a line for each sample, with four columns for each thread. */
#ifndef SDK_TLP_SAMPLES_H
#define SDK_TLP_SAMPLES_H

#include "row.h"
#include "writer.h"

enum { TLP_FIGURES = 4 };

struct tlp_samples {
    struct dc_writer *writer;
    struct tlp_thread {
        uint64_t id;
        bool has_figures; /* in the line that is open */
        double figures[TLP_FIGURES];
    } * threads;
    uint32_t *by_id; /* places in `threads`; NULL until the headings are whole */
    size_t count, capacity, latest;
    int id_column, timestamp_column, figure_columns[TLP_FIGURES];

    /* The lines from `open_line` on wait for the figures of their threads. */
    struct tlp_line {
        uint64_t timestamp, pcycles;
        double ms, clock_mhz;
    } lines[DC_MAX_ARRAY_ROWS];
    size_t open_line, line_count;
};

void tlp_samples_open(struct tlp_samples *file, struct dc_error *error, const char *folder);
/* These take the rows of `threads`, and then in turn some rows of `core_samples` and the rows of
 * `thread_samples` that belong to them. */
void tlp_samples_add_thread(struct tlp_samples *file, struct dc_row thread);
void tlp_samples_bind(struct tlp_samples *file, const struct dc_table *thread_samples);
void tlp_samples_add_lines(struct tlp_samples *file, const struct dc_columns *core_samples);
void tlp_samples_add_figures(struct tlp_samples *file, const struct dc_columns *thread_samples);
/* Takes one that is not open. */
void tlp_samples_close(struct tlp_samples *file);

#endif
