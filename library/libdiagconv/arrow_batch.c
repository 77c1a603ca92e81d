#include "arrow_batch.h"

#include "presence.h"

#include <endian.h>
#include <errno.h>
#include <stdlib.h>

enum { MOST_ROWS = 1 << 16, MOST_CELLS = 1 << 21, MOST_DATA_BYTES = 32 << 20 };
enum { SHORT_BYTES = 16 };

const char *dc_arrow_format(enum dc_type type)
{
    static const char *const formats[] = {
        [DC_UINT] = "l", [DC_INT] = "l",   [DC_REAL] = "g",    [DC_TEXT] = "U",
        [DC_CODE] = "l", [DC_BYTES] = "Z", [DC_SECONDS] = "g", [DC_UTC] = "tsu:UTC",
    };
    return formats[type];
}

/* ---- The schema ---- */

static char *put_length(char *out, size_t length)
{
    return mempcpy(out, &(int32_t){(int32_t)length}, sizeof(int32_t));
}

/* Arrow's metadata is a count of pairs, and then each key and each value behind its length. */
static char *encode_metadata(struct dc_error *error, const char *const *texts, size_t count)
{
    size_t size = sizeof(int32_t);
    for (size_t index = 0; index < count; index++)
        size += sizeof(int32_t) + strlen(texts[index]);
    char *metadata = dc_allocate(error, size);
    char *out = metadata ? put_length(metadata, count / 2) : NULL;
    for (size_t index = 0; out && index < count; index++)
        out = mempcpy(put_length(out, strlen(texts[index])), texts[index], strlen(texts[index]));
    return metadata;
}

static void release_schema(struct ArrowSchema *schema)
{
    for (int64_t index = 0; index < schema->n_children; index++) {
        if (schema->children[index]->release)
            schema->children[index]->release(schema->children[index]);
    }
    free(schema->private_data);
    free((void *)schema->children);
    free((char *)schema->name);
    free((char *)schema->metadata);
    schema->release = NULL;
}

static int get_schema(struct ArrowArrayStream *exported, struct ArrowSchema *out)
{
    struct dc_stream *stream = exported->private_data;
    struct dc_error *error = &stream->error;
    const struct diagconv_table *table = stream->table;
    struct ArrowSchema *fields = dc_allocate(error, table->column_count * sizeof *fields);
    const char *const about_table[] = {"kind", table->kind, "description", table->description};
    *out =
        (struct ArrowSchema){"+s",
                             dc_copy_text(error, table->name),
                             encode_metadata(error, about_table, DC_COUNT(about_table)),
                             .children = dc_allocate(error, table->column_count * sizeof(void *)),
                             .release = release_schema,
                             .private_data = fields};
    for (size_t index = 0; index < table->column_count && !error->failed; index++) {
        const struct diagconv_column *column = &table->columns[index];
        const char *const about[] = {"unit", column->unit, "description", column->description};
        fields[index] = (struct ArrowSchema){column->format, dc_copy_text(error, column->name),
                                             encode_metadata(error, about, DC_COUNT(about)),
                                             ARROW_FLAG_NULLABLE, .release = release_schema};
        out->children[out->n_children++] = &fields[index];
    }
    if (error->failed)
        release_schema(out);
    return error->failed ? EIO : 0;
}

/* ---- Batches ---- */

bool dc_arrow_wants_rows(const struct dc_arrow_batch *batch)
{
    return batch->row_count < batch->wanted_rows && batch->data_bytes < MOST_DATA_BYTES &&
           !batch->error->failed;
}

/* Returns NULL on failure. */
static struct dc_arrow_column *with_values(struct dc_arrow_batch *batch, size_t index)
{
    struct dc_arrow_column *column = batch->columns[index];
    if (!column->values)
        column->values = dc_allocate(batch->error, (batch->wanted_rows + DC_MAX_BATCH_ROWS + 1) *
                                                       sizeof *column->values);
    return column->values ? column : NULL;
}

static bool make_room_for_data(struct dc_arrow_batch *batch, struct dc_arrow_column *column,
                               size_t length)
{
    char *data = dc_grow(batch->error, column->data, &column->data_capacity,
                         column->data_bytes + length + SHORT_BYTES, 1);
    column->data = data ? data : column->data;
    batch->data_bytes += length;
    return data != NULL;
}

void dc_arrow_put_data(struct dc_arrow_batch *batch, size_t index, size_t row, struct dc_cell cell)
{
    struct dc_arrow_column *column = cell.present ? with_values(batch, index) : NULL;
    if (!column || !make_room_for_data(batch, column, cell.length))
        return;
    if (cell.length)
        memcpy(column->data + column->data_bytes, cell.as.text, cell.length);
    column->values[row + 1] = column->data_bytes += cell.length;
    column->validity[row / 64] |= 1ULL << row % 64;
}

void dc_arrow_put_number(struct dc_arrow_batch *batch, size_t index, size_t row,
                         struct dc_cell cell)
{
    struct dc_arrow_column *column = cell.present ? with_values(batch, index) : NULL;
    if (column) {
        column->values[row] = cell.as.u;
        column->validity[row / 64] |= 1ULL << row % 64;
    }
}

