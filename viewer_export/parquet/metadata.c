#include "metadata.h"

#include "path.h"
#include "thrift.h"

enum { DATA_PAGE = 0, DICTIONARY_PAGE = 2 };
enum { OPTIONAL = 1, ZSTD = 6, FORMAT_VERSION = 2 };
/* Older readers know a column's meaning by these, and newer ones by its logical type. */
enum converted_type { UTF8 = 0, TIMESTAMP_MICROS = 10, UINT_64 = 14 };

/* The ids of the two lists that are written in pieces. */
enum { COLUMNS_OF_ROW_GROUP = 1, ROW_GROUPS_OF_FILE = 4 };

void put_page_header(struct buffer *out, struct page page)
{
    struct thrift header = {out};
    thrift_i32(&header, 1, page.is_dictionary ? DICTIONARY_PAGE : DATA_PAGE); /* type */
    thrift_i32(&header, 2, page.plain_bytes);      /* uncompressed_page_size */
    thrift_i32(&header, 3, page.compressed_bytes); /* compressed_page_size */
    /* dictionary_page_header, or data_page_header */
    struct thrift details = thrift_struct(&header, page.is_dictionary ? 7 : 5);
    thrift_i32(&details, 1, page.count);    /* num_values */
    thrift_i32(&details, 2, page.encoding); /* encoding */
    if (!page.is_dictionary) {
        thrift_i32(&details, 3, RLE); /* definition_level_encoding */
        thrift_i32(&details, 4, RLE); /* repetition_level_encoding */
    }
    thrift_end(&details);
    thrift_end(&header);
}

/* ---- Row groups ---- */

void put_row_group_start(struct buffer *out, size_t column_count)
{
    thrift_list(&(struct thrift){out}, COLUMNS_OF_ROW_GROUP, THRIFT_STRUCT, column_count);
}

static void put_bound(struct thrift *statistics, unsigned id, enum physical_type type,
                      struct dc_cell bound)
{
    if (bound.present && type == BYTE_ARRAY)
        thrift_binary(statistics, id, bound.as.text, bound.length);
    else if (bound.present)
        thrift_binary(statistics, id, &(uint64_t){htole64(bound.as.u)}, sizeof bound.as.u);
}

static void put_statistics(struct thrift statistics, const struct column *column,
                           struct bounds bounds)
{
    enum physical_type type = physical_type_of(column->schema);
    thrift_i64(&statistics, 3, column->row_count - column->value_count); /* null_count */
    put_bound(&statistics, 5, type, bounds.greatest);                    /* max_value */
    put_bound(&statistics, 6, type, bounds.least);                       /* min_value */
    if (type == DOUBLE)
        thrift_i64(&statistics, 9, 0); /* nan_count */
    thrift_end(&statistics);
}

static void put_column_metadata(struct thrift metadata, const struct column *column,
                                const struct chunk *chunk)
{
    const char *name = column->schema->name;
    bool has_dictionary = chunk->encoding == RLE_DICTIONARY;
    const enum encoding encodings[] = {RLE, chunk->encoding, PLAIN};
    size_t encoding_count = has_dictionary ? 3 : 2;
    thrift_i32(&metadata, 1, physical_type_of(column->schema)); /* type */
    thrift_list(&metadata, 2, THRIFT_I32, encoding_count);      /* encodings */
    for (size_t index = 0; index < encoding_count; index++)
        put_zigzag(metadata.out, encodings[index]);
    thrift_list(&metadata, 3, THRIFT_BINARY, 1); /* path_in_schema */
    thrift_binary_element(metadata.out, name, strlen(name));
    thrift_i32(&metadata, 4, ZSTD);                    /* codec */
    thrift_i64(&metadata, 5, column->row_count);       /* num_values */
    thrift_i64(&metadata, 6, chunk->plain_bytes);      /* total_uncompressed_size */
    thrift_i64(&metadata, 7, chunk->compressed_bytes); /* total_compressed_size */
    thrift_i64(&metadata, 9, chunk->data_offset);      /* data_page_offset */
    if (has_dictionary)
        thrift_i64(&metadata, 11, chunk->offset); /* dictionary_page_offset */
    put_statistics(thrift_struct(&metadata, 12), column, chunk->bounds); /* statistics */
    thrift_end(&metadata);
}

void put_chunk(struct buffer *out, const struct column *column, const struct chunk *chunk)
{
    struct thrift description = {out};
    thrift_i64(&description, 2, 0);                                     /* file_offset, unused */
    put_column_metadata(thrift_struct(&description, 3), column, chunk); /* meta_data */
    thrift_end(&description);
}

