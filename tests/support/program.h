/* The built programs, run as a user runs them. */
#ifndef PROGRAM_H
#define PROGRAM_H

#include "sheet.h"

struct run {
    int status;
    const char *out, *err;
};

/* A shell command in the test's folder, with the built programs on its PATH. $PLUGIN_CC is the
 * compiler of plugins, and $SO the extension of their files. */
__attribute__((format(printf, 1, 2))) struct run run(const char *format, ...);
/* The same, which must exit with 0. Returns its standard output. */
#define output_of(...) succeeded(run(__VA_ARGS__))
const char *succeeded(struct run result);
void assert_refused(struct run result, int status, const char *cause);

/* Builds a source of this repository into mine/plugin.so, as a stranger would. */
void build_plugin(const char *source, const char *options);
/* The same for plugins/faulty.c. */
void build_faulty(const char *fault);

/* The names in a folder with spaces between them, but for the index and the state. */
const char *outputs_in(const char *folder);
/* These columns of out/index.csv, as by rows_of. */
const char *index_of(const char *columns);

/* `diagconv table` on a log. `arguments` starts with the table's name. */
struct sheet table_of(struct bytes log, const char *arguments);
/* From `diagconv info --json`: each as kind:count@offset+bytes, with a space between them. */
const char *problems_of(struct bytes log);

#endif
