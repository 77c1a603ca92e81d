/* What the measIds of a connection stand for (TS 36.331 and 38.331, section 5.5.2).
 *
 * A report names only its measId. That links an object, which is a carrier, to a report
 * configuration, which is an event. Each measConfig changes what the earlier ones have set up. */
#ifndef SIGNALLING_MEAS_CONFIG_H
#define SIGNALLING_MEAS_CONFIG_H

#include "fields.h"

#include <stdbool.h>

enum { MEAS_IDS = 65 }; /* all three kinds of id count from 1 to 64 */

/* When it is zeroed, nothing is known. */
struct meas_config {
    struct meas_object {
        enum { UNKNOWN_OBJECT, OTHER_OBJECT, LTE_OBJECT, NR_OBJECT } kind;
        int32_t arfcn;
    } objects[MEAS_IDS];
    const char *events[MEAS_IDS];
    struct meas_link {
        uint8_t object, report;
    } links[MEAS_IDS];
};

/* First gives the fields of carriers and links the wide values that extensions hold for them. */
void apply_meas_config(struct meas_config *config, struct fields fields);
/* What an LTE phone does by itself at a handover or a re-establishment (section 5.5.6.1). */
void move_meas_config(struct meas_config *config, int32_t old_arfcn, int32_t new_arfcn);

#endif
