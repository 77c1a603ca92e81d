/* Opens iconv alike on both systems. */
#ifndef DC_TEXT_DECODER_H
#define DC_TEXT_DECODER_H

#include <iconv.h>

/* Gives a conversion to UTF-8, or -1 if the encoding is unknown. Unicode with no byte order mark is
 * read as little-endian. */
iconv_t dc_open_text_decoder(const char *encoding);

/* Corrects the signs that the decoder gives otherwise than Linux does. The text may grow, but stays
 * within the room that dc_decode_text asks for. */
void dc_correct_decoded_text(char *text, const char *encoding);

#endif
