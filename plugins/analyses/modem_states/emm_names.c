#include "emm_names.h"

#include "row.h"

#include <ctype.h>
#include <stdio.h>

enum { NAMED_SUBSTATES = 7 };

/* A user's layout may leave a cell empty, or give a name that is not ours. */
#define UNTOLD UINT32_MAX

static const struct {
    const char *name;
    struct substate {
        const char *name; /* empty for normal service */
        bool is_without_cell;
    } substates[NAMED_SUBSTATES];
} states[] = {
    [EMM_NULL] = {"null"},
    [EMM_DEREGISTERED] = {"deregistered",
                          {{"no IMSI"},
                           {"PLMN search", true},
                           {"attach needed"},
                           {"no cell", true},
                           {"attempting attach"},
                           {""},
                           {"limited service"}}},
    [EMM_ATTACHING] = {"attaching"},
    [EMM_REGISTERED] = {"registered",
                        {{""},
                         {"update needed"},
                         {"attempting update"},
                         {"no cell", true},
                         {"PLMN search", true},
                         {"limited service"}}},
    [EMM_UPDATING] = {"updating tracking area"},
    [EMM_REQUESTING_SERVICE] = {"requesting service"},
    [EMM_DETACHING] = {"detaching"},
};

/* The same states and substates, as layouts/lte_emm_state.xml names them. */
static const char *const logged_states[DC_COUNT(states)] = {
    "null",       "deregistered",           "attaching",
    "registered", "updating_tracking_area", "requesting_service",
    "detaching"};
static const char *const logged_substates[][NAMED_SUBSTATES] = {
    [EMM_DEREGISTERED] = {"no_imsi", "plmn_search", "attach_needed", "no_cell", "attempting_attach",
                          "normal", "limited"},
    [EMM_REGISTERED] = {"normal", "update_needed", "attempting_update", "no_cell", "plmn_search",
                        "limited"},
};

static uint32_t number_of(struct dc_cell text, const char *const *names, size_t count)
{
    if (!text.present)
        return UNTOLD;
    for (uint32_t number = 0; number < count; number++) {
        if (names[number] && dc_cell_is(text, names[number]))
            return number;
    }
    uint32_t number = 0;
    size_t at = 0;
    for (; at < text.length && isdigit((unsigned char)text.as.text[at]); at++)
        number = number * 10 + (uint32_t)(text.as.text[at] - '0');
    return at && at == text.length ? number : UNTOLD;
}

bool read_emm_status(struct emm_status *status, struct dc_cell state, struct dc_cell substate)
{
    *status = (struct emm_status){number_of(state, logged_states, DC_COUNT(logged_states))};
    if (has_substates(status->state))
        status->substate = number_of(substate, logged_substates[status->state], NAMED_SUBSTATES);
    return state.present;
}

static struct substate substate_of(struct emm_status status)
{
    if (!has_substates(status.state) || status.substate == UNTOLD)
        return (struct substate){""};
    return status.substate < NAMED_SUBSTATES ? states[status.state].substates[status.substate]
                                             : (struct substate){0};
}

bool is_without_cell(struct emm_status status)
{
    return substate_of(status).is_without_cell;
}

struct phrase emm_phrase(struct emm_status status)
{
    struct phrase phrase;
    const char *substate = substate_of(status).name;
    if (status.state == UNTOLD)
        stpcpy(phrase.text, "another state");
    else if (status.state >= DC_COUNT(states))
        snprintf(phrase.text, sizeof phrase.text, "state %u", status.state);
    else if (!substate)
        snprintf(phrase.text, sizeof phrase.text, "%s, substate %u", states[status.state].name,
                 status.substate);
    else
        stpcpy(stpcpy(stpcpy(phrase.text, states[status.state].name), substate[0] ? ", " : ""),
               substate);
    return phrase;
}
