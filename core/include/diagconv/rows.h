/* The interface of analyses and exporters, the two kinds of plugin that take rows.
 *
 * An analysis turns tables into further tables, and an exporter turns them into files. The host
 * offers each table to `open_table` as it is declared, and then hands the rows of the accepted
 * tables to `take_rows`, in batches and in the order in which they were emitted. In those rows,
 * text is printable UTF-8 and numbers are finite.
 *
 * An exporter gets only the rows that --window keeps. An analysis gets all of them, and the window
 * then applies to what it emits. */
#ifndef DIAGCONV_ROWS_H
#define DIAGCONV_ROWS_H

#include "plugin.h"

#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

#define DC_NO_COLUMN (-1)

/* A declared table. It stays valid until `release`. */
struct dc_table {
    size_t size;
    const char *name;
    enum dc_kind kind;
    const struct dc_column *const *columns; /* their texts are never NULL */
    size_t column_count;
    /* The first column of each role on each axis, or DC_NO_COLUMN. A role that has no axis stands
     * under DC_TIME. The array has room for later roles and axes. */
    int role_column[32][4];
    size_t index;  /* a small number that no other table of this input has */
    uint64_t rows; /* that --window kept; known only in an exporter's `finish` */
    const char *description;
    bool is_internal;
    const char *merged_name; /* its name in a merged run and in SQL; never NULL */
    const char *id; /* the name that it was declared with, which stays if `name` has to yield */
    bool is_taken;  /* by anyone. If not, a table that is `wanted` only has its rows counted */
    /* Where rows name the part of a rotated log as their DC_INPUT, this gives the name of that log,
     * so that a chart can draw it as one. It is NULL for other tables. */
    struct dc_cell (*log_of)(const struct dc_table *, struct dc_cell input);
    const char *title; /* empty unless its plugin gave one */
};

/* It is valid during the call only. */
struct dc_row {
    const struct dc_table *table;
    const struct dc_cell *cells; /* one for each column */
};

/* Both ends are included. There is nothing in it if first > last. */
struct dc_interval {
    int64_t first, last;
};

#define DC_KEPT_OFFSETS 5

/* How often one kind of problem occurred, and where it first did. */
struct dc_tally {
    const char *kind, *meaning;
    bool harmless;
    uint64_t count, bytes;
    uint64_t offsets[DC_KEPT_OFFSETS];
    size_t offset_count;
};

/* A problem of one log in a merged run, or of the run itself. */
struct dc_input_tally {
    const char *input;
    const struct dc_tally *tally;
};

/* What is known of the input as a whole. The fields after `window` are filled in for an exporter's
 * `finish`. */
struct dc_overview {
    size_t size;
    const char *input;         /* the path as the user gave it, not escaped */
    const char *format;        /* the name of the reader */
    struct dc_interval window; /* of time_s, in nanoseconds */
    uint64_t input_bytes;
    struct dc_interval utc_us;  /* of the stamps that are believed */
    struct dc_interval time_ns; /* of the records that have a time */
    const struct dc_table *const *tables;
    size_t table_count;
    const struct dc_tally *problems;
    size_t problem_count;
    /* Stretches of time_s in which a part of a rotated log is missing. Known from the start. */
    const struct dc_interval *gaps;
    size_t gap_count;
    /* In a merged run, the problems log by log, as an offset means something in one log only. */
    const struct dc_input_tally *input_problems;
    size_t input_problem_count;
};

/* What the host offers to these plugins besides its usual calls, as `host->rows`. */
struct dc_row_host {
    size_t size;
    const struct dc_overview *overview;
    /* A cell as the CSV files spell it, before quoting. Valid until the next call. */
    const char *(*spell)(struct dc_host *, const struct dc_row *, size_t column);

    /* The rest is for exporters. Their files get their final names only if all goes well. */
    const char *folder;
    enum dc_axis axis; /* --axis */
    /* Creates a file in the folder, or fails and returns NULL. The host closes it after `finish`,
     * and checks that all was written. On Windows this needs a plugin that uses msvcrt.dll, as
     * MinGW builds it. Any other opens its files in `folder` by itself. */
    FILE *(*create)(struct dc_host *, const char *name);
    /* Gives the user one line of advice on standard error. */
    void (*advise)(struct dc_host *, const char *advice);
    /* Add to this now and then during long work, so that it is not taken for a hang. */
    volatile uint64_t *progress;
    /* The relative link from the folder's final place to the batch's index page, or NULL. */
    const char *index_link;
};

#ifdef __cplusplus
}
#endif

#endif
