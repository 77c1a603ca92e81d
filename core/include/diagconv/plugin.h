/* The diagconv plugin interface: this header is all that a decoder or reader needs,
 * with nothing to link.
 *
 * A plugin is a shared library that defines DC_PLUGIN. A reader frames an input's bytes as
 * records; a decoder turns the records that it claims into rows of tables. Analyses and exporters
 * take those rows, and also include rows.h.
 *
 * Structs that start with their size only ever grow at the end, and enums only gain values, so
 * a plugin keeps working on later hosts. The other structs never change.
 *
 * Failure sticks: once a call has failed, later ones do nothing, the input seems to end and
 * the conversion is reported as failed. So a plugin need not check each call. */
#ifndef DIAGCONV_PLUGIN_H
#define DIAGCONV_PLUGIN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

#define DC_INTERFACE_VERSION 1
#define DC_COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* ---- Tables ---- */

#undef DC_TEXT /* <windows.h> has a macro of this name, so include that header before this one */

enum dc_type {
    DC_UINT,
    DC_INT,
    DC_REAL,    /* infinity and NaN become empty */
    DC_TEXT,    /* any bytes: the host escapes what is not printable UTF-8 */
    DC_CODE,    /* unsigned, written as 0xB0C0 */
    DC_BYTES,   /* written as hex digits */
    DC_SECONDS, /* signed nanoseconds, written as seconds */
    DC_UTC,     /* signed microseconds since 1970, written as ISO 8601 */
};

/* What a column means to --window, charts and viewers. */
enum dc_role {
    DC_NO_ROLE,
    DC_START,     /* position on the column's axis; an event has only this */
    DC_END,       /* with DC_START, either this or DC_LENGTH makes a span */
    DC_LENGTH,    /* extent on the column's axis */
    DC_GROUP,     /* lanes that share a clock, such as a run */
    DC_LANE,      /* where it happened, such as a thread */
    DC_LANE_NAME, /* text */
    DC_LABEL,     /* what happened */
    DC_STATUS,    /* text: anything but "ok" marks a span as not to be trusted */
    DC_COUNTER,   /* a figure worth plotting */

    DC_INPUT,         /* text: the log that a row of a merged run came from. The host adds it */
    DC_END_LANE,      /* a span with this is a flow: it starts in DC_LANE and ends in this lane */
    DC_END_LANE_NAME, /* text */
    DC_PATH,          /* text: a summary's place in a tree, as labels with ; between them */
    DC_PACKET,        /* bytes: a message that Wireshark can dissect */
    DC_DISSECTOR,     /* text: the name of Wireshark's dissector for it, such as lte-rrc.ul.ccch */
    DC_PHASE,         /* text: anything but "instant" marks an event as one end of a span that
                         another table has whole, so that it is not drawn twice */
    DC_LOG_RECORD,    /* bytes: a DIAG log record with its header, as QXDM stores it */
    DC_OFFSET,        /* DC_UINT: the `offset` of the row's record. In a rotated log, the host makes
                         it the offset within the part, and names that part as the row's input */
    DC_BUSY,          /* DC_SECONDS: how much of a span's or sample's time was work */
};

/* Columns on the time axis are DC_SECONDS; on the others, DC_UINT. */
enum dc_axis { DC_TIME, DC_PACKETS, DC_CYCLES };

enum dc_kind { DC_EVENTS, DC_SPANS, DC_SAMPLES, DC_SUMMARY };

/* How the values of a summary's column add up over several logs. */
enum dc_roll_up { DC_NO_ROLL_UP, DC_ROLL_SUM, DC_ROLL_LEAST, DC_ROLL_GREATEST, DC_ROLL_MEAN };

enum dc_worse { DC_NEITHER_IS_WORSE, DC_HIGHER_IS_WORSE, DC_LOWER_IS_WORSE };

/* Whether `compare` lists a summary's column for each row, and --fail-above judges it. A stand-in
 * takes the place of the gated column before it, in a run that has no value for that. */
enum dc_gate { DC_NOT_GATED, DC_GATED, DC_GATED_STAND_IN };

