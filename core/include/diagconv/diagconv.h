/* libdiagconv: reads logs in your own program, and gives their tables as Apache Arrow streams.
 *
 *     const struct diagconv_log *log = diagconv_open(&request);
 *     if (log && !log->error && diagconv_read(log, "spans", &stream) == 0)
 *         ...
 *     diagconv_close(log);
 *
 * The library prints nothing, and touches no signal handler. Plugins run in worker processes, so
 * none can crash your program. A log never changes once it is open, and any thread may use it. One
 * thread at a time may use a stream. All texts that the library gives are UTF-8. */
#ifndef DIAGCONV_DIAGCONV_H
#define DIAGCONV_DIAGCONV_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Arrow's C data and stream interfaces, with the guards that their specification gives ---- */

#ifndef ARROW_C_DATA_INTERFACE
#define ARROW_C_DATA_INTERFACE

#define ARROW_FLAG_DICTIONARY_ORDERED 1
#define ARROW_FLAG_NULLABLE 2
#define ARROW_FLAG_MAP_KEYS_SORTED 4

struct ArrowSchema {
    const char *format, *name, *metadata;
    int64_t flags, n_children;
    struct ArrowSchema **children, *dictionary;
    void (*release)(struct ArrowSchema *);
    void *private_data;
};

struct ArrowArray {
    int64_t length, null_count, offset, n_buffers, n_children;
    const void **buffers;
    struct ArrowArray **children, *dictionary;
    void (*release)(struct ArrowArray *);
    void *private_data;
};
#endif

#ifndef ARROW_C_STREAM_INTERFACE
#define ARROW_C_STREAM_INTERFACE

struct ArrowArrayStream {
    int (*get_schema)(struct ArrowArrayStream *, struct ArrowSchema *out);
    int (*get_next)(struct ArrowArrayStream *, struct ArrowArray *out);
    const char *(*get_last_error)(struct ArrowArrayStream *);
    void (*release)(struct ArrowArrayStream *);
    void *private_data;
};
#endif

/* ---- Logs ---- */

struct diagconv_request {
    /* Files, folders and archives. NULL ends this list, and the next. */
    const char *const *inputs;
    /* As on the command line, such as "--merge", "--window=1:2", or "--names", "my.csv". */
    const char *const *options;
    /* If it is not NULL, the thread that waits for the log or one of its streams calls this several
     * times a second. Returning false ends that wait with an error. */
    bool (*goes_on)(void *context);
    void *context;
    /* Opens the log without making its tables, which for 2,000,000 markers takes a tenth of the
     * time. It then has no row counts and may lack problems. Its streams fail where they meet what
     * it lacks, so turn to diagconv_complete when one does. --strict overrides this. */
    bool is_quick;
};

struct diagconv_column {
    const char *name, *unit, *description; /* "" where there is none */
    const char *type;                      /* as `diagconv query --schema` names it */
    const char *format;                    /* Arrow's name for the type of its arrays */
};

struct diagconv_table {
    const char *name, *kind, *description;
    uint64_t row_count;
    const struct diagconv_column *columns;
    size_t column_count;
};

/* Besides the kinds that plugins count, there are "unreadable" for a log that is left out,
 * "skipped_plugin", and "doubt" for what could make a right-looking answer wrong. */
struct diagconv_problem {
    const char *input, *kind, *meaning;
    uint64_t count, bytes;
    uint64_t first_offsets[5];
    size_t offset_count;
    bool is_harmless; /* a mere note, of which a user need not be warned */
};

struct diagconv_log {
    const char *error; /* NULL if all is well. Else it names the file and the cause */
    const struct diagconv_table *const *tables;
    size_t table_count;
    const struct diagconv_problem *problems;
    size_t problem_count;
};

/* Reads the inputs once, to learn their tables and problems, and keeps no rows. The request is
 * copied. Returns NULL only if memory runs out. Close the log even if it has an error. */
const struct diagconv_log *diagconv_open(const struct diagconv_request *request);
/* Like diagconv_open, but the log's one table is "answer": what `diagconv query` gives for this
 * SQL. Its rows wait in a temporary file. */
const struct diagconv_log *diagconv_query(const struct diagconv_request *request, const char *sql);
/* Returns a further log of the same inputs, as it would be without `is_quick`. */
const struct diagconv_log *diagconv_complete(const struct diagconv_log *log);
/* Starts a stream of the table's rows, for you to release. It may outlive the log. Returns 0,
 * ENOENT if there is no such table, or ENOMEM. Any other failure comes from the stream. */
int diagconv_read(const struct diagconv_log *log, const char *table, struct ArrowArrayStream *out);
/* Takes NULL. */
void diagconv_close(const struct diagconv_log *log);

#ifdef __cplusplus
}
#endif

#endif
