#include "summary_keys.h"

bool dc_is_key(const struct dc_column *column)
{
    return column->is_key && column->role != DC_INPUT && column->type != DC_BYTES;
}

static bool is_joined(const char *whole, const char *stem, const char *suffix)
{
    size_t length = strlen(stem);
    return strncmp(whole, stem, length) == 0 && strcmp(whole + length, suffix) == 0;
}

bool dc_is_id_of(const struct dc_column *id, const struct dc_column *name)
{
    if (!dc_is_key(id) || !dc_is_key(name) || id->type == DC_TEXT || name->type != DC_TEXT)
        return false;
    return is_joined(id->name, name->name, "_id") || is_joined(name->name, id->name, "_name") ||
           (strcmp(id->name, "id") == 0 && strcmp(name->name, "name") == 0);
}

bool dc_is_id_with_name(struct dc_row row, size_t id)
{
    for (size_t name = 0; name < row.table->column_count; name++) {
        if (dc_is_id_of(row.table->columns[id], row.table->columns[name]))
            return row.cells[name].present && row.cells[name].length;
    }
    return false;
}

bool dc_sums_up_tables(const struct dc_table *summary)
{
    return dc_is_key(summary->columns[0]) && strcmp(summary->columns[0]->name, "table") == 0;
}
