/* The options that say how logs are read, and the job that they make. The commands and the library
 * have them in common. */
#ifndef DC_LOG_OPTIONS_H
#define DC_LOG_OPTIONS_H

#include "job.h"

enum { DC_MOST_JOBS = 1024 };

/* It points to the values that it was given, and copies none. */
struct dc_log_options {
    bool wants_merge, wants_identities, is_strict;
    struct dc_offset *offsets;
    size_t offset_count;
    uint64_t jobs; /* 0 if it is not given */
    struct dc_limits limits;
    struct dc_interval window;
    bool is_window_dated;
    const char *format, *names_path, *encoding;
    struct dc_settings settings;
    char *metrics_setting, *layout_setting, *message_db_setting; /* among them */
    struct dc_texts plugin_folders;
};

struct dc_log_option {
    const char *name; /* without its dashes */
    /* NULL for a switch, which takes no value. */
    void (*take)(struct dc_log_options *, struct dc_error *, const char *value);
    size_t switch_offset; /* of the bool that a switch sets */
};

/* Sets the defaults, and makes room for so many options. */
bool dc_log_options_open(struct dc_log_options *options, struct dc_error *error,
                         size_t most_options);
/* NULL if there is no option of that name. */
const struct dc_log_option *dc_log_option(const char *name);
void dc_log_options_take(struct dc_log_options *options, struct dc_error *error,
                         const struct dc_log_option *option, const char *value);
/* Call this after the last option. */
void dc_log_options_finish(struct dc_log_options *options);
void dc_log_options_free(struct dc_log_options *options);

/* What -j gives, or else all that this process may use. */
size_t dc_log_options_cores(const struct dc_log_options *options);
/* The job lacks its plugins, its reader, its names and its merged files. */
struct dc_job dc_log_options_job(const struct dc_log_options *options);
/* Checks the settings against the job's plugins, and finds the reader of --format among them. */
bool dc_log_options_fit_plugins(const struct dc_log_options *options, struct dc_error *error,
                                struct dc_job *job);
/* Reads the file of --names, if there is one. */
bool dc_log_options_load_names(const struct dc_log_options *options, struct dc_error *error,
                               struct dc_names *names);

/* Returns what follows the number, or NULL if there is none in least..most. */
const char *dc_read_number(const char *text, uint64_t *number, uint64_t least, uint64_t most);

#endif
