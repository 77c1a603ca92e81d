/* The LTE RRC packet, 0xB0C0.
 *
 *   u8   version
 *        2 bytes of RRC release; from version 25, 2 more of NR's
 *   u8   radio bearer
 *   u16  physical cell id
 *   u32  EARFCN; u16 up to version 7
 *   u16  system frame and subframe
 *   u8   PDU number, whose meaning changes from version to version
 *   u32  mask of system information blocks, from version 6
 *   u16  length of the message
 *        from version 30, 2 bytes and the u8 segment
 *        the message
 */
#include "packets.h"
#include "rrc_names.h"

#define CHANNEL(name, direction, choice)                                                           \
    {                                                                                              \
        LTE, name, "lte-rrc." name, direction, BY_RRC_CHOICE, choice                               \
    }

enum { CHANNELS = 8 };

static const struct channel wideband[CHANNELS] = {
    CHANNEL("bcch.bch", DOWNLINK, &lte_bcch_bch),
    CHANNEL("bcch.dl.sch", DOWNLINK, &lte_bcch_dl_sch),
    CHANNEL("mcch", DOWNLINK, &lte_mcch),
    CHANNEL("pcch", DOWNLINK, &lte_pcch),
    CHANNEL("dl.ccch", DOWNLINK, &lte_dl_ccch),
    CHANNEL("dl.dcch", DOWNLINK, &lte_dl_dcch),
    CHANNEL("ul.ccch", UPLINK, &lte_ul_ccch),
    CHANNEL("ul.dcch", UPLINK, &lte_ul_dcch),
};

static const struct channel nb_iot[CHANNELS] = {
    CHANNEL("bcch.bch.nb", DOWNLINK, &nb_bcch_bch),
    CHANNEL("bcch.dl.sch.nb", DOWNLINK, &nb_bcch_dl_sch),
    CHANNEL("pcch.nb", DOWNLINK, &nb_pcch),
    CHANNEL("dl.ccch.nb", DOWNLINK, &nb_dl_ccch),
    CHANNEL("dl.dcch.nb", DOWNLINK, &nb_dl_dcch),
    CHANNEL("ul.ccch.nb", UPLINK, &nb_ul_ccch),
    CHANNEL("ul.dcch.nb", UPLINK, &nb_ul_dcch),
};

/* The PDU numbers of those channels, in their order. Each is named for its first version. */
static const uint8_t pdus_2[CHANNELS] = {1, 2, 3, 4, 5, 6, 7, 8};
static const uint8_t pdus_9[CHANNELS] = {8, 9, 10, 11, 12, 13, 14, 15};
static const uint8_t pdus_14[CHANNELS] = {1, 2, 4, 5, 6, 7, 8, 9};
static const uint8_t pdus_19[CHANNELS] = {1, 3, 6, 7, 8, 9, 10, 11};
static const uint8_t nb_pdus_15[CHANNELS] = {40, 41, 42, 43, 44, 45, 46};
static const uint8_t nb_pdus_19[CHANNELS] = {45, 46, 47, 48, 49, 50, 52};
static const uint8_t nb_pdus_20[CHANNELS] = {54, 55, 56, 57, 58, 59, 61};

/* The numbers follow no order, so a version that is not listed cannot be guessed from another. */
static const struct {
    const uint8_t *wideband, *nb_iot;
} versions[] = {
    [2] = {pdus_2},
    [3] = {pdus_2},
    [4] = {pdus_2},
    [6] = {pdus_2},
    [7] = {pdus_2},
    [8] = {pdus_2},
    [9] = {pdus_9},
    [12] = {pdus_9},
    [13] = {pdus_2},
    [14] = {pdus_14},
    [15] = {pdus_14, nb_pdus_15},
    [16] = {pdus_14},
    [19] = {pdus_19, nb_pdus_19},
    [20] = {pdus_14, nb_pdus_20},
    [22] = {pdus_2},
    [24] = {pdus_14, nb_pdus_20},
    [25] = {pdus_14, nb_pdus_20},
    [26] = {pdus_19, nb_pdus_19},
    [27] = {pdus_19, nb_pdus_19},
    [29] = {pdus_19, nb_pdus_19},
    [30] = {pdus_19, nb_pdus_19},
    [31] = {pdus_19, nb_pdus_19},
};

static const struct channel *channel_of(uint8_t pdu, const uint8_t *pdus,
                                        const struct channel *channels)
{
    const uint8_t *found = pdu && pdus ? memchr(pdus, pdu, CHANNELS) : NULL;
    return found ? &channels[found - pdus] : NULL;
}

enum verdict read_lte_rrc(struct dc_cursor *in, struct message *message)
{
    uint8_t version = dc_read_u8(in);
    if (!dc_cursor_ok(in))
        return SHORT_PACKET;
    message->version = version;
    if (version >= DC_COUNT(versions) || !versions[version].wideband)
        return UNKNOWN_VERSION;

    dc_take(in, version >= 25 ? 5 : 3);
    message->pci = dc_read_u16(in);
    message->arfcn = version >= 8 ? dc_read_u32(in) : dc_read_u16(in);
    dc_take(in, 2);
    uint8_t pdu = dc_read_u8(in);
    dc_take(in, version >= 6 ? 4 : 0);
    uint16_t length = dc_read_u16(in);
    if (version >= 30) {
        dc_take(in, 2);
        message->segment = dc_read_u8(in);
    }

    if (message->pci == UINT16_MAX)
        message->pci = message->arfcn = NO_NUMBER;
    message->pdu = pdu;
    message->channel = channel_of(pdu, versions[version].wideband, wideband);
    if (!message->channel)
        message->channel = channel_of(pdu, versions[version].nb_iot, nb_iot);
    return take_message(in, length, message);
}
