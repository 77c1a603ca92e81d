/* The names of LTE and NR RRC messages. */
#ifndef SIGNALLING_RRC_NAMES_H
#define SIGNALLING_RRC_NAMES_H

#include "message.h"

/* What a message does to all that its connection has set up. */
enum rrc_effect { NO_EFFECT, BEGINS_OR_ENDS, RECONFIGURES, RECOVERS, REESTABLISHES };

struct rrc_message {
    const char *name; /* NULL for a spare or unknown one */
    const char *type; /* its name in rrc_messages.txt; NULL if no field of it is read */
    enum rrc_effect effect;
    const char *head_type; /* of its first bits, if those tell a cause by themselves */
};

/* The messages that each channel can carry. */
extern const struct rrc_choice lte_bcch_dl_sch, nr_bcch_dl_sch;
extern const struct rrc_choice lte_bcch_bch, lte_mcch, lte_pcch, lte_dl_ccch, lte_dl_dcch,
    lte_ul_ccch, lte_ul_dcch;
extern const struct rrc_choice nb_bcch_bch, nb_bcch_dl_sch, nb_pcch, nb_dl_ccch, nb_dl_dcch,
    nb_ul_ccch, nb_ul_dcch;
extern const struct rrc_choice nr_bcch_bch, nr_mcch, nr_pcch, nr_dl_ccch, nr_dl_dcch, nr_ul_ccch,
    nr_ul_ccch1, nr_ul_dcch;
extern const struct rrc_choice nr_reconfiguration, nr_bearer_config, nr_mrdc_capability,
    nr_capability;

/* `*first_bit` is set to where the message's own type begins. */
const struct rrc_message *rrc_message_of(const struct rrc_choice *choice, struct dc_bytes message,
                                         size_t *first_bit);

#endif
