/* Digests of large output files, taken while they are written, so that the program need not read
 * them back. The exporters may run in another process, so they leave notes in a file: those of the
 * folder work/7 are in work/DC_DIGEST_NOTES/7. A program that wants them creates that folder.
 *
 * A note only saves time. It holds for a file of one path and one time of change, and a file that
 * has none is read. */
#ifndef DC_OUTPUT_DIGESTS_H
#define DC_OUTPUT_DIGESTS_H

#include "digest.h"
#include "map.h"

#define DC_DIGEST_NOTES ".diagconv-digests"

/* An output's digest is of its name, without the folder, and then of its bytes. */
dc_digest *dc_output_digest_start(struct dc_error *error, const char *name);

bool dc_are_digests_wanted(const char *folder);
/* For the file `name` below `folder`, once it is closed. */
void dc_note_digest(const char *folder, const char *name, struct dc_hash_text digest);

/* Moves the notes of a folder into an empty map. */
void dc_take_digest_notes(struct dc_map *notes, const char *folder);
/* NULL if there is none for the file as it is now. */
const struct dc_hash_text *dc_noted_digest(const struct dc_map *notes, const char *path,
                                           int64_t changed_ns);

#endif
