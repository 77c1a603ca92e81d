/* Finds the records in DLF bytes, and finds them again after damage.
 *
 * DLF has no magic number and no checksum. A reader that trusts each length loses the rest of the
 * file after one lost byte, so each header is judged by two things:
 *
 *   its likeness   whether its code, length and stamp resemble those of earlier records. That is
 *                  in evidence.h.
 *   its link       whether its length leads to another likely header.
 *
 * The framer is in one of two states:
 *
 *   in step        The previous record ends here. A likely header with a direct link is taken at
 *                  once, which is the case all through an undamaged log. A header with a weaker
 *                  link is taken too, unless a better record starts inside it: that shows that it
 *                  has lost bytes.
 *   searching      No record ends here. Each byte is tried as the start of a header, and more is
 *                  asked of one, because payloads hold many bytes that look like headers.
 *
 * For example, take four records of 20 bytes, of which B has lost 3 bytes of its payload:
 *
 *   offset  0         20      37        57        77
 *           |A        |B      |C        |D        |
 *
 * 1. A's length leads to offset 20, where a likely header stands. A is taken.
 * 2. B's length leads to offset 40, in the middle of C's header, so its link is broken. The framer
 *    looks inside B and finds C at 37, whose link to D is direct. B is dropped.
 * 3. The search from offset 21 stops at C. The caller counts bytes 20 to 36 as damaged.
 * 4. The framer is in step again, and takes C and D.
 *
 * Had 3 bytes of noise been put behind B instead, B's link would fail too, but no record would
 * start inside it. B would be kept and marked as suspect, and only the noise would be skipped. */
#ifndef DLF_FRAMING_H
#define DLF_FRAMING_H

#include "evidence.h"

#include <diagconv/plugin.h>

/* No decision about a record looks further ahead than this many bytes. */
enum { FRAMING_LOOK_AHEAD = 512 << 10 };

struct framer {
    const uint8_t *bytes;
    size_t length;
    bool at_end; /* the input ends with these bytes */
    size_t at;
    bool in_step; /* a record, or the start of the input, lies right before `at` */
    struct history *history;
    bool is_paused; /* the input is growing, and these bytes are all that it has so far */
};

struct found_record {
    size_t at;
    struct dc_log_header header;
    bool is_followed; /* another record or the end of the input lies right behind it */
};

/* Finds the next record that starts before `limit`, and moves past it. If there is none, it moves
 * to `limit` or beyond and returns false. From `limit` on, it finds only a record that is in step
 * and that the very next header confirms, or, while a growing input pauses, the next few. In such a
 * pause it also passes damage, if sure records have come behind that. */
bool find_record(struct framer *framer, size_t limit, struct found_record *found);

/* For bytes that may start within a record. Its payload may hold a few headers in a row by chance,
 * which would mislead the history. So the history begins with the longest row of dated ones.
 */
void learn_from_longest_chain(const struct framer *framer);

/* True if a likely record starts at `at`, and the input ends before the record does. */
bool is_cut_record(const struct framer *framer, size_t at);

#endif
