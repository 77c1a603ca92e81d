#include "bytes.h"
#include "crc16.h"

static uint16_t bit_by_bit(const uint8_t *bytes, size_t length)
{
    unsigned remainder = 0xFFFF;
    for (size_t bit = 0; bit < 8 * length; bit++)
        remainder = remainder >> 1 ^ ((remainder ^ bytes[bit / 8] >> bit % 8) & 1 ? 0x8408 : 0);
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

RUN_TESTS(CASE(check_value_is_that_of_x25),
          CASE(multiplying_and_tables_equal_the_plain_code_at_every_length_and_alignment))
