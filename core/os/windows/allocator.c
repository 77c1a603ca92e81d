#include "allocator.h"

/* The heap of Windows does this by itself. */
void dc_return_large_blocks(void)
{
}

void dc_return_free_pages(void)
{
}
