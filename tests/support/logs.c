#include "logs.h"

enum { MARKER_CODE = 0x0D1A, OF_MARKERS = 1, OF_NAMES = 2, CLOCK_KHZ = 500000 };

struct bytes record(uint16_t code, uint64_t stamp, struct bytes payload)
{
    struct bytes bytes = {0};
    put_number(&bytes, 12 + payload.length, 2);
    put_number(&bytes, code, 2);
    put_number(&bytes, stamp, 8);
    put_bytes(&bytes, payload);
    return bytes;
}

struct bytes plain_records(size_t count)
{
    struct bytes log = {0};
    for (size_t index = 0; index < count; index++)
        put_bytes(&log, record(0xB0C0, STAMP(800 * index), LITERAL("payload!")));
    return log;
}

struct bytes log_packet(struct bytes records)
{
    struct bytes packet = LITERAL("\x10\0");
    put_number(&packet, records.length, 2);
    put_bytes(&packet, records);
    return packet;
}

struct bytes frame(struct bytes packet)
{
    unsigned crc = 0xFFFF;
    for (size_t at = 0; at < packet.length; at++) {
        crc ^= packet.data[at];
        for (int bit = 0; bit < 8; bit++)
            crc = crc >> 1 ^ (crc & 1 ? 0x8408 : 0);
    }
    struct bytes body = bytes_of(packet.data, packet.length);
    put_number(&body, crc ^ 0xFFFF, 2);
    struct bytes framed = {0};
    for (size_t at = 0; at < body.length; at++) {
        bool is_escaped = body.data[at] == 0x7D || body.data[at] == 0x7E;
        put_number(&framed, 0x7D, is_escaped);
        put_number(&framed, body.data[at] ^ (is_escaped ? 0x20U : 0), 1);
    }
    put_number(&framed, 0x7E, 1);
    return framed;
}

static uint8_t mask_of(struct marker_packet packet)
{
    return packet.counter_mask ? packet.counter_mask : 3;
}

static struct bytes header(struct marker_packet packet, uint8_t kind, size_t entries)
{
    struct bytes bytes = LITERAL("PMRK\1");
    put_number(&bytes, kind, 1);
    put_number(&bytes, entries, 2);
    put_number(&bytes, packet.thread, 4);
    put_number(&bytes, packet.sequence, 4);
    put_number(&bytes, packet.ticks_per_second ? packet.ticks_per_second : 1000, 4);
    put_number(&bytes, packet.dropped, 4);
    put_number(&bytes, mask_of(packet), 1);
    put_number(&bytes, packet.counter_bits ? packet.counter_bits : 64, 1);
    put_number(&bytes, packet.call_packets, 2);
    put_number(&bytes, packet.run, 4);
    return bytes;
}

void put_markers(struct bytes *log, struct marker_packet packet, const struct marker *markers,
                 size_t count)
{
    struct bytes payload = header(packet, OF_MARKERS, count);
    for (const struct marker *marker = markers; marker < markers + count; marker++) {
        put_number(&payload, (uint32_t)marker->event, 4);
        put_number(&payload, (uint8_t)marker->type, 4);
        put_number(&payload, marker->ticks, 8);
        put_number(&payload, CLOCK_KHZ, 8);
        put_number(&payload, marker->packets, mask_of(packet) & 1 ? 8 : 0);
        put_number(&payload, marker->cycles, mask_of(packet) & 2 ? 8 : 0);
        put_number(&payload, marker->instructions, mask_of(packet) & 4 ? 8 : 0);
        put_number(&payload, marker->stall_cycles, mask_of(packet) & 8 ? 8 : 0);
    }
    put_bytes(log, record(MARKER_CODE, STAMP(packet.sequence), payload));
}

void put_name(struct bytes *log, struct marker_packet packet, uint8_t what, uint32_t id,
              const char *name)
{
    struct bytes payload = header(packet, OF_NAMES, 1);
    put_number(&payload, id, 4);
    put_number(&payload, what, 1);
    put_number(&payload, strlen(name), 1);
    put(&payload, name, strlen(name));
    put_bytes(log, record(MARKER_CODE, STAMP(packet.sequence), payload));
}