/* What a column of text holds. Pages show keywords in words, as "RRC setup" for rrc_setup. */
enum dc_text_form {
    DC_FREE_TEXT,
    DC_KEYWORDS,     /* names, with spaces between them if there are several */
    DC_NAMED_VALUES, /* name=value, with spaces between them */
};

struct dc_column {
    const char *name; /* like all names here: a-z, then a-z, 0-9 and _ */
    enum dc_type type;
    enum dc_role role;
    enum dc_axis axis;
    int decimals;            /* of DC_REAL and DC_SECONDS, up to 9; 0 writes all that there are */
    const char *unit;        /* may be NULL */
    const char *description; /* one sentence; may be NULL */

    /* The rest is optional. It lets a table be compared, rolled up over logs and presented. */
    bool is_key; /* the key columns of a summary tell its rows apart, and match them between logs */
    enum dc_roll_up roll_up;
    const char *weight; /* the name of the column that weights DC_ROLL_MEAN, such as a count */
    enum dc_worse worse;
    const char *plot_group; /* the title of the plot that it shares with others of its unit */
    bool is_headline;       /* a person wants to see it first */
    enum dc_gate gate;
    /* It tells who or where a subscriber is. The host leaves its cells empty, unless the user gives
     * --identities or the table is internal. */
    bool is_identity;
    /* What pages call it, without its unit. If it is NULL, they spell its name in words. */
    const char *title;
    enum dc_text_form text_form;
};

struct dc_schema {
    size_t size;
    const char *name;
    enum dc_kind kind;
    const struct dc_column *columns;
    size_t column_count;
    size_t column_size;      /* so that columns can grow too */
    const char *description; /* one sentence on what a row is; may be NULL */
    bool is_internal;        /* for analyses and for exporters that ask; never shown to the user */
    bool yields_name;        /* if another table has the name, this one is exported as diagconv_* */
    const char
        *merged_name; /* in a merged run and in SQL, if another format has a table of `name` */
    /* For --follow, which otherwise takes only the events and samples of decoders. */
    bool can_be_followed;
    const char *title; /* what pages call it; may be NULL */
};

/* clang-format off */
#define DC_SCHEMA(name, kind, columns) \
    {sizeof(struct dc_schema), name, kind, columns, DC_COUNT(columns), sizeof(struct dc_column), \
     NULL, false, false, NULL, false, NULL}
/* The same, with further fields by name: DC_SCHEMA_WITH("a", DC_EVENTS, b, .is_internal = true) */
#define DC_SCHEMA_WITH(name, kind, columns, ...) \
    {sizeof(struct dc_schema), name, kind, columns, DC_COUNT(columns), sizeof(struct dc_column), \
     __VA_ARGS__}
/* clang-format on */

/* A zeroed cell is empty, which is not the number zero. */
struct dc_cell {
    union {
        uint64_t u;
        int64_t i;
        double real;
        const char *text;
    } as;
    uint32_t length; /* of text and bytes */
    bool present;
};

#define DC_NO_TIME INT64_MIN

static inline struct dc_cell dc_uint_if(bool present, uint64_t value)
{
    struct dc_cell cell = {{value}, 0, present};
    return cell;
}

static inline struct dc_cell dc_uint(uint64_t value)
{
    return dc_uint_if(true, value);
}

static inline struct dc_cell dc_int(int64_t value)
{
    return dc_uint((uint64_t)value);
}

/* For DC_SECONDS and DC_UTC: DC_NO_TIME gives an empty cell. */
static inline struct dc_cell dc_time(int64_t value)
{
    return dc_uint_if(value != DC_NO_TIME, (uint64_t)value);
}

static inline struct dc_cell dc_real_if(bool present, double value)
{
    struct dc_cell cell = {{0}, 0, present};
    cell.as.real = value;
    return cell;
}

/* For DC_TEXT and DC_BYTES: NULL gives an empty cell. */
static inline struct dc_cell dc_data(const void *data, size_t length)
{
    struct dc_cell cell = {{0}, (uint32_t)length, data != NULL};
    cell.as.text = (const char *)data;
    return cell;
}

