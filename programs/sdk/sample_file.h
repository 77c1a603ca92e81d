/* A file of the SDK with a line for each sample, written by a list of its columns. */
#ifndef SDK_SAMPLE_FILE_H
#define SDK_SAMPLE_FILE_H

#include "part_row.h"
#include "pmu_stats.h"
#include "writer.h"

enum style {
    TWO_DECIMALS,
    THREE_DECIMALS,
    TWO_DECIMALS_OR_EMPTY, /* all others write 0 for what is unknown */
    MS,                    /* from seconds */
    FINE_MS,
    BUS_LATENCY,
    GAIN, /* since the line before, of a 32-bit total */
    MB,   /* from KB */
    INTEGER,
    HEX,
    UPPER_HEX,
    BARE_HEX,
    CLOCK,
    PADDED_CLOCK,
    MARKER_LIST,
    LINE_NUMBER,
    FILE_ID, /* the marker or STID that the file is of */
    NOTHING,
};

struct column {
    const char *heading;
    const char *source; /* in the sample's raw row, or else in its row of metrics */
    enum style style;
    enum { TIGHT, BLANK_BEFORE, BLANK_AFTER } spacing;
    const char *extra; /* if not NULL, the column is there only if the capture has this extra */
};

/* The two tables that the SDK's files are made from. */
struct sample_tables {
    const struct dc_table *raw, *metrics;
    int first_counter; /* the raw column where the pairs of event and count begin */
};

struct sample {
    struct part_row raw, metrics;
    uint32_t next_marker_bits;
    uint64_t counters[2 * COUNTERS]; /* those pairs, sorted by event */
};

/* Returns whether the table has the counters of a raw one. */
bool open_raw_table(struct sample_tables *tables, const struct dc_table *table);
struct sample sample_of(const struct sample_tables *tables, struct part_row raw,
                        struct part_row metrics);

struct sample_file {
    struct dc_writer *writer;
    uint64_t id, lines;
    int transactions_column, clock_column, latency_column; /* of the raw row */
    size_t count;
    struct bound_column {
        const struct column *column;
        uint8_t row;
        uint8_t quick_style; /* the usual ones are written with no call */
        uint8_t separator_length;
        char separator[4]; /* with the blanks around it */
        int index;
        uint64_t previous;
        /* Clocks, votes and heaps seldom change, so the text of `previous` is kept. */
        bool keeps_text;
        uint8_t text_length; /* 0 if there is none */
        char text[16];
    } columns[];
};

/* Writes the headings, of the list up to one with none. Returns NULL on failure. */
struct sample_file *sample_file_create(struct dc_error *error, const char *folder, const char *name,
                                       const struct column *columns, const char *extras,
                                       const struct sample_tables *tables);
/* These two take NULL. */
void sample_file_write(struct sample_file *file, const struct sample *sample);
void sample_file_close(struct sample_file *file);

#endif
