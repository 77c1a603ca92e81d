#include "meas_config.h"

#include <string.h>

/* The list that `beside` marks runs beside the one that `item` marks. Where its nth item has a
 * value, that replaces the field which follows the nth `item`. */
static void widen(struct fields fields, enum field_id item, enum field_id beside,
                  enum field_id wide)
{
    struct fields items = fields;
    for (struct field *mark; (mark = first_field(fields, beside)); fields.first = mark + 1) {
        struct field *narrow = first_field(items, item);
        if (!narrow || narrow + 1 == fields.end)
            return;
        items.first = ++narrow;
        bool has_value = narrow->id == FIELD_lte_carrier || narrow->id == FIELD_link_object;
        if (has_value && mark + 1 < fields.end && mark[1].id == wide)
            narrow->value = mark[1].value;
    }
}

static void remove_links(struct meas_config *config, int64_t object, int64_t report)
{
    for (struct meas_link *link = config->links; link < config->links + MEAS_IDS; link++) {
        if (link->object == object || link->report == report)
            *link = (struct meas_link){0};
    }
}

void apply_meas_config(struct meas_config *config, struct fields fields)
{
    enum { SEE_EXTENSION = 65535, NONE = -1 };
    widen(fields, FIELD_object, FIELD_beside_object, FIELD_wide_carrier);
    widen(fields, FIELD_link, FIELD_beside_link, FIELD_high_object);
    widen(fields, FIELD_high_link, FIELD_beside_high_link, FIELD_high_object);
    int64_t id = 0; /* of the object, report or link that the fields are about */
    for (const struct field *field = fields.first; field < fields.end; field++) {
        switch (field->id) {
        case FIELD_removed_object:
            config->objects[field->value].kind = UNKNOWN_OBJECT;
            remove_links(config, field->value, NONE);
            break;
        case FIELD_removed_report:
            config->events[field->value] = NULL;
            remove_links(config, NONE, field->value);
            break;
        case FIELD_removed_link:
            config->links[field->value] = (struct meas_link){0};
            break;
        case FIELD_object:
            config->objects[id = field->value].kind = OTHER_OBJECT;
            break;
        case FIELD_lte_carrier:
            config->objects[id] = (struct meas_object){
                field->value == SEE_EXTENSION ? UNKNOWN_OBJECT : LTE_OBJECT, (int32_t)field->value};
            break;
        case FIELD_nr_carrier:
            config->objects[id] = (struct meas_object){NR_OBJECT, (int32_t)field->value};
            break;
        case FIELD_report:
            config->events[id = field->value] = NULL;
            break;
        case FIELD_event:
            config->events[id] = field->word;
            break;
        case FIELD_link:
        case FIELD_high_link:
            /* The description has its object and its report right behind it. */
            config->links[field->value] =
                (struct meas_link){(uint8_t)field[1].value, (uint8_t)field[2].value};
            break;
        default:
            break;
        }
    }
}

/* 0 if the carrier has none. */
static uint8_t object_of(const struct meas_config *config, int32_t arfcn)
{
    for (size_t id = 1; id < MEAS_IDS; id++) {
        if (config->objects[id].kind == LTE_OBJECT && config->objects[id].arfcn == arfcn)
            return (uint8_t)id;
    }
    return 0;
}

void move_meas_config(struct meas_config *config, int32_t old_arfcn, int32_t new_arfcn)
{
    uint8_t old_object = object_of(config, old_arfcn);
    uint8_t new_object = object_of(config, new_arfcn);
    for (struct meas_link *link = config->links; link < config->links + MEAS_IDS; link++) {
        const char *event = config->events[link->report];
        /* An object that was set up before the log began may be that of either carrier. */
        bool may_be_swapped =
            old_arfcn != new_arfcn && config->objects[link->object].kind == UNKNOWN_OBJECT;
        if (event && strcmp(event, "periodical") == 0)
            *link = (struct meas_link){0};
        else if (may_be_swapped)
            link->object = 0;
        else if (link->object == old_object)
            link->object = new_object;
        else if (link->object == new_object)
            link->object = old_object;
    }
}
