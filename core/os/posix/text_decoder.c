#include "text_decoder.h"

iconv_t dc_open_text_decoder(const char *encoding)
{
    return iconv_open("UTF-8", encoding);
}
