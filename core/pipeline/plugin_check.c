#include "plugin_check.h"

#include "session.h"

static const struct dc_column columns[] = {
    {"start_s", DC_SECONDS, DC_START, DC_TIME, .unit = "s"},
    {"duration_s", DC_SECONDS, DC_LENGTH, DC_TIME, .unit = "s"},
    {"lane", DC_UINT, DC_LANE},
    {"label", DC_TEXT, DC_LABEL},
    {"figure", DC_REAL, DC_COUNTER},
    {"difference", DC_INT},
    {"code", DC_CODE},
    {"payload", DC_BYTES},
    {"time_utc", DC_UTC},
};

/* Each table has a row with every cell, and one with none. */
static void offer_tables(struct dc_model *model, struct dc_stage *stage)
{
    static const struct dc_schema schemas[] = {
        DC_SCHEMA(DC_TRIAL_PREFIX "events", DC_EVENTS, columns),
        DC_SCHEMA(DC_TRIAL_PREFIX "spans", DC_SPANS, columns),
        DC_SCHEMA(DC_TRIAL_PREFIX "samples", DC_SAMPLES, columns),
        DC_SCHEMA(DC_TRIAL_PREFIX "summary", DC_SUMMARY, columns),
    };
    const struct dc_cell rows[][DC_COUNT(columns)] = {
        {dc_time(1000), dc_time(500), dc_uint(1), dc_text("a \"label\", <with> markup"),
         dc_real_if(true, 0.5), dc_int(-1), dc_uint(0xABCD), dc_data("\0\1", 2), dc_time(0)},
        {{{0}}},
    };
    for (size_t index = 0; index < DC_COUNT(schemas); index++) {
        const struct dc_table *table = dc_model_declare_for(model, stage, &schemas[index], NULL);
        for (size_t row = 0; row < DC_COUNT(rows); row++)
            dc_stage_emit(stage, table, rows[row]);
    }
}

bool dc_check_plugin(const struct dc_plugin *plugin, struct dc_model *model)
{
    const struct dc_job job = {.encoding = DC_DEFAULT_ENCODING};
    const struct dc_sample nothing = {sizeof nothing, {(const uint8_t *)"", 0}, true, ""};
    if (plugin->probe && plugin->probe(&nothing) > 0)
        return dc_fail(&model->error, "its probe bids for an empty input");

    struct dc_input no_input = {.buffer = (uint8_t[1]){0}, .exhausted = true};
    struct dc_session *session = dc_session_open(&job, &no_input, model);
    if (!session)
        return false;
    model->format = "trial";
    dc_session_add(session, plugin); /* a reader is never given an empty input, so it only starts */
    if (plugin->open_table)
        offer_tables(model, &session->decoding.stage);
    dc_session_complete(session);
    dc_session_export(session);
    if (plugin->decode && !session->decoding.has_claimed)
        dc_fail(&model->error, "it claims no records as it starts, so it would never decode one");
    dc_session_close(session);
    return !model->error.failed;
}
