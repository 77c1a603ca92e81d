/* Records as a plain stream, so that a fuzzer reaches a decoder with no reader in its way.
 *
 *   u32 code, u16 length, u8 flags, u64 time, payload
 */
#ifndef FUZZ_RECORDS_H
#define FUZZ_RECORDS_H

#include <diagconv/plugin.h>

/* Both still need a family. The second writes what it gets to standard output. */
extern const struct dc_plugin record_reader, record_writer;

#endif
