/* What a program asks of the pipeline. One job serves all inputs of a run. */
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

struct dc_job {
    const struct dc_plugins *plugins;
    const struct dc_plugin *reader;        /* NULL: the one that bids highest */
    const struct dc_plugin *likely_reader; /* asked first, as its full bid spares the others */
    struct dc_settings settings;
    const struct dc_names *names; /* may be NULL */
    const char *encoding;         /* of the text files that plugins read */
    struct dc_interval window;    /* that programs give their models */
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
};

#endif
