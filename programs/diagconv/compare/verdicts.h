/* What a gate concludes, in the words that its results for CI show. */
#ifndef DC_VERDICTS_H
#define DC_VERDICTS_H

#include "check.h"
#include "command.h"
#include "writer.h"

/* As diff has them. */
#define DC_GATE_PASSES DC_EXIT_DONE
#define DC_GATE_FAILS DC_EXIT_FAILED
#define DC_GATE_TROUBLE DC_EXIT_WRONG_CALL

/* In the order in which a reader wants them. */
enum dc_ruling {
    DC_BROKEN,
    DC_UNDECIDED, /* a rule asks for a figure that a side has lost, or the logs cannot tell */
    DC_KEPT,
    DC_NOT_ASKED, /* nothing is asked of it, or only one side has it */
    DC_RULINGS,
};

struct dc_verdict_line {
    const struct dc_check *check;
    enum dc_ruling ruling;
    struct dc_quantity of; /* what was judged; its name may be NULL */
    double from, to;       /* NaN where there is none */
    char *reason;
};

/* Starts zeroed but for its first two fields. */
struct dc_verdicts {
    const struct dc_study *study;
    const char *command;
    const char *caveat; /* a sentence on how far they can be trusted, or NULL */
    struct dc_verdict_line *lines;
    size_t count, capacity, counts[DC_RULINGS];
};

/* Takes over the reason, for which NULL means that memory ran out. */
void dc_verdicts_add(struct dc_verdicts *verdicts, struct dc_error *error,
                     struct dc_verdict_line line);
void dc_verdicts_free(struct dc_verdicts *verdicts);

const char *dc_ruling_name(enum dc_ruling ruling);
/* Such as "limit 5%, rule in line 3". Empty if nothing is asked. */
struct dc_phrase dc_spell_demands(const struct dc_check *check);
/* Such as "mean_cycles: 150 cycles, from 100 cycles (+50.00%); over the limit (limit 5%)". */
struct dc_path dc_spell_verdict(const struct dc_verdict_line *line);
/* Calls `tell` with a sentence for each run that is damaged or left out. */
void dc_for_each_mishap(const struct dc_study *study,
                        void (*tell)(struct dc_writer *, const char *sentence),
                        struct dc_writer *writer);

/* False if a gate was asked for and nothing could be judged. Tells that. */
bool dc_has_verdict(const struct dc_verdicts *verdicts, const struct dc_call *call);
/* Writes --junit and --markdown, tells the outcome on standard error, and returns the exit status.
 */
enum dc_exit dc_verdicts_conclude(const struct dc_verdicts *verdicts, const struct dc_call *call);

/* For dc_write_result, with the verdicts as the content. */
void dc_write_junit(struct dc_writer *writer, const void *content);
void dc_write_markdown(struct dc_writer *writer, const void *content);

#endif
