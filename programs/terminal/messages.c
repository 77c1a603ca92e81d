#include "messages.h"

#include "console.h"
#include "number.h"
#include "path.h"
#include "stop_signal.h"
#include "text.h"

#include <errno.h>
#include <inttypes.h>
#include <jansson.h>
#include <stdarg.h>
#include <stdlib.h>

#define PROGRAM program_invocation_short_name

enum { MAX_LINE_BYTES = 8192 };

void dc_print_line(FILE *stream, const char *format, ...)
{
    char raw[MAX_LINE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(raw, sizeof raw, format, arguments);
    va_end(arguments);
    for (char *line_feed = strchr(raw, '\n'); line_feed; line_feed = strchr(line_feed, '\n'))
        *line_feed = ' ';
    char line[MAX_LINE_BYTES * DC_ESCAPE_GROWTH + 2];
    size_t length = dc_text_escape(line, raw, strlen(raw));
    memcpy(line + length, "\n", 2);
    fputs(line, stream);
}

static const char *shown(const char *input)
{
    return strcmp(input, "-") == 0 ? "standard input" : input;
}

void dc_tell(const char *input, const char *news)
{
    dc_print_line(stderr, "%s: %s: %s", PROGRAM, shown(input), news);
    fflush(stderr); /* Windows buffers it in a file or a pipe, and a followed log has no end */
}

enum dc_exit dc_tell_failure(const char *input, const struct dc_error *error)
{
    if (!error->is_closed_pipe)
        dc_tell(input, error->cause);
    return DC_EXIT_FAILED;
}

enum dc_exit dc_tell_strictness(const char *input)
{
    dc_tell(input, "it is damaged, and --strict is set");
    return DC_EXIT_FAILED;
}

static void print_tally(FILE *stream, const char *prefix, const struct dc_tally *tally)
{
    char bytes[2 * DC_NUMBER_BYTES] = "";
    if (tally->bytes)
        snprintf(bytes, sizeof bytes, ", %" PRIu64 " byte%s", tally->bytes,
                 DC_PLURAL(tally->bytes));
    char offsets[DC_KEPT_OFFSETS * DC_NUMBER_BYTES];
    char *end = offsets;
    for (size_t index = 0; index < tally->offset_count; index++)
        end = dc_put_uint(stpcpy(end, index ? ", " : ""), tally->offsets[index]);
    *end = '\0';
    dc_print_line(stream, "%s%s: %" PRIu64 "%s, %sat offset%s %s (%s)", prefix, tally->kind,
                  tally->count, bytes, tally->offset_count == DC_KEPT_OFFSETS ? "first " : "",
                  DC_PLURAL(tally->offset_count), offsets, tally->meaning);
}

static size_t print_problems(FILE *stream, const char *prefix, const struct dc_problems *problems,
                             bool harmless)
{
    size_t printed = 0;
    for (size_t index = 0; index < problems->count; index++) {
        if (problems->tallies[index].harmless == harmless) {
            print_tally(stream, prefix, &problems->tallies[index]);
            printed++;
        }
    }
    return printed;
}

size_t dc_print_problems_of(FILE *stream, const char *prefix, const struct dc_model *model,
                            bool harmless)
{
    if (!model->logs)
        return print_problems(stream, prefix, &model->problems, harmless);
    size_t printed = 0;
    for (const struct dc_merged_log *log = model->logs; log < model->logs + model->log_count;
         log++) {
        struct dc_path start = dc_path("%s%s%s: ", prefix, shown(log->name),
                                       log->part_count > 1 ? " and its further parts" : "");
        if (log->failure && !harmless)
            dc_print_line(stream, "%sleft out: %s", start.text, log->failure);
        printed += log->failure && !harmless;
        printed += print_problems(stream, start.text, &log->problems, harmless);
    }
    for (size_t index = 0; index < model->problems.count; index++) {
        const struct dc_tally *tally = &model->problems.tallies[index];
        if (tally->harmless != harmless || dc_is_problem_of_a_log(model, tally->kind))
            continue;
        dc_print_line(stream, "%s%s: %" PRIu64 " (%s)", prefix, tally->kind, tally->count,
                      tally->meaning);
        printed++;
    }
    return printed;
}

enum dc_exit dc_status_of_damage(const struct dc_model *model, bool is_strict)
{
    if (dc_model_lacks_a_log(model))
        return DC_EXIT_FAILED;
    bool fails = is_strict && dc_problems_hold_damage(&model->problems);
    return fails ? dc_tell_strictness(model->input) : DC_EXIT_DONE;
}

enum dc_exit dc_conclude(const struct dc_model *model, bool is_strict)
{
    if (model->error.failed)
        return dc_tell_failure(model->input, &model->error);
    struct dc_error error = {0};
    char *prefix = dc_format(&error, "%s: %s: ", PROGRAM, shown(model->input));
    dc_print_problems_of(stderr, prefix ? prefix : "", model, false);
    fflush(stderr);
    free(prefix);
    return dc_status_of_damage(model, is_strict);
}

void dc_end_for_lack_of_memory(void)
{
    fprintf(stderr, "%s: out of memory\n", PROGRAM);
    _Exit(DC_EXIT_WRONG_CALL); /* which no command takes for a result */
}

/* Jansson's parser takes a failed allocation for a syntax error, or drops a character. */
static void *allocate_or_end(size_t size)
{
    void *memory = malloc(size);
    if (!memory)
        dc_end_for_lack_of_memory();
    return memory;
}

void dc_prepare_for_failures(void)
{
    dc_survive_failed_writes();
    json_set_alloc_funcs(allocate_or_end, free);
}

enum dc_exit dc_flush_output(enum dc_exit status)
{
    errno = EIO; /* stands if the failure was earlier */
    if (fflush(stdout) == 0 && !ferror(stdout))
        return status;
    if (!dc_standard_output_is_closed_pipe())
        dc_print_line(stderr, "%s: cannot write standard output: %s", PROGRAM, strerror(errno));
    return DC_EXIT_FAILED;
}
