#include "uniting.h"

#include "path.h"
#include "text.h"

#include <stdlib.h>

static struct dc_path numbered(const char *name, unsigned number)
{
    return number == 1 ? dc_path("%s", name)
                       : dc_path("%.*s_%u", DC_MAX_NAME_BYTES - 11, name, number);
}

/* ---- The columns of the run's tables ---- */

struct dc_draft {
    struct dc_path name;
    const struct dc_table *first;
    struct dc_column columns[DC_MAX_COLUMNS + 1];
    size_t count;
    struct dc_draft *next;
};

static const struct dc_column *column_in(const struct dc_draft *draft, const char *name)
{
    for (size_t index = 0; index < draft->count; index++) {
        if (strcmp(draft->columns[index].name, name) == 0)
            return &draft->columns[index];
    }
    return NULL;
}

static bool are_alike(const struct dc_column *a, const struct dc_column *b)
{
    return a->type == b->type && a->role == b->role && a->axis == b->axis &&
           strcmp(a->unit, b->unit) == 0;
}

static bool can_join(const struct dc_draft *draft, const struct dc_table *table)
{
    size_t count = draft->count;
    for (size_t index = 0; index < table->column_count; index++) {
        const struct dc_column *known = column_in(draft, table->columns[index]->name);
        if (known && !are_alike(known, table->columns[index]))
            return false;
        count += !known;
    }
    return draft->first->kind == table->kind && count < DC_MAX_COLUMNS;
}

/* Returns true if the drafts lacked a column of it. */
static bool add_to_drafts(struct dc_draft **drafts, struct dc_error *error,
                          const struct dc_table *table)
{
    unsigned number = 1;
    for (; *drafts; drafts = &(*drafts)->next) {
        const struct dc_table *first = (*drafts)->first;
        if (first->is_internal != table->is_internal ||
            strcmp(first->merged_name, table->merged_name) != 0)
            continue;
        if (can_join(*drafts, table))
            break;
        number++;
    }
    if (!*drafts && (*drafts = dc_allocate(error, sizeof **drafts))) {
        (*drafts)->name = numbered(table->merged_name, number);
        (*drafts)->first = table;
    }
    bool is_new = false;
    for (size_t index = 0; *drafts && index < table->column_count; index++) {
        if (!column_in(*drafts, table->columns[index]->name)) {
            (*drafts)->columns[(*drafts)->count++] = *table->columns[index];
            is_new = true;
        }
    }
    return is_new;
}

static struct dc_table *declare(struct dc_model *run, struct dc_stage *stage,
                                struct dc_draft *draft)
{
    const char *name = column_in(draft, "input") ? DC_YIELDED_PREFIX "input" : "input";
    draft->columns[draft->count] =
        (struct dc_column){name, DC_TEXT, DC_INPUT, .description = "The log that the row is from.",
                           .is_key = draft->first->kind == DC_SUMMARY};
    bool has_yielded = !dc_is_table(draft->first, draft->first->id);
    return dc_model_declare_for(run, stage,
                                &(struct dc_schema){.size = sizeof(struct dc_schema),
                                                    .name = draft->name.text,
                                                    .kind = draft->first->kind,
                                                    .columns = draft->columns,
                                                    .column_count = draft->count + 1,
                                                    .column_size = sizeof(struct dc_column),
                                                    .description = draft->first->description,
                                                    .is_internal = draft->first->is_internal,
                                                    .title = draft->first->title},
                                has_yielded ? draft->first->id : NULL);
}

bool dc_draft_tables(struct dc_draft **drafts, struct dc_error *error,
                     const struct dc_model *survey)
{
    bool found = false;
    for (size_t index = 0; index < survey->table_count; index++)
        found |= add_to_drafts(drafts, error, survey->tables[index]);
    for (size_t index = 0; index < survey->internal_table_count; index++)
        found |= add_to_drafts(drafts, error, survey->internal_tables[index]);
    return found;
}

static struct dc_cell log_of(const struct dc_table *table, struct dc_cell input)
{
    const char **log = dc_map_find(dc_declared(table)->logs_of_parts, input.as.text, input.length);
    return log ? dc_text(*log) : input;
}

