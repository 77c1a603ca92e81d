/* Marshalling: values become bytes for another process of the same build, and values again.
 *
 * One function describes a type for both directions, so the two cannot disagree:
 *
 *     static void marshal_name(struct dc_marshal *marshal, struct dc_name *name)
 *     {
 *         DC_MARSHAL_VALUE(marshal, name->id);
 *         DC_MARSHAL_TEXT(marshal, name->text);
 *     }
 *
 * Writing changes no value. Reading allocates nothing: texts and arrays stay where they are in the
 * bytes, which must outlive them. After a failure, reading gives zeros and NULL. */
#ifndef DC_MARSHAL_H
#define DC_MARSHAL_H

#include "error.h"

#include <stdint.h>

/* For writing, it starts zeroed but for its error, and its bytes must be freed. */
struct dc_marshal {
    struct dc_error *error;
    char *bytes; /* each piece starts at a multiple of 8 */
    size_t length, capacity;
    bool is_reading;
    size_t position;
};

static inline struct dc_marshal dc_unmarshal(struct dc_error *error, char *bytes, size_t length)
{
    return (struct dc_marshal){error, bytes, length, .is_reading = true};
}

/* A value as it lies in memory. The pointers in it must each be marshalled next. */
void dc_marshal_value(struct dc_marshal *marshal, void *value, size_t size);
#define DC_MARSHAL_VALUE(marshal, value) dc_marshal_value(marshal, &(value), sizeof(value))

/* Writing stores nothing, as several threads may send the same options at once. */
#define DC_MARSHAL_POINTER(marshal, pointer, call)                                                 \
    ((marshal)->is_reading ? (void)((pointer) = (call)) : (void)(call))

/* Writes or reads an array. Returns where its items are, which is `items` when writing. */
void *dc_marshal_array(struct dc_marshal *marshal, const void *items, size_t *count, size_t size);
#define DC_MARSHAL_ARRAY(marshal, items, count)                                                    \
    DC_MARSHAL_POINTER(marshal, items, dc_marshal_array(marshal, items, &(count), sizeof *(items)))

/* Takes NULL. Returns where the text is, which is `text` when writing. */
char *dc_marshal_text(struct dc_marshal *marshal, const char *text);
#define DC_MARSHAL_TEXT(marshal, text)                                                             \
    DC_MARSHAL_POINTER(marshal, text, dc_marshal_text(marshal, text))

struct dc_texts;
void dc_marshal_texts(struct dc_marshal *marshal, struct dc_texts *texts);
void dc_marshal_error(struct dc_marshal *marshal, struct dc_error *error);

#endif
