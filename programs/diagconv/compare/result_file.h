/* A file that a gate writes beside its terminal output. It gets its name only when it is whole. */
#ifndef DC_RESULT_FILE_H
#define DC_RESULT_FILE_H

#include "command.h"
#include "study.h"
#include "writer.h"

/* Checks --junit, --markdown and --html against each other and against --json, and that none would
 * replace a log, a file that an option reads, or a stranger. */
bool dc_check_result_paths(struct dc_error *error, const struct dc_call *call);
/* Replaces the results of an earlier call by a word that this one could not judge. Call it first,
 * so that no old pass stands however this call ends. */
void dc_withdraw_results(const struct dc_call *call);
/* Fails if one of those three would replace this input. */
void dc_check_not_a_result(struct dc_error *error, const struct dc_call *call, const char *input);
/* True if a result takes the place of the usual text, since its path is "-". */
bool dc_result_is_printed(const struct dc_call *call);

/* Keeps out all who may not read one of the study's logs. */
struct dc_access dc_access_of_results(const struct dc_study *study);
/* Does nothing if the path is NULL. Tells its failure, and then returns false. */
bool dc_write_result(const char *path, struct dc_access access,
                     void (*write)(struct dc_writer *, const void *content), const void *content);

/* For XML and HTML. It takes any bytes, as paths and rules are not yet printable. */
void dc_write_raw_as_xml(struct dc_writer *writer, const char *text);

#endif
