/* Reads what each message says, and fills the tables that follow from that. */
#ifndef SIGNALLING_CONTENTS_H
#define SIGNALLING_CONTENTS_H

#include "cells.h"
#include "message_tables.h"
#include "rrc_contents.h"

enum { FOLLOWED_SIMS = 4 };

struct contents {
    struct message_tables tables;
    struct cells cells;
    struct dc_table *levels;
    struct connection connections[FOLLOWED_SIMS];
    struct connection unfollowed; /* for a message that is to change none of those */
    uint32_t damage_count;
    /* An NR report is logged twice, by itself and inside an LTE message, in either order. */
    enum { NO_NR_REPORT, CARRIED_BY_LTE, LOGGED_BY_ITSELF } nr_reports;
    struct field fields[MOST_FIELDS];
};

void declare_contents(struct dc_host *host, struct contents *self);
/* `host->prepared` is the description of the RRC messages. */
void take_message_contents(struct dc_host *host, struct contents *self,
                           const struct dc_record *record, const struct message *message);
/* For a packet that is not read, but shows that the phone is on a network of CDMA. */
void take_cdma_packet(struct dc_host *host, struct contents *self, const struct dc_record *record);

#endif
