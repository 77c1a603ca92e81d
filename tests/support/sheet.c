#include "sheet.h"

#include <csv.h>
#include <libxml/xmlschemas.h>
#include <libxml/xpath.h>
#include <stdlib.h>

struct builder {
    struct bytes cells;
    size_t count, columns;
};

static void add_cell(void *text, size_t length, void *context)
{
    struct builder *builder = context;
    const char *copy = text_of("%.*s", (int)length, text ? (const char *)text : "");
    put(&builder->cells, &copy, sizeof copy);
    builder->count++;
}

static void end_row(int ending, void *context)
{
    struct builder *builder = context;
    (void)ending;
    if (!builder->columns)
        builder->columns = builder->count;
    if (!builder->columns || builder->count % builder->columns)
        give_up("a row is not as wide as the header");
}

static struct sheet sheet_of(struct builder builder)
{
    if (!builder.columns)
        give_up("the table has no header");
    return (struct sheet){(const char **)(void *)builder.cells.data, builder.columns,
                          builder.count / builder.columns - 1};
}

static int is_never_space(unsigned char character)
{
    (void)character;
    return false;
}

struct sheet parse_csv(const char *text)
{
    struct builder builder = {0};
    struct csv_parser parser;
    assert_int_equal(csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI), 0);
    csv_set_space_func(&parser, is_never_space);
    size_t length = strlen(text);
    assert_int_equal(csv_parse(&parser, text, length, add_cell, end_row, &builder), length);
    assert_int_equal(csv_fini(&parser, add_cell, end_row, &builder), 0);
    csv_free(&parser);
    return sheet_of(builder);
}

struct sheet read_csv(const char *path)
{
    return parse_csv(read_text(path));
}

static xmlDoc *parse_xml(const char *path)
{
    xmlDoc *document = xmlReadFile(path, NULL, XML_PARSE_NONET);
    if (!document)
        give_up("%s is not well-formed XML", path);
    return document;
}

static void validate(xmlDoc *document)
{
    xmlSchemaParserCtxt *parser =
        xmlSchemaNewParserCtxt(SOURCE_FOLDER "/viewer_export/schema/table.xsd");
    xmlSchema *schema = xmlSchemaParse(parser);
    assert_non_null(schema);
    xmlSchemaValidCtxt *validator = xmlSchemaNewValidCtxt(schema);
    assert_int_equal(xmlSchemaValidateDoc(validator, document), 0);
    xmlSchemaFreeValidCtxt(validator);
    xmlSchemaFree(schema);
    xmlSchemaFreeParserCtxt(parser);
}

static void add_attribute(struct builder *builder, const xmlNode *element, const char *name)
{
    xmlChar *value = xmlGetProp(element, (const xmlChar *)name);
    add_cell(value, (size_t)xmlStrlen(value), builder);
    xmlFree(value);
}

struct sheet read_xml(const char *path)
{
    xmlDoc *document = parse_xml(path);
    validate(document);
    struct builder builder = {0};
    xmlNode *columns = xmlFirstElementChild(xmlDocGetRootElement(document));
    for (xmlNode *column = xmlFirstElementChild(columns); column;
         column = xmlNextElementSibling(column))
        add_attribute(&builder, column, "name");
    end_row(0, &builder);
    struct sheet header = sheet_of(builder);
    for (xmlNode *row = columns; (row = xmlNextElementSibling(row));) {
        for (size_t index = 0; index < header.columns; index++)
            add_attribute(&builder, row, header.cells[index]);
    }
    xmlFreeDoc(document);
    return sheet_of(builder);
}

const char *xpath(const char *path, const char *expression)
{
    xmlDoc *document = parse_xml(path);
    xmlXPathContext *context = xmlXPathNewContext(document);
    xmlXPathObject *result = xmlXPathEval((const xmlChar *)expression, context);
    assert_non_null(result);
    xmlChar *value = xmlXPathCastToString(result);
    const char *copy = text_of("%s", (const char *)value);
    xmlFree(value);
    xmlXPathFreeObject(result);
    xmlXPathFreeContext(context);
    xmlFreeDoc(document);
    return copy;
}

const char *cell(struct sheet sheet, size_t row, const char *column)
{
    for (size_t index = 0; index < sheet.columns && row < sheet.rows; index++) {
        if (strcmp(sheet.cells[index], column) == 0)
            return sheet.cells[(row + 1) * sheet.columns + index];
    }
    give_up("the table has no row %zu, or no column %s", row, column);
}

uint64_t number(struct sheet sheet, size_t row, const char *column)
{
    return strtoull(cell(sheet, row, column), NULL, 0);
}

static void put_field(struct bytes *text, const char *separator, const char *field)
{
    put(text, separator, text->data ? strlen(separator) : 0);
    put(text, field, strlen(field));
}

const char *row_of(struct sheet sheet, size_t row, const char *columns)
{
    struct bytes text = {0};
    for (char *rest = text_of("%s", columns); rest;)
        put_field(&text, ",", cell(sheet, row, strsep(&rest, ",")));
    return (const char *)text.data;
}

const char *rows_of(struct sheet sheet, const char *columns)
{
    struct bytes text = {0};
    for (size_t row = 0; row < sheet.rows; row++)
        put_field(&text, " ", row_of(sheet, row, columns));
    return text.data ? (const char *)text.data : "";
}

struct sheet where(struct sheet sheet, const char *column, const char *text)
{
    size_t row_bytes = sheet.columns * sizeof *sheet.cells;
    struct builder builder = {bytes_of(sheet.cells, row_bytes), sheet.columns, sheet.columns};
    for (size_t row = 0; row < sheet.rows; row++) {
        if (strcmp(cell(sheet, row, column), text) == 0) {
            put(&builder.cells, sheet.cells + (row + 1) * sheet.columns, row_bytes);
            builder.count += sheet.columns;
        }
    }
    return sheet_of(builder);
}

static int by_text(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static const char **sorted_rows(struct sheet sheet, const char *columns)
{
    const char **rows = scratch(sheet.rows * sizeof *rows);
    for (size_t row = 0; row < sheet.rows; row++)
        rows[row] = row_of(sheet, row, columns);
    qsort(rows, sheet.rows, sizeof *rows, by_text);
    return rows;
}

void assert_same_rows(struct sheet actual, struct sheet expected)
{
    struct bytes columns = LITERAL("");
    for (size_t index = 0; index < expected.columns; index++)
        put_field(&columns, index ? "," : "", expected.cells[index]);
    assert_int_equal(actual.rows, expected.rows);
    const char **actual_rows = sorted_rows(actual, (const char *)columns.data);
    const char **expected_rows = sorted_rows(expected, (const char *)columns.data);
    for (size_t row = 0; row < expected.rows; row++)
        assert_string_equal(actual_rows[row], expected_rows[row]);
}
