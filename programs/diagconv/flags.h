/* The options of the command line, and what each does to the call. */
#ifndef DC_FLAGS_H
#define DC_FLAGS_H

#include "command.h"

struct dc_flag {
    const char *name;
    char letter;       /* or 0 */
    const char *value; /* its name in --help, or NULL if it takes none */
    enum dc_option_group group;
    const char *help;
    void (*take)(struct dc_call *, struct dc_error *, const char *value);
    size_t switch_offset; /* of the bool in the call that a flag without a value sets */
    bool is_log_option;   /* dc_log_options_take takes it, in place of those two */
};

/* Ended by one with no name. */
extern const struct dc_flag dc_flags[];
extern const size_t dc_flag_count;

/* The call that no option has changed. */
struct dc_call dc_default_call(void);

#endif
