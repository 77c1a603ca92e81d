#include "sorter.h"
#include "spool.h"
#include "testing.h"

struct record {
    struct dc_key key;
    uint64_t check, constant;
};

static struct dc_error error;
static unsigned spool_count;

static struct dc_spool *open_spool(struct dc_host *host)
{
    (void)host;
    spool_count++;
    return dc_spool_open(&error, DC_SPOOL_MEMORY);
}

/* It differs from record to record in all its bytes. */
static uint64_t check_of(struct dc_key key)
{
    return (key.word[0] + 3 * key.word[1] + 5 * key.word[2]) * 0x9E3779B97F4A7C15;
}

/* The second word of each key rises by 1, but is up to `disorder` too high. */
static void assert_sorts(uint32_t count, uint32_t groups, uint32_t lanes, uint32_t disorder)
{
    struct dc_host host = {.spool_open = open_spool};
    struct dc_sorter *sorter = dc_sorter_open(&host, sizeof(struct record));
    uint64_t seed = count;
    for (uint64_t index = 0; index < count; index++) {
        const struct dc_key key = {
            {random_below(&seed, groups), index + random_below(&seed, disorder), index}};
        struct record *record = dc_sorter_add(sorter, random_below(&seed, lanes), &key);
        *record = (struct record){key, check_of(key), UINT64_MAX};
    }
    for (int replay = 0; replay < 2; replay++) {
        uint32_t seen = 0;
        struct dc_key previous = {{0}};
        dc_sorter_replay(sorter);
        for (const struct record *record; (record = dc_sorter_next(sorter)); seen++) {
            assert_true(!seen || dc_key_less(&previous, &record->key));
            assert_true(record->check == check_of(record->key) && record->constant == UINT64_MAX);
            previous = record->key;
        }
        assert_int_equal(seen, count);
    }
    dc_sorter_close(sorter);
    assert_false(error.failed);
}

TEST(records_that_are_nearly_in_order_come_back_sorted_and_whole)
{
    assert_sorts(0, 1, 1, 1);
    assert_sorts(1, 1, 1, 1);
    assert_sorts(20000, 3, 5, 40);
}

TEST(order_holds_with_more_lanes_than_memory_has_room_for)
{
    assert_sorts(100000, 50, 100000, 1000);
}

TEST(order_holds_when_too_many_blocks_overlap_to_be_open_at_once)
{
    spool_count = 0;
    assert_sorts(700000, 1, 1, UINT32_MAX);
    assert_int_equal(spool_count, 3); /* one for the blocks, and one for each replay */
}

/* Each word takes steps of one size up and down, so that they need every number of bytes. */
static uint64_t word_of(uint64_t index, size_t word)
{
    return index % 3 == 1 ? 0 - ((uint64_t)1 << (word * 5 + index / 300 % 4)) : index % 3;
}

TEST(steps_of_any_size_and_sign_come_back_exact_from_records_added_in_bulk)
{
    enum { COUNT = 3000, WORDS = 13 };
    struct wide_record {
        struct dc_key key;
        uint64_t words[WORDS];
    };
    struct dc_host host = {.spool_open = open_spool};
    struct dc_sorter *sorter = dc_sorter_open(&host, sizeof(struct wide_record));
    for (uint64_t index = 0; index < COUNT;) {
        size_t count = COUNT - index;
        struct wide_record *record =
            dc_sorter_add_rising(sorter, 0, &(struct dc_key){{0, index}}, &count);
        for (; count; count--, record++, index++) {
            record->key = (struct dc_key){{0, index}};
            for (size_t word = 0; word < WORDS; word++)
                record->words[word] = word_of(index, word);
        }
    }
    dc_sorter_replay(sorter);
    uint64_t index = 0;
    for (const struct wide_record *record; (record = dc_sorter_next(sorter)); index++) {
        for (size_t word = 0; word < WORDS; word++)
            assert_int_equal(record->words[word], word_of(index, word));
    }
    assert_int_equal(index, COUNT);
    dc_sorter_close(sorter);
}

RUN_TESTS(CASE(steps_of_any_size_and_sign_come_back_exact_from_records_added_in_bulk),
          CASE(records_that_are_nearly_in_order_come_back_sorted_and_whole),
          CASE(order_holds_with_more_lanes_than_memory_has_room_for),
          CASE(order_holds_when_too_many_blocks_overlap_to_be_open_at_once))
