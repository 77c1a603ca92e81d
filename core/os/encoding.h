/* Text in other encodings than UTF-8. */
#ifndef DC_ENCODING_H
#define DC_ENCODING_H

#include <stddef.h>

enum { DC_MOST_UTF8_GROWTH = 4 };
enum dc_decoding { DC_DECODED, DC_UNKNOWN_ENCODING, DC_NOT_IN_ENCODING };
#define DC_UNKNOWN_ENCODING_MESSAGE                                                                \
    "the encoding %s is unknown: give a name such as WINDOWS-1252, UTF-16, GBK or CP932"

/* `out` is zeroed, with room for DC_MOST_UTF8_GROWTH times the length and a NUL. Text that holds a
 * NUL is not in the encoding. At a fault, `out` holds the lines before it. */
enum dc_decoding dc_decode_text(char *out, const char *encoding, const char *bytes, size_t length);

#endif
