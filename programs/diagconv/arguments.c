#include "arguments.h"

#include "flags.h"
#include "habits.h"

#include <getopt.h>
#include <stdlib.h>

enum { FIRST_FLAG_CODE = 256 };

/* dc_flags as getopt_long wants them. */
struct syntax {
    struct option *options;
    char *letters;
};

static struct syntax syntax_of_flags(struct dc_error *error)
{
    struct syntax syntax = {
        dc_allocate(error, (dc_flag_count + 1) * sizeof *syntax.options),
        dc_allocate(error, 2 * dc_flag_count + 2),
    };
    if (!syntax.options || !syntax.letters)
        return syntax;
    char *letter = syntax.letters;
    *letter++ = ':'; /* a missing value is told apart from an unknown option */
    for (size_t index = 0; index < dc_flag_count; index++) {
        const struct dc_flag *flag = &dc_flags[index];
        syntax.options[index] =
            (struct option){flag->name, flag->value ? required_argument : no_argument, NULL,
                            FIRST_FLAG_CODE + (int)index};
        if (flag->letter)
            *letter++ = flag->letter;
        if (flag->letter && flag->value)
            *letter++ = ':';
    }
    return syntax;
}

static const struct dc_flag *flag_of_code(int code)
{
    for (size_t index = 0; code && index < dc_flag_count; index++) {
        if (code == FIRST_FLAG_CODE + (int)index || code == dc_flags[index].letter)
            return &dc_flags[index];
    }
    return NULL;
}

static void refuse_flag(struct dc_error *error, const char *last_word)
{
    const struct dc_flag *flag = flag_of_code(optopt);
    if (flag && flag->value)
        dc_fail(error, "%s needs its %s", last_word, flag->value);
    else if (flag)
        dc_fail(error, "--%s takes no value", flag->name);
    else if (optopt)
        dc_fail(error, "unknown option -%c", optopt);
    else
        dc_fail(error, "unknown option %s", last_word);
}

static bool takes_a_path(const struct dc_flag *flag)
{
    return flag->value && (strcmp(flag->value, "FILE") == 0 || strcmp(flag->value, "DIR") == 0);
}

/* Returns one bit for each of dc_flags that was given. Moves the other words to the end. */
static uint64_t take_flags(struct dc_call *call, struct dc_error *error, int count,
                           char **arguments)
{
    uint64_t given = 0;
    struct syntax syntax = syntax_of_flags(error);
    /* It reads on after a mistake, as a gate must still learn which results to withdraw. */
    for (bool can_parse = !error->failed; can_parse;) {
        int code = getopt_long(count, arguments, syntax.letters, syntax.options, NULL);
        if (code == -1)
            break;
        const struct dc_flag *flag = flag_of_code(code);
        if (!flag) {
            refuse_flag(error, arguments[optind - 1]);
            continue;
        }
        /* An empty variable in a script leaves an option without its value. */
        if (flag->value && optarg == arguments[optind - 1] && strncmp(optarg, "--", 2) == 0) {
            dc_fail(error, "--%s needs its %s", flag->name, flag->value);
            optind--;
            continue;
        }
        given |= 1ULL << (flag - dc_flags);
        const char *value = takes_a_path(flag) ? dc_typed_path(optarg) : optarg;
        if (flag->is_log_option)
            dc_log_options_take(&call->options, error, dc_log_option(flag->name), value);
        else if (flag->value)
            flag->take(call, error, value);
        else
            *(bool *)((char *)call + flag->switch_offset) = true;
    }
    free(syntax.options);
    free(syntax.letters);
    return given;
}

static const struct dc_subcommand *find_command(const char *name)
{
    const struct dc_subcommand *const *command = dc_commands;
    while (*command && strcmp((*command)->name, name) != 0)
        command++;
    return *command;
}

static bool check_fit(const struct dc_call *call, struct dc_error *error, uint64_t given)
{
    const struct dc_subcommand *command = call->command;
    for (size_t index = 0; index < dc_flag_count; index++) {
        if (given >> index & 1 && !(dc_flags[index].group & command->option_groups))
            return dc_fail(error, "%s does not take --%s", command->name, dc_flags[index].name);
    }
    if (call->options.wants_merge && call->merges_folders)
        return dc_fail(error, "give --merge or --merge-folders, not both");
    if (call->follows && call->options.wants_merge)
        return dc_fail(error, "--follow takes one log, since --merge needs each log whole");
    if (call->options.offset_count && !call->options.wants_merge && !call->merges_folders)
        return dc_fail(error, "--offset needs --merge");
    if (call->operand_count < command->fewest_operands ||
        (call->operand_count > command->most_operands && !call->options.wants_merge))
        return dc_fail(error, "usage: diagconv %s %s", command->name, command->operands);
    return true;
}

bool dc_call_parse(struct dc_call *call, struct dc_error *error, int count, char **arguments)
{
    *call = dc_default_call();
    dc_log_options_open(&call->options, error, (size_t)count);
    uint64_t given = take_flags(call, error, count, arguments);
    dc_log_options_finish(&call->options);

    int word = optind;
    if (word < count && strcmp(arguments[word], "help") == 0) {
        call->wants_help = true;
        word++;
    }
    call->command = word < count ? find_command(arguments[word]) : NULL;
    if (error->failed || call->wants_help || call->wants_version)
        return !error->failed;
    if (word >= count)
        return dc_fail(error, "no command is given; to convert a log: diagconv convert FILE");
    if (!call->command)
        return dc_fail(error, "unknown command \"%s\"", arguments[word]);
    call->operands = arguments + word + 1;
    call->operand_count = (size_t)(count - word - 1);
    dc_expand_typed_paths(&call->operands, &call->operand_count,
                          call->wants_schema ? 0 : call->command->leading_operands);
    return check_fit(call, error, given);
}
