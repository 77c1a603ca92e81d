/* Payloads that are built bit by bit, for the tests of the shipped layouts. */
#ifndef POKED_PACKETS_H
#define POKED_PACKETS_H

#include "logs.h"
#include "program.h"

/* A value whose lowest bit is `shift` bits into the byte at `at`. */
struct poke {
    size_t at;
    uint64_t value;
    int shift;
};

static inline struct bytes poked(size_t length, const struct poke *pokes, size_t count)
{
    struct bytes bytes = {0};
    put_zeros(&bytes, length);
    for (const struct poke *poke = pokes; poke < pokes + count; poke++) {
        size_t at = poke->at;
        for (uint64_t rest = poke->value << poke->shift; rest; rest >>= 8) {
            assert_true(at < length);
            bytes.data[at++] |= (uint8_t)rest;
        }
    }
    return bytes;
}
#define BYTES(length, ...)                                                                         \
    poked(length, (const struct poke[]){__VA_ARGS__},                                              \
          DC_COUNT(((const struct poke[]){__VA_ARGS__})))

/* A subpacket of an unknown id comes first, and must be stepped over. */
static inline struct bytes subpacket(uint8_t id, uint8_t version, struct bytes body)
{
    struct bytes payload = BYTES(16, {0, 1}, {1, 2}, {4, 0x77}, {6, 8}, {12, id}, {13, version},
                                 {14, 4 + body.length});
    put_bytes(&payload, body);
    return payload;
}

static inline const char *decoded(uint16_t code, struct bytes payload, const char *table,
                                  const char *columns)
{
    struct bytes log = record(code, STAMP(0), payload);
    return rows_of(table_of(log, text_of("%s --strict --format dlf", table)), columns);
}

#endif