static inline struct dc_cell dc_text(const char *text)
{
    return dc_data(text, text ? strlen(text) : 0);
}

/* ---- Records ---- */

/* In the family "diag", a code below DC_DIAG_EVENT is a log code. */
#define DC_DIAG_EVENT 0x10000U  /* plus the event id */
#define DC_DIAG_PACKET 0x20000U /* plus its command; empty if its records came before it */

struct dc_record {
    size_t size;
    uint32_t code;
    uint32_t source;        /* such as a modem's subscription; 0 if unknown */
    uint64_t offset;        /* in the input, of the record or of the frame that holds it */
    const uint8_t *payload; /* without the header; valid during the call only */
    size_t length;          /* at most DC_MAX_PAYLOAD */
    int64_t utc_us;         /* as stamped, or DC_NO_TIME */
    int64_t time_ns;        /* since the capture began, or DC_NO_TIME. Given utc_us, the host
                               sets this, to DC_NO_TIME where it does not believe the stamp */
    bool suspect;           /* damage follows, and may have begun inside this payload */
    uint64_t raw_stamp;     /* the header's own bits, from which utc_us was worked out */
    /* The host sets these two. */
    uint32_t damage_count; /* how often the reader had reported damage before this record */
    bool is_repeat;        /* it lies in a stretch that the log holds for the second time */
};

/* A kind of damage. A harmless one is only noted, and does not fail --strict. */
struct dc_problem {
    const char *kind;
    const char *meaning;
    bool harmless;
};

struct dc_bytes {
    const uint8_t *data;
    size_t length;
};

/* Spools sort by the first word of the key, then the second, then the third. */
struct dc_key {
    uint64_t word[3];
};

struct dc_item {
    struct dc_key key;
    const void *data; /* aligned to 8 bytes; valid until the next call on its spool */
    size_t length;
};

/* A CSV file with named columns, as a user saves it: with any separator, a title, empty rows, the
 * columns in any order and letter case, and comments that start with #. */
struct dc_sheet {
    size_t size;
    const char *path;
    const char *text; /* if not NULL, this is read, and `path` only names it */
    const char *const *columns;
    size_t column_count, required_count; /* the required ones come first */
    /* Gets a trimmed cell for each column, valid during the call. Returns NULL, or a fault. */
    const char *(*take_row)(void *context, const char *const *cells);
    void *context;
};

#define DC_MAX_PEEK (4U << 20)
#define DC_MAX_PAYLOAD (1U << 17)
#define DC_MAX_ITEM (1U << 18)

/* What a stamp counts. Captures can be lined up with each other only if they share a clock. */
enum dc_clock_kind {
    DC_UTC_CLOCK,  /* microseconds since 1970 */
    DC_CHIP_TIMER, /* the 19.2 MHz timer that all parts of a chip share, from its boot */
    DC_OWN_TICKS,  /* any other counter */
};
#define DC_CHIP_TIMER_HZ 19200000U

struct dc_clock;
struct dc_columns;
struct dc_row;
struct dc_row_batch;
struct dc_row_host;
struct dc_spool;
struct dc_table;

/* ---- What the host offers. Pointers that it is given are not kept past the call. ---- */

struct dc_host {
    size_t size;
    void *state; /* the plugin's own state_size bytes, zeroed anew for each input */
    /* --window. The host drops the rows that lie outside it, and so a span or a sample that only
     * touches one of its edges. */
    int64_t window_start_ns, window_end_ns;

    /* Readers. `peek` gives the next `length` bytes, fewer only at the end of the input. They
     * stay valid until the next `peek`. `consume` moves past some of them. */
    struct dc_bytes (*peek)(struct dc_host *, size_t length);
    void (*consume)(struct dc_host *, size_t length);
    uint64_t (*offset)(struct dc_host *);
    void (*dispatch)(struct dc_host *, const struct dc_record *);

    /* Decoders: asks for the records whose code lies in first..last. */
    void (*claim)(struct dc_host *, uint32_t first, uint32_t last);

