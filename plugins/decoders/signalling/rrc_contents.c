#include "rrc_contents.h"

#include "per_walk.h"
#include "rrc_names.h"

#include <math.h>

static int32_t value_of(struct fields fields, enum field_id id, int64_t otherwise)
{
    const struct field *field = last_field(fields, id);
    return (int32_t)(field ? field->value : otherwise);
}

/* ---- Reports ---- */

/* An index stands for a step, and a level is the step's lower edge (TS 36.133 and 38.133). */
static void take_level(struct dc_level *level, const struct field *field)
{
    enum { INFINITE_NR_RSRP = 127 };
    float index = (float)field->value;
    if (field->id == FIELD_pci)
        level->cell.pci = (int32_t)field->value;
    else if (field->id == FIELD_rsrp && field->value != INFINITE_NR_RSRP)
        level->rsrp_dbm = index - (level->is_nr ? 157.0F : 141.0F);
    else if (field->id == FIELD_low_rsrp)
        level->rsrp_dbm = index - 140;
    else if (field->id == FIELD_rsrq)
        level->rsrq_db = (index - (level->is_nr ? 87.0F : 40.0F)) / 2;
    else if (field->id == FIELD_wide_rsrq) /* it goes on below index 0 and above 34 */
        level->rsrq_db = (index - 40 + (float)(index < 0) - (float)(index > 34)) / 2;
    else if (field->id == FIELD_sinr)
        level->sinr_db = (index - 47) / 2;
}

static void read_levels(struct fields fields, struct dc_message_contents *contents)
{
    struct dc_level *level = NULL;
    for (const struct field *field = fields.first; field < fields.end; field++) {
        bool is_serving = field->id == FIELD_lte_serving || field->id == FIELD_nr_serving;
        bool is_nr = field->id == FIELD_nr_serving || field->id == FIELD_nr_neighbour;
        if (is_serving || is_nr || field->id == FIELD_lte_neighbour) {
            level = &contents->levels[contents->level_count++];
            *level = (struct dc_level){
                is_nr, is_serving, (uint8_t)field->value, {NO_NUMBER, NO_NUMBER}, NAN, NAN, NAN};
        } else if (field->id == FIELD_serving_again) {
            level = contents->levels;
        } else if (level) {
            take_level(level, field);
        }
    }
}

/* A report of NR lists all serving cells, by an index that is 0 only for the cell of a standalone
 * connection. The primary cell of a leg is the first with its PCI. */
static void name_primary_cell(struct dc_message_contents *contents, struct dc_cell_address primary)
{
    for (size_t index = 0; index < contents->level_count; index++) {
        struct dc_level *level = &contents->levels[index];
        if (level->is_serving && (level->cell.pci == primary.pci || level->cell.pci == NO_NUMBER ||
                                  primary.pci == NO_NUMBER)) {
            level->carrier = 0;
            level->cell.arfcn = primary.arfcn;
            level->cell.pci = primary.pci == NO_NUMBER ? level->cell.pci : primary.pci;
            return;
        }
    }
}

static void read_report(const struct connection *connection, const struct message *message,
                        struct fields fields, struct dc_message_contents *contents)
{
    static const struct meas_config unknown;
    read_levels(fields, contents);
    bool is_nr = contents->levels[0].is_nr;
    struct dc_cell_address primary = {(int32_t)message->arfcn, (int32_t)message->pci};
    if (is_nr && message->channel->technology == LTE)
        primary = connection->has_pscell ? connection->pscell : contents->pscell;
    name_primary_cell(contents, primary);

    /* A report that crosses a handover to another carrier is still about the old measIds. */
    const struct meas_config *of_lte =
        message->arfcn == connection->lte_arfcn ? &connection->lte : &unknown;
    const struct meas_config *config = is_nr ? &connection->nr : of_lte;
    struct meas_link link = config->links[value_of(fields, FIELD_measured_link, 0)];
    struct meas_object object = config->objects[link.object];
    if (config->events[link.report])
        strncat(contents->event, config->events[link.report], sizeof contents->event - 1);
    for (size_t index = 0; index < contents->level_count; index++) {
        struct dc_level *level = &contents->levels[index];
        if (!level->is_serving && object.kind == (level->is_nr ? NR_OBJECT : LTE_OBJECT))
            level->cell.arfcn = object.arfcn;
    }
}

/* ---- Reconfigurations ---- */

static void forget_leg(struct connection *connection)
{
    connection->nr = (struct meas_config){0};
    connection->has_pscell = false;
}

static struct dc_cell_address synced_cell(struct fields group)
{
    return (struct dc_cell_address){value_of(group, FIELD_sync_arfcn, NO_NUMBER),
                                    value_of(group, FIELD_sync_pci, NO_NUMBER)};
}

