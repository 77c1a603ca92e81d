/* The aggregates median(X) and percentile(X, P), which Debian's SQLite lacks. The median of an even
 * count is the mean of the middle two. A percentile is by nearest rank: the least value that P per
 * cent of the values do not exceed. Both pass over NULLs. */
#ifndef DC_PERCENTILE_H
#define DC_PERCENTILE_H

#include <sqlite3.h>
#include <stdbool.h>

/* Returns SQLite's result. The flag gets set if a P lies between 0 and 1, as a mistaken 0.99 does.
 */
int dc_add_percentiles(sqlite3 *handle, bool *saw_fraction);

#endif
