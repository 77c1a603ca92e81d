/* The model of one input: typed tables whose rows stream to sinks, and what is known about the
 * input as a whole. This is all that an exporter sees. */
#ifndef DC_MODEL_H
#define DC_MODEL_H

#include "error.h"
#include "problems.h"
#include "table.h"

enum { DC_MAX_TABLES = 256 };

struct dc_interval {
    int64_t first, last; /* both included; none if first > last */
};
#define DC_ALL_TIME ((struct dc_interval){INT64_MIN, INT64_MAX})
#define DC_NO_INTERVAL ((struct dc_interval){INT64_MAX, INT64_MIN})

static inline void dc_interval_cover(struct dc_interval *interval, int64_t value)
{
    if (value < interval->first)
        interval->first = value;
    if (value > interval->last)
        interval->last = value;
}

static inline bool dc_is_all_time(struct dc_interval window)
{
    return window.first == INT64_MIN && window.last == INT64_MAX;
}

struct dc_model;

/* Takes rows whose text is printable UTF-8 and whose numbers are finite. A sink records its
 * failure in the model's error. */
struct dc_sink {
    /* Returns whether it takes this table's rows. */
    bool (*open_table)(struct dc_sink *, const struct dc_table *);
    void (*write_row)(struct dc_sink *, const struct dc_table *, const struct dc_cell *row);
    /* May be NULL. Only called if nothing has failed. */
    void (*finish)(struct dc_sink *, const struct dc_model *);
    /* NULL for a sink that is one block from malloc. */
    void (*free)(struct dc_sink *);

    struct dc_sink *next;      /* the model's own */
    bool takes[DC_MAX_TABLES]; /* the model's own */
};

struct dc_model {
    struct dc_error error;
    const char *input;
    const char *format;
    bool is_no_log; /* which is why it failed */
    uint64_t input_bytes;
    struct dc_interval window; /* of time_s, in nanoseconds */
    bool counts_all_tables;    /* even those that no sink takes */

    struct dc_interval utc_us;  /* of the stamps that are believed */
    struct dc_interval time_ns; /* of the records that have a time */
    struct dc_problems problems;
    struct dc_table *tables[DC_MAX_TABLES];
    size_t table_count;

    struct dc_sink *sinks;
    struct dc_cell *cleaned_row;
    char *cleaned_text;
    size_t cleaned_row_capacity, cleaned_text_capacity;
};

void dc_model_init(struct dc_model *model, const char *input, struct dc_interval window);
/* Before any table is declared. The model frees the sink. NULL stands for one that failed. */
void dc_model_add_sink(struct dc_model *model, struct dc_sink *sink);
struct dc_table *dc_model_declare(struct dc_model *model, const struct dc_schema *schema);
struct dc_table *dc_model_find(const struct dc_model *model, const char *name);
/* Returns whether the row is kept. */
bool dc_model_emit(struct dc_model *model, struct dc_table *table, const struct dc_cell *row);
void dc_model_finish(struct dc_model *model);
void dc_model_free(struct dc_model *model);

#endif
