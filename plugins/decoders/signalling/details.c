#include "details.h"

#include "cells.h"
#include "digits.h"

#include <math.h>

static char *put_number(char *out, const char *key, int64_t number)
{
    return number == NO_NUMBER ? out : dc_put_uint(stpcpy(out, key), (uint64_t)number);
}

static char *put_text(char *out, const char *key, const char *text)
{
    return text && *text ? stpcpy(stpcpy(out, key), text) : out;
}

/* Such as 1300/101, with a ? for a number that is not known. */
static char *put_cell(char *out, const char *key, struct dc_cell_address cell)
{
    out = stpcpy(out, key);
    out = cell.arfcn == NO_NUMBER ? stpcpy(out, "?") : put_number(out, "", cell.arfcn);
    return cell.pci == NO_NUMBER ? stpcpy(out, "/?") : put_number(out, "/", cell.pci);
}

/* Levels come in steps of 0.5. */
static char *put_level(char *out, const char *key, float level)
{
    if (isnan(level))
        return out;
    uint64_t halves = (uint64_t)fabsf(2 * level);
    out = dc_put_uint(stpcpy(stpcpy(out, key), level < 0 ? "-" : ""), halves / 2);
    return stpcpy(out, halves % 2 ? ".5" : "");
}

static char *put_levels(char *out, const struct dc_message_contents *contents)
{
    static const char *const keys[2][2] = {{" neighbour=", " serving="},
                                           {" nr_neighbour=", " nr_serving="}};
    out = put_text(out, " event=", contents->event);
    for (size_t index = 0; index < contents->level_count; index++) {
        const struct dc_level *level = &contents->levels[index];
        out = put_cell(out, keys[level->is_nr][level->is_serving], level->cell);
        out = put_level(out, ",rsrp:", level->rsrp_dbm);
        out = put_level(out, ",rsrq:", level->rsrq_db);
        out = put_level(out, ",sinr:", level->sinr_db);
    }
    return out;
}

static char *put_list(char *out, const char *key, struct fields fields, enum field_id id)
{
    for (const struct field *field = fields.first; may_have_field(fields, id) && field < fields.end;
         field++) {
        if (field->id != id)
            continue;
        out = field->word ? put_text(out, key, field->word) : put_number(out, key, field->value);
        key = ",";
    }
    return out;
}

struct dc_cell details_of(char out[DETAILS_BYTES], const struct meaning *meaning)
{
    static const char *const leg_changes[] = {
        [DC_LEG_ADJUSTED] = "setup", [DC_LEG_SYNCED] = "setup", [DC_LEG_RELEASED] = "release"};
    const struct dc_message_contents *contents = &meaning->contents;
    char *end = out;
    if (contents->target.pci != NO_NUMBER || contents->target.arfcn != NO_NUMBER)
        end = put_cell(end, " target=", contents->target);
    end = put_text(end, " nr_leg=", leg_changes[contents->leg]);
    if (contents->leg == DC_LEG_SYNCED)
        end = put_cell(end, " pscell=", contents->pscell);
    end = put_list(end, " carriers=", meaning->fields, FIELD_lte_carrier);
    end = put_list(end, " nr_carriers=", meaning->fields, FIELD_nr_carrier);
    end = put_list(end, " events=", meaning->fields, FIELD_event);
    end = put_number(end, " failed_pci=", contents->failed_pci);
    end = put_levels(end, contents);
    struct cell_identity identity;
    if (read_cell_identity(meaning->fields, &identity)) {
        end = put_text(end, " plmn=", identity.plmn);
        end = put_number(end, " tac=", identity.tac);
        end = put_number(end, " cell_id=", identity.cell_id);
        end = put_number(end, " band=", identity.band);
    }
    end = put_number(end, meaning->is_of_pdu_session ? " session=" : " bearer=", contents->bearer);
    end = put_number(end, " linked_bearer=", contents->linked_bearer);
    end = put_number(end, " transaction=", contents->transaction);
    end = put_number(end, " qci=", contents->qci);
    return end == out ? dc_text(NULL) : dc_data(out + 1, (size_t)(end - out - 1));
}
