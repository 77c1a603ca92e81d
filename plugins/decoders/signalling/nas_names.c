/* A plain NAS message has its type in the last byte of its header (3GPP TS 24.301 section 9.8, and
 * TS 24.501 section 9.7). The first byte tells the protocol, and with it the header's length:
 *
 *   EMM    security header type and 7, message type
 *   ESM    bearer and 2, transaction, message type
 *   5GMM   0x7E, security header type, message type
 *   5GSM   0x2E, session, transaction, message type
 */
#include "nas_names.h"

#include "cursor.h"
#include "nas_causes.h"

#include <stdio.h>

/* What follows the header. */
enum body {
    NO_CAUSE,
    CAUSE_FIRST,
    /* The type of detach. From the phone, one of its bits says that it is being switched off. From
     * the network, a tag and a cause may follow. */
    DETACH_TYPE_FIRST,
    DEFAULT_QOS,   /* the length of the quality of service, which starts with the QCI */
    DEDICATED_QOS, /* the linked bearer, and then the same */
    /* Each of these leads to a session's message behind a length of 16 bits. */
    ATTACH_REQUEST, /* a byte, and two fields behind their lengths */
    ATTACH_ACCEPT,  /* two bytes, and one field behind its length */
    ATTACH_REJECT,  /* the cause, and perhaps a tag */
    TRANSPORT,      /* a byte that tells what is carried */
};

struct message_type {
    const char *name;
    enum body body;
};

static const struct message_type emm_types[256] = {
    [0x41] = {"Attach request", ATTACH_REQUEST},
    [0x42] = {"Attach accept", ATTACH_ACCEPT},
    [0x43] = {"Attach complete"},
    [0x44] = {"Attach reject", ATTACH_REJECT},
    [0x45] = {"Detach request", DETACH_TYPE_FIRST},
    [0x46] = {"Detach accept"},
    [0x48] = {"Tracking area update request"},
    [0x49] = {"Tracking area update accept"},
    [0x4A] = {"Tracking area update complete"},
    [0x4B] = {"Tracking area update reject", CAUSE_FIRST},
    [0x4C] = {"Extended service request"},
    [0x4D] = {"Control plane service request"},
    [0x4E] = {"Service reject", CAUSE_FIRST},
    [0x4F] = {"Service accept"},
    [0x50] = {"GUTI reallocation command"},
    [0x51] = {"GUTI reallocation complete"},
    [0x52] = {"Authentication request"},
    [0x53] = {"Authentication response"},
    [0x54] = {"Authentication reject"},
    [0x55] = {"Identity request"},
    [0x56] = {"Identity response"},
    [0x5C] = {"Authentication failure", CAUSE_FIRST},
    [0x5D] = {"Security mode command"},
    [0x5E] = {"Security mode complete"},
    [0x5F] = {"Security mode reject", CAUSE_FIRST},
    [0x60] = {"EMM status", CAUSE_FIRST},
    [0x61] = {"EMM information"},
    [0x62] = {"Downlink NAS transport"},
    [0x63] = {"Uplink NAS transport"},
    [0x64] = {"CS service notification"},
    [0x68] = {"Downlink generic NAS transport"},
    [0x69] = {"Uplink generic NAS transport"},
};

static const struct message_type esm_types[256] = {
    [0xC1] = {"Activate default EPS bearer context request", DEFAULT_QOS},
    [0xC2] = {"Activate default EPS bearer context accept"},
    [0xC3] = {"Activate default EPS bearer context reject", CAUSE_FIRST},
    [0xC5] = {"Activate dedicated EPS bearer context request", DEDICATED_QOS},
    [0xC6] = {"Activate dedicated EPS bearer context accept"},
    [0xC7] = {"Activate dedicated EPS bearer context reject", CAUSE_FIRST},
    [0xC9] = {"Modify EPS bearer context request"},
    [0xCA] = {"Modify EPS bearer context accept"},
    [0xCB] = {"Modify EPS bearer context reject", CAUSE_FIRST},
    [0xCD] = {"Deactivate EPS bearer context request", CAUSE_FIRST},
    [0xCE] = {"Deactivate EPS bearer context accept"},
    [0xD0] = {"PDN connectivity request"},
    [0xD1] = {"PDN connectivity reject", CAUSE_FIRST},
    [0xD2] = {"PDN disconnect request"},
    [0xD3] = {"PDN disconnect reject", CAUSE_FIRST},
    [0xD4] = {"Bearer resource allocation request"},
    [0xD5] = {"Bearer resource allocation reject", CAUSE_FIRST},
    [0xD6] = {"Bearer resource modification request"},
    [0xD7] = {"Bearer resource modification reject", CAUSE_FIRST},
    [0xD9] = {"ESM information request"},
    [0xDA] = {"ESM information response"},
    [0xDB] = {"Notification"},
    [0xDC] = {"ESM dummy message"},
    [0xE8] = {"ESM status", CAUSE_FIRST},
    [0xE9] = {"Remote UE report"},
    [0xEA] = {"Remote UE report response"},
    [0xEB] = {"ESM data transport"},
};

