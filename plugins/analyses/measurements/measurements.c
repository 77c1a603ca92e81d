/* Sums up what the shipped layouts decode. See docs/measurements.md. */
#include "cell_summary.h"
#include "findings.h"
#include "link_findings.h"
#include "log_breaks.h"
#include "throughput.h"

struct measurements {
    struct cell_summary cells;
    struct seconds seconds;
    struct throughput throughput;
    struct link_findings findings;
    bool wants_findings;
    const struct dc_table *breaks;
    bool is_repeating; /* the rows were in the log before, and count only once */
};

static void start(struct dc_host *host)
{
    struct measurements *state = host->state;
    state->seconds.groups = (struct groups){host, sizeof(struct second), merge_seconds};
}

static bool open_table(struct dc_host *host, const struct dc_table *table)
{
    struct measurements *state = host->state;
    if (dc_is_log_breaks(table)) {
        state->breaks = table;
        return true;
    }
    bool is_wanted = open_for_cell_summary(&state->cells, host, table);
    enum source_use use = open_for_seconds(&state->seconds, table);
    if (use == FOR_TRAFFIC)
        is_wanted |= declare_throughput(&state->throughput, host);
    if (use != NO_USE)
        is_wanted |= state->wants_findings = host->wanted(host, dc_declare_findings(host));
    return is_wanted;
}

/* Sets a flag at the place of each row that was in the log before. */
static void find_repeats(struct measurements *state, const struct dc_row_batch *batch,
                         bool is_repeat[DC_MAX_BATCH_ROWS])
{
    memset(is_repeat, state->is_repeating, DC_MAX_BATCH_ROWS);
    for (size_t index = 0; index < batch->part_count; index++) {
        const struct dc_columns *part = batch->parts[index];
        for (size_t row = 0; part->table == state->breaks && row < part->row_count; row++) {
            enum dc_log_break kind = dc_log_break_at(part, row);
            if (kind == DC_DAMAGE)
                continue;
            state->is_repeating = kind == DC_REPEAT_BEGINS;
            memset(is_repeat + part->places[row], state->is_repeating,
                   DC_MAX_BATCH_ROWS - part->places[row]);
        }
    }
}

static void take_batch(struct dc_host *host, const struct dc_row_batch *batch)
{
    struct measurements *state = host->state;
    bool is_repeat[DC_MAX_BATCH_ROWS];
    find_repeats(state, batch, is_repeat);
    for (size_t index = 0; index < batch->part_count; index++) {
        for (struct source_row row = {batch->parts[index]}; row.index < row.part->row_count;
             row.index++) {
            if (is_repeat[row.part->places[row.index]])
                continue;
            if (row.part->table == state->cells.source.table)
                add_measurement(&state->cells, row);
            add_to_second(&state->seconds, row);
        }
    }
}

static void finish(struct dc_host *host)
{
    struct measurements *state = host->state;
    emit_cell_summary(&state->cells);
    end_groups(&state->seconds.groups);
    for (struct second second; next_group(&state->seconds.groups, &second);) {
        int64_t start_ns = start_ns_of(&second);
        second.may_use_nr = state->seconds.shows_nr[sim_of(&second) % SIM_SLOTS];
        if (state->throughput.table)
            emit_throughput(&state->throughput, &state->seconds, &second);
        if (state->wants_findings && dc_is_in_window(host, start_ns, start_ns + NANOSECONDS))
            judge_second(&state->findings, &second);
    }
    emit_throughput_summary(&state->throughput);
    emit_link_findings(&state->findings, host);
}

static void release(struct dc_host *host)
{
    struct measurements *state = host->state;
    free_groups(&state->cells.cells);
    free_groups(&state->seconds.groups);
}

DC_PLUGIN(.name = "measurements", .version = DC_VERSION, .is_reusable = true, .kind = DC_ANALYSIS,
          .description = "sums up a modem's signal and throughput, and finds why a link was slow",
          .family = "diag", .state_size = sizeof(struct measurements), .start = start,
          .open_table = open_table, .take_batch = take_batch, .finish = finish, .release = release);
