#include "model.h"

#include "text.h"

#include <stdio.h>
#include <stdlib.h>

/* A sink that the model owns. */
struct dc_added_sink {
    struct dc_connection connection;
    struct dc_added_sink *next;
};

struct dc_sink_group {
    struct dc_sink_queue queue;
    struct dc_stage stage;
    struct dc_error own_error; /* the first group has the model's */
    struct dc_model *model;
    struct dc_sink_group *next;
};

void dc_model_init(struct dc_model *model, const char *input, struct dc_interval window)
{
    *model = (struct dc_model){
        .input = input,
        .window = window,
        .counts_all_tables = true,
        .utc_us = DC_NO_INTERVAL,
        .time_ns = DC_NO_INTERVAL,
    };
    dc_delivery_open(&model->delivery);
    dc_model_open_stage(model, &model->stage, &model->error);
}

void dc_model_open_stage(struct dc_model *model, struct dc_stage *stage, struct dc_error *error)
{
    *stage = (struct dc_stage){error, model->window, &model->delivery,
                               .clocks.placement = model->placement};
}

/* ---- Sinks ---- */

static void offer(struct dc_connection *connection, const struct dc_table *table)
{
    struct dc_declared_table *declared = dc_declared(table);
    struct dc_sink *sink = connection->sink;
    bool is_own = declared->declarer == connection->stage;
    if (is_own || connection->is_finished || connection->stage->error->failed ||
        (table->is_internal && !sink->takes_internal_tables) || !sink->open_table(sink, table))
        return;
    connection->takes[table->index] = declared->table.is_taken = true;
    declared->has_analysis |= dc_is_analysis(connection);
}

void dc_model_connect(struct dc_model *model, struct dc_connection *connection)
{
    size_t count = model->table_count;
    size_t internal_count = model->internal_table_count;
    dc_delivery_connect(&model->delivery, connection);
    for (size_t index = 0; index < count; index++)
        offer(connection, model->tables[index]);
    for (size_t index = 0; index < internal_count; index++)
        offer(connection, model->internal_tables[index]);
}

void dc_model_disconnect(struct dc_model *model, struct dc_connection *connection)
{
    struct dc_connection **link = &model->delivery.connections;
    while (*link && *link != connection)
        link = &(*link)->next;
    if (*link)
        *link = connection->next;
}

static void finish_sinks(struct dc_sink_queue *queue)
{
    const struct dc_model *model = ((struct dc_sink_group *)queue)->model;
    const struct dc_overview overview = dc_model_overview(model);
    for (struct dc_added_sink *each = model->sinks; each; each = each->next) {
        struct dc_sink *sink = each->connection.sink;
        if (each->connection.queue == queue && sink->finish && !queue->stage->error->failed)
            sink->finish(sink, &overview);
    }
}

static struct dc_sink_group *add_sink_group(struct dc_model *model, bool has_own_error)
{
    struct dc_sink_group *group = dc_allocate(&model->error, sizeof *group);
    if (!group)
        return NULL;
    dc_model_open_stage(model, &group->stage, has_own_error ? &group->own_error : &model->error);
    dc_stage_claim_heartbeat(&group->stage);
    dc_sink_queue_open(&group->queue, &model->delivery, &group->stage, finish_sinks);
    group->model = model;
    group->next = model->sink_groups;
    return model->sink_groups = group;
}

struct dc_error *dc_model_start_sink_group(struct dc_model *model)
{
    struct dc_sink_group *group = add_sink_group(model, true);
    return group ? group->stage.error : &model->error;
}

static struct dc_sink_group *current_sink_group(struct dc_model *model)
{
    return model->sink_groups ? model->sink_groups : add_sink_group(model, false);
}

