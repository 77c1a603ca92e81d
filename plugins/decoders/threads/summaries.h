/* The tables `thread_summary` and `process_summary`. */
#ifndef THREADS_SUMMARIES_H
#define THREADS_SUMMARIES_H

#include "plugin_support.h"
#include "thread.h"

void emit_summaries(struct dc_host *host, const struct dc_map *threads);

#endif
