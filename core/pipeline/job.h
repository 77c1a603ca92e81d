/* A job says what is to be done with some inputs: the options, and the tables and outputs that are
 * wanted. It is a value that can be sent to a worker, so each pointer in it has its line in
 * dc_marshal_job. */
#ifndef DC_JOB_H
#define DC_JOB_H

#include "interval.h"
#include "loader.h"
#include "names/names.h"
#include "options.h"

#define DC_DEFAULT_ENCODING "UTF-8"

/* The pipeline applies the last of these. The others are for a program that watches it. */
struct dc_limits {
    uint64_t hang_s, memory_mb;
    uint64_t expansion; /* unpacked bytes for each byte of a file */
};

#define DC_HANG_S 60
#define DC_MEMORY_MB 2000
#define DC_EXPANSION 250
#define DC_DEFAULT_LIMITS ((struct dc_limits){DC_HANG_S, DC_MEMORY_MB, DC_EXPANSION})

/* What a plugin's `prepare` gave. */
struct dc_preparation {
    const struct dc_plugin *plugin; /* NULL until it is prepared */
    void *data;
    struct dc_error error; /* which every input that needs the plugin fails with */
};

struct dc_listed {
    char *name;    /* such as day1.zip/car/run.dlf, which dc_convert_file takes */
    char *cause;   /* why it cannot be read, or NULL */
    bool is_named; /* it is an operand itself */
};

/* Starts zeroed. */
struct dc_log_list {
    struct dc_listed *entries;
    size_t count, capacity;
};

/* --offset */
struct dc_offset {
    char *input;
    int64_t start_ns;
};

struct dc_texts {
    const char **items;
    size_t count;
};

/* What a job takes each of its inputs for. */
enum dc_job_scope {
    DC_ONE_LOG,      /* a log, or an archive that holds only one */
    DC_EACH_LOG,     /* a log, or an archive whose members each get a result */
    DC_EACH_FOLDER,  /* a folder or an archive, in which the logs of each folder are one run */
    DC_LIST_TABLES,  /* the name of a reader: the result has all tables that its logs can have */
    DC_CHECK_PLUGIN, /* a plugin's file, which is tried with no log */
};

enum dc_table_trait {
    DC_ANY_TABLE = 1,
    DC_WITH_SPANS = 2,
    DC_WITH_HEADLINES = 4, /* among summaries and spans */
    DC_ROLLED_UP = 8,      /* a summary that adds up over logs */
    DC_JUDGED = 16,        /* a summary that can get worse. Only this selects internal tables */
};

/* The tables whose rows a result holds. Zeroed, it selects none. */
struct dc_selection {
    unsigned traits;         /* a table with any of these is selected */
    struct dc_texts tables;  /* and so is one with any of these merged names */
    struct dc_texts columns; /* if there are any, the cells of other columns may come empty */
    /* A result names the other tables too. These say whether it lists their columns, and whether
     * their rows are made so that they can be counted. */
    bool describes_all_tables, counts_all_tables;
    /* Rows come only where some of them have a counter of 2^63 or more. */
    bool wants_only_huge_counters;
};

/* What a worker writes for each log, besides the files of the job's exporters. */
struct dc_output {
    const char *name; /* of one that is built into the worker program, or NULL */
    struct dc_texts arguments;
    /* NULL if no file is written. For DC_EACH_LOG and DC_EACH_FOLDER, each log gets a new folder in
     * this one. */
    const char *folder;
};

struct dc_job {
    const struct dc_plugins *plugins;
    const struct dc_plugin *reader;        /* NULL: the one that bids highest */
    const struct dc_plugin *likely_reader; /* asked first, as its full bid spares the others */
    struct dc_settings settings;
    const struct dc_names *names; /* may be NULL */
    const char *encoding;         /* of the text files that plugins read */
    struct dc_interval window;    /* that programs give their models */
    bool is_window_dated;         /* it is of UTC, and not of time_s: see dated_window.h */
    struct dc_limits limits;
    bool follows;          /* the input as it grows, which may not be compressed */
    bool wants_identities; /* --identities */
    bool lists_tables;     /* see dc_host */
    bool skips_analyses;   /* for a program whose outputs need the decoders only */

    const struct dc_log_list *merged_files; /* if not NULL, they are one run, and the only input */
    const struct dc_offset *offsets;
    size_t offset_count;

    /* They write into the model's output folder, if it has one. */
    const struct dc_plugin *const *exporters;
    size_t exporter_count;
    enum dc_axis axis;
    void (*advise)(const char *input, const char *advice); /* may be NULL */

    /* One for each of `plugins`. If this is NULL, each conversion prepares what it needs. */
    struct dc_preparation *preparations;

    /* The rest is for the runner and its workers. */
    enum dc_job_scope scope;
    struct dc_selection selection;
    struct dc_output output;
    const char *temporary_folder; /* NULL for the usual one */
    bool digests_content;         /* so that a log can be known again under another name */
    bool is_unordered;            /* results are given as they become whole */
    bool streams_rows;            /* a result is given as soon as it has any, and not once whole */
};

#endif
