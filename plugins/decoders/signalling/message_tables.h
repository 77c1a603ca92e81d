/* The table `signalling`, and two internal ones: that of message_feed.h, and one that offers each
 * message's bytes to exporters. The bytes hold the subscriber's identities, so they stay out of
 * every table that a user sees. */
#ifndef SIGNALLING_MESSAGE_TABLES_H
#define SIGNALLING_MESSAGE_TABLES_H

#include "message.h"

/* They are declared with the first message, so that other logs get no empty file. */
struct message_tables {
    struct dc_table *messages, *packets, *feed;
};

void declare_message_tables(struct dc_host *host, struct message_tables *tables);
/* `message` has its lead-in already. */
void emit_message(struct dc_host *host, const struct message_tables *tables,
                  const struct dc_record *record, const struct message *message,
                  const struct meaning *meaning);
void feed_message(struct dc_host *host, const struct message_tables *tables,
                  const struct dc_record *record, const struct message *message,
                  struct meaning *meaning);

#endif