/* Most texts are short, and are copied in one move of a fixed size. */
static void put_texts(struct dc_arrow_batch *batch, struct dc_arrow_column *column,
                      const struct dc_array array, size_t count)
{
    uint64_t *ends = column->values + batch->row_count + 1;
    uint64_t end = column->data_bytes;
    for (size_t row = 0; row < count; row++)
        ends[row] = end += dc_cell_at(&array, row).length;
    if (!make_room_for_data(batch, column, end - column->data_bytes))
        return;
    char *const data = column->data;
    const size_t entry_bytes = array.offsets[array.entry_count];
    for (size_t row = 0, start = column->data_bytes; row < count; start = ends[row++]) {
        const size_t offset = array.offsets[array.values[row]];
        if (ends[row] - start <= SHORT_BYTES && offset + SHORT_BYTES <= entry_bytes)
            memcpy(data + start, array.data + offset, SHORT_BYTES);
        else
            memcpy(data + start, array.data + offset, ends[row] - start);
    }
    column->data_bytes = end;
}

void dc_arrow_put_column(struct dc_arrow_batch *batch, size_t index, const struct dc_columns *part,
                         size_t index_in_part)
{
    const struct dc_array *array = &part->arrays[index_in_part];
    const size_t count = part->row_count;
    struct dc_arrow_column *column = array->empty_count < count ? with_values(batch, index) : NULL;
    if (!column)
        return;
    dc_append_presence(column->validity, 1, batch->row_count, array->validity, count);
    if (array->offsets)
        put_texts(batch, column, *array, count);
    else
        dc_copy_as_written(column->values + batch->row_count, array->values, count,
                           part->table->columns[index_in_part]);
}

static void release_column(struct ArrowArray *array)
{
    struct dc_arrow_column *column = array->private_data;
    free(column->validity);
    free(column->values);
    free(column->data);
    free(column);
    array->release = NULL;
}

static void release_batch(struct ArrowArray *array)
{
    for (int64_t index = 0; index < array->n_children; index++) {
        if (array->children[index]->release)
            array->children[index]->release(array->children[index]);
    }
    free(array->private_data);
    free((void *)array->children);
    array->release = NULL;
}

static void open_columns(struct dc_arrow_batch *batch, size_t count, struct ArrowArray *out)
{
    static const void *no_validity[1];
    struct dc_error *error = batch->error;
    size_t room = batch->wanted_rows + DC_MAX_BATCH_ROWS;
    struct ArrowArray *arrays = dc_allocate(error, count * sizeof *arrays);
    *out = (struct ArrowArray){.n_buffers = 1,
                               .buffers = no_validity,
                               .children = dc_allocate(error, count * sizeof(void *)),
                               .release = release_batch,
                               .private_data = arrays};
    for (size_t index = 0; index < count && !error->failed; index++) {
        struct dc_arrow_column *column = batch->columns[index] = dc_allocate(error, sizeof *column);
        if (!column)
            return;
        column->validity = dc_allocate(error, (room / 64 + 2) * sizeof *column->validity);
        arrays[index] = (struct ArrowArray){.release = release_column, .private_data = column};
        out->children[out->n_children++] = &arrays[index];
    }
}

static void finish_column(struct ArrowArray *array, const char *format, size_t row_count)
{
    struct dc_arrow_column *column = array->private_data;
    static uint64_t zeros[MOST_ROWS + DC_MAX_BATCH_ROWS + 1]; /* not const, so as to take no room */
    bool has_data = *format == 'U' || *format == 'Z';
    /* An empty cell ends where the one before it does. */
    for (size_t row = 0; has_data && column->values && row < row_count; row++) {
        if (!column->values[row + 1])
            column->values[row + 1] = column->values[row];
    }
    array->null_count = array->length = (int64_t)row_count;
    for (size_t word = 0; word * 64 < row_count; word++) {
        array->null_count -= __builtin_popcountll(column->validity[word]);
        column->validity[word] = htole64(column->validity[word]);
    }
    column->buffers[0] = column->validity;
    column->buffers[1] = column->values ? column->values : zeros;
    column->buffers[2] = column->data ? column->data : "";
    array->buffers = column->buffers;
    array->n_buffers = has_data ? 3 : 2;
}

static int get_next(struct ArrowArrayStream *exported, struct ArrowArray *out)
{
    struct dc_stream *stream = exported->private_data;
    struct dc_error *error = &stream->error;
    const struct diagconv_table *table = stream->table;
    size_t count = table->column_count;
    size_t most_rows = MOST_CELLS / count < MOST_ROWS ? MOST_CELLS / count : MOST_ROWS;
    /* Where the count of rows is not known, the batches grow. */
    uint64_t likely_rows = table->row_count + 1 + 8 * stream->given_rows;
    struct dc_arrow_batch batch = {error, dc_allocate(error, count * sizeof(void *)),
                                   .wanted_rows =
                                       likely_rows < most_rows ? (size_t)likely_rows : most_rows};
    open_columns(&batch, count, out);
    if (!error->failed)
        stream->fill(stream, &batch);
    stream->given_rows += batch.row_count;
    out->length = (int64_t)batch.row_count;
    for (size_t index = 0; index < count && !error->failed; index++)
        finish_column(out->children[index], table->columns[index].format, batch.row_count);
    if (error->failed || !batch.row_count)
        release_batch(out);
    free((void *)batch.columns);
    return error->failed ? EIO : 0;
}

/* ---- The stream ---- */

static const char *get_last_error(struct ArrowArrayStream *exported)
{
    struct dc_stream *stream = exported->private_data;
    return stream->error.failed ? stream->error.cause : NULL;
}

static void release_stream(struct ArrowArrayStream *exported)
{
    struct dc_stream *stream = exported->private_data;
    stream->close(stream);
    free(stream);
    exported->release = NULL;
}

void dc_stream_export(struct dc_stream *stream, struct ArrowArrayStream *out)
{
    *out = (struct ArrowArrayStream){get_schema, get_next, get_last_error, release_stream, stream};
}
