/* SysMontlp_rawdata.csv: a line for each sample, with four columns for each thread. */
#ifndef SDK_TLP_SAMPLES_H
#define SDK_TLP_SAMPLES_H

#include "part_row.h"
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
    int id_column, figure_columns[TLP_FIGURES];
    bool line_is_open;
};

void tlp_samples_open(struct tlp_samples *file, struct dc_error *error, const char *folder);
/* These take the rows of `threads`, then of `core_samples` and `thread_samples` in turn. */
void tlp_samples_add_thread(struct tlp_samples *file, struct dc_row thread);
void tlp_samples_start_line(struct tlp_samples *file, struct dc_row core_sample);
void tlp_samples_bind(struct tlp_samples *file, const struct dc_table *thread_samples);
void tlp_samples_add_figures(struct tlp_samples *file, struct part_row at);
/* Takes one that is not open. */
void tlp_samples_close(struct tlp_samples *file);

#endif
