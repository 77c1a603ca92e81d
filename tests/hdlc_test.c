#include "bytes.h"
#include "hdlc.h"

static uint16_t bit_by_bit(const uint8_t *bytes, size_t length)
{
    unsigned remainder = 0xFFFF;
    for (size_t bit = 0; bit < 8 * length; bit++)
        remainder =
            remainder >> 1 ^ ((remainder ^ (unsigned)bytes[bit / 8] >> bit % 8) & 1 ? 0x8408 : 0);
    return (uint16_t)~remainder;
}

TEST(check_value_is_that_of_x25)
{
    struct dc_crc crc;
    dc_crc_prepare(&crc);
    assert_int_equal(dc_crc16(&crc, (const uint8_t *)"123456789", 9), 0x906E);
}

TEST(multiplying_and_tables_equal_the_plain_code_at_every_length_and_alignment)
{
    struct dc_crc fastest;
    dc_crc_prepare(&fastest);
    struct dc_crc by_tables = fastest;
    by_tables.can_multiply = false;
    uint64_t seed = 16;
    for (size_t length = 0; length < 300; length++) {
        for (size_t shift = 0; shift < 16; shift++) {
            uint8_t *bytes = (uint8_t *)scratch(shift + length) + shift;
            for (size_t at = 0; at < length; at++)
                bytes[at] = (uint8_t)random_below(&seed, 256);
            assert_int_equal(dc_crc16(&fastest, bytes, length), bit_by_bit(bytes, length));
            assert_int_equal(dc_crc16(&by_tables, bytes, length), bit_by_bit(bytes, length));
        }
    }
}

TEST(vector_search_finds_the_ends_and_escapes_that_a_plain_one_does)
{
    uint64_t seed = 64;
    for (int round = 0; round < 20000; round++) {
        size_t length = random_below(&seed, 300);
        uint8_t *bytes = scratch(length);
        for (size_t at = 0; at < length; at++)
            bytes[at] = (uint8_t)random_below(&seed, 256);
        size_t end = 0;
        bool holds_escape = false;
        for (; end < length && bytes[end] != 0x7E; end++)
            holds_escape |= bytes[end] == 0x7D;
        bool has_escape = false;
        assert_int_equal(dc_frame_length(bytes, length, &has_escape), end);
        assert_int_equal(has_escape, holds_escape);
    }
}

RUN_TESTS(CASE(check_value_is_that_of_x25),
          CASE(multiplying_and_tables_equal_the_plain_code_at_every_length_and_alignment),
          CASE(vector_search_finds_the_ends_and_escapes_that_a_plain_one_does))
