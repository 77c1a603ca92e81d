/* What the user is told about an input. */
#ifndef DC_MESSAGES_H
#define DC_MESSAGES_H

#include "model.h"

#include <stdio.h>

#define DC_PLURAL(count) ((count) == 1 ? "" : "s")

enum dc_exit { DC_EXIT_DONE, DC_EXIT_FAILED, DC_EXIT_WRONG_CALL };

/* Prints exactly one line, whatever the arguments hold. */
__attribute__((format(printf, 2, 3))) void dc_print_line(FILE *stream, const char *format, ...);
void dc_tell(const char *input, const char *news);
/* These two tell the cause on standard error, and return DC_EXIT_FAILED. */
enum dc_exit dc_tell_failure(const char *input, const struct dc_error *error);
enum dc_exit dc_tell_strictness(const char *input);
/* One line for each kind of damage, or of harmless note. In a merged run, each line names its log.
 * Returns how many. */
size_t dc_print_problems_of(FILE *stream, const char *prefix, const struct dc_model *model,
                            bool harmless);
/* Tells the model's failure or damage on standard error, and returns the status that it earns. */
enum dc_exit dc_conclude(const struct dc_model *model, bool is_strict);
/* The status of a converted input, for a command that has shown the damage in its own way. */
enum dc_exit dc_status_of_damage(const struct dc_model *model, bool is_strict);
/* Where going on would give a result that is not whole. This is safe, as all output is staged. */
_Noreturn void dc_end_for_lack_of_memory(void);
/* For the start of a program: makes every failure of the machine one that is told. */
void dc_prepare_for_failures(void);
/* Returns `status`, unless standard output could not be written. */
enum dc_exit dc_flush_output(enum dc_exit status);

#endif