    /* Plugins that declare the same table share it; other columns under its name are an error. */
    struct dc_table *(*declare)(struct dc_host *, const struct dc_schema *);
    /* Takes one cell for each column. Returns whether the row is kept, to sum up only those. */
    bool (*emit)(struct dc_host *, struct dc_table *, const struct dc_cell *row);
    /* False if nobody will see the table's rows, so that the work can be spared. */
    bool (*wanted)(struct dc_host *, const struct dc_table *);

    /* Counts a problem `count` times, with the bytes that it cost. The conversion goes on. */
    void (*report)(struct dc_host *, const struct dc_problem *, uint64_t offset, uint64_t count,
                   uint64_t bytes);
    /* Ends the conversion of this input, with no output. */
    void (*fail)(struct dc_host *, const char *cause);

    /* The value of one of the plugin's options: the user's, else the default. */
    struct dc_cell (*option)(struct dc_host *, const char *name);
    /* The name that --names gives an id, or an empty cell. Valid until `release`. */
    struct dc_cell (*user_name)(struct dc_host *, uint32_t id);

    /* A spool holds any amount of items in little memory. Append all, then `replay` (as often
     * as needed) and take them with `next`: by key, and equal keys in the order of appending.
     * NULL passes for a spool that stays empty. */
    struct dc_spool *(*spool_open)(struct dc_host *);
    void (*spool_append)(struct dc_spool *, const struct dc_key *, const void *data, size_t length);
    void (*spool_replay)(struct dc_spool *);
    bool (*spool_next)(struct dc_spool *, struct dc_item *);
    void (*spool_close)(struct dc_spool *);

    /* A fault in the file, or in one of its rows, fails the conversion with its line. */
    void (*read_sheet)(struct dc_host *, const struct dc_sheet *);

    void (*reserved[4])(struct dc_host *); /* a plugin that calls one is told to rebuild */

    /* For stamps of your own: open a clock for each counter, and `time_of` gives the nanoseconds
     * for a DC_SECONDS cell, or DC_NO_TIME. The rate is needed for DC_OWN_TICKS only. A clock
     * counts from the stamp given to `start_clock`; else from the start of the reader's clock of
     * its kind; else from its first stamp. `tie_clock` says that a time of day was read just after
     * a stamp. */
    struct dc_clock *(*open_clock)(struct dc_host *, enum dc_clock_kind, uint32_t ticks_per_second);
    void (*start_clock)(struct dc_clock *, uint64_t stamp);
    int64_t (*time_of)(struct dc_clock *, uint64_t stamp);
    void (*tie_clock)(struct dc_clock *, uint64_t stamp, int64_t utc_us);

    const void *prepared;           /* what the plugin's `prepare` returned */
    const struct dc_row_host *rows; /* for analyses and exporters: see rows.h */

    const char *input; /* the path as the user gave it, which need not name a file */
    /* Gives the user one line of advice about this input, on standard error. */
    void (*advise)(struct dc_host *, const char *advice);

    /* For --follow. Like `peek`, but a log that grows gives what it has so far, which may be
     * nothing. `*may_grow` then tells that this is not its end. Call it again to wait for more. */
    struct dc_bytes (*peek_so_far)(struct dc_host *, size_t length, bool *may_grow);
    bool is_following; /* the user waits for each row, so emit at once whatever can be */

    /* There is no input, and the host only asks what tables there are. A plugin that declares a
     * table with its first row should then declare it as it starts. */
    bool lists_tables;

    /* Like `emit` for each of the rows: see columns.h. The places and the counts of empty cells are
     * not read. An array with no `validity` has no empty cell, and one with no `values` has only
     * those. */
    void (*emit_columns)(struct dc_host *, const struct dc_columns *);

    /* For the one decoder that lists all records. From now on the host adds 1 to `counts[code]` for
     * each record in the window that gives another decoder a row. It keeps this pointer, until it
     * is given NULL. */
    void (*count_decoded)(struct dc_host *, uint64_t *counts, size_t code_count);
};

/* ---- What a plugin offers ---- */

