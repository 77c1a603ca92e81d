/* How the C library's allocator behaves. */
#ifndef DC_ALLOCATOR_H
#define DC_ALLOCATOR_H

/* Has large blocks go back to the system as they are freed. A conversion frees and takes many, on
 * several threads, and the gaps that they leave in the heaps would add a quarter to its memory. */
void dc_return_large_blocks(void);
/* Gives back the pages that lie in the gaps of the heap. They are costly to take again. */
void dc_return_free_pages(void);

#endif