static const struct message_type nr_mm_types[256] = {
    [0x41] = {"Registration request"},
    [0x42] = {"Registration accept"},
    [0x43] = {"Registration complete"},
    [0x44] = {"Registration reject", CAUSE_FIRST},
    [0x45] = {"Deregistration request (UE originating)", DETACH_TYPE_FIRST},
    [0x46] = {"Deregistration accept (UE originating)"},
    [0x47] = {"Deregistration request (UE terminated)", DETACH_TYPE_FIRST},
    [0x48] = {"Deregistration accept (UE terminated)"},
    [0x4C] = {"Service request"},
    [0x4D] = {"Service reject", CAUSE_FIRST},
    [0x4E] = {"Service accept"},
    [0x4F] = {"Control plane service request"},
    [0x50] = {"Network slice-specific authentication command"},
    [0x51] = {"Network slice-specific authentication complete"},
    [0x52] = {"Network slice-specific authentication result"},
    [0x54] = {"Configuration update command"},
    [0x55] = {"Configuration update complete"},
    [0x56] = {"Authentication request"},
    [0x57] = {"Authentication response"},
    [0x58] = {"Authentication reject"},
    [0x59] = {"Authentication failure", CAUSE_FIRST},
    [0x5A] = {"Authentication result"},
    [0x5B] = {"Identity request"},
    [0x5C] = {"Identity response"},
    [0x5D] = {"Security mode command"},
    [0x5E] = {"Security mode complete"},
    [0x5F] = {"Security mode reject", CAUSE_FIRST},
    [0x64] = {"5GMM status", CAUSE_FIRST},
    [0x65] = {"Notification"},
    [0x66] = {"Notification response"},
    [0x67] = {"UL NAS transport", TRANSPORT},
    [0x68] = {"DL NAS transport", TRANSPORT},
};

static const struct message_type nr_sm_types[256] = {
    [0xC1] = {"PDU session establishment request"},
    [0xC2] = {"PDU session establishment accept"},
    [0xC3] = {"PDU session establishment reject", CAUSE_FIRST},
    [0xC5] = {"PDU session authentication command"},
    [0xC6] = {"PDU session authentication complete"},
    [0xC7] = {"PDU session authentication result"},
    [0xC9] = {"PDU session modification request"},
    [0xCA] = {"PDU session modification reject", CAUSE_FIRST},
    [0xCB] = {"PDU session modification command"},
    [0xCC] = {"PDU session modification complete"},
    [0xCD] = {"PDU session modification command reject", CAUSE_FIRST},
    [0xD1] = {"PDU session release request"},
    [0xD2] = {"PDU session release reject", CAUSE_FIRST},
    [0xD3] = {"PDU session release command", CAUSE_FIRST},
    [0xD4] = {"PDU session release complete"},
    [0xD6] = {"5GSM status", CAUSE_FIRST},
};

static const struct protocol {
    enum technology technology;
    uint8_t mask, first_byte; /* the bits that tell the protocol, and their value */
    uint8_t bytes_before_type;
    uint8_t security_mask; /* of the byte before the type; these bits are 0 in a plain message */
    uint8_t cause_tag;
    const struct message_type *types;
    const char *const *causes;
} protocols[] = {
    {LTE, 0x0F, 0x07, 1, 0xF0, 0x53, emm_types, emm_causes},
    {LTE, 0x0F, 0x02, 2, 0, 0, esm_types, esm_causes},
    {NR, 0xFF, 0x7E, 2, 0x0F, 0x58, nr_mm_types, nr_mm_causes},
    {NR, 0xFF, 0x2E, 3, 0, 0, nr_sm_types, nr_sm_causes},
};

