/* Fills a message's arguments into its format. The format comes from the log or from a database,
 * so it is interpreted here and never reaches printf. */
#ifndef DIAG_MESSAGE_TEXT_H
#define DIAG_MESSAGE_TEXT_H

#include "diag_packet.h"

#include <diagconv/plugin.h>

enum { MAX_FIELD_WIDTH = 128, MAX_FORMAT_BYTES = DC_MAX_PAYLOAD };

/* Room for the longest format, with each of 255 arguments at its widest. */
struct message_text {
    size_t length;
    char bytes[MAX_FORMAT_BYTES + UINT8_MAX * (MAX_FIELD_WIDTH + 2)];
};

struct dc_cell format_message(struct message_text *text, const char *format,
                              const struct dc_message *message);
/* How many arguments a format takes, up to 255. */
uint8_t count_arguments(const char *format);
/* The arguments alone, in decimal, with a space between them. */
struct dc_cell format_arguments(struct message_text *text, const struct dc_message *message);

#endif
