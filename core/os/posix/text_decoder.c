#include "text_decoder.h"

iconv_t dc_open_text_decoder(const char *encoding)
{
    return iconv_open("UTF-8", encoding);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): Windows changes the text */
void dc_correct_decoded_text(char *text, const char *encoding)
{
    (void)text, (void)encoding;
}