static const char *read_cause(struct dc_cursor *in, const struct protocol *protocol,
                              struct cause_text *text)
{
    uint8_t cause = dc_read_u8(in);
    if (!dc_cursor_ok(in))
        return NULL;
    const char *name =
        protocol->causes[cause] ? protocol->causes[cause] : protocol_error_causes[cause];
    snprintf(text->bytes, sizeof text->bytes, "%s (#%u)", name ? name : "Unknown cause", cause);
    return text->bytes;
}

static const char *read_detach_cause(struct dc_cursor *in, const struct protocol *protocol,
                                     enum direction direction, struct cause_text *text)
{
    enum { SWITCH_OFF = 0x08, NR_REREGISTER = 0x04, LTE_TYPE = 0x07, REATTACH = 1, IMSI_ONLY = 3 };
    uint8_t detach_type = dc_read_u8(in);
    if (direction != DOWNLINK)
        return direction == UPLINK && detach_type & SWITCH_OFF ? "switch off" : NULL;
    if (!dc_cursor_ok(in))
        return NULL;
    if (dc_read_u8(in) == protocol->cause_tag)
        return read_cause(in, protocol, text);
    if (protocol->technology == NR)
        return detach_type & NR_REREGISTER ? "re-registration required"
                                           : "re-registration not required";
    if ((detach_type & LTE_TYPE) == IMSI_ONLY)
        return "IMSI detach";
    return (detach_type & LTE_TYPE) == REATTACH ? "re-attach required" : "re-attach not required";
}

/* NULL for a protocol that we do not know. */
static const struct protocol *protocol_of(enum technology technology, struct dc_cursor in)
{
    uint8_t first_byte = dc_read_u8(&in);
    for (const struct protocol *each = protocols; each < protocols + DC_COUNT(protocols); each++) {
        if (each->technology == technology && (first_byte & each->mask) == each->first_byte)
            return each;
    }
    return NULL;
}

static bool is_of_session(const struct protocol *protocol)
{
    return protocol && !protocol->security_mask;
}

/* Reads a message of ESM or 5GSM. Returns its name, and sets `*cause`. */
static const char *read_session_message(struct dc_cursor in, const struct protocol *protocol,
                                        struct meaning *meaning, const char **cause,
                                        struct cause_text *text)
{
    struct dc_message_contents *contents = &meaning->contents;
    uint8_t first_byte = dc_read_u8(&in);
    uint8_t bearer = protocol->technology == NR ? dc_read_u8(&in) : first_byte >> 4;
    uint8_t transaction = dc_read_u8(&in);
    const struct message_type *type = &protocol->types[dc_read_u8(&in)];
    if (!type->name)
        return NULL;
    if (type->body == CAUSE_FIRST)
        *cause = read_cause(&in, protocol, text);
    uint8_t linked_bearer = type->body == DEDICATED_QOS ? dc_read_u8(&in) & 0x0F : 0;
    bool has_qci = (type->body == DEFAULT_QOS || type->body == DEDICATED_QOS) && dc_read_u8(&in);
    uint8_t qci = has_qci ? dc_read_u8(&in) : 0;
    contents->is_unreadable = !dc_cursor_ok(&in);
    meaning->is_of_pdu_session = protocol->technology == NR;
    contents->bearer = bearer;
    contents->transaction = transaction;
    if (has_qci && dc_cursor_ok(&in)) {
        contents->qci = qci;
        contents->linked_bearer = (int16_t)(linked_bearer ? linked_bearer : NO_NUMBER);
    }
    return type->name;
}

