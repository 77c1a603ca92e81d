/* A snapshot holds the figures of one run: the rows of those summaries that can be judged. */
#ifndef DC_SNAPSHOT_H
#define DC_SNAPSHOT_H

#include "sink.h"
#include "text.h"
#include "title.h"

enum { DC_MOST_COMPARED_ROWS = 100000, DC_NO_MEASURE = -1 };

/* Columns such as open_time_s hold the least length of the spans that never ended. */
#define DC_OPEN_PREFIX "open_"

static inline bool dc_starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

/* A numeric column of a summary. */
struct dc_measure {
    char name[DC_MAX_NAME_BYTES + 1], unit[DC_MAX_NAME_BYTES + 1];
    struct dc_title title;
    enum dc_worse worse;
    enum dc_gate gate;
    enum dc_roll_up roll_up;
    bool is_headline;
};

struct dc_snapshot_table {
    char name[DC_MAX_NAME_BYTES + 1];
    char kind[DC_MAX_NAME_BYTES + 1]; /* what a row is called, such as "event" */
    char key[DC_MAX_NAME_BYTES + 1];  /* the column of the name, or else the last key */
    bool is_listed;                   /* its rows are shown even if no rule names them */
    bool has_rows_as_measures;        /* each row is named after a column of another table */
    size_t first_measure, measure_count;
};

struct dc_snapshot_row {
    size_t table, first_value;
    size_t name;     /* the place of its keys among the texts, joined by spaces */
    size_t title;    /* of the same, with keywords in words */
    int own_measure; /* the column that it is named after, or DC_NO_MEASURE */
    bool has_id;
    uint64_t id;
};

struct dc_damage {
    char kind[DC_MAX_NAME_BYTES + 1], meaning[256];
    uint64_t count, bytes;
};

enum dc_snapshot_part {
    DC_TABLES_PART,
    DC_MEASURES_PART,
    DC_ROWS_PART,
    DC_VALUES_PART,
    DC_TEXTS_PART,
    DC_DAMAGE_PART,
    DC_SNAPSHOT_PARTS
};

/* Starts zeroed. A value that the row lacks is NaN, and times are in seconds. */
struct dc_snapshot {
    struct {
        void *items;
        size_t count, capacity;
    } parts[DC_SNAPSHOT_PARTS];
};

/* Returns the first of `count` new items, which are zeroed, or NULL on failure. */
void *dc_snapshot_add(struct dc_snapshot *snapshot, struct dc_error *error,
                      enum dc_snapshot_part part, size_t count);
void *dc_snapshot_item(const struct dc_snapshot *snapshot, enum dc_snapshot_part part,
                       size_t index);
size_t dc_snapshot_bytes(const struct dc_snapshot *snapshot);
void dc_snapshot_free(struct dc_snapshot *snapshot);

/* One row, with all that belongs to it. */
struct dc_row_figures {
    const struct dc_snapshot_table *table;
    const struct dc_measure *measures, *own_measure; /* the latter may be NULL */
    const double *values;                            /* one for each measure */
    const char *name, *title;
    bool has_id;
    uint64_t id;
};

struct dc_row_figures dc_snapshot_row(const struct dc_snapshot *snapshot, size_t index);
static inline struct dc_title dc_kind_in_words(const struct dc_row_figures *row)
{
    return dc_name_in_words(row->table->kind, NULL);
}
/* NULL if the row's table has no such column. */
const struct dc_measure *dc_measure_named(const struct dc_row_figures *row, const char *name);

#endif