void dc_model_add_sink(struct dc_model *model, struct dc_sink *sink)
{
    struct dc_sink_group *group = current_sink_group(model);
    struct dc_added_sink *added = sink && group ? dc_allocate(&model->error, sizeof *added) : NULL;
    if (!added) {
        dc_sink_free(sink);
        return;
    }
    *added = (struct dc_added_sink){{sink, &group->stage, &group->queue}, model->sinks};
    model->sinks = added;
    dc_model_connect(model, &added->connection);
}

/* ---- Tables ---- */

static struct dc_table *find_in(struct dc_table *const *tables, size_t count, const char *name)
{
    for (size_t index = 0; index < count; index++) {
        if (dc_is_table(tables[index], name))
            return tables[index];
    }
    return NULL;
}

struct dc_table *dc_model_find(const struct dc_model *model, const char *name)
{
    return find_in(model->tables, model->table_count, name);
}

struct dc_table *dc_model_find_any(const struct dc_model *model, const char *name, bool is_internal)
{
    return is_internal ? find_in(model->internal_tables, model->internal_table_count, name)
                       : dc_model_find(model, name);
}

static struct dc_table *namesake_of(const struct dc_model *model, const struct dc_table *table)
{
    return dc_model_find_any(model, table->name, table->is_internal);
}

static bool add_table(struct dc_model *model, struct dc_stage *stage, struct dc_table *table)
{
    size_t *count = table->is_internal ? &model->internal_table_count : &model->table_count;
    int most = table->is_internal ? DC_MAX_INTERNAL_TABLES : DC_MAX_EXPORTED_TABLES;
    dc_stage_settle(stage); /* so that sinks learn of tables and rows in their true order */
    if (*count == (size_t)most)
        return dc_fail(stage->error, "an input may have up to %d %stables", most,
                       table->is_internal ? "internal " : "");
    dc_declared(table)->withholds_identities = !model->keeps_identities && !table->is_internal;
    table->index = *count + (table->is_internal ? DC_MAX_EXPORTED_TABLES : 0);
    (table->is_internal ? model->internal_tables : model->tables)[(*count)++] = table;
    dc_declared(table)->declarer = stage->declares_for ? stage->declares_for : stage;
    for (struct dc_connection *each = model->delivery.connections; each; each = each->next) {
        offer(each, table);
        dc_pass_on(stage->error, each->stage->error);
    }
    return true;
}

/* A table that a release adds must not take a name that a user's plugin or layout already has. */
static struct dc_table *under_other_name(const struct dc_model *model, struct dc_stage *stage,
                                         struct dc_schema schema)
{
    static const struct dc_problem renamed = {
        "table_renamed",
        "a table of yours has the name of one of ours, which now starts "
        "with " DC_YIELDED_PREFIX,
        .harmless = true};
    char name[sizeof DC_YIELDED_PREFIX + DC_MAX_NAME_BYTES];
    snprintf(name, sizeof name, DC_YIELDED_PREFIX "%s", schema.name);
    const char *id = schema.name;
    schema.name = name;
    schema.merged_name = NULL;
    dc_problems_add(&stage->problems, stage->error, &renamed, 0, !dc_model_find(model, name), 0);
    return dc_table_create(stage->error, &schema, id);
}

struct dc_table *dc_model_declare_for(struct dc_model *model, struct dc_stage *stage,
                                      const struct dc_schema *given, const char *id)
{
    struct dc_schema schema;
    dc_delivery_settle(&model->delivery, stage->error); /* as an analysis may be declaring too */
    if (stage->error->failed || !dc_schema_read(&schema, stage->error, given))
        return NULL;
    struct dc_table *table = dc_table_create(stage->error, &schema, id);
    struct dc_table *known = table ? namesake_of(model, table) : NULL;
    if (known && schema.yields_name && !dc_table_same_shape(known, table)) {
        dc_table_free(table);
        table = under_other_name(model, stage, schema);
        known = table ? namesake_of(model, table) : NULL;
    }
    if (!table || (!known && add_table(model, stage, table)))
        return table;
    if (known && !dc_table_same_shape(known, table))
        dc_fail(stage->error, "table %s is already declared with other columns", table->name);
    dc_table_free(table);
    return known;
}

