/* The one check of whether a file continues another.
 *
 * The end of the one and the start of the other are given to the reader together. That shows the
 * three kinds of evidence: a record that is cut across them, sequence numbers that count on, and a
 * silence between them that is no longer than others in those files. */
#ifndef DC_SEAM_H
#define DC_SEAM_H

#include "preview.h"

/* The files of a run whose names are of one series (part_names.h). A file may be alone in it. */
struct dc_series {
    struct dc_log_file *files;
    size_t count;
    bool is_counted;             /* its numbers count the parts, and are no times of day */
    struct dc_interval steps_ns; /* between the stamps within its files, as far as they are read */
    bool is_read_whole, counts_down;
};

struct dc_seam {
    bool is_joined;
    bool is_proven;   /* by a cut record or by sequence numbers */
    bool is_ordinary; /* the silence there */
    bool is_broken;   /* it has halves of records that do not fit */
    bool is_in_doubt; /* the files may be of one log, but their names or bytes do not fit */
    bool lacks_part;
    struct dc_stamps time; /* the stamps before and after it; the count is 0 if one is unknown */
    int64_t step_ns;       /* from the one to the other */
    uint64_t header_bytes; /* that the second file starts with, and that the reader must not see */
};

struct dc_log_file {
    const struct dc_part *part;
    const char *plain_name, *series_name;
    struct dc_series *series;
    const struct dc_plugin *reader; /* NULL if it is no log */
    struct dc_preview head;         /* of its first bytes */
    const struct dc_offset *offset; /* the last --offset that names it, or NULL */
    bool is_fragment;               /* it shows no record, so it is of use only beside others */

    /* See overlaps.h. */
    bool is_repeat;                   /* all its bytes stand in another file, so it is left out */
    const struct dc_part *overlapped; /* or that one ends with its first `repeated_bytes` */
    uint64_t repeated_bytes;

    /* In its log, which is a chain of files. */
    struct dc_slice slice; /* that is read of it */
    struct dc_seam seam;   /* before it */
    struct dc_log_file *previous, *next;
    struct dc_log_file *other_end; /* of the chain, if it is at an end itself */
    struct dc_seam seam_after;     /* to the next file of its series, if that does not join it */

    /* These are of the whole chain, if it is the first file. */
    bool has_records;                   /* else it is no log */
    int64_t start_ns, end_ns;           /* its first and last stamps, or DC_NO_TIME */
    const struct dc_part *guessed_part; /* the first that only a silence joins, despite its name */
    const struct dc_part *unfitting_part; /* that the log may continue, but does not fit */
    bool skips_number;                    /* in a series of which no two files are joined */
};

/* Previews the first or the last records of a file. */
struct dc_preview dc_preview_edge(const struct dc_previewer *previewer,
                                  const struct dc_plugin *reader, const struct dc_part *part,
                                  bool is_end);
/* Checks the seam between two neighbours in a series, in either order. */
struct dc_seam dc_seam_by_number(const struct dc_previewer *previewer,
                                 const struct dc_log_file *before, const struct dc_log_file *after);
/* Checks a seam that only the stamps suggest. `first` starts the log that `before` ends. */
struct dc_seam dc_seam_by_time(const struct dc_previewer *previewer,
                               const struct dc_log_file *first, const struct dc_log_file *before,
                               const struct dc_log_file *after);

#endif
