#include "allocator.h"

#include <malloc.h>

/* Only glibc moves its threshold up by itself. A batch of rows stays below this one, so that a
 * worker uses the same pages for log after log. A stage moves from thread to thread, and would
 * leave freed memory behind in each if they had their own arenas. */
void dc_return_large_blocks(void)
{
#ifdef M_MMAP_THRESHOLD
    mallopt(M_MMAP_THRESHOLD, 400 << 10);
    mallopt(M_TRIM_THRESHOLD, 4 << 20);
    mallopt(M_ARENA_MAX, 1);
#endif
}

void dc_return_free_pages(void)
{
#ifdef M_MMAP_THRESHOLD
    malloc_trim(0);
#endif
}
