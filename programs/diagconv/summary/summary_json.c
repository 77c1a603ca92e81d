#include "summary_json.h"

#include "json.h"

static json_t *cell_json(const struct dc_column *column, const struct dc_cell *cell)
{
    if (!cell->present || column->type == DC_BYTES)
        return json_null();
    if (column->type == DC_TEXT)
        return json_stringn(cell->as.text, cell->length);
    if (column->type == DC_UINT && cell->as.u > INT64_MAX) /* too large for Jansson's integers */
        return json_real((double)cell->as.u);
    char text[DC_JSON_CELL_BYTES];
    size_t length = (size_t)(dc_put_json_value(text, column, cell) - text);
    return json_loadb(text, length, JSON_DECODE_ANY, NULL);
}

static json_t *section_json(const struct dc_section *section)
{
    const struct dc_table *table = section->table;
    json_t *rows = json_array();
    for (size_t index = 0; index < section->row_count; index++) {
        json_t *row = json_object();
        for (size_t column = 0; column < table->column_count; column++)
            row = dc_json_with_field(
                row, table->columns[column]->name,
                cell_json(table->columns[column], &section->rows[index][column]));
        rows = dc_json_with_item(rows, row);
    }
    return json_pack("{ss sI so}", "kind", dc_kind_name(table->kind), "rows",
                     (json_int_t)section->rows_seen, "first_rows", rows);
}

json_t *dc_summary_json(struct dc_model *model, const struct dc_section *sections,
                        struct dc_decoded_share share)
{
    json_t *tables = json_object();
    for (size_t index = 0; index < model->table_count; index++) {
        if (sections[index].row_count)
            tables = dc_json_with_field(tables, model->tables[index]->name,
                                        section_json(&sections[index]));
    }
    json_t *summary = dc_json_with_field(dc_manifest_of(model), "tables", tables);
    json_object_del(summary, "diagconv_manifest");
    summary = dc_json_with_field(summary, "log_packets",
                                 json_pack("{sI sI}", "count", (json_int_t)share.packets, "decoded",
                                           (json_int_t)share.decoded));
    return dc_allocated(&model->error, summary);
}
