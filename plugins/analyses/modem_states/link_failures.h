/* The table `link_failures`, and a finding for each of their causes. */
#ifndef MODEM_LINK_FAILURES_H
#define MODEM_LINK_FAILURES_H

#include "radio_link.h"

/* A link of LTE or of NR has up to 3 causes, a leg has 12, and any may lack its cause. */
enum { FAILURE_REASONS = 4 + 4 + 13 };

struct link_failures {
    struct dc_table *table;
    struct failure_reason {
        uint64_t count;
        struct link_failure first;
    } reasons[FAILURE_REASONS];
};

/* Returns whether anybody wants the table. */
bool declare_link_failures(struct dc_host *host, struct link_failures *self);
void add_link_failure(struct dc_host *host, struct link_failures *self,
                      const struct link_failure *failure);
void tell_link_failures(struct dc_host *host, const struct link_failures *self);

#endif
