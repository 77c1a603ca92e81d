/* The NR RRC packet, 0xB821.
 *
 *   u32  version
 *        2 bytes of RRC release, and the u8 radio bearer
 *   u16  physical cell id
 *   u64  global cell id, from version 17
 *   u32  NR-ARFCN
 *        system frame and slot: 4 bytes up to version 9, then 3
 *   u8   PDU number, whose meaning changes from version to version
 *   u32  mask of system information blocks
 *   u16  length of the message
 *        0, 1 or 4 further bytes; the last of 4 is the segment
 *        the message
 */
#include "packets.h"
#include "rrc_names.h"

#define CHANNEL(name, direction, choice)                                                           \
    {                                                                                              \
        NR, name, "nr-rrc." name, direction, BY_RRC_CHOICE, choice                                 \
    }

enum content {
    BCCH_BCH = 1,
    BCCH_DL_SCH,
    DL_CCCH,
    DL_DCCH,
    MCCH,
    PCCH,
    UL_CCCH,
    UL_CCCH1,
    UL_DCCH,
    /* These travel inside LTE messages, where NR is the second of two connections. */
    RECONFIGURATION,
    RECONFIGURATION_COMPLETE,
    BEARER_CONFIG,
    MRDC_CAPABILITY,
    NR_CAPABILITY,
};

static const struct channel channels[] = {
    [BCCH_BCH] = CHANNEL("bcch.bch", DOWNLINK, &nr_bcch_bch),
    [BCCH_DL_SCH] = CHANNEL("bcch.dl.sch", DOWNLINK, &nr_bcch_dl_sch),
    [DL_CCCH] = CHANNEL("dl.ccch", DOWNLINK, &nr_dl_ccch),
    [DL_DCCH] = CHANNEL("dl.dcch", DOWNLINK, &nr_dl_dcch),
    [MCCH] = CHANNEL("mcch", DOWNLINK, &nr_mcch),
    [PCCH] = CHANNEL("pcch", DOWNLINK, &nr_pcch),
    [UL_CCCH] = CHANNEL("ul.ccch", UPLINK, &nr_ul_ccch),
    [UL_CCCH1] = CHANNEL("ul.ccch1", UPLINK, &nr_ul_ccch1),
    [UL_DCCH] = CHANNEL("ul.dcch", UPLINK, &nr_ul_dcch),
    [RECONFIGURATION] = CHANNEL("rrc_reconf", DOWNLINK, &nr_reconfiguration),
    [RECONFIGURATION_COMPLETE] = CHANNEL("ul.dcch", UPLINK, &nr_ul_dcch),
    [BEARER_CONFIG] = CHANNEL("radiobearerconfig", DOWNLINK, &nr_bearer_config),
    [MRDC_CAPABILITY] = CHANNEL("ue_mrdc_cap", UPLINK, &nr_mrdc_capability),
    [NR_CAPABILITY] = CHANNEL("ue_nr_cap", UPLINK, &nr_capability),
};

/* Wireshark 4.0 has no dissector for a bare RRCReconfigurationComplete. With the bits 00001 in
 * front, it is that alternative of an UL-DCCH message. */
static const struct lead_in as_ul_dcch = {0x08, 5, "wrapped"};

enum { PDU_LIMIT = 37 };

/* What each PDU number holds. Each list is named for its first version. */
/* clang-format off */
#define EARLY_PDUS 0, BCCH_BCH, BCCH_DL_SCH, DL_CCCH, DL_DCCH, PCCH, UL_CCCH, UL_CCCH1, UL_DCCH, \
    RECONFIGURATION, RECONFIGURATION_COMPLETE
#define LATE_PDUS 0, BCCH_BCH, BCCH_DL_SCH, DL_CCCH, DL_DCCH, MCCH, PCCH, UL_CCCH, UL_CCCH1, UL_DCCH
static const uint8_t pdus_7[PDU_LIMIT] = {EARLY_PDUS, [24] = BEARER_CONFIG};
static const uint8_t pdus_8[PDU_LIMIT] = {EARLY_PDUS, [26] = BEARER_CONFIG};
static const uint8_t pdus_9[PDU_LIMIT] = {EARLY_PDUS, [25] = BEARER_CONFIG,
    [28] = MRDC_CAPABILITY, [29] = NR_CAPABILITY};
static const uint8_t pdus_14[PDU_LIMIT] = {EARLY_PDUS, [28] = BEARER_CONFIG,
    [31] = MRDC_CAPABILITY, [32] = NR_CAPABILITY, [33] = NR_CAPABILITY};
static const uint8_t pdus_17[PDU_LIMIT] = {EARLY_PDUS, [29] = BEARER_CONFIG};
static const uint8_t pdus_20[PDU_LIMIT] = {LATE_PDUS,
    [10] = RECONFIGURATION, [11] = RECONFIGURATION_COMPLETE, [36] = BEARER_CONFIG};
static const uint8_t pdus_26[PDU_LIMIT] = {LATE_PDUS,
    [11] = RECONFIGURATION, [12] = RECONFIGURATION_COMPLETE, [36] = BEARER_CONFIG};
static const uint8_t pdus_28[PDU_LIMIT] = {LATE_PDUS, [10] = UL_DCCH,
    [11] = RECONFIGURATION, [12] = RECONFIGURATION_COMPLETE, [36] = BEARER_CONFIG};
/* clang-format on */

enum { WITH_SEGMENT = 4 };

static const struct {
    const uint8_t *pdus;
    uint8_t further_bytes;
} versions[] = {
    [7] = {pdus_7},
    [8] = {pdus_8},
    [9] = {pdus_9},
    [12] = {pdus_9},
    [14] = {pdus_14},
    [17] = {pdus_17},
    [19] = {pdus_17, 1},
    [20] = {pdus_20, 1},
    [23] = {pdus_20, WITH_SEGMENT},
    [24] = {pdus_20, WITH_SEGMENT},
    [25] = {pdus_17, 1},
    [26] = {pdus_26, WITH_SEGMENT},
    [28] = {pdus_28, WITH_SEGMENT},
};

enum verdict read_nr_rrc(struct dc_cursor *in, struct message *message)
{
    uint32_t version = dc_read_u32(in);
    if (!dc_cursor_ok(in))
        return SHORT_PACKET;
    message->version = version;
    if (version >= DC_COUNT(versions) || !versions[version].pdus)
        return UNKNOWN_VERSION;

    dc_take(in, 3);
    uint16_t pci = dc_read_u16(in);
    dc_take(in, version >= 17 ? 8 : 0);
    uint32_t arfcn = dc_read_u32(in);
    dc_take(in, version <= 9 ? 4 : 3);
    uint8_t pdu = dc_read_u8(in);
    dc_take(in, 4);
    uint16_t length = dc_read_u16(in);
    const uint8_t *further = dc_take(in, versions[version].further_bytes);

    if (further && versions[version].further_bytes == WITH_SEGMENT)
        message->segment = further[WITH_SEGMENT - 1];
    /* Before there is a cell, both numbers are zero or all ones. */
    if (arfcn != 0 && arfcn != UINT32_MAX) {
        message->pci = pci == UINT16_MAX ? NO_NUMBER : pci;
        message->arfcn = arfcn;
    }
    enum content content = pdu < PDU_LIMIT ? versions[version].pdus[pdu] : 0;
    message->pdu = pdu;
    message->channel = content ? &channels[content] : NULL;
    message->lead_in = content == RECONFIGURATION_COMPLETE ? &as_ul_dcch : NULL;
    return take_message(in, length, message);
}