/* Set with --set PLUGIN.NAME=VALUE. */
struct dc_option {
    const char *name;
    const char *help;
    const char *default_value; /* NULL gives an empty cell */
    uint64_t maximum;          /* 0: the value is text. Else a number, decimal or 0x hex */
};

struct dc_sample {
    size_t size;
    struct dc_bytes start; /* of the input; a longer one is tried if no reader bids */
    bool whole;            /* the input ends here */
    const char *name;      /* for advice only: a format is known by its content */
};

enum dc_plugin_kind { DC_READER = 1, DC_DECODER, DC_ANALYSIS, DC_EXPORTER };

struct dc_plugin {
    size_t size;
    uint32_t interface_version;
    const char *name;
    const char *version;
    const char *description;
    const char *family;              /* of the records that it reads or decodes, such as "diag" */
    const struct dc_option *options; /* NULL, or ended by one with no name */
    size_t state_size;

    /* A reader has these two. `probe` bids from 0 (not mine) to 100; the highest bid reads. */
    int (*probe)(const struct dc_sample *);
    void (*read)(struct dc_host *);
    /* A decoder has this one. It runs when the reader is of its family. */
    void (*decode)(struct dc_host *, const struct dc_record *);

    /* Optional: before the first record, after the last, and at the very end to free memory.
     * After a failure only `release` is called, whether or not `start` was. */
    void (*start)(struct dc_host *);
    void (*finish)(struct dc_host *);
    void (*release)(struct dc_host *);

    /* Optional: work that all inputs share, such as reading a large file that an option names. It
     * may use `option`, `read_sheet` and `fail`. A worker process calls it once, before the first
     * input that needs the plugin. Inputs only read the result. `discard` frees it. */
    void *(*prepare)(struct dc_host *);
    void (*discard)(void *prepared);

    /* An analysis or an exporter has these three, and needs no family: see rows.h. An analysis that
     * names a family runs only on inputs of it. `open_table` returns whether to take the rows. */
    enum dc_plugin_kind kind;
    bool (*open_table)(struct dc_host *, const struct dc_table *);
    void (*take_rows)(struct dc_host *, const struct dc_row *rows, size_t count);
    bool is_default;            /* an exporter that runs if --to is not given */
    bool takes_internal_tables; /* an exporter that is offered those too, as every analysis is */
    /* An analysis that runs once on all logs of a merged run, and not on each. It gets the tables
     * by their merged names, one log after the other, with all times on the run's clock. */
    bool takes_whole_run;
    bool can_follow; /* a reader that uses `peek_so_far` */
    /* Takes the place of `take_rows`, for a plugin that reads whole columns: see columns.h. */
    void (*take_batch)(struct dc_host *, const struct dc_row_batch *);
    /* Optional, for an exporter. A free core calls this for a batch that waits for `take_batch`, to
     * do ahead what depends on no other batch. So it runs beside itself and beside `take_batch`,
     * and may not call the host. A batch for which no core was free comes without it. */
    void (*encode_batch)(struct dc_host *, const struct dc_row_batch *);
    /* It keeps nothing of one input in static variables. If all plugins say so, a process goes on
     * to further inputs, which is faster. Else each input gets a new process. */
    bool is_reusable;
    /* For a decoder whose records are numbered: gives the record's stream, such as a thread, and
     * its number there, or returns false. --merge joins files whose numbers count on. */
    bool (*sequence_of)(const struct dc_record *, uint64_t *stream, uint32_t *number);
};

#ifdef _WIN32
#define DC_EXPORTED __declspec(dllexport)
#else
#define DC_EXPORTED __attribute__((visibility("default")))
#endif

extern DC_EXPORTED const struct dc_plugin diagconv_plugin;

/* DC_PLUGIN(.name = "mine", ...); defines the one symbol that a plugin exports. */
#define DC_PLUGIN(...)                                                                             \
    const struct dc_plugin diagconv_plugin = {                                                     \
        .size = sizeof(struct dc_plugin), .interface_version = DC_INTERFACE_VERSION, __VA_ARGS__}

#ifdef __cplusplus
}
#endif

#endif
