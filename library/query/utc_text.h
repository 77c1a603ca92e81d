/* Times of day in SQL, where they are text. Ours is 2025-03-04T12:00:00.000000Z, but SQLite's date
 * functions write 2025-03-04 12:00:00, and users leave out what is zero. */
#ifndef DC_UTC_TEXT_H
#define DC_UTC_TEXT_H

#include <sqlite3.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define DC_UTC_COLLATION "utc"

/* Adds the collation that orders all those spellings by their time. It sets `saw_no_time` if a time
 * of ours meets something else, such as a number. Returns SQLite's result. */
int dc_add_utc_collation(sqlite3 *handle, bool *saw_no_time);
/* A quick look at the text's shape only. */
bool dc_is_our_utc(const char *text, size_t length);
/* Takes a date, which hours, minutes, seconds, their fraction and a zone may follow. */
bool dc_read_utc(const char *text, size_t length, int64_t *microseconds);

#endif
