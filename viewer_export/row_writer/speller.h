/* Spells whole columns as the lines of a CSV or XML file.
 *
 * What repeats is spelled once: each entry of a dictionary, and each column that has one value in
 * all its rows, which becomes part of the fixed text before the next column. The other columns are
 * then spelled one after the other for 64 lines at a time, each in a tight loop for its type. */
#ifndef DC_SPELLER_H
#define DC_SPELLER_H

#include "syntax.h"

struct dc_text_buffer {
    char *text;
    size_t length, capacity;
};

/* Pieces of text are copied DC_CHUNK bytes at a time, so both sides need that much to spare. */
enum { DC_CHUNK = 16 };

struct dc_piece {
    const char *text;
    size_t length;
};

static inline char *dc_put_piece(char *out, struct dc_piece piece)
{
    memcpy(out, piece.text, DC_CHUNK);
    for (size_t at = DC_CHUNK; __builtin_expect(at < piece.length, 0); at += DC_CHUNK)
        memcpy(out + at, piece.text + at, DC_CHUNK);
    return out + piece.length;
}

static inline struct dc_piece dc_piece_up_to(const char *start, const char *end)
{
    return (struct dc_piece){start, (size_t)(end - start)};
}

/* Returns the buffer's end with room for `length` more bytes and a chunk to spare, or NULL. */
char *dc_text_buffer_room(struct dc_text_buffer *buffer, struct dc_error *error, size_t length);

/* It starts zeroed. */
struct dc_speller {
    struct dc_error error;
    struct dc_text_buffer output;
    struct dc_text_buffer pieces, entries, lines; /* room to work in */
};

/* Gives a line for each row to the writer, or adds it to the output if that is NULL. */
void dc_spell_rows(struct dc_speller *self, const struct dc_syntax *syntax,
                   const struct dc_columns *part, struct dc_writer *writer);
void dc_speller_free(struct dc_speller *self);

#endif