void dc_declare_drafts(struct dc_model *run, struct dc_draft *drafts,
                       const struct dc_map *logs_of_parts)
{
    for (struct dc_draft *draft = drafts; draft; draft = draft->next) {
        struct dc_table *table = declare(run, &run->stage, draft);
        if (table && dc_map_count(logs_of_parts) &&
            table->role_column[DC_OFFSET][DC_TIME] != DC_NO_COLUMN) {
            dc_declared(table)->logs_of_parts = logs_of_parts;
            table->log_of = log_of;
        }
    }
}

void dc_drafts_free(struct dc_draft **drafts)
{
    for (struct dc_draft *draft; (draft = *drafts); free(draft))
        *drafts = draft->next;
}

/* ---- Rows ---- */

struct dc_forwarded_table {
    struct dc_table *united;
    uint16_t places[DC_MAX_COLUMNS]; /* of the log's columns in the united table */
    int offset_column;               /* in the log's table; DC_NO_COLUMN unless the log has parts */
    struct dc_cell row[];            /* empty where the log has no column */
};

static bool has_room_for(const struct dc_table *united, const struct dc_table *table)
{
    for (size_t index = 0; index < table->column_count; index++) {
        int place = dc_column_named(united, table->columns[index]->name);
        if (place == DC_NO_COLUMN || !are_alike(united->columns[place], table->columns[index]))
            return false;
    }
    return united->kind == table->kind;
}

/* A table that the first reading did not show is declared now. */
static struct dc_table *united_table(struct dc_forwarder *self, const struct dc_table *table)
{
    struct dc_path name;
    for (unsigned number = 1;; number++) {
        name = numbered(table->merged_name, number);
        struct dc_table *united = dc_model_find_any(self->run, name.text, table->is_internal);
        if (!united)
            break;
        if (has_room_for(united, table))
            return united;
    }
    struct dc_draft *draft = NULL;
    add_to_drafts(&draft, &self->error, table);
    if (!draft)
        return NULL;
    draft->name = name;
    self->stage.declares_for = dc_declared(table)->declarer;
    struct dc_table *united = declare(self->run, &self->stage, draft);
    free(draft);
    return united;
}

static bool open_table(struct dc_sink *sink, const struct dc_table *table)
{
    struct dc_forwarder *self = (struct dc_forwarder *)sink;
    dc_stage_settle(&self->stage);
    struct dc_table *united = united_table(self, table);
    struct dc_forwarded_table *forwarded =
        united ? dc_allocate(&self->error,
                             sizeof *forwarded + united->column_count * sizeof(struct dc_cell))
               : NULL;
    if (!forwarded)
        return false;
    self->tables[table->index] = forwarded;
    forwarded->united = united;
    for (size_t index = 0; index < table->column_count; index++)
        forwarded->places[index] = (uint16_t)dc_column_named(united, table->columns[index]->name);
    forwarded->offset_column =
        self->part_count > 1 ? table->role_column[DC_OFFSET][DC_TIME] : DC_NO_COLUMN;
    forwarded->row[united->column_count - 1] = dc_text(self->log->input);
    return united->is_taken;
}

static const struct dc_log_part *part_at(const struct dc_forwarder *self, uint64_t offset)
{
    const struct dc_log_part *part = self->parts;
    for (size_t count = self->part_count; count > 1; count -= count / 2)
        part += part[count / 2].offset <= offset ? count / 2 : 0;
    return part;
}

static void name_part(const struct dc_forwarder *self, struct dc_forwarded_table *forwarded)
{
    struct dc_cell *offset = &forwarded->row[forwarded->places[forwarded->offset_column]];
    const struct dc_log_part *part = part_at(self, offset->as.u);
    offset->as.u += part->header_bytes - part->offset;
    forwarded->row[forwarded->united->column_count - 1] = dc_text(part->name);
}

