#include "procedure_rules.h"

#include "row.h"

/* The phone's timers are longest in coverage enhancement, and a log seldom shows that mode. So
 * these are its timers (TS 24.301 and 24.501, section 10), where they exceed 30 s. */
static const struct {
    const char *name, *title;
    int timer_s;
} kinds[PROCEDURE_KINDS] = {
    [RRC_SETUP] = {"rrc_setup", "RRC setup"},
    [RRC_RESUME] = {"rrc_resume", "RRC resume"},
    [RRC_REESTABLISHMENT] = {"rrc_reestablishment", "RRC reestablishment"},
    [HANDOVER] = {"handover", "handover"},
    [SCG_ADDITION] = {"scg_addition", "SCG addition"},
    [ATTACH] = {"attach", "attach", 85},
    [TRACKING_AREA_UPDATE] = {"tracking_area_update", "tracking area update", 77},
    [SERVICE_REQUEST] = {"service_request", "service request", 61},
    [EXTENDED_SERVICE_REQUEST] = {"extended_service_request", "extended service request", 61},
    [CONTROL_PLANE_SERVICE_REQUEST] = {"control_plane_service_request",
                                       "control plane service request", 61},
    [DETACH] = {"detach", "detach", 45},
    [REGISTRATION] = {"registration", "registration", 85},
    [DEREGISTRATION] = {"deregistration", "deregistration", 45},
    [AUTHENTICATION] = {"authentication", "authentication"},
    [PDN_CONNECTIVITY] = {"pdn_connectivity", "PDN connectivity"},
    [DEDICATED_BEARER] = {"dedicated_bearer", "dedicated bearer"},
    [PDU_SESSION] = {"pdu_session", "PDU session"},
};

const char *procedure_title(enum procedure_kind kind)
{
    return kinds[kind].title;
}

const char *procedure_name(enum procedure_kind kind)
{
    return kinds[kind].name;
}

uint64_t patience_ns(enum procedure_kind kind, bool is_nb_iot)
{
    enum { USUAL_S = 30, NB_IOT_S = 330 };
    if (is_nb_iot)
        return SECONDS(NB_IOT_S);
    return (uint64_t)SECONDS(kinds[kind].timer_s ? kinds[kind].timer_s : USUAL_S);
}

/* Each list ends with a rule that has no message. */
static const struct rule lte_rrc_rules[] = {
    {TEXT("rrcConnectionRequest"), STARTS, RRC_SETUP},
    {TEXT("rrcConnectionSetup"), ANSWERS, RRC_SETUP},
    {TEXT("rrcConnectionSetupComplete"), SUCCEEDS, RRC_SETUP},
    {TEXT("rrcConnectionReject"), REJECTS, RRC_SETUP},

    {TEXT("rrcConnectionResumeRequest"), STARTS, RRC_RESUME},
    {TEXT("rrcConnectionResume"), ANSWERS, RRC_RESUME},
    {TEXT("rrcConnectionResumeComplete"), SUCCEEDS, RRC_RESUME},
    {TEXT("rrcConnectionRelease"), SUFFICES, RRC_RESUME},

    {TEXT("rrcConnectionReestablishmentRequest"), STARTS, RRC_REESTABLISHMENT},
    {TEXT("rrcConnectionReestablishment"), ANSWERS, RRC_REESTABLISHMENT},
    {TEXT("rrcConnectionReestablishmentComplete"), SUCCEEDS, RRC_REESTABLISHMENT},
    {TEXT("rrcConnectionReestablishmentReject"), REJECTS, RRC_REESTABLISHMENT},

    {TEXT("rrcConnectionReconfiguration"), STARTS, HANDOVER, "handover"},
    {TEXT("rrcConnectionReconfigurationComplete"), SUFFICES, HANDOVER},
    {TEXT("rrcConnectionReconfigurationComplete"), SUFFICES, SCG_ADDITION},

    /* In LTE the network grants a service request by setting up the radio bearers, and one for a
     * call by sending the phone to 2G or 3G. */
    {TEXT("rrcConnectionReconfigurationComplete"), SUFFICES, SERVICE_REQUEST},
    {TEXT("rrcConnectionReconfigurationComplete"), SUFFICES, EXTENDED_SERVICE_REQUEST},
    {TEXT("rrcConnectionRelease"), SUFFICES, EXTENDED_SERVICE_REQUEST},
    {TEXT("mobilityFromEUTRACommand"), SUFFICES, EXTENDED_SERVICE_REQUEST},
    {TEXT("rrcConnectionReconfigurationComplete"), SUFFICES, CONTROL_PLANE_SERVICE_REQUEST},
    {TEXT("dlInformationTransfer"), SUFFICES, CONTROL_PLANE_SERVICE_REQUEST},
    {TEXT("rrcConnectionRelease"), SUFFICES, CONTROL_PLANE_SERVICE_REQUEST},
    {{{0}}},
};