static void reconfigure_nr(struct connection *connection, const struct message *message,
                           struct fields fields, struct meaning *meaning)
{
    struct dc_message_contents *contents = &meaning->contents;
    struct field *master_group = first_field(fields, FIELD_master_group);
    struct fields secondary = {fields.first, master_group ? master_group : fields.end,
                               fields.absent};
    struct fields master = {secondary.end, fields.end, fields.absent};
    if (first_field(master, FIELD_sync) && message->channel->technology == NR) {
        contents->target = synced_cell(master);
        meaning->cause = "handover";
    }
    if (first_field(secondary, FIELD_sync)) {
        contents->leg = DC_LEG_SYNCED;
        contents->pscell = connection->pscell = synced_cell(secondary);
        connection->has_pscell = true;
    }
    if (first_field(fields, FIELD_full_config))
        connection->nr = (struct meas_config){0};
    apply_meas_config(&connection->nr, fields);
}

static void move_lte(struct connection *connection, int32_t arfcn)
{
    move_meas_config(&connection->lte, connection->lte_arfcn, arfcn);
    connection->lte_arfcn = arfcn;
}

static void reconfigure_lte(struct connection *connection, const struct message *message,
                            struct meaning *meaning)
{
    struct dc_message_contents *contents = &meaning->contents;
    struct field *nr_message = first_field(meaning->fields, FIELD_nr_message);
    struct fields fields = {meaning->fields.first, nr_message ? nr_message : meaning->fields.end,
                            meaning->fields.absent};
    /* On a carrier that no known message led to, the measIds may stand for anything. */
    if (message->arfcn != connection->lte_arfcn || first_field(fields, FIELD_full_config))
        connection->lte = (struct meas_config){0};
    connection->lte_arfcn = (int32_t)message->arfcn;
    if (first_field(fields, FIELD_target_pci)) {
        contents->target.pci = value_of(fields, FIELD_target_pci, NO_NUMBER);
        contents->target.arfcn = value_of(fields, FIELD_target_arfcn, message->arfcn);
        move_lte(connection, contents->target.arfcn);
    }
    apply_meas_config(&connection->lte, fields);

    if (first_field(fields, FIELD_leg_release))
        contents->leg = DC_LEG_RELEASED;
    if (first_field(fields, FIELD_leg_setup))
        contents->leg = DC_LEG_ADJUSTED;
    if (contents->leg == DC_LEG_RELEASED || value_of(fields, FIELD_leg_renewed, 0))
        forget_leg(connection);
    if (nr_message)
        reconfigure_nr(connection, message, (struct fields){nr_message, meaning->fields.end},
                       meaning);
}

/* ---- All messages ---- */

static void follow_connection(struct connection *connection, const struct message *message,
                              enum rrc_effect effect, struct meaning *meaning)
{
    bool is_lte = message->channel->technology == LTE;
    /* After a failed handover or reconfiguration, the phone goes back to what it had before. */
    bool is_undone =
        effect == RECOVERS && (!meaning->cause || strcmp(meaning->cause, "otherFailure") != 0);
    if (effect == BEGINS_OR_ENDS || is_undone ||
        (effect == RECONFIGURES && meaning->contents.is_unreadable)) {
        *connection = (struct connection){0};
    } else if (effect == RECONFIGURES && is_lte) {
        reconfigure_lte(connection, message, meaning);
    } else if (effect == RECONFIGURES) {
        reconfigure_nr(connection, message, meaning->fields, meaning);
    } else if (effect == RECOVERS) {
        forget_leg(connection);
    } else if (effect == REESTABLISHES) {
        move_lte(connection, (int32_t)message->arfcn);
    }
}

void read_rrc(const struct per_description *description, struct connection *connection,
              const struct message *message, struct meaning *meaning)
{
    size_t first_bit;
    const struct rrc_message *kind =
        rrc_message_of(message->channel->choice, message->bytes, &first_bit);
    struct fields *fields = &meaning->fields;
    meaning->name = kind->name;
    if (kind->head_type)
        walk_per(per_type_named(description, kind->head_type), message->bytes, first_bit, fields);
    if (kind->type) {
        meaning->contents.is_unreadable =
            !walk_per(per_type_named(description, kind->type), message->bytes, first_bit, fields);
        const struct field *cause = last_field(*fields, FIELD_cause);
        meaning->cause = cause ? cause->word : NULL;
        meaning->contents.failed_pci = value_of(*fields, FIELD_failed_pci, NO_NUMBER);
        if (first_field(*fields, FIELD_measured_link))
            read_report(connection, message, *fields, &meaning->contents);
    }
    follow_connection(connection, message, kind->effect, meaning);
}
