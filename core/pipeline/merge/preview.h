/* A preview is what a reader alone finds in some bytes: where the records are, and when. It lets
 * the files of a rotated log be put together without knowing their format. */
#ifndef DC_PREVIEW_H
#define DC_PREVIEW_H

#include "parts.h"

/* A longer silence, or a longer step back in time, is not ordinary for any log. */
#define DC_LONGEST_SILENCE_NS 600000000000LL
#define DC_LONGEST_STEP_BACK_NS 10000000000LL

/* The first and the last stamp in the order of the records, on the reader's clock. */
struct dc_stamps {
    uint64_t count;
    int64_t first_ns, last_ns;
};

/* The records on one side of the seam. */
struct dc_side {
    uint64_t records, first_offset;
    uint64_t numbered_records; /* that have a sequence number */
    bool ends_in_suspect_record;
    struct dc_stamps believed;
    struct dc_stamps undated; /* from before the device learned the time of day */
};

/* What the records' sequence numbers do at the seam. Where streams differ, the later value holds.
 */
enum dc_sequence { DC_NO_COMMON_STREAM, DC_NUMBERS_COUNT_ON, DC_NUMBERS_SKIP, DC_NUMBERS_GO_BACK };

struct dc_preview {
    struct dc_side before, after;
    enum dc_sequence sequence;
    bool skips_at_seam, is_damaged_at_seam; /* skipped padding, for one, is no damage */
    bool is_damaged_before_seam;            /* that damage starts before the seam */

    uint64_t lost_bytes;
    uint64_t header_bytes; /* up to the first record that is not at offset 0 */
    bool starts_clean;     /* none of those bytes is skipped */
    /* Where the first stamped record starts, and the next with another stamp or number; or 0. */
    uint64_t first_stamped, second_stamped;
    uint32_t first_code;
    bool repeats_first_code;     /* so that the first record is no header */
    struct dc_interval steps_ns; /* from each believed stamp to the next */
    bool is_on_timer;
};

/* Where the bytes come from, and where a lack of memory goes. Other failures count as damage. */
struct dc_previewer {
    struct dc_error *error;
    const struct dc_job *job;
    const struct dc_parts *parts;
};

/* Reads the slices as one log. `seam` is an offset in that log, and may be 0. */
struct dc_preview dc_preview(const struct dc_previewer *previewer, const struct dc_plugin *reader,
                             const struct dc_slice *slices, uint64_t seam);

#endif
