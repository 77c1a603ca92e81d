#include "log_breaks.h"

#include "row.h"

static const struct dc_column columns[] = {
    {"kind", DC_UINT, .description = "Damage, or the start or the end of a repeated stretch."},
};

static const struct dc_schema schema =
    DC_SCHEMA_WITH("log_breaks", DC_EVENTS, columns,
                   .description = "A row is a place where the log is damaged or repeats itself.",
                   .is_internal = true, .yields_name = true);

static void emit_break(struct dc_host *host, struct dc_log_breaks *breaks, enum dc_log_break kind)
{
    if (!breaks->table)
        breaks->table = host->declare(host, &schema);
    host->emit(host, breaks->table, (const struct dc_cell[]){dc_uint(kind)});
}

void dc_emit_log_breaks(struct dc_host *host, struct dc_log_breaks *breaks,
                        const struct dc_record *record)
{
    if (record->damage_count != breaks->damage_count)
        emit_break(host, breaks, DC_DAMAGE);
    if (record->is_repeat != breaks->is_repeating)
        emit_break(host, breaks, record->is_repeat ? DC_REPEAT_BEGINS : DC_REPEAT_ENDS);
    breaks->damage_count = record->damage_count;
    breaks->is_repeating = record->is_repeat;
}

bool dc_is_log_breaks(const struct dc_table *table)
{
    return table->is_internal && dc_has_id(table, schema.name);
}
