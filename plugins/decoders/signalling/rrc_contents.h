/* Reads the fields of LTE and NR RRC messages, and gives them their meaning. */
#ifndef SIGNALLING_RRC_CONTENTS_H
#define SIGNALLING_RRC_CONTENTS_H

#include "meas_config.h"
#include "message.h"
#include "per_description.h"

/* What the messages of one SIM's connection have set up. When it is zeroed, nothing is known. */
struct connection {
    struct meas_config lte, nr;
    int32_t lte_arfcn; /* of the cell that `lte` is for */
    struct dc_cell_address pscell;
    bool has_pscell;
};

/* `meaning->fields` must have room for MOST_FIELDS, and `connection` is brought up to date. */
void read_rrc(const struct per_description *description, struct connection *connection,
              const struct message *message, struct meaning *meaning);

#endif
