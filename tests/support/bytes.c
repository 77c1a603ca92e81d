#include "bytes.h"

#include <stdio.h>
#include <unistd.h>

void put(struct bytes *bytes, const void *data, size_t length)
{
    if (!bytes->data || bytes->length + length >= bytes->capacity) {
        bytes->capacity = bytes->length * 2 + length + 32;
        uint8_t *larger = scratch(bytes->capacity);
        bytes->data = bytes->data ? memcpy(larger, bytes->data, bytes->length) : larger;
    }
    if (length)
        memcpy(bytes->data + bytes->length, data, length);
    bytes->length += length;
}

void put_bytes(struct bytes *bytes, struct bytes more)
{
    put(bytes, more.data, more.length);
}

void put_number(struct bytes *bytes, uint64_t value, size_t width)
{
    for (; width; width--, value >>= 8)
        put(bytes, &(uint8_t){(uint8_t)value}, 1);
}

void put_noise(struct bytes *bytes, uint64_t *seed, size_t length)
{
    while (length--)
        put_number(bytes, random_below(seed, 256), 1);
}

struct bytes bytes_of(const void *data, size_t length)
{
    struct bytes bytes = {0};
    put(&bytes, data, length);
    return bytes;
}

struct bytes spliced(struct bytes bytes, size_t at, size_t removed, struct bytes inserted)
{
    struct bytes result = bytes_of(bytes.data, at);
    put_bytes(&result, inserted);
    if (removed < bytes.length - at)
        put(&result, bytes.data + at + removed, bytes.length - at - removed);
    return result;
}

struct damage random_damage(uint64_t *seed, size_t log_length)
{
    enum { LOSS, NOISE_INSERTED, ZEROS_INSERTED, NOISE_OVER, ZEROS_OVER, KINDS };
    static const size_t lengths[] = {1, 2, 3, 7, 16, 50, 300};
    size_t length = lengths[random_below(seed, DC_COUNT(lengths))];
    uint32_t kind = random_below(seed, KINDS);
    struct damage damage = {random_below(seed, log_length - length)};
    damage.removed = kind == NOISE_INSERTED || kind == ZEROS_INSERTED ? 0 : length;
    put_noise(&damage.inserted, seed, kind == NOISE_INSERTED || kind == NOISE_OVER ? length : 0);
    put_zeros(&damage.inserted, kind == ZEROS_INSERTED || kind == ZEROS_OVER ? length : 0);
    return damage;
}

struct bytes read_file(const char *path)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        give_up("cannot open %s", path);
    struct bytes bytes = LITERAL("");
    char block[1 << 16];
    for (size_t length; (length = fread(block, 1, sizeof block, file));)
        put(&bytes, block, length);
    fclose(file);
    return bytes;
}

const char *read_text(const char *path)
{
    return (const char *)read_file(path).data;
}

const char *write_file(const char *path, struct bytes bytes)
{
    FILE *file = fopen(path, "wb");
    if (!file || (bytes.length && !fwrite(bytes.data, bytes.length, 1, file)) || fclose(file))
        give_up("cannot write %s", path);
    return path;
}

const char *write_text(const char *path, const char *text)
{
    return write_file(path, bytes_of(text, strlen(text)));
}

bool exists(const char *path)
{
    return access(path, F_OK) == 0;
}
