#include "program.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>

struct run run(const char *format, ...)
{
    char command[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(command, sizeof command, format, arguments);
    va_end(arguments);
    /* tests/windows/shared_tests.py names a script that puts the tools for Windows in place. */
    const char *tools = getenv("DIAGCONV_TESTED_TOOLS");
    const char *start =
        tools ? text_of(". '%s'", tools) : "PATH='" PROGRAM_FOLDER "':$PATH PLUGIN_CC=cc SO=so";
    int status = system(text_of("%s; { %s\n} </dev/null >.stdout 2>.stderr", start, command));
    struct run result = {WEXITSTATUS(status), read_text(".stdout"), read_text(".stderr")};
    assert_true(WIFEXITED(status));
    assert_lacks(result.err, "Sanitizer");
    assert_lacks(result.err, "runtime error");
    return result;
}

const char *succeeded(struct run result)
{
    if (result.status)
        give_up("exit status %d: %s", result.status, result.err);
    return result.out;
}

void assert_refused(struct run result, int status, const char *cause)
{
    assert_contains(result.err, cause);
    assert_int_equal(count_of(result.err, "\n"), 1);
    assert_int_equal(result.status, status);
}

void build_plugin(const char *source, const char *options)
{
    output_of("mkdir -p mine && $PLUGIN_CC -shared -fPIC -I '%s/core/include' '%s/%s' "
              "-o mine/plugin.$SO %s",
              SOURCE_FOLDER, SOURCE_FOLDER, source, options);
}

void build_faulty(const char *fault)
{
    build_plugin("tests/plugins/faulty.c", text_of("-DFAULT=%s", fault));
}

const char *outputs_in(const char *folder)
{
    return output_of("LC_ALL=C ls -A -I .diagconv -I 'index.*' -I span_summary.csv '%s' | "
                     "paste -s -d ' ' | tr -d '\\n'",
                     folder);
}

const char *index_of(const char *columns)
{
    return rows_of(read_csv("out/index.csv"), columns);
}

struct sheet table_of(struct bytes log, const char *arguments)
{
    return parse_csv(output_of("diagconv table %s %s", write_file("log", log), arguments));
}

const char *problems_of(struct bytes log)
{
    json_t *info =
        json_loads(output_of("diagconv info --json %s", write_file("log", log)), 0, NULL);
    json_t *problems = json_object_get(info, "problems");
    assert_true(json_is_array(problems));
    const char *text = "";
    for (size_t index = 0; index < json_array_size(problems); index++) {
        const char *kind = NULL;
        int count = 0;
        int offset = 0;
        int bytes = 0;
        assert_false(json_unpack(json_array_get(problems, index), "{ss si si si}", "kind", &kind,
                                 "count", &count, "offset", &offset, "bytes", &bytes));
        text = text_of("%s%s%s:%d@%d+%d", text, index ? " " : "", kind, count, offset, bytes);
    }
    json_decref(info);
    return text;
}
