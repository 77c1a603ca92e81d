/* An RRC message starts with the CHOICE of its channel, in unaligned PER (3GPP TS 36.331
 * and 38.331, section 6.2.1). A 0 bit opens the first group of alternatives, and each 1 bit before
 * it moves on to a group that a later release added. The index in the group follows, in as few bits
 * as it needs.
 *
 * For example, 48 01 on LTE's UL-DCCH starts 0 1001: the first group, and its alternative 9,
 * ulInformationTransfer. A0 starts 1 0 1000: the second group, and scgFailureInformationNR-r15. */
#include "rrc_names.h"

struct rrc_choice {
    struct group {
        uint8_t index_width;
        struct rrc_message alternatives[16];
    } groups[3];
    struct rrc_message only; /* the message of a channel that has no CHOICE */
};

/* clang-format off */
/* ---- LTE ---- */

const struct rrc_choice lte_bcch_dl_sch = {{
    {1, {{"systemInformation"}, {"systemInformationBlockType1", "LteSib1"}}},
}};
const struct rrc_choice lte_bcch_bch = {.only = {"masterInformationBlock"}};
const struct rrc_choice lte_mcch = {{
    {0, {{"mbsfnAreaConfiguration-r9"}}},
    {0, {{"mbmsCountingRequest-r10"}}},
}};
const struct rrc_choice lte_pcch = {{{0, {{"paging"}}}}};
const struct rrc_choice lte_dl_ccch = {{
    {2, {{"rrcConnectionReestablishment", NULL, REESTABLISHES},
         {"rrcConnectionReestablishmentReject", NULL, BEGINS_OR_ENDS},
         {"rrcConnectionReject"}, {"rrcConnectionSetup", NULL, BEGINS_OR_ENDS}}},
    {2, {{"rrcEarlyDataComplete-r15"}}},
}};
const struct rrc_choice lte_dl_dcch = {{
    {4, {{"csfbParametersResponseCDMA2000"}, {"dlInformationTransfer"},
         {"handoverFromEUTRAPreparationRequest"}, {"mobilityFromEUTRACommand"},
         {"rrcConnectionReconfiguration", "LteReconfiguration", RECONFIGURES,
          "LteReconfigurationHead"},
         {"rrcConnectionRelease", "LteRelease", BEGINS_OR_ENDS},
         {"securityModeCommand"}, {"ueCapabilityEnquiry"}, {"counterCheck"},
         {"ueInformationRequest-r9"}, {"loggedMeasurementConfiguration-r10"},
         {"rnReconfiguration-r10"}, {"rrcConnectionResume-r13", "LteResume", RECONFIGURES},
         {"dlDedicatedMessageSegment-r16"}}},
}};
const struct rrc_choice lte_ul_ccch = {{
    {1, {{"rrcConnectionReestablishmentRequest", "LteReestablishmentRequest", RECOVERS},
         {"rrcConnectionRequest", "LteRequest", BEGINS_OR_ENDS}}},
    {0, {{"rrcConnectionResumeRequest-r13", "LteResumeRequest", BEGINS_OR_ENDS}}},
    {2, {{"rrcEarlyDataRequest-r15"}}},
}};
const struct rrc_choice lte_ul_dcch = {{
    {4, {{"csfbParametersRequestCDMA2000"}, {"measurementReport", "LteReport"},
         {"rrcConnectionReconfigurationComplete"}, {"rrcConnectionReestablishmentComplete"},
         {"rrcConnectionSetupComplete"}, {"securityModeComplete"}, {"securityModeFailure"},
         {"ueCapabilityInformation"}, {"ulHandoverPreparationTransfer"}, {"ulInformationTransfer"},
         {"counterCheckResponse"}, {"ueInformationResponse-r9"}, {"proximityIndication-r9"},
         {"rnReconfigurationComplete-r10"}, {"mbmsCountingResponse-r10"},
         {"interFreqRSTDMeasurementIndication-r10"}}},
    {4, {{"ueAssistanceInformation-r11"}, {"inDeviceCoexIndication-r11"},
         {"mbmsInterestIndication-r11"}, {"scgFailureInformation-r12"},
         {"sidelinkUEInformation-r12"}, {"wlanConnectionStatusReport-r13"},
         {"rrcConnectionResumeComplete-r13"}, {"ulInformationTransferMRDC-r15", "LteNrTransfer"},
         {"scgFailureInformationNR-r15", "LteLegFailure"}, {"measReportAppLayer-r15"},
         {"failureInformation-r15"},
         {"ulDedicatedMessageSegment-r16"}, {"purConfigurationRequest-r16"},
         {"failureInformation-r16"}, {"mcgFailureInformation-r16"},
         {"ulInformationTransferIRAT-r16"}}},
}};

/* ---- NB-IoT ---- */