void put_row_group_end(struct buffer *out, size_t rows, uint64_t plain_bytes)
{
    struct thrift group = {out, COLUMNS_OF_ROW_GROUP};
    thrift_i64(&group, 2, plain_bytes); /* total_byte_size */
    thrift_i64(&group, 3, rows);        /* num_rows */
    thrift_end(&group);
}

/* ---- The schema ---- */

static void put_string_type(struct thrift *logical)
{
    thrift_empty_struct(logical, 1); /* STRING */
}

static void put_unsigned_type(struct thrift *logical)
{
    struct thrift integer = thrift_struct(logical, 10); /* INTEGER */
    thrift_field(&integer, 1, THRIFT_BYTE);             /* bitWidth */
    put_byte(integer.out, 64);
    thrift_bool(&integer, 2, false); /* isSigned */
    thrift_end(&integer);
}

static void put_timestamp_type(struct thrift *logical)
{
    struct thrift timestamp = thrift_struct(logical, 8); /* TIMESTAMP */
    thrift_bool(&timestamp, 1, true);                    /* isAdjustedToUTC */
    struct thrift unit = thrift_struct(&timestamp, 2);   /* unit */
    thrift_empty_struct(&unit, 2);                       /* MICROS */
    thrift_end(&unit);
    thrift_end(&timestamp);
}

/* The types that mean more than their physical type says. */
static const struct annotation {
    void (*put_logical_type)(struct thrift *);
    enum converted_type converted_type;
} annotations[DC_UTC + 1] = {
    [DC_TEXT] = {put_string_type, UTF8},
    [DC_UTC] = {put_timestamp_type, TIMESTAMP_MICROS},
};

static const struct annotation unsigned_annotation = {put_unsigned_type, UINT_64};

static void put_schema_element(struct thrift element, const struct dc_column *column,
                               bool is_unsigned)
{
    const struct annotation *annotation =
        is_unsigned ? &unsigned_annotation : &annotations[column->type];
    thrift_i32(&element, 1, physical_type_of(column)); /* type */
    thrift_i32(&element, 3, OPTIONAL);                 /* repetition_type */
    thrift_string(&element, 4, column->name);          /* name */
    if (annotation->put_logical_type) {
        thrift_i32(&element, 6, annotation->converted_type); /* converted_type */
        struct thrift logical = thrift_struct(&element, 10); /* logicalType */
        annotation->put_logical_type(&logical);
        thrift_end(&logical);
    }
    thrift_end(&element);
}

/* ---- The footer ---- */

void put_footer_start(struct buffer *out, const struct dc_typed_table *table,
                      const struct column *columns, uint64_t rows, size_t row_groups)
{
    struct thrift file = {out};
    thrift_i32(&file, 1, FORMAT_VERSION);                          /* version */
    thrift_list(&file, 2, THRIFT_STRUCT, 1 + table->column_count); /* schema */
    struct thrift root = {out};
    thrift_string(&root, 4, table->name);      /* name */
    thrift_i32(&root, 5, table->column_count); /* num_children */
    thrift_end(&root);
    for (size_t index = 0; index < table->column_count; index++)
        put_schema_element((struct thrift){out}, columns[index].schema, columns[index].is_unsigned);
    thrift_i64(&file, 3, rows); /* num_rows */
    thrift_list(&file, ROW_GROUPS_OF_FILE, THRIFT_STRUCT, row_groups);
}

static void put_key_value(struct buffer *out, const char *key, const char *value)
{
    struct thrift pair = {out};
    thrift_string(&pair, 1, key);   /* key */
    thrift_string(&pair, 2, value); /* value */
    thrift_end(&pair);
}

void put_footer_end(struct buffer *out, const struct dc_typed_table *table)
{
    struct thrift file = {out, ROW_GROUPS_OF_FILE};
    thrift_list(&file, 5, THRIFT_STRUCT, 1 + 2 * table->column_count); /* key_value_metadata */
    put_key_value(out, "description", table->source->description);
    for (size_t index = 0; index < table->column_count; index++) {
        const struct dc_column *column = dc_typed_column(table, index);
        put_key_value(out, dc_path("%s.unit", column->name).text, column->unit);
        put_key_value(out, dc_path("%s.description", column->name).text, column->description);
    }
    thrift_string(&file, 6, "diagconv version " DC_VERSION); /* created_by */
    /* Readers ignore the statistics unless they are told how values sort. */
    thrift_list(&file, 7, THRIFT_STRUCT, table->column_count); /* column_orders */
    for (size_t index = 0; index < table->column_count; index++) {
        struct thrift order = {out};
        thrift_empty_struct(&order, 1); /* TYPE_ORDER */
        thrift_end(&order);
    }
    thrift_end(&file);
}
