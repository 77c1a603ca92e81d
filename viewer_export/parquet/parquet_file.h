/* One table's Parquet file. */
#ifndef PARQUET_FILE_H
#define PARQUET_FILE_H

#include "chunk.h"
#include "writer.h"

/* What the files of one input share. */
struct workspace {
    struct dc_error *error;
    struct chunk_encoder encoder;
    struct buffer metadata;
    /* The descriptions of all row groups so far, by the index of their table. */
    struct dc_spool *row_groups;
};

struct parquet_file {
    struct workspace *workspace;
    struct dc_typed_table table;
    struct column *columns;
    struct dc_writer *writer;
    uint64_t written_rows;
    size_t row_group_count;
    size_t waiting_rows, reserved_rows;
    size_t held_bytes; /* of memory, for the rows that wait */
};

/* Takes a file whose workspace, table and writer are set. */
void parquet_file_start(struct parquet_file *file);
void parquet_file_add_rows(struct parquet_file *file, const struct dc_columns *part);
/* Writes the rows that wait as a row group, and gives their memory back. */
void parquet_file_flush(struct parquet_file *file);
/* For each file in the order of the tables, once all are flushed and the spool is replaying. */
void parquet_file_finish(struct parquet_file *file);
void parquet_file_free(struct parquet_file *file);

#endif
