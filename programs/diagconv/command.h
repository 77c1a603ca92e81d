/* The commands of the diagconv program, and the call that each is given. */
#ifndef DC_COMMAND_H
#define DC_COMMAND_H

#include "batch/batch.h"
#include "input_path.h"
#include "log_options.h"
#include "running.h"
#include "staging.h"

struct dc_call {
    const struct dc_subcommand *command; /* NULL only with --help or --version */
    char **operands;
    size_t operand_count;

    struct dc_log_options options;
    bool wants_help, wants_version, wants_json, is_forced, is_quiet;
    bool wants_csv, wants_schema, follows, merges_folders;
    struct dc_shard shard;
    const char *output_folder;
    const char *exporter_list; /* NULL if --to is not given */
    enum dc_axis axis;
    bool has_axis; /* --axis was given */
    const char *page_path, *rules_path, *junit_path, *markdown_path;
    double fail_above_percent; /* infinite if it is not given */

    struct dc_runner *runner; /* for its jobs */
};

/* Options come in groups, and a command takes whole groups. */
enum dc_option_group {
    DC_GENERAL = 1,
    DC_READING = 2,
    DC_WRITING = 4,
    DC_PRINTING = 8,
    DC_COMPARING = 16,
    DC_JUDGING = 32,
    DC_QUERYING = 64,
    DC_MERGING = 128,
    DC_PARALLEL = 256,
    DC_FOLLOWING = 512,
};

struct dc_subcommand {
    const char *name;
    const char *operands, *purpose, *examples; /* for --help */
    size_t fewest_operands, most_operands;
    unsigned option_groups;
    size_t leading_operands; /* in front of its inputs, whose limit --merge lifts */
    bool may_end_in_table;
    enum dc_exit (*run)(const struct dc_call *, const struct dc_job *);
};

/* The name of the table that follows the inputs, or NULL. */
const char *dc_table_operand(const struct dc_call *call);

extern const struct dc_subcommand dc_convert_command, dc_index_command, dc_info_command,
    dc_summary_command, dc_table_command, dc_query_command, dc_compare_command, dc_trend_command,
    dc_plugins_command;
/* Ended by NULL. */
extern const struct dc_subcommand *const dc_commands[];

#endif
