/* The DLF framer on bytes of which more may follow. */
#include "logs.h"

#include "../plugins/readers/dlf/framing.c" /* NOLINT(bugprone-suspicious-include) */

/* How many records are found in the first `length` bytes, with no look-ahead allowed. */
static size_t records_in(struct bytes log, size_t length, bool is_paused)
{
    struct framer framer = {log.data, length, .in_step = true,
                            .history = scratch(sizeof(struct history)), .is_paused = is_paused};
    size_t count = 0;
    size_t end = 0;
    for (struct found_record found; find_record(&framer, 0, &found); count++) {
        assert_int_equal(found.header.length, 20);
        end = found.at + 20;
    }
    assert_int_equal(framer.at, end);
    return count;
}

TEST(sound_record_waits_only_for_the_next_header)
{
    struct bytes log = plain_records(5);
    for (size_t length = 12; length <= log.length; length++)
        assert_int_equal(records_in(log, length, false), (length - 12) / 20);
}

TEST(record_with_which_the_input_pauses_does_not_wait)
{
    struct bytes log = plain_records(5);
    assert_int_equal(records_in(log, 20, true), 1);
    assert_int_equal(records_in(log, 100, true), 5);
    assert_int_equal(records_in(log, 99, true), 4);
}

TEST(doubtful_record_waits_until_sure_ones_have_come_behind_it)
{
    struct bytes log = spliced(plain_records(5), 55, 3, LITERAL(""));
    assert_int_equal(records_in(log, log.length, false), 2);
    /* The third record has lost 3 bytes. The fourth ends at 77, and the fifth confirms it. */
    assert_int_equal(records_in(log, 77, true), 2);
    assert_int_equal(records_in(log, log.length, true), 4);
}

RUN_TESTS(CASE(sound_record_waits_only_for_the_next_header),
          CASE(record_with_which_the_input_pauses_does_not_wait),
          CASE(doubtful_record_waits_until_sure_ones_have_come_behind_it))
