/* Tables as files, in any syntax. */
#ifndef DC_TABLE_FILE_H
#define DC_TABLE_FILE_H

#include "sink.h"
#include "syntax.h"

/* Creates FOLDER/<table>.<extension> and writes its head. Returns NULL on failure. */
struct dc_writer *dc_table_file_create(struct dc_error *error, const struct dc_syntax *syntax,
                                       const char *folder, const struct dc_table *table);
/* Writes the foot, and closes. Takes NULL. */
void dc_table_file_close(struct dc_writer *writer, const struct dc_syntax *syntax);

/* A sink that writes each table to a file of its own. With `skips_empty`, only if it has rows. */
struct dc_sink *dc_table_files_sink(struct dc_error *error, const struct dc_syntax *syntax,
                                    const char *folder, bool skips_empty);
/* A sink that writes the table of this name to standard output. */
struct dc_sink *dc_table_output_sink(struct dc_error *error, const struct dc_syntax *syntax,
                                     const char *table_name);

#endif
