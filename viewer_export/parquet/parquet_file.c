#include "parquet_file.h"

#include "spool.h"

#include <stdlib.h>

#define MAGIC "PAR1"

/* A row group ends at this many rows, or once one of its dictionaries is this large. */
enum { ROW_GROUP_ROWS = 1 << 15, MOST_DICTIONARY_BYTES = 4 << 20 };

static void write_buffer(struct parquet_file *file, struct buffer *buffer)
{
    dc_write(file->writer, (const char *)buffer->bytes, buffer->length);
    buffer->length = 0;
}

void parquet_file_start(struct parquet_file *file)
{
    size_t count = file->table.column_count;
    file->columns = dc_allocate(file->workspace->error, count * sizeof *file->columns);
    for (size_t index = 0; file->columns && index < count; index++)
        file->columns[index].schema = dc_typed_column(&file->table, index);
    dc_write_text(file->writer, MAGIC);
}

/* ---- Row groups ---- */

static void keep_for_footer(const struct parquet_file *file)
{
    struct workspace *work = file->workspace;
    const struct dc_key key = {{file->table.source->index}};
    dc_spool_append(work->row_groups, &key, work->metadata.bytes, work->metadata.length);
    work->metadata.length = 0;
}

static void write_row_group(struct parquet_file *file)
{
    struct workspace *work = file->workspace;
    if (!file->waiting_rows)
        return;
    put_row_group_start(&work->metadata, file->table.column_count);
    keep_for_footer(file);
    uint64_t plain_bytes = 0;
    for (size_t index = 0; index < file->table.column_count && !work->error->failed; index++) {
        struct chunk chunk =
            encode_chunk(&work->encoder, &file->columns[index], dc_writer_offset(file->writer));
        write_buffer(file, &work->encoder.pages);
        plain_bytes += chunk.plain_bytes;
        put_chunk(&work->metadata, &file->columns[index], &chunk);
        keep_for_footer(file);
        column_empty(&file->columns[index]);
    }
    put_row_group_end(&work->metadata, file->waiting_rows, plain_bytes);
    keep_for_footer(file);
    file->written_rows += file->waiting_rows;
    file->waiting_rows = 0;
    file->row_group_count++;
}

static bool reserve(struct parquet_file *file, size_t rows)
{
    struct dc_error *error = file->workspace->error;
    if (rows <= file->reserved_rows)
        return !error->failed;
    while (file->reserved_rows < rows)
        file->reserved_rows = file->reserved_rows ? 2 * file->reserved_rows : 1;
    for (size_t index = file->table.added_count; index < file->table.column_count; index++)
        column_reserve(&file->columns[index], error, file->reserved_rows);
    return !error->failed;
}

/* The rows must fit in the row group. */
static void add_to_row_group(struct parquet_file *file, const struct dc_columns *part, size_t first,
                             size_t count)
{
    struct dc_error *error = file->workspace->error;
    const struct dc_typed_table *table = &file->table;
    if (!reserve(file, file->waiting_rows + count))
        return;
    file->waiting_rows += count;
    file->held_bytes = file->reserved_rows * table->column_count * COLUMN_BYTES_PER_ROW;
    bool is_full = file->waiting_rows == ROW_GROUP_ROWS;
    for (size_t index = 0; index < table->column_count; index++) {
        struct column *column = &file->columns[index];
        if (index < table->added_count)
            column_repeat_text(column, error, table->input, count);
        else
            column_add_cells(column, error, &part->arrays[index - table->added_count], first,
                             count);
        file->held_bytes += column->texts.bytes;
        is_full |= column->texts.bytes >= MOST_DICTIONARY_BYTES;
    }
    if (is_full)
        write_row_group(file);
}

void parquet_file_add_rows(struct parquet_file *file, const struct dc_columns *part)
{
    for (size_t index = 0; index < part->table->column_count; index++)
        file->columns[file->table.added_count + index].is_unsigned |=
            dc_has_huge_counter(part, index);
    for (size_t first = 0, count = 0; first < part->row_count && !file->workspace->error->failed;
         first += count) {
        size_t room = ROW_GROUP_ROWS - file->waiting_rows;
        count = part->row_count - first < room ? part->row_count - first : room;
        add_to_row_group(file, part, first, count);
    }
}

static void release_columns(struct parquet_file *file)
{
    for (size_t index = 0; file->columns && index < file->table.column_count; index++)
        column_release(&file->columns[index]);
    file->reserved_rows = file->held_bytes = 0;
}

void parquet_file_flush(struct parquet_file *file)
{
    write_row_group(file);
    release_columns(file);
}

/* ---- The footer ---- */

void parquet_file_finish(struct parquet_file *file)
{
    struct workspace *work = file->workspace;
    uint64_t start = dc_writer_offset(file->writer);
    put_footer_start(&work->metadata, &file->table, file->columns, file->written_rows,
                     file->row_group_count);
    write_buffer(file, &work->metadata);
    /* Each row group has left its start, a piece for each column, and its end. */
    size_t pieces = file->row_group_count * (file->table.column_count + 2);
    for (struct dc_item piece; pieces && dc_spool_next(work->row_groups, &piece); pieces--)
        dc_write(file->writer, piece.data, piece.length);
    put_footer_end(&work->metadata, &file->table);
    write_buffer(file, &work->metadata);
    if (dc_writer_offset(file->writer) - start > INT32_MAX)
        dc_fail(work->error, "%s.parquet has too many rows for its footer", file->table.name);
    put_u32(&work->metadata, dc_writer_offset(file->writer) - start);
    put_bytes(&work->metadata, MAGIC, strlen(MAGIC));
    write_buffer(file, &work->metadata);
    dc_writer_close(file->writer);
    file->writer = NULL;
}

void parquet_file_free(struct parquet_file *file)
{
    release_columns(file);
    dc_writer_close(file->writer);
    free(file->columns);
    dc_typed_table_close(&file->table);
}
