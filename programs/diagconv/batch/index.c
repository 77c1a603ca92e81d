#include "index.h"

#include "cache_entry.h"
#include "index_commit.h"
#include "index_row.h"
#include "roll_up.h"
#include "roll_up_findings.h"

/* Narrows `access`, as only those who may read all logs may read their index. */
static struct dc_index_counts emit_rows(struct dc_model *model, const struct dc_census *census,
                                        struct dc_access *access)
{
    const struct dc_state *state = census->state;
    struct dc_table *table = dc_model_declare(model, &dc_index_schema);
    struct dc_database findings;
    struct dc_index_counts counts = {0};
    dc_findings_open(&findings, &model->error);
    for (size_t index = 0; index < census->count && !model->error.failed; index++) {
        const struct dc_listed_output *listed = &census->outputs[index];
        json_t *cached = listed->standing == DC_HAS_NO_ROW
                             ? NULL
                             : dc_cache_entry_load(state, &model->error, listed->key);
        if (!cached)
            continue;
        counts.inputs++;
        counts.left_out += listed->standing != DC_NO_OUTPUT &&
                           (!listed->counted_logs || listed->standing == DC_SHARES_A_PART);
        dc_index_row_emit(model, table, listed, cached);
        if (listed->standing != DC_NO_OUTPUT)
            dc_access_narrow(access, dc_state_path(state->output, "inputs", listed->key).text);
        dc_findings_add(&findings, listed, json_object_get(cached, "findings"));
        json_decref(cached);
    }
    dc_findings_emit(&findings, model);
    return counts;
}

struct dc_index_counts dc_index_write(const struct dc_state *state, struct dc_error *error,
                                      void (*add_sinks)(struct dc_model *, const char *folder))
{
    const struct dc_folder_lock lock = dc_state_lock(state);
    struct dc_model model;
    struct dc_census census;
    struct dc_access access = {0};
    dc_model_init(&model, state->output, DC_ALL_TIME);
    add_sinks(&model, state->work);
    dc_census_take(&census, &model.error, state);
    dc_roll_ups_emit(&model, &census);
    const struct dc_index_counts counts = emit_rows(&model, &census, &access);
    dc_model_finish(&model);
    dc_model_free(&model);
    if (dc_pass_on(error, &model.error))
        dc_index_commit(state, error, access);
    dc_census_free(&census);
    dc_unlock_folder(lock);
    return counts;
}
