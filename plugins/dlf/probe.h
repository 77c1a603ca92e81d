/* Whether bytes are DLF at all. */
#ifndef DLF_PROBE_H
#define DLF_PROBE_H

#include "evidence.h"

#include <diagconv/plugin.h>

int dlf_probe(const struct dc_sample *sample);
/* Learns from the first bytes what this log's records look like, so that damage among the very
 * first of them is judged as well as any later. */
void dlf_prime(struct history *history, struct dc_bytes start, bool whole);

#endif
