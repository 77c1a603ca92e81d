/* Bytes that grow as they are put, and files of them. */
#ifndef BYTES_H
#define BYTES_H

#include "testing.h"

struct bytes {
    uint8_t *data; /* a NUL follows the last byte */
    size_t length, capacity;
};

void put(struct bytes *bytes, const void *data, size_t length);
void put_bytes(struct bytes *bytes, struct bytes more);
/* Little-endian. Widths over 8 are filled with zeros. */
void put_number(struct bytes *bytes, uint64_t value, size_t width);
void put_noise(struct bytes *bytes, uint64_t *seed, size_t length);
#define put_zeros(bytes, length) put_number(bytes, 0, length)

struct bytes bytes_of(const void *data, size_t length);
#define LITERAL(text) bytes_of(text, sizeof(text) - 1)
/* A copy with `removed` bytes at `at` replaced. */
struct bytes spliced(struct bytes bytes, size_t at, size_t removed, struct bytes inserted);

struct damage {
    size_t at, removed;
    struct bytes inserted;
};

/* Some bytes lost, inserted or overwritten, with noise or zeros. */
struct damage random_damage(uint64_t *seed, size_t log_length);

struct bytes read_file(const char *path);
const char *read_text(const char *path);
/* These two return the path. */
const char *write_file(const char *path, struct bytes bytes);
const char *write_text(const char *path, const char *text);
bool exists(const char *path);

#endif
