/* A small audio chain with nested stages, the same for the host and for Hexagon. */
#ifndef WORKLOAD_H
#define WORKLOAD_H

#include <diagconv/marker_scope.h>

/* `hand_over` is called after each frame, and may be NULL. */
void run_workload(int frames, void (*hand_over)(int frame));

#endif
