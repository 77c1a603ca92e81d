#include "printed_table.h"

#include "path.h"
#include "table_file.h"

/* Refuses a table that would come only at the end, and tells of one that has not come yet. */
struct follow_check {
    struct dc_sink sink;
    struct dc_model *model;
    const struct dc_job *job;
    const char *name;
    unsigned looks; /* at the input so far */
    bool is_settled;
};

static bool check_table(struct dc_sink *sink, const struct dc_table *table)
{
    struct follow_check *self = (struct follow_check *)sink;
    if (!dc_is_table(table, self->name))
        return false;
    self->is_settled = true;
    if (!dc_declared(table)->can_be_followed)
        dc_fail(&self->model->error, "the table %s needs the whole log, so leave out --follow",
                table->name);
    return false;
}

static void tell_if_missing(struct dc_sink *sink)
{
    struct follow_check *self = (struct follow_check *)sink;
    enum { LOOKS_BEFORE_TELLING = 20 }; /* about a second of waiting */
    if (!self->is_settled && ++self->looks == LOOKS_BEFORE_TELLING)
        self->job->advise(self->model->input,
                          dc_path("it has no table \"%s\" so far", self->name).text);
}

static struct dc_sink *follow_check(struct dc_model *model, const struct dc_job *job,
                                    const char *name)
{
    struct follow_check *self = dc_allocate(&model->error, sizeof *self);
    if (self)
        *self = (struct follow_check){{check_table, .flush = tell_if_missing}, model, job, name};
    return (struct dc_sink *)self;
}

void dc_print_table(struct dc_model *model, const struct dc_job *job)
{
    const char *name = job->output.arguments.items[0];
    dc_model_add_sink(model, dc_table_output_sink(&model->error, &dc_csv_syntax, name));
    if (job->follows)
        dc_model_add_sink(model, follow_check(model, job, name));
}
