/* Sums up procedures by their kind, for `procedure_summary` and for findings. */
#ifndef MODEM_PROCEDURE_TALLY_H
#define MODEM_PROCEDURE_TALLY_H

#include "procedure.h"

/* How often something happened, and the first time. */
struct occurrences {
    uint64_t count;
    struct procedure first;
};

enum { MOST_TOLD_REASONS = 8 };

struct procedure_tally {
    struct occurrences all;
    uint64_t successes, failures;
    uint64_t timed; /* successes that have a duration */
    double total_ns;
    int64_t longest_ns;
    struct occurrences reasons[MOST_TOLD_REASONS]; /* failures, by their outcome and cause */
};

struct procedure_tallies {
    struct procedure_tally of[NR + 1][PROCEDURE_KINDS];
    struct occurrences attaches_while_registered;
    struct occurrences
        network_detaches[MOST_TOLD_REASONS]; /* by their cause; the last has the rest */
};

void tally_procedure(struct procedure_tallies *tallies, const struct procedure *procedure);

struct dc_table *declare_procedure_summary(struct dc_host *host);
void emit_procedure_summary(struct dc_host *host, struct dc_table *table,
                            const struct procedure_tallies *tallies);
void emit_procedure_findings(struct dc_host *host, const struct procedure_tallies *tallies);

#endif
