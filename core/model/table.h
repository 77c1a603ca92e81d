/* A declared table: a checked copy of a plugin's schema, with its roles looked up. */
#ifndef DC_TABLE_H
#define DC_TABLE_H

#include "error.h"
#include "row.h"

/* Some of a table's columns, by their numbers. */
struct dc_column_list {
    uint16_t *numbers;
    size_t count;
};

/* What the host keeps behind the part that plugins see. */
struct dc_declared_table {
    struct dc_table table;
    char *texts;                /* all of the table and of its columns */
    struct dc_column_list data; /* the columns of text and of bytes */
    bool withholds_identities;  /* so that their cells are left empty */

    const struct dc_stage *declarer;
    const struct dc_map *logs_of_parts; /* for `log_of` */
    bool can_be_followed;
    bool has_analysis; /* that takes its rows */

    struct dc_column columns[];
};

static inline struct dc_declared_table *dc_declared(const struct dc_table *table)
{
    return (struct dc_declared_table *)table;
}

/* A copy of the schema in today's size: what an older plugin lacks is zero. False on failure. */
bool dc_schema_read(struct dc_schema *copy, struct dc_error *error, const struct dc_schema *given);
/* Takes such a copy. An `id` of NULL stands for its name. Returns NULL on failure. */
struct dc_table *dc_table_create(struct dc_error *error, const struct dc_schema *schema,
                                 const char *id);
bool dc_table_same_shape(const struct dc_table *a, const struct dc_table *b);
void dc_table_free(struct dc_table *table);

#endif
