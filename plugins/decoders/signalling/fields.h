/* The fields that rrc_messages.txt can name, and what a walk through a message finds of them. */
#ifndef SIGNALLING_FIELDS_H
#define SIGNALLING_FIELDS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A field on a sequence has no value, and only marks where its members begin. */
/* clang-format off */
#define FIELD_NAMES(X) \
    X(cause) X(failed_pci) X(target_pci) X(target_arfcn) X(full_config) \
    /* The NR leg of an LTE connection. All fields behind nr_message are of that message. */ \
    X(leg_release) X(leg_setup) X(leg_renewed) X(nr_message) \
    /* reconfigurationWithSync, which is a handover if it follows master_group. */ \
    X(master_group) X(sync) X(sync_pci) X(sync_arfcn) \
    /* measConfig. A link is a measId, and a report is a reportConfigId. */ \
    X(removed_object) X(object) X(lte_carrier) X(nr_carrier) X(removed_report) X(report) X(event) \
    X(removed_link) X(link) X(high_link) X(link_object) X(link_report) \
    /* Later releases widen numbers in lists that run beside those of objects and of links. */ \
    X(beside_object) X(wide_carrier) X(beside_link) X(beside_high_link) X(high_object) \
    /* measResults. Each cell's mark is followed by its fields. */ \
    X(measured_link) X(lte_serving) X(serving_again) X(nr_serving) X(lte_neighbour) \
    X(nr_neighbour) X(pci) X(rsrp) X(rsrq) X(sinr) X(low_rsrp) X(wide_rsrq) \
    /* SIB1 */ \
    X(network) X(mcc_digit) X(mnc_digit) X(tac) X(cell_id) X(band) X(wide_band)
/* clang-format on */

#define AS_CONSTANT(name) FIELD_##name,
enum field_id { NO_FIELD, FIELD_NAMES(AS_CONSTANT) FIELD_IDS };

struct field {
    enum field_id id;
    int64_t value;
    const char *word; /* of an enumeration; NULL for a number, and for a spare value */
};

enum { MOST_FIELDS = 1024 }; /* the longest measConfig has about 700 */

/* In the order of the message. */
struct fields {
    struct field *first, *end;
    uint64_t
        absent; /* a bit for each id that is known not to be among them, which spares a search */
};

_Static_assert(FIELD_IDS <= 64, "each id has a bit");

static inline bool may_have_field(struct fields fields, enum field_id id)
{
    return !(fields.absent >> id & 1);
}

/* NULL if there is none. */
static inline struct field *first_field(struct fields fields, enum field_id id)
{
    for (struct field *field = fields.first; may_have_field(fields, id) && field < fields.end;
         field++) {
        if (field->id == id)
            return field;
    }
    return NULL;
}

/* An extension repeats a field to override it, so the last one counts. */
static inline const struct field *last_field(struct fields fields, enum field_id id)
{
    for (const struct field *field = fields.end; may_have_field(fields, id) && field > fields.first;
         field--) {
        if (field[-1].id == id)
            return field - 1;
    }
    return NULL;
}

#endif
