/* A table read back: CSV through libcsv, XML through libxml2. */
#ifndef SHEET_H
#define SHEET_H

#include "bytes.h"

struct sheet {
    const char **cells; /* row by row, the header first */
    size_t columns, rows;
};

struct sheet parse_csv(const char *text);
struct sheet read_csv(const char *path);
/* Fails unless the file is valid by the XSD. */
struct sheet read_xml(const char *path);
/* The string value of an XPath expression in a well-formed file. */
const char *xpath(const char *path, const char *expression);

const char *cell(struct sheet sheet, size_t row, const char *column);
uint64_t number(struct sheet sheet, size_t row, const char *column);
/* The named columns, as in "a,b", of one row with commas between the cells. */
const char *row_of(struct sheet sheet, size_t row, const char *columns);
/* The same for all rows, with a space between them. */
const char *rows_of(struct sheet sheet, const char *columns);
/* Only the rows with this text in that column. */
struct sheet where(struct sheet sheet, const char *column, const char *text);
/* Whether the rows are the same in the columns of `expected`, in any order. */
void assert_same_rows(struct sheet actual, struct sheet expected);

#endif
