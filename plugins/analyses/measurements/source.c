#include "source.h"

bool open_source(struct source *source, const struct dc_table *table, const char *name,
                 const struct source_column columns[MAX_SOURCE_COLUMNS])
{
    if (source->table || !dc_has_id(table, name))
        return false;
    for (size_t index = 0; index < MAX_SOURCE_COLUMNS && columns[index].name; index++) {
        int place = dc_column_named(table, columns[index].name);
        if (place == DC_NO_COLUMN || table->columns[place]->type != columns[index].type)
            return false;
        source->places[index] = (size_t)place;
    }
    source->table = table;
    return true;
}
