/* What the names of files say about their being parts of one rotated log.
 *
 * Files are of one series if their names differ only in their last short number, and in numbers of
 * six digits or more, which are dates and times. So dev1_9.dlf and dev1_10.dlf.gz are of one
 * series, and dev2_9.dlf is of another. */
#ifndef DC_PART_NAMES_H
#define DC_PART_NAMES_H

#include "path.h"

#include <stdbool.h>
#include <stdint.h>

/* The name without the ending of an older part, such as .gz, or of the open one, such as .tmp. */
struct dc_path dc_plain_name(const char *name);
/* The calls below take plain names. This gives the same text for all names of a series. */
struct dc_path dc_series_of(const char *name);
/* True for log.dlf beside log.1.dlf, log_2.dlf or "log (2).dlf". */
bool dc_is_name_without_number(const char *bare, const char *numbered);
/* How far apart two names of a series are by their part numbers, or 0 if they have none. */
uint64_t dc_step_between(const char *a, const char *b);

#endif