/* Moves to the length of the session's message inside. Returns false if there is none. */
static bool find_inner(struct dc_cursor *in, enum body body)
{
    enum { ESM_CONTAINER_TAG = 0x78, CARRIES_5GSM = 1 };
    if (body == ATTACH_REQUEST) {
        dc_take(in, 1);
        dc_take(in, dc_read_u8(in));
        dc_take(in, dc_read_u8(in));
    } else if (body == ATTACH_ACCEPT) {
        dc_take(in, 2);
        dc_take(in, dc_read_u8(in));
    } else if (body == ATTACH_REJECT) {
        return in->left && dc_read_u8(in) == ESM_CONTAINER_TAG;
    } else {
        return body == TRANSPORT && (dc_read_u8(in) & 0x0F) == CARRIES_5GSM;
    }
    return true;
}

/* A network that cannot pass on a session's request sends it back, with a cause of 5GMM behind the
 * session's number and any further information. To the phone that is a reject. */
static void read_return(struct dc_cursor *in, const struct protocol *protocol,
                        struct meaning *meaning, struct cause_text *text)
{
    enum { SESSION_TAG = 0x12, INFORMATION_TAG = 0x24, REJECT_TYPE = 0xC3 };
    meaning->inner_name = nr_sm_types[REJECT_TYPE].name;
    uint8_t tag = dc_read_u8(in);
    for (; tag == SESSION_TAG || tag == INFORMATION_TAG; tag = dc_read_u8(in))
        dc_take(in, tag == SESSION_TAG ? 1 : dc_read_u8(in));
    if (tag == protocol->cause_tag)
        meaning->cause = meaning->inner_cause = read_cause(in, protocol, text);
}

static void read_inner(struct dc_cursor *in, const struct protocol *outer,
                       const struct message *message, struct meaning *meaning,
                       struct nas_texts *texts)
{
    enum { REQUEST_TYPE = 0xC1 };
    size_t length = (size_t)dc_read_u8(in) * 256;
    length += dc_read_u8(in);
    const uint8_t *bytes = dc_take(in, length);
    struct dc_cursor inner = dc_cursor_over(bytes, bytes ? length : 0);
    const struct protocol *protocol = protocol_of(outer->technology, inner);
    if (!is_of_session(protocol))
        return;
    meaning->inner_name =
        read_session_message(inner, protocol, meaning, &meaning->inner_cause, &texts->inner);
    if (meaning->inner_name == nr_sm_types[REQUEST_TYPE].name && message->direction == DOWNLINK) {
        read_return(in, outer, meaning, &texts->outer);
    } else if (meaning->cause && meaning->inner_cause) {
        snprintf(texts->both, sizeof texts->both, "%s: %s", meaning->cause, meaning->inner_cause);
        meaning->cause = texts->both;
    }
}

static void read_mobility_message(struct dc_cursor in, const struct protocol *protocol,
                                  const struct message *message, struct meaning *meaning,
                                  struct nas_texts *texts)
{
    dc_take(&in, protocol->bytes_before_type - 1U);
    bool is_protected = dc_read_u8(&in) & protocol->security_mask;
    const struct message_type *type = &protocol->types[dc_read_u8(&in)];
    if (is_protected)
        return;
    meaning->name = type->name;
    if (type->body == DETACH_TYPE_FIRST) {
        meaning->cause = read_detach_cause(&in, protocol, message->direction, &texts->outer);
        return;
    }
    if (type->body == CAUSE_FIRST || type->body == ATTACH_REJECT)
        meaning->cause = read_cause(&in, protocol, &texts->outer);
    bool has_inner = find_inner(&in, type->body);
    if (has_inner)
        read_inner(&in, protocol, message, meaning, texts);
    if (!meaning->inner_name)
        meaning->contents.is_unreadable = type->name && !dc_cursor_ok(&in);
}

void read_nas(const struct message *message, struct meaning *meaning, struct nas_texts *texts)
{
    enum { SERVICE_REQUEST_HEADER = 0xC7 }; /* this one message of LTE has no type */
    enum technology technology = message->channel->technology;
    struct dc_cursor in = dc_cursor_over(message->bytes.data, message->bytes.length);
    const struct protocol *protocol = protocol_of(technology, in);
    if (technology == LTE && message->bytes.data[0] == SERVICE_REQUEST_HEADER)
        meaning->name = "Service request";
    else if (is_of_session(protocol))
        meaning->name = read_session_message(in, protocol, meaning, &meaning->cause, &texts->outer);
    else if (protocol)
        read_mobility_message(in, protocol, message, meaning, texts);
}
