#include "block.h"
#include "testing.h"

#include <stdlib.h>

static void assert_replays_in_order(size_t memory, uint32_t count)
{
    struct dc_error error = {0};
    struct dc_spool *spool = dc_spool_open(&error, memory);
    struct dc_key *keys = scratch(count * sizeof *keys);
    uint64_t seed = count;
    for (uint32_t index = 0; index < count; index++) {
        uint32_t data[8] = {index};
        keys[index] = (struct dc_key){{random_below(&seed, 3), random_below(&seed, 50),
                                       (uint64_t)random_below(&seed, 2) << 63}};
        dc_spool_append(spool, &keys[index], data, sizeof *data + index % 25);
    }
    for (int replay = 0; replay < 2; replay++) {
        uint32_t seen = 0;
        uint64_t previous = 0;
        dc_spool_replay(spool);
        for (struct dc_item item; dc_spool_next(spool, &item); seen++) {
            uint32_t index = *(const uint32_t *)item.data;
            const uint64_t *word = item.key.word;
            uint64_t rank = (((word[0] * 50 + word[1]) * 2 + (word[2] >> 63)) << 32 | index) + 1;
            assert_true(rank > previous);
            assert_memory_equal(&item.key, &keys[index], sizeof item.key);
            assert_int_equal(item.length, sizeof index + index % 25);
            previous = rank;
        }
        assert_int_equal(seen, count);
    }
    dc_spool_close(spool);
    assert_false(error.failed);
}

TEST(items_come_back_by_key_and_then_as_appended)
{
    assert_replays_in_order(DC_SPOOL_MEMORY, 0);
    assert_replays_in_order(DC_SPOOL_MEMORY, 5000);
}

TEST(order_holds_through_thousands_of_runs_in_a_file)
{
    assert_replays_in_order(4096, 200000);
}

TEST(missing_temporary_folder_is_named)
{
    struct dc_error error = {0};
    struct dc_spool *spool = dc_spool_open(&error, 4096);
    setenv("TMPDIR", "absent", 1);
    for (uint64_t index = 0; index < 1000; index++)
        dc_spool_append(spool, &(struct dc_key){{index}}, NULL, 0);
    unsetenv("TMPDIR");
    dc_spool_close(spool);
    assert_contains(error.cause, "absent");
}

TEST(held_block_comes_back_whatever_the_range_of_its_columns)
{
    enum { COLUMNS = DC_MOST_BLOCK_COLUMNS };
    dc_block_column *held = scratch(COLUMNS * sizeof *held);
    dc_block_column *read = scratch(COLUMNS * sizeof *read);
    uint64_t seed = 1;
    for (size_t column = 0; column < COLUMNS; column++) {
        for (size_t row = 0; row < DC_BLOCK_ROWS; row++) {
            uint64_t bits = (uint64_t)random_below(&seed, 1 << 30) << 34 | random_below(&seed, 999);
            held[column][row] = column ? (bits >> (column - 1)) - 500 : UINT64_MAX;
        }
    }
    static const size_t counts[] = {DC_BLOCK_ROWS, 1, 65};
    struct dc_error error = {0};
    struct dc_spool *spool = dc_spool_open(&error, DC_SPOOL_MEMORY);
    for (size_t index = 0; index < DC_COUNT(counts); index++)
        dc_hold_block(spool, held, COLUMNS, counts[index]);
    dc_spool_replay(spool);
    for (size_t index = 0; index < DC_COUNT(counts); index++) {
        assert_int_equal(dc_next_block(spool, read, COLUMNS), counts[index]);
        for (size_t column = 0; column < COLUMNS; column++)
            assert_memory_equal(read[column], held[column], counts[index] * sizeof(uint64_t));
    }
    assert_int_equal(dc_next_block(spool, read, COLUMNS), 0);
    dc_spool_close(spool);
}

RUN_TESTS(CASE(held_block_comes_back_whatever_the_range_of_its_columns),
          CASE(items_come_back_by_key_and_then_as_appended),
          CASE(order_holds_through_thousands_of_runs_in_a_file),
          CASE(missing_temporary_folder_is_named))
