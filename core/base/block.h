/* A block is a few hundred rows of numbers, with an array for each column. Loops over such arrays
 * are several times as fast as work that is done row by row, and blocks take little room in a
 * spool. */
#ifndef DC_BLOCK_H
#define DC_BLOCK_H

#include "row.h"
#include "spool.h"

enum { DC_BLOCK_ROWS = 512, DC_BLOCK_WORDS = DC_BLOCK_ROWS / 64, DC_MOST_BLOCK_COLUMNS = 60 };

/* The spare values keep neighbouring columns from competing for the same lines of the cache. */
enum { DC_BLOCK_STRIDE = DC_BLOCK_ROWS + 8 };
typedef uint64_t dc_block_column[DC_BLOCK_STRIDE];

/* Appends the first `row_count` rows as one item, in as few bytes as each column's range needs. */
void dc_hold_block(struct dc_spool *spool, dc_block_column *columns, size_t column_count,
                   size_t row_count);
/* Fills in the columns from the spool's next item. Returns the count of rows, or 0 at the end. */
size_t dc_next_block(struct dc_spool *spool, dc_block_column *columns, size_t column_count);

/* Some rows of a block. The words are laid out as the validity of a dc_array. */
struct dc_row_set {
    uint64_t words[DC_BLOCK_WORDS];
};

static inline struct dc_row_set dc_first_rows(size_t count)
{
    struct dc_row_set set = {{0}};
    for (size_t first = 0; first < count; first += 64)
        set.words[first / 64] = dc_rows_mask(count - first);
    return set;
}

static inline void dc_add_row_if(bool condition, struct dc_row_set *set, size_t row)
{
    set->words[row / 64] |= (uint64_t)condition << row % 64;
}

static inline void dc_remove_row(struct dc_row_set *set, size_t row)
{
    set->words[row / 64] &= ~(1ULL << row % 64);
}

static inline bool dc_has_row(const struct dc_row_set *set, size_t row)
{
    return set->words[row / 64] >> row % 64 & 1;
}

static inline bool dc_has_any_row(struct dc_row_set set)
{
    uint64_t any = 0;
    for (size_t word = 0; word < DC_BLOCK_WORDS; word++)
        any |= set.words[word];
    return any;
}

static inline struct dc_row_set dc_rows_in_both(struct dc_row_set set, struct dc_row_set other)
{
    for (size_t word = 0; word < DC_BLOCK_WORDS; word++)
        set.words[word] &= other.words[word];
    return set;
}

struct dc_row_list {
    size_t count;
    uint16_t rows[DC_BLOCK_ROWS];
};

void dc_list_row_set(struct dc_row_list *list, struct dc_row_set set);
/* The rows of a column that have any of these bits, which must not include the highest. */
struct dc_row_set dc_rows_with_bits(const uint64_t *values, size_t row_count, uint64_t bits);
/* Gives these rows of a block to `emit_columns`. */
void dc_emit_block(struct dc_host *host, const struct dc_table *table,
                   const struct dc_array *arrays, struct dc_row_set rows);

#endif
