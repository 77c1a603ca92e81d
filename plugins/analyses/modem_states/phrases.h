/* Pieces of the sentences in findings. */
#ifndef MODEM_PHRASES_H
#define MODEM_PHRASES_H

#include "observation.h"

struct phrase {
    char text[96];
};

/* Such as "lte 8665/24" with the ARFCN and the PCI, as in cell_measurements; or only "gsm". */
struct phrase cell_name(struct cell cell);
/* The same for a sentence: "LTE 8665/24". */
struct phrase cell_phrase(struct cell cell);
/* Such as "at 520.6 s on LTE 8665/24". The cell is left out if it is not known, and a SIM other
 * than the first is named. */
struct phrase place_phrase(struct moment moment, struct cell cell);
/* Such as " at -121 dBm", or nothing for NAN. */
struct phrase level_phrase(float rsrp_dbm);
/* "once", or such as "3 times". */
struct phrase times_phrase(uint64_t count);

#endif