struct dc_table *dc_model_declare(struct dc_model *model, const struct dc_schema *schema)
{
    return dc_model_declare_for(model, &model->stage, schema, NULL);
}

bool dc_model_emit(struct dc_model *model, const struct dc_table *table, const struct dc_cell *row)
{
    return dc_stage_emit(&model->stage, table, row);
}

/* ---- The end ---- */

void dc_model_absorb(struct dc_model *model, struct dc_stage *stage)
{
    for (size_t index = 0; index < model->table_count; index++) {
        model->tables[index]->rows += stage->rows[index];
        stage->rows[index] = 0;
    }
    dc_problems_merge(&model->problems, stage->error, &(struct dc_problems *){&stage->problems}, 1);
    dc_clocks_move(&model->clocks, &stage->clocks);
    dc_batch_pool_free(&stage->batches);
    stage->batch = NULL;
}

struct dc_overview dc_model_overview(const struct dc_model *model)
{
    return (struct dc_overview){
        .size = sizeof(struct dc_overview),
        .input = model->input,
        .format = model->format,
        .window = model->window,
        .input_bytes = model->input_bytes,
        .utc_us = model->utc_us,
        .time_ns = model->time_ns,
        .tables = (const struct dc_table *const *)model->tables,
        .table_count = model->table_count,
        .problems = model->problems.tallies,
        .problem_count = model->problems.count,
        .gaps = model->gaps,
        .gap_count = model->gap_count,
        .input_problems = model->input_problems,
        .input_problem_count = model->input_problem_count,
    };
}

bool dc_is_problem_of_a_log(const struct dc_model *model, const char *kind)
{
    for (const struct dc_merged_log *log = model->logs; log < model->logs + model->log_count;
         log++) {
        for (size_t index = 0; index < log->problems.count; index++) {
            if (strcmp(log->problems.tallies[index].kind, kind) == 0)
                return true;
        }
    }
    return false;
}

bool dc_model_lacks_a_log(const struct dc_model *model)
{
    for (size_t index = 0; index < model->log_count; index++) {
        if (model->logs[index].failure)
            return true;
    }
    return false;
}

void dc_model_finish(struct dc_model *model)
{
    dc_stage_settle(&model->stage);
    dc_model_absorb(model, &model->stage);
    for (const struct dc_sink_group *group = model->sink_groups; group; group = group->next)
        dc_pass_on(&model->error, group->stage.error);
    bool is_well = !model->error.failed;
    for (struct dc_sink_group *group = model->sink_groups; group && is_well; group = group->next)
        dc_sink_queue_finish(&group->queue);
    dc_delivery_settle(&model->delivery, &model->error);
}

static void free_log(struct dc_merged_log *log)
{
    for (size_t index = 0; index < log->part_count; index++)
        free(log->parts[index].name);
    free(log->parts);
    free(log->name);
    free(log->failure);
    dc_problems_free(&log->problems);
}

void dc_model_free(struct dc_model *model)
{
    for (struct dc_added_sink *each; (each = model->sinks);) {
        model->sinks = each->next;
        dc_sink_free(each->connection.sink);
        free(each);
    }
    for (struct dc_sink_group *group; (group = model->sink_groups);) {
        model->sink_groups = group->next;
        dc_stage_free(&group->stage);
        free(group);
    }
    for (size_t index = 0; index < model->table_count; index++)
        dc_table_free(model->tables[index]);
    for (size_t index = 0; index < model->internal_table_count; index++)
        dc_table_free(model->internal_tables[index]);
    for (size_t index = 0; index < model->log_count; index++)
        free_log(&model->logs[index]);
    free(model->logs);
    free(model->input_problems);
    free(model->gaps);
    dc_stage_free(&model->stage);
    dc_problems_free(&model->problems);
    dc_clocks_free(&model->clocks);
}
