#include "encoding.h"

#include "text_decoder.h"

#include <stdint.h>
#include <string.h>

enum dc_decoding dc_decode_text(char *out, const char *encoding, const char *bytes, size_t length)
{
    iconv_t decoder = dc_open_text_decoder(encoding);
    if ((intptr_t)decoder == -1)
        return DC_UNKNOWN_ENCODING;
    char *end = out;
    size_t room = length * DC_MOST_UTF8_GROWTH;
    size_t result = iconv(decoder, (void *)&bytes, &length, &end, &room);
    iconv(decoder, NULL, NULL, &end, &room); /* some hold a letter back, as an accent may follow */
    iconv_close(decoder);
    if (result == (size_t)-1 || end != out + strlen(out))
        return DC_NOT_IN_ENCODING;
    dc_correct_decoded_text(out, encoding);
    return DC_DECODED;
}
