#include "source.h"

#include "row.h"

bool open_source(struct source *source, const struct dc_table *table, const char *name,
                 const struct source_column columns[MAX_SOURCE_COLUMNS])
{
    if (source->table || !dc_has_id(table, name))
        return false;
    for (size_t index = 0; index < MAX_SOURCE_COLUMNS && columns[index].name; index++) {
        size_t place = 0;
        while (place < table->column_count &&
               strcmp(table->columns[place]->name, columns[index].name) != 0)
            place++;
        if (place == table->column_count || table->columns[place]->type != columns[index].type)
            return false;
        source->places[index] = place;
    }
    source->table = table;
    return true;
}
