#include "snapshot.h"

static const size_t item_sizes[DC_SNAPSHOT_PARTS] = {
    [DC_TABLES_PART] = sizeof(struct dc_snapshot_table),
    [DC_MEASURES_PART] = sizeof(struct dc_measure),
    [DC_ROWS_PART] = sizeof(struct dc_snapshot_row),
    [DC_VALUES_PART] = sizeof(double),
    [DC_TEXTS_PART] = sizeof(char),
    [DC_DAMAGE_PART] = sizeof(struct dc_damage),
};

void *dc_snapshot_item(const struct dc_snapshot *snapshot, enum dc_snapshot_part part, size_t index)
{
    return (char *)snapshot->parts[part].items + index * item_sizes[part];
}

void *dc_snapshot_add(struct dc_snapshot *snapshot, struct dc_error *error,
                      enum dc_snapshot_part part, size_t count)
{
    size_t first = snapshot->parts[part].count;
    void *items = dc_grow(error, snapshot->parts[part].items, &snapshot->parts[part].capacity,
                          first + count, item_sizes[part]);
    if (!items)
        return NULL;
    snapshot->parts[part].items = items;
    snapshot->parts[part].count += count;
    return memset(dc_snapshot_item(snapshot, part, first), 0, count * item_sizes[part]);
}

size_t dc_snapshot_bytes(const struct dc_snapshot *snapshot)
{
    size_t bytes = 0;
    for (int part = 0; part < DC_SNAPSHOT_PARTS; part++)
        bytes += snapshot->parts[part].count * item_sizes[part];
    return bytes;
}

void dc_snapshot_free(struct dc_snapshot *snapshot)
{
    for (int part = 0; part < DC_SNAPSHOT_PARTS; part++)
        free(snapshot->parts[part].items);
    *snapshot = (struct dc_snapshot){0};
}

struct dc_row_figures dc_snapshot_row(const struct dc_snapshot *snapshot, size_t index)
{
    const struct dc_snapshot_row *row = dc_snapshot_item(snapshot, DC_ROWS_PART, index);
    const struct dc_snapshot_table *table = dc_snapshot_item(snapshot, DC_TABLES_PART, row->table);
    const struct dc_measure *measures = snapshot->parts[DC_MEASURES_PART].items;
    return (struct dc_row_figures){
        .table = table,
        .measures = measures + table->first_measure,
        .own_measure = row->own_measure == DC_NO_MEASURE ? NULL : measures + row->own_measure,
        .values = dc_snapshot_item(snapshot, DC_VALUES_PART, row->first_value),
        .name = dc_snapshot_item(snapshot, DC_TEXTS_PART, row->name),
        .title = dc_snapshot_item(snapshot, DC_TEXTS_PART, row->title),
        .has_id = row->has_id,
        .id = row->id,
    };
}

const struct dc_measure *dc_measure_named(const struct dc_row_figures *row, const char *name)
{
    for (size_t index = 0; index < row->table->measure_count; index++) {
        if (strcmp(row->measures[index].name, name) == 0)
            return &row->measures[index];
    }
    return NULL;
}
