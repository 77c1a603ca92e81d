/* One message between a phone and the network, as found in a log packet. */
#ifndef SIGNALLING_MESSAGE_H
#define SIGNALLING_MESSAGE_H

#include "fields.h"
#include "message_feed.h"

enum technology { GSM, UMTS, LTE, NR, CDMA };

enum direction { NO_DIRECTION, DOWNLINK, UPLINK };

/* How the first bytes of a channel's messages give their names. */
enum naming { UNNAMED, BY_RRC_CHOICE, BY_NAS_HEADER };

struct channel {
    enum technology technology;
    const char *name;
    const char *dissector; /* Wireshark's */
    enum direction direction;
    enum naming naming;
    const struct rrc_choice *choice; /* for BY_RRC_CHOICE */
};

/* What the log leaves out at the start of a message, and Wireshark needs. */
struct lead_in {
    uint8_t bits, bit_count; /* 1 to 8 bits, at the top of the byte */
    const char *remark;      /* for the packet's comment; may be NULL */
};

enum { NO_NUMBER = DC_NO_NUMBER };

static inline struct dc_cell number_cell(int64_t number)
{
    return dc_uint_if(number != NO_NUMBER, (uint64_t)number);
}

struct message {
    const struct channel *channel;
    enum direction direction;
    struct dc_bytes bytes;
    const struct lead_in *lead_in; /* NULL if the message is complete */
    uint8_t segment;               /* 0 if it is not cut into parts: see segments.h */
    /* Each is NO_NUMBER where the packet has none. `pdu` is the packet's number for its channel. */
    int64_t pci, arfcn, version, pdu;
};

/* Whether a packet gives a message, and why not. */
enum verdict { IS_MESSAGE, UNKNOWN_VERSION, UNKNOWN_PDU, SHORT_PACKET, LOST_SEGMENT, PROTECTED };

/* What a message is and says. */
struct meaning {
    const char *name, *cause; /* either is NULL if it is not known */
    struct fields fields;     /* of an RRC message */
    struct dc_message_contents contents;
    bool is_of_pdu_session;
    /* Of the session's message inside a NAS message. `contents` then has the fields of that one. */
    const char *inner_name, *inner_cause;
};

/* `room` is for MOST_FIELDS. */
static inline void clear_meaning(struct meaning *meaning, struct field *room)
{
    meaning->name = meaning->cause = meaning->inner_name = meaning->inner_cause = NULL;
    meaning->fields = (struct fields){room, room, UINT64_MAX};
    meaning->is_of_pdu_session = false;
    dc_clear_contents(&meaning->contents);
}

#endif