/* A modem may drop a packet without a trace. The phone's Complete then stands in for the accept. */
static const struct rule lte_nas_rules[] = {
    {TEXT("Attach request"), STARTS, ATTACH},
    {TEXT("Attach accept"), SUCCEEDS, ATTACH},
    {TEXT("Attach complete"), SUFFICES, ATTACH},
    {TEXT("Attach reject"), REJECTS, ATTACH},

    {TEXT("Tracking area update request"), STARTS, TRACKING_AREA_UPDATE},
    {TEXT("Tracking area update accept"), SUCCEEDS, TRACKING_AREA_UPDATE},
    {TEXT("Tracking area update complete"), SUFFICES, TRACKING_AREA_UPDATE},
    {TEXT("Tracking area update reject"), REJECTS, TRACKING_AREA_UPDATE},

    {TEXT("Service request"), STARTS, SERVICE_REQUEST},
    {TEXT("Extended service request"), STARTS, EXTENDED_SERVICE_REQUEST},
    {TEXT("Control plane service request"), STARTS, CONTROL_PLANE_SERVICE_REQUEST},
    {TEXT("Service accept"), SUFFICES, SERVICE_REQUEST},
    {TEXT("Service accept"), SUFFICES, EXTENDED_SERVICE_REQUEST},
    {TEXT("Service accept"), SUFFICES, CONTROL_PLANE_SERVICE_REQUEST},
    {TEXT("Service reject"), REJECTS, SERVICE_REQUEST},

    {TEXT("Detach request"), STARTS, DETACH},
    {TEXT("Detach accept"), SUCCEEDS, DETACH},

    {TEXT("Authentication request"), STARTS, AUTHENTICATION},
    {TEXT("Authentication response"), SUFFICES, AUTHENTICATION},
    {TEXT("Authentication failure"), DECLINES, AUTHENTICATION},
    {TEXT("Authentication reject"), REJECTS, AUTHENTICATION},
    {TEXT("Authentication reject"), REFUSES, ATTACH},

    {TEXT("PDN connectivity request"), STARTS, PDN_CONNECTIVITY},
    {TEXT("Activate default EPS bearer context request"), SUCCEEDS, PDN_CONNECTIVITY},
    {TEXT("PDN connectivity reject"), REJECTS, PDN_CONNECTIVITY},

    {TEXT("Activate dedicated EPS bearer context request"), STARTS, DEDICATED_BEARER},
    {TEXT("Activate dedicated EPS bearer context accept"), SUCCEEDS, DEDICATED_BEARER},
    {TEXT("Activate dedicated EPS bearer context reject"), REJECTS, DEDICATED_BEARER},
    {{{0}}},
};

static const struct rule nr_rrc_rules[] = {
    {TEXT("rrcSetupRequest"), STARTS, RRC_SETUP},
    {TEXT("rrcSetup"), ANSWERS, RRC_SETUP},
    {TEXT("rrcSetupComplete"), SUCCEEDS, RRC_SETUP},
    {TEXT("rrcReject"), REJECTS, RRC_SETUP},

    {TEXT("rrcResumeRequest"), STARTS, RRC_RESUME},
    {TEXT("rrcResumeRequest1"), STARTS, RRC_RESUME},
    {TEXT("rrcResume"), ANSWERS, RRC_RESUME},
    {TEXT("rrcResumeComplete"), SUCCEEDS, RRC_RESUME},
    {TEXT("rrcRelease"), SUFFICES, RRC_RESUME},

    {TEXT("rrcReestablishmentRequest"), STARTS, RRC_REESTABLISHMENT},
    {TEXT("rrcReestablishment"), ANSWERS, RRC_REESTABLISHMENT},
    {TEXT("rrcReestablishmentComplete"), SUCCEEDS, RRC_REESTABLISHMENT},

    {TEXT("rrcReconfiguration"), STARTS, HANDOVER, "handover"},
    {TEXT("rrcReconfigurationComplete"), SUFFICES, HANDOVER},
    {{{0}}},
};

static const struct rule nr_nas_rules[] = {
    {TEXT("Registration request"), STARTS, REGISTRATION},
    {TEXT("Registration accept"), SUCCEEDS, REGISTRATION},
    {TEXT("Registration complete"), SUFFICES, REGISTRATION},
    {TEXT("Registration reject"), REJECTS, REGISTRATION},

    {TEXT("Service request"), STARTS, SERVICE_REQUEST},
    {TEXT("Control plane service request"), STARTS, SERVICE_REQUEST},
    {TEXT("Service accept"), SUCCEEDS, SERVICE_REQUEST},
    {TEXT("Service reject"), REJECTS, SERVICE_REQUEST},

    {TEXT("Deregistration request (UE originating)"), STARTS, DEREGISTRATION},
    {TEXT("Deregistration accept (UE originating)"), SUCCEEDS, DEREGISTRATION},
    {TEXT("Deregistration request (UE terminated)"), STARTS, DEREGISTRATION},
    {TEXT("Deregistration accept (UE terminated)"), SUCCEEDS, DEREGISTRATION},

    {TEXT("Authentication request"), STARTS, AUTHENTICATION},
    {TEXT("Authentication response"), SUFFICES, AUTHENTICATION},
    {TEXT("Authentication failure"), DECLINES, AUTHENTICATION},
    {TEXT("Authentication reject"), REJECTS, AUTHENTICATION},
    {TEXT("Authentication reject"), REFUSES, REGISTRATION},

    {TEXT("PDU session establishment request"), STARTS, PDU_SESSION},
    {TEXT("PDU session establishment accept"), SUCCEEDS, PDU_SESSION},
    {TEXT("PDU session establishment reject"), REJECTS, PDU_SESSION},
    {{{0}}},
};

static const struct rule *rules_for(const struct message *message)
{
    if (message->use == PAGED)
        return NULL;
    if (message->cell.technology == LTE)
        return message->use == NAS ? lte_nas_rules : lte_rrc_rules;
    if (message->cell.technology == NR)
        return message->use == NAS ? nr_nas_rules : nr_rrc_rules;
    return NULL;
}

const struct rule *next_rule(const struct message *message, const struct rule *previous)
{
    const struct rule *rule = previous ? previous + 1 : rules_for(message);
    for (; rule && rule->message.present; rule++) {
        if (is_same_text(rule->message, message->name) &&
            (!rule->cause || dc_cell_is(message->cause, rule->cause)))
            return rule;
    }
    return NULL;
}