const struct rrc_choice nb_bcch_bch = {.only = {"masterInformationBlock-NB"}};
const struct rrc_choice nb_bcch_dl_sch = {{
    {1, {{"systemInformation-r13"}, {"systemInformationBlockType1-r13", "NbSib1"}}},
}};
const struct rrc_choice nb_pcch = {{{0, {{"paging-r13"}}}}};
const struct rrc_choice nb_dl_ccch = {{
    {3, {{"rrcConnectionReestablishment-r13"}, {"rrcConnectionReestablishmentReject-r13"},
         {"rrcConnectionReject-r13"}, {"rrcConnectionSetup-r13"}, {"rrcEarlyDataComplete-r15"}}},
}};
const struct rrc_choice nb_dl_dcch = {{
    {3, {{"dlInformationTransfer-r13"}, {"rrcConnectionReconfiguration-r13"},
         {"rrcConnectionRelease-r13", "NbRelease"}, {"securityModeCommand-r13"},
         {"ueCapabilityEnquiry-r13"}, {"rrcConnectionResume-r13"}, {"ueInformationRequest-r16"}}},
}};
const struct rrc_choice nb_ul_ccch = {{
    {2, {{"rrcConnectionReestablishmentRequest-r13", "NbReestablishmentRequest"},
         {"rrcConnectionRequest-r13", "NbRequest"},
         {"rrcConnectionResumeRequest-r13", "NbResumeRequest"}, {"rrcEarlyDataRequest-r15"}}},
}};
const struct rrc_choice nb_ul_dcch = {{
    {4, {{"rrcConnectionReconfigurationComplete-r13"}, {"rrcConnectionReestablishmentComplete-r13"},
         {"rrcConnectionSetupComplete-r13"}, {"securityModeComplete-r13"},
         {"securityModeFailure-r13"}, {"ueCapabilityInformation-r13"},
         {"ulInformationTransfer-r13"}, {"rrcConnectionResumeComplete-r13"},
         {"ueInformationResponse-r16"}, {"purConfigurationRequest-r16"}}},
}};

/* ---- NR ---- */

const struct rrc_choice nr_bcch_dl_sch = {{
    {1, {{"systemInformation"}, {"systemInformationBlockType1", "NrSib1"}}},
}};
const struct rrc_choice nr_bcch_bch = {{{0, {{"mib"}}}}};
const struct rrc_choice nr_mcch = {{{1, {{"mbsBroadcastConfiguration-r17"}}}}};
const struct rrc_choice nr_pcch = {{{1, {{"paging"}}}}};
const struct rrc_choice nr_dl_ccch = {{{2, {{"rrcReject"}, {"rrcSetup", NULL, BEGINS_OR_ENDS}}}}};
const struct rrc_choice nr_dl_dcch = {{
    {4, {{"rrcReconfiguration", "NrReconfiguration", RECONFIGURES},
         {"rrcResume", "NrResume", RECONFIGURES}, {"rrcRelease", NULL, BEGINS_OR_ENDS},
         {"rrcReestablishment"},
         {"securityModeCommand"}, {"dlInformationTransfer"}, {"ueCapabilityEnquiry"},
         {"counterCheck"}, {"mobilityFromNRCommand"}, {"dlDedicatedMessageSegment-r16"},
         {"ueInformationRequest-r16"}, {"dlInformationTransferMRDC-r16"},
         {"loggedMeasurementConfiguration-r16"}}},
}};
const struct rrc_choice nr_ul_ccch = {{
    {2, {{"rrcSetupRequest", "NrRequest", BEGINS_OR_ENDS},
         {"rrcResumeRequest", "NrResumeRequest", BEGINS_OR_ENDS},
         {"rrcReestablishmentRequest", "NrReestablishmentRequest", RECOVERS},
         {"rrcSystemInfoRequest"}}},
}};
const struct rrc_choice nr_ul_ccch1 = {{
    {2, {{"rrcResumeRequest1", "NrLongResumeRequest", BEGINS_OR_ENDS}}},
}};
const struct rrc_choice nr_ul_dcch = {{
    {4, {{"measurementReport", "NrReport"}, {"rrcReconfigurationComplete"}, {"rrcSetupComplete"},
         {"rrcReestablishmentComplete"}, {"rrcResumeComplete"}, {"securityModeComplete"},
         {"securityModeFailure"}, {"ulInformationTransfer"}, {"locationMeasurementIndication"},
         {"ueCapabilityInformation"}, {"counterCheckResponse"}, {"ueAssistanceInformation"},
         {"failureInformation"}, {"ulInformationTransferMRDC"}, {"scgFailureInformation"},
         {"scgFailureInformationEUTRA"}}},
    {4, {{"ulDedicatedMessageSegment-r16"}, {"dedicatedSIBRequest-r16"},
         {"mcgFailureInformation-r16"}, {"ueInformationResponse-r16"},
         {"sidelinkUEInformationNR-r16"}, {"ulInformationTransferIRAT-r16"},
         {"iabOtherInformation-r16"}, {"mbsInterestIndication-r17"},
         {"uePositioningAssistanceInfo-r17"}, {"measurementReportAppLayer-r17"}}},
}};
const struct rrc_choice nr_reconfiguration = {
    .only = {"rrcReconfiguration", "NrReconfiguration", RECONFIGURES}};
const struct rrc_choice nr_bearer_config = {.only = {"radioBearerConfig"}};
const struct rrc_choice nr_mrdc_capability = {.only = {"ue-MRDC-Capability"}};
const struct rrc_choice nr_capability = {.only = {"ue-NR-Capability"}};
/* clang-format on */

/* Up to 8 bits, the first of them the highest. Bits past the end are zero. */
static unsigned bits_at(struct dc_bytes message, unsigned at, unsigned width)
{
    size_t byte = at / 8;
    unsigned pair = (byte < message.length ? message.data[byte] * 256U : 0) +
                    (byte + 1 < message.length ? message.data[byte + 1] : 0U);
    return pair >> (16 - at % 8 - width) & ((1U << width) - 1);
}

const struct rrc_message *rrc_message_of(const struct rrc_choice *choice, struct dc_bytes message,
                                         size_t *first_bit)
{
    *first_bit = 0;
    for (unsigned ones = 0; !choice->only.name && ones < DC_COUNT(choice->groups); ones++) {
        if (bits_at(message, ones, 1))
            continue;
        const struct group *group = &choice->groups[ones];
        *first_bit = ones + 1 + group->index_width;
        return &group->alternatives[bits_at(message, ones + 1, group->index_width)];
    }
    return &choice->only;
}
