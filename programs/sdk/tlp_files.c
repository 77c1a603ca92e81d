/* The two CSV files of a TLP capture. The decoder emits its tables in the order that they need. */
#include "sinks.h"
#include "spelling.h"
#include "syntax.h"
#include "tlp_samples.h"

#include <inttypes.h>
#include <stdlib.h>

struct tlp_files {
    struct dc_sink sink;
    struct dc_error *error;
    const char *folder;
    const struct dc_table *thread_samples;
    struct tlp_samples samples;
    struct dc_writer *summary;
    bool has_processes;
};

static bool open_table(struct dc_sink *sink, const struct dc_table *table)
{
    struct tlp_files *self = (struct tlp_files *)sink;
    if (dc_is_table(table, "threads")) {
        tlp_samples_open(&self->samples, self->error, self->folder);
        self->summary = dc_writer_create(self->error, self->folder, "SysMontlp_summary_report.csv");
    }
    if (!self->summary || self->error->failed)
        return false;
    if (dc_is_table(table, "thread_samples")) {
        self->thread_samples = table;
        tlp_samples_bind(&self->samples, table);
    }
    return !dc_is_table(table, "activity");
}

static void write_duration(struct dc_writer *summary, struct dc_row row)
{
    write_decimal(summary, " Test Duration(Sec) , ", dc_number_named(row, "duration_s"), 2);
    dc_write_text(summary, " \n Thread Summary \n Thread Name , Avg MCPS , Avg MPPS , Avg CPP , "
                           "AVG Time(us) , MAX Time(us) \n");
}

static void write_rates(struct dc_writer *summary, struct dc_row row)
{
    write_decimal(summary, ",", dc_number_named(row, "mcps"), 2);
    write_decimal(summary, ",", dc_number_named(row, "mpps"), 2);
}

static void write_thread(struct dc_writer *summary, struct dc_row row)
{
    struct dc_cell name = dc_cell_named(row, "thread_name");
    dc_write_csv_text(summary, name.as.text, name.length);
    write_rates(summary, row);
    write_decimal(summary, ",", dc_number_named(row, "cpp"), 2);
    write_decimal(summary, ",", dc_number_named(row, "mean_active_s") * 1e6, 2);
    write_decimal(summary, ",", dc_number_named(row, "max_active_s") * 1e6, 3);
    dc_write_char(summary, '\n');
}

static void write_process(struct tlp_files *self, struct dc_row row)
{
    if (!self->has_processes)
        dc_write_text(self->summary,
                      "\n\n\n StaticPDs Summary \n StaticPD , Avg MCPS , Avg MPPS \n");
    self->has_processes = true;
    struct dc_cell name = dc_cell_named(row, "process_name");
    name = name.present ? name : dc_text("PID");
    dc_write_format(self->summary, "%" PRIu64 " - ", dc_cell_named(row, "process").as.u);
    dc_write(self->summary, name.as.text, name.length);
    write_rates(self->summary, row);
    dc_write_char(self->summary, '\n');
}

static void take_summary(struct tlp_files *self, struct dc_row row)
{
    const struct dc_table *table = row.table;
    if (dc_is_table(table, "threads"))
        tlp_samples_add_thread(&self->samples, row);
    else if (dc_is_table(table, "time_summary"))
        write_duration(self->summary, row);
    else if (dc_is_table(table, "thread_summary"))
        write_thread(self->summary, row);
    else if (dc_is_table(table, "process_summary"))
        write_process(self, row);
}

static void take_batch(struct dc_sink *sink, const struct dc_row_batch *batch)
{
    struct tlp_files *self = (struct tlp_files *)sink;
    struct dc_cell cells[DC_MAX_COLUMNS];
    for (size_t index = 0; index < batch->part_count && !self->error->failed; index++) {
        const struct dc_columns *part = batch->parts[index];
        if (part->table == self->thread_samples)
            tlp_samples_add_figures(&self->samples, part);
        else if (dc_is_table(part->table, "core_samples"))
            tlp_samples_add_lines(&self->samples, part);
        for (size_t row = 0; part->table->kind == DC_SUMMARY && row < part->row_count; row++)
            take_summary(self, (struct dc_row){part->table, dc_read_row(cells, part, row)});
    }
}

static void finish(struct dc_sink *sink, const struct dc_overview *overview)
{
    struct tlp_files *self = (struct tlp_files *)sink;
    (void)overview;
    tlp_samples_close(&self->samples);
    if (self->summary)
        dc_write_text(self->summary, "\n\n\n\n\n");
    dc_writer_close(self->summary);
    self->summary = NULL;
}

static void free_sink(struct dc_sink *sink)
{
    finish(sink, NULL);
    free(sink);
}

struct dc_sink *tlp_files_sink(struct dc_error *error, const char *folder)
{
    struct tlp_files *self = dc_allocate(error, sizeof *self);
    if (self)
        *self = (struct tlp_files){
            {open_table, NULL, finish, free_sink, .take_batch = take_batch}, error, folder};
    return (struct dc_sink *)self;
}
