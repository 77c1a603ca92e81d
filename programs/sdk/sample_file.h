/* A file of the SDK with a line for each sample, written by a list of its columns. */
#ifndef SDK_SAMPLE_FILE_H
#define SDK_SAMPLE_FILE_H

#include "sample_block.h"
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
    const char *source; /* the name of a column of the block */
    enum style style;
    enum { TIGHT, BLANK_BEFORE, BLANK_AFTER } spacing;
    const char *extra; /* if not NULL, the column is there only if the capture has this extra */
};

enum { MOST_COLUMNS = 256 };

struct sample_file {
    struct dc_writer *writer;
    uint64_t id;
    size_t count;
    struct bound_column {
        const struct column *column;
        const struct held_column *source;
        uint64_t previous; /* for GAIN and LINE_NUMBER */
    } columns[];
};

/* Writes the headings, of the list up to one with none. Returns NULL on failure. */
struct sample_file *sample_file_create(struct dc_error *error, const char *folder, const char *name,
                                       const struct column *columns, const char *extras,
                                       struct sample_block *block);
/* Writes a line for each of these rows of that block, which is complete. These two take NULL. */
void sample_file_write(struct sample_file *file, const struct dc_row_list *list);
void sample_file_close(struct sample_file *file);

#endif
