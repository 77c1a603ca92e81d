/* The column `details`: a message's main fields on one line. No field of a subscriber's identity is
 * ever read, so none can show here. */
#ifndef SIGNALLING_DETAILS_H
#define SIGNALLING_DETAILS_H

#include "message.h"

/* Enough for 40 cells of a report, or for the carriers and events of two full measConfigs. */
enum { DETAILS_BYTES = 4096 };

/* Such as "event=A3 serving=1300/101,rsrp:-118,rsrq:-15 neighbour=1300/102,rsrp:-101". The cell
 * points into `out`, and is empty if there is nothing to tell. */
struct dc_cell details_of(char out[DETAILS_BYTES], const struct meaning *meaning);

#endif