static void forward_rows(void *context, const struct dc_row *rows, size_t count)
{
    struct dc_forwarder *self = context;
    for (const struct dc_row *row = rows; row < rows + count; row++) {
        struct dc_forwarded_table *forwarded = self->tables[row->table->index];
        for (size_t index = 0; index < row->table->column_count; index++)
            forwarded->row[forwarded->places[index]] = row->cells[index];
        if (forwarded->offset_column != DC_NO_COLUMN)
            name_part(self, forwarded);
        dc_stage_emit(&self->stage, forwarded->united, forwarded->row);
    }
}

/* Gives the rows' offsets within their part, and returns that. NULL if they lie in several. */
static const struct dc_log_part *common_part(const struct dc_forwarder *self,
                                             const struct dc_array *in_log, size_t row_count,
                                             uint64_t *in_part)
{
    const struct dc_log_part *part = part_at(self, in_log->values[0]);
    uint64_t end = part + 1 < self->parts + self->part_count ? part[1].offset : UINT64_MAX;
    for (size_t row = 0; row < row_count; row++) {
        if (in_log->values[row] < part->offset || in_log->values[row] >= end)
            return NULL;
        in_part[row] = in_log->values[row] + part->header_bytes - part->offset;
    }
    return part;
}

/* Returns false if the rows must go one by one, as they are not all from one file. */
static bool forward_columns(struct dc_forwarder *self, const struct dc_columns *part)
{
    static const uint64_t first_entry[DC_MAX_ARRAY_ROWS];
    const struct dc_forwarded_table *forwarded = self->tables[part->table->index];
    size_t input_column = forwarded->united->column_count - 1;
    struct dc_cell input = forwarded->row[input_column];
    uint64_t in_file[DC_MAX_ARRAY_ROWS];
    struct dc_array arrays[DC_MAX_COLUMNS];
    memset(arrays, 0, input_column * sizeof *arrays);
    for (size_t index = 0; index < part->table->column_count; index++) {
        if (part->arrays[index].empty_count < part->row_count)
            arrays[forwarded->places[index]] = part->arrays[index];
    }
    if (forwarded->offset_column != DC_NO_COLUMN) {
        const struct dc_array *in_log = &part->arrays[forwarded->offset_column];
        const struct dc_log_part *file =
            in_log->empty_count ? NULL : common_part(self, in_log, part->row_count, in_file);
        if (!file)
            return false;
        arrays[forwarded->places[forwarded->offset_column]].values = in_file;
        input = dc_text(file->name);
    }
    const uint32_t offsets[] = {0, input.length};
    arrays[input_column] = (struct dc_array){first_entry, NULL, 0, offsets, input.as.text, 1};
    dc_stage_emit_columns(&self->stage,
                          &(struct dc_columns){forwarded->united, part->row_count, arrays});
    return true;
}

/* Rows of several tables go one by one, which keeps the order between them. */
static void take_batch(struct dc_sink *sink, const struct dc_row_batch *batch)
{
    struct dc_forwarder *self = (struct dc_forwarder *)sink;
    if (batch->part_count != 1 || !forward_columns(self, batch->parts[0]))
        dc_give_as_rows(batch, &self->error, forward_rows, self);
    dc_stage_flush(&self->stage);
}

void dc_forwarder_open(struct dc_forwarder *self, struct dc_model *run, struct dc_model *log)
{
    /* It passes for an analysis, as the run's own analyses want the rows outside the window too. */
    *self = (struct dc_forwarder){
        {open_table, .take_batch = take_batch, .takes_internal_tables = true},
        {&self->sink, &self->stage},
        .run = run,
        .log = log,
    };
    dc_model_open_stage(run, &self->stage, &self->error);
    log->counts_all_tables = run->counts_all_tables;
    dc_model_connect(log, &self->connection);
}

void dc_forwarder_close(struct dc_forwarder *self)
{
    struct dc_model *log = self->log;
    dc_stage_settle(&self->stage);
    dc_model_disconnect(log, &self->connection);
    for (size_t index = 0; index < DC_MAX_TABLES; index++) {
        if (self->tables[index] && index < log->table_count)
            self->tables[index]->united->rows += log->tables[index]->rows;
        free(self->tables[index]);
    }
    dc_problems_add_all(&self->run->problems, &self->error, &log->problems);
    dc_pass_on(&self->run->error, &self->error);
    dc_stage_free(&self->stage);
}
