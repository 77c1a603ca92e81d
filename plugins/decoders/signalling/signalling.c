/* Finds the RRC and NAS messages of 2G to 5G in a DIAG log. */
#include "contents.h"
#include "packets.h"
#include "plugin_support.h"
#include "segments.h"

#include <stdlib.h>

#define PLAIN(technology, name, dissector, direction)                                              \
    (&(const struct channel){technology, name, dissector, direction, BY_NAS_HEADER})
#define LTE_NAS(name, direction) read_lte_nas, PLAIN(LTE, name, "nas-eps_plain", direction)
#define NR_NAS(name, direction) read_nr_nas, PLAIN(NR, name, "nas-5gs", direction)
#define PROTECTED_LTE_NAS(name, direction)                                                         \
    read_lte_nas, &(const struct channel){LTE, name ".protected", "nas-eps", direction},           \
        .is_protected = true
#define PROTECTED_NR_NAS(name, direction)                                                          \
    read_nr_nas, &(const struct channel){NR, name ".protected", "nas-5gs", direction},             \
        .is_protected = true

/* The commonest come first, as they are searched in order. */
static const struct log_code {
    uint16_t code;
    packet_reader *read;
    const struct channel *channel; /* NULL if the packet tells it */
    bool is_protected;             /* it repeats a plain message, mostly as ciphertext */
    bool starts_with_sim;          /* a u8 comes before the usual packet */
} log_codes[] = {
    {0xB0C0, read_lte_rrc},
    {0xB821, read_nr_rrc},
    {0xB0EC, LTE_NAS("emm", DOWNLINK)},
    {0xB0ED, LTE_NAS("emm", UPLINK)},
    {0xB0E2, LTE_NAS("esm", DOWNLINK)},
    {0xB0E3, LTE_NAS("esm", UPLINK)},
    {0xB0EA, PROTECTED_LTE_NAS("emm", DOWNLINK)},
    {0xB0EB, PROTECTED_LTE_NAS("emm", UPLINK)},
    {0xB0E0, PROTECTED_LTE_NAS("esm", DOWNLINK)},
    {0xB0E1, PROTECTED_LTE_NAS("esm", UPLINK)},
    {0xB80A, NR_NAS("5gmm", DOWNLINK)},
    {0xB80B, NR_NAS("5gmm", UPLINK)},
    {0xB814, NR_NAS("5gmm.container", NO_DIRECTION)},
    {0xB800, NR_NAS("5gsm", DOWNLINK)},
    {0xB801, NR_NAS("5gsm", UPLINK)},
    {0xB808, PROTECTED_NR_NAS("5gmm", DOWNLINK)},
    {0xB809, PROTECTED_NR_NAS("5gmm", UPLINK)},
    {0x412F, read_wcdma_rrc},
    {0x713A, read_umts_nas},
    {0x7B3A, read_umts_nas, .starts_with_sim = true},
    {0x512F, read_gsm_rr},
    {0x5B2F, read_gsm_rr, .starts_with_sim = true},
    {0x5226, read_gprs_mac},
};

/* The paging, access and traffic channels of CDMA, and a connection attempt and the signalling of
 * EV-DO. They give no message, but show that a phone without LTE has service. */
static const uint16_t cdma_codes[] = {0x1004, 0x1005, 0x1007, 0x1008, 0x106E,
                                      0x1076, 0x1077, 0x1078, 0x1079};
enum { LAST_CDMA_CODE = 0x1FFF };

struct signalling {
    bool keeps_protected;
    struct contents contents;
    struct segments segments;
    struct left_out left_out;
    uint8_t *completed; /* the latest message that needed a lead-in */
};

static void *prepare(struct dc_host *host)
{
    static const unsigned char text[] = {
#include "signalling/rrc_messages.txt.inc"
    };
    return read_per_description(host, (const char *)text);
}

static void discard(void *description)
{
    free_per_description(description);
}

static void start(struct dc_host *host)
{
    struct signalling *self = host->state;
    self->keeps_protected = host->option(host, "protected").as.u;
    self->segments.left_out = &self->left_out;
    for (size_t index = 0; index < DC_COUNT(log_codes); index++)
        host->claim(host, log_codes[index].code, log_codes[index].code);
    for (size_t index = 0; index < DC_COUNT(cdma_codes); index++)
        host->claim(host, cdma_codes[index], cdma_codes[index]);
    if (host->lists_tables)
        declare_contents(host, &self->contents);
}

/* Shifts the message right, behind its lead-in. With the five bits 00001, 40 becomes 0A 00. */
static bool add_lead_in(struct dc_host *host, struct signalling *self, struct message *message)
{
    const struct dc_bytes logged = message->bytes;
    uint8_t *out = dc_checked(host, realloc(self->completed, logged.length + 1));
    if (!out)
        return false;
    unsigned shift = message->lead_in->bit_count;
    out[0] = message->lead_in->bits;
    for (size_t index = 0; index < logged.length; index++) {
        out[index] |= (uint8_t)(logged.data[index] >> shift);
        out[index + 1] = (uint8_t)(logged.data[index] << (8 - shift));
    }
    self->completed = out;
    message->bytes = (struct dc_bytes){out, logged.length + 1};
    return true;
}

static enum verdict read_packet(const struct signalling *self, const struct dc_record *record,
                                struct message *message)
{
    const struct log_code *kind = log_codes;
    while (kind->code != record->code)
        kind++;
    *message = (struct message){kind->channel, .pci = NO_NUMBER, .arfcn = NO_NUMBER,
                                .version = NO_NUMBER, .pdu = NO_NUMBER};
    if (kind->is_protected && !self->keeps_protected)
        return PROTECTED;
    struct dc_cursor in = dc_cursor_over(record->payload, record->length);
    dc_take(&in, kind->starts_with_sim);
    return kind->read(&in, message);
}

static void decode(struct dc_host *host, const struct dc_record *record)
{
    struct signalling *self = host->state;
    if (record->code <= LAST_CDMA_CODE) {
        take_cdma_packet(host, &self->contents, record);
        return;
    }
    struct message message;
    enum verdict verdict = read_packet(self, record, &message);
    if (verdict != IS_MESSAGE) {
        if (verdict != UNKNOWN_PDU || message.segment)
            drop_open_message(&self->segments, record);
        leave_out(&self->left_out, verdict,
                  (struct packet_type){record->code, message.version, message.pdu}, record->offset,
                  record->length);
        return;
    }
    if (message.segment && !join_segment(host, &self->segments, record, &message))
        return;
    if (message.direction == NO_DIRECTION)
        message.direction = message.channel->direction;
    if (!message.lead_in || add_lead_in(host, self, &message))
        take_message_contents(host, &self->contents, record, &message);
}

static void finish(struct dc_host *host)
{
    struct signalling *self = host->state;
    drop_all_open_messages(&self->segments);
    emit_cells(host, &self->contents.cells);
    report_left_out(host, &self->left_out);
}

static void release(struct dc_host *host)
{
    struct signalling *self = host->state;
    free_segments(&self->segments);
    free(self->completed);
    dc_map_clear(&self->contents.cells.seen);
}

static const struct dc_option options[] = {
    {"protected", "1 also keeps the protected copies of NAS messages", "0", 1},
    {0},
};

DC_PLUGIN(.name = "signalling", .version = DC_VERSION, .is_reusable = true,
          .description = "lists the RRC and NAS messages of 2G to 5G", .family = "diag",
          .options = options, .state_size = sizeof(struct signalling), .start = start,
          .decode = decode, .finish = finish, .release = release, .prepare = prepare,
          .discard = discard);
