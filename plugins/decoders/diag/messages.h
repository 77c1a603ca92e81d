/* The table `messages`: what the firmware prints for its developers. */
#ifndef DIAG_MESSAGES_H
#define DIAG_MESSAGES_H

#include "hashed.h"
#include "message_text.h"

struct messages {
    struct dc_table *table;
    struct hashed_texts hashed;
    struct message_text *text, *arguments; /* large, and so made for the first message */
};

void start_messages(struct dc_host *host, struct messages *messages);
void take_message(struct dc_host *host, struct messages *messages, const struct dc_record *record);
void free_messages(struct messages *messages);

#endif
