/* Walks a message in unaligned PER, and notes the fields that its description names.
 *
 * Nothing in PER has a tag and little has a length, so the walk crosses every bit before a wanted
 * field. With the type {1? pci:0..503}, the bytes C0 A0 are read as
 *
 *   1  1  000000101   the first member is present; that member; pci is 5
 *
 * Extensions have lengths, so those that the description lacks are passed over. */
#ifndef SIGNALLING_PER_WALK_H
#define SIGNALLING_PER_WALK_H

#include "per_description.h"

/* Appends to `found`, which has room for MOST_FIELDS. Returns false, and appends nothing, if the
 * message ends early, has a value out of range, or nests too deeply. */
bool walk_per(const struct per_type *type, struct dc_bytes message, size_t first_bit,
              struct fields *found);

#endif
