/* The names of the NAS messages of LTE and 5G, their causes, and the numbers of their sessions. */
#ifndef SIGNALLING_NAS_NAMES_H
#define SIGNALLING_NAS_NAMES_H

#include "message.h"

/* Such as "PLMN not allowed (#11)". */
struct cause_text {
    char bytes[128];
};

struct nas_texts {
    struct cause_text outer, inner;
    char both[2 * sizeof(struct cause_text) + 2];
};

/* The causes may lie in `texts`. The message has at least one byte. */
void read_nas(const struct message *message, struct meaning *meaning, struct nas_texts *texts);

#endif
