#include "records.h"

#include "cursor.h"

#include <stdio.h>

enum { IS_SUSPECT = 1, IS_UTC = 2, IS_TIMELESS = 4, HEAD_BYTES = 15 };
/* Some years either way, as from any reader. */
#define TIME_RANGE_NS (1LL << 58)

static int probe(const struct dc_sample *sample)
{
    return sample->start.length > 0;
}

static void read_records(struct dc_host *host)
{
    struct dc_bytes bytes = host->peek(host, DC_MAX_PEEK);
    struct dc_cursor in = dc_cursor_over(bytes.data, bytes.length);
    while (in.left >= HEAD_BYTES) {
        struct dc_record record = {sizeof record, dc_read_u32(&in),
                                   .offset = bytes.length - in.left};
        size_t length = dc_read_u16(&in);
        uint8_t flags = dc_read_u8(&in);
        int64_t time = (int64_t)dc_read_u64(&in);
        record.length = length < in.left ? length : in.left;
        record.payload = dc_take(&in, record.length);
        record.suspect = flags & IS_SUSPECT;
        record.utc_us = flags & IS_UTC ? time : DC_NO_TIME;
        record.time_ns = flags & IS_TIMELESS ? DC_NO_TIME : time % TIME_RANGE_NS;
        host->dispatch(host, &record);
    }
    host->consume(host, bytes.length);
}

static void claim_all(struct dc_host *host)
{
    host->claim(host, 0, UINT32_MAX);
}

static void put_number(uint64_t value, int width)
{
    for (; width--; value >>= 8)
        putchar((int)(value & 0xFF));
}

static void write_record(struct dc_host *host, const struct dc_record *record)
{
    bool is_utc = record->utc_us != DC_NO_TIME;
    (void)host;
    put_number(record->code, 4);
    put_number(record->length, 2);
    put_number((is_utc ? IS_UTC : 0) | (record->time_ns == DC_NO_TIME ? IS_TIMELESS : 0), 1);
    put_number((uint64_t)(is_utc ? record->utc_us : record->time_ns), 8);
    if (record->length)
        fwrite(record->payload, 1, record->length, stdout);
}

const struct dc_plugin record_reader = {.name = "records", .probe = probe, .read = read_records};
const struct dc_plugin record_writer = {
    .name = "seeds", .start = claim_all, .decode = write_record};
