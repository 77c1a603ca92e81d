#include "marshal.h"

#include "job.h"

enum { ALIGNMENT = 8 };

static size_t padded(size_t size)
{
    return (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

static void put(struct dc_marshal *marshal, const void *bytes, size_t size)
{
    size_t end = marshal->length + padded(size);
    char *grown = dc_grow(marshal->error, marshal->bytes, &marshal->capacity, end, 1);
    marshal->bytes = grown ? grown : marshal->bytes;
    if (!grown || !size)
        return;
    memset(mempcpy(grown + marshal->length, bytes, size), 0, padded(size) - size);
    marshal->length = end;
}

/* A plugin may have written over its worker's memory, so no length is trusted. */
static char *take(struct dc_marshal *marshal, size_t count, size_t size)
{
    if (marshal->error->failed || count > (marshal->length - marshal->position) / size ||
        padded(count * size) > marshal->length - marshal->position) {
        dc_fail(marshal->error, "a message between diagconv's processes is damaged");
        return NULL;
    }
    char *taken = marshal->bytes + marshal->position;
    marshal->position += padded(count * size);
    return taken;
}

void dc_marshal_value(struct dc_marshal *marshal, void *value, size_t size)
{
    const char *taken = marshal->is_reading ? take(marshal, 1, size) : NULL;
    if (!marshal->is_reading)
        put(marshal, value, size);
    else if (taken)
        memcpy(value, taken, size);
    else
        memset(value, 0, size);
}

void *dc_marshal_array(struct dc_marshal *marshal, const void *items, size_t *count, size_t size)
{
    DC_MARSHAL_VALUE(marshal, *count);
    if (!marshal->is_reading) {
        put(marshal, items, *count * size);
        return (void *)items;
    }
    void *taken = *count ? take(marshal, *count, size) : NULL;
    *count = taken ? *count : 0;
    return taken;
}

char *dc_marshal_text(struct dc_marshal *marshal, const char *text)
{
    size_t size = !marshal->is_reading && text ? strlen(text) + 1 : 0;
    char *found = dc_marshal_array(marshal, text, &size, 1);
    if (marshal->is_reading && found)
        found[size - 1] = '\0';
    return found;
}

void dc_marshal_texts(struct dc_marshal *marshal, struct dc_texts *texts)
{
    DC_MARSHAL_ARRAY(marshal, texts->items, texts->count);
    for (size_t index = 0; index < texts->count; index++)
        DC_MARSHAL_TEXT(marshal, texts->items[index]);
}

void dc_marshal_error(struct dc_marshal *marshal, struct dc_error *error)
{
    const char *cause = dc_marshal_text(marshal, error->failed ? error->cause : NULL);
    DC_MARSHAL_VALUE(marshal, error->is_closed_pipe);
    if (marshal->is_reading && cause)
        dc_fail(error, "%s", cause);
}
