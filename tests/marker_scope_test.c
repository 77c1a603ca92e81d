/* Programs that mark by name. scripts/test-package also runs programs/scopes/check, against the
 * installed files and under ASan and TSan. */
#include "program.h"

#include <unistd.h>

#define HABITS "'" TEST_FOLDER "/scope_habits'"
#define LOGGED "DIAGCONV_MARKERS=run.dlf " HABITS
#define HEADERS "-I '" SOURCE_FOLDER "/marker/include' "
#define LIBRARIES PROGRAM_FOLDER "/../lib"
#define SANITIZERS (IS_SANITIZED ? "-fsanitize=address,undefined" : "")
#define SHARED_LIBRARY "-L '" LIBRARIES "' -Wl,-rpath,'" LIBRARIES "' -ldiagconv_marker -pthread "

static const char *answer(const char *file, const char *query)
{
    return output_of("diagconv query --strict --csv \"%s\" %s | tail -n +2 | xargs -r -d '\n'",
                     query, file);
}

/* Each start of scope_habits has three steps, of which two are even. */
static const char *counts_in(const char *file)
{
    return answer(file, "SELECT event, count FROM span_summary ORDER BY 1");
}

static const char *thread_names_in(const char *file)
{
    return answer(file, "SELECT DISTINCT ifnull(thread_name, 'none') FROM spans ORDER BY 1");
}

TEST(libraries_threads_and_exceptions_of_a_cpp_program_give_every_span)
{
    output_of("'%s/tests/programs/scopes/check' %s " HEADERS SHARED_LIBRARY, SOURCE_FOLDER,
              SANITIZERS);
}

TEST(program_that_marks_only_in_a_library_that_it_unloads_has_one_run)
{
    write_text("effect.c", "#include <diagconv/marker_scope.h>\n"
                           "void effect(void) { DCM_FUNCTION(); }\n");
    write_text("host.c", "#include <dlfcn.h>\n"
                         "int main(void) { for (int round = 0; round < 3; round++) {\n"
                         "    void *library = dlopen(\"./effect.so\", RTLD_NOW);\n"
                         "    ((void (*)(void))dlsym(library, \"effect\"))();\n"
                         "    dlclose(library); } }\n");
    output_of("cc -shared -fPIC effect.c -o effect.so " HEADERS SHARED_LIBRARY
              "&& cc %s host.c -ldl && DIAGCONV_MARKERS=run.dlf ./a.out",
              SANITIZERS);
    assert_string_equal(answer("run.dlf", "SELECT count(*), count(DISTINCT run) FROM spans"),
                        "3,1\n");
}

TEST(static_archive_logs_a_program_that_has_only_scopes_with_their_places)
{
    write_text("app.c", "#include <diagconv/marker_scope.h>\n"
                        "int main(void) {\n"
                        "    DCM_SCOPE(\"all\"); }\n");
    output_of("cc %s app.c " HEADERS "'%s/libdiagconv_marker.a' -pthread && "
              "DIAGCONV_MARKERS=run.dlf ./a.out",
              SANITIZERS, LIBRARIES);
    assert_string_equal(answer("run.dlf", "SELECT event, file, line FROM span_summary"),
                        "all,app.c,3\n");
}

TEST(name_of_255_bytes_is_whole_and_a_longer_one_does_not_compile)
{
    write_text("app.c", "#include <diagconv/marker_scope.h>\n"
                        "int main(void) { DCM_SCOPE(SPAN); DCM_INSTANT(VALUE, 1); }\n");
    static const char *const compilers[] = {"cc -std=c99", "c++ -x c++", "c++ -x c++ -std=c++98"};
    static const char build[] =
        "%s %s -DSPAN='\"%0*d\"' -DVALUE='\"%0*d\"' app.c " HEADERS SHARED_LIBRARY;
    for (size_t index = 0; index < DC_COUNT(compilers); index++) {
        assert_true(run(build, compilers[index], SANITIZERS, 256, 0, 255, 0).status);
        assert_true(run(build, compilers[index], SANITIZERS, 255, 0, 256, 0).status);
        output_of(build, compilers[index], SANITIZERS, 255, 0, 255, 0);
        output_of("DIAGCONV_MARKERS=run.dlf ./a.out");
        assert_string_equal(answer("run.dlf", "SELECT length(event) FROM spans"), "255\n");
    }
}

TEST(allocator_that_the_library_calls_may_be_marked)
{
    write_text("app.c", "#include <diagconv/marker_scope.h>\n"
                        "void *__real_calloc(size_t, size_t);\n"
                        "void *__wrap_calloc(size_t count, size_t size) {\n"
                        "    DCM_SCOPE(\"calloc\"); return __real_calloc(count, size); }\n"
                        "int main(void) { DCM_FUNCTION(); }\n");
    output_of("cc %s app.c -Wl,--wrap=calloc " HEADERS "'%s/libdiagconv_marker.a' -pthread && "
              "DIAGCONV_MARKERS=run.dlf ./a.out",
              SANITIZERS, LIBRARIES);
    assert_string_equal(answer("run.dlf", "SELECT event FROM spans WHERE status = 'ok'"), "main\n");
}

TEST(lambdas_and_local_classes_are_named_after_the_function_around_them)
{
    write_text("app.cpp", "#include <diagconv/marker_scope.h>\n"
                          "struct Codec { void run() const {\n"
                          "    struct Step { void run() { DCM_FUNCTION(); } };\n"
                          "    [] { DCM_FUNCTION(); Step().run(); }(); } };\n"
                          "template <class Work> void call(Work work) { DCM_FUNCTION(); work(); }\n"
                          "int main() { call([] { DCM_FUNCTION(); Codec().run(); }); }\n");
    output_of("c++ %s app.cpp " HEADERS SHARED_LIBRARY "&& DIAGCONV_MARKERS=run.dlf ./a.out",
              SANITIZERS);
    assert_string_equal(counts_in("run.dlf"),
                        "Codec::run::Step::run,1 Codec::run::operator(),1 call,1 "
                        "main::operator(),1\n");
}

TEST(without_the_variable_nothing_is_written)
{
    assert_string_equal(output_of(HABITS " && DIAGCONV_MARKERS= " HABITS " && ls"), "");
}

TEST(variable_replaces_its_file_unless_it_starts_with_a_plus)
{
    output_of(LOGGED " && " LOGGED);
    assert_string_equal(counts_in("run.dlf"), "even,2 step,3\n");
    output_of("DIAGCONV_MARKERS=+run.dlf " HABITS);
    assert_string_equal(counts_in("run.dlf"), "even,4 step,6\n");
}

TEST(file_that_cannot_be_written_is_reported_and_the_program_runs)
{
    struct run result = run("DIAGCONV_MARKERS=absent/run.dlf " HABITS);
    assert_int_equal(result.status, 0);
    assert_contains(result.err, "cannot write absent/run.dlf: No such file");
    assert_contains(output_of("{ ulimit -f 0; " LOGGED "; } 2>&1 | cat"), "File too large");
}

TEST(child_never_empties_its_parents_log)
{
    static const char *const children[] = {
        "cd / && " HABITS,
        LOGGED, /* which does not inherit the variable */
        "(while kill -0 \\$PPID 2>/dev/null; do sleep 0.01; done; " HABITS ") &",
    };
    for (size_t index = 0; index < DC_COUNT(children); index++) {
        output_of(LOGGED " run \"%s\" | cat", children[index]);
        assert_string_equal(counts_in("run.dlf"), "even,4 step,6\n");
    }
}

TEST(daemon_keeps_the_spans_of_all_threads_and_logs_on)
{
    output_of(LOGGED " become-daemon | cat");
    assert_string_equal(counts_in("run.dlf"), "even,3 step,5\n");
}

TEST(process_that_ends_with_markers_in_a_buffer_leaves_damage)
{
    static const char *const habits[] = {"fork and-mark", "end-parent", "exec",
                                         "run 'kill -9 $PPID'"};
    for (size_t index = 0; index < DC_COUNT(habits); index++) {
        output_of("{ " LOGGED " %s; true; } 2>&1 | cat", habits[index]);
        assert_contains(output_of("diagconv info run.dlf"), "unclosed_marker_run: 1,");
        assert_int_equal(run("diagconv table --strict run.dlf spans").status, 1);
    }
    output_of("cat run.dlf | diagconv table --follow --strict - markers");
    output_of(LOGGED " fork");
    assert_string_equal(counts_in("run.dlf"), "even,2 step,3\n");
}

TEST(window_of_a_closed_log_is_not_unclosed)
{
    output_of(LOGGED " run 'sleep 0.3'");
    assert_string_equal(answer("run.dlf", "SELECT count - decoded FROM packet_summary"), "0\n");
    output_of("diagconv table --strict --window 0:0.001 run.dlf spans");
    output_of("diagconv convert --to dlf --window 0:0.2 run.dlf -o out");
    output_of("diagconv table --strict out/run.dlf/packets.dlf spans");
}

TEST(threads_have_the_kernels_names_unless_the_program_logs_others)
{
    output_of(LOGGED " leave-thread-running && " HABITS " open");
    assert_string_equal(thread_names_in("run.dlf"), "named later none\n");
    assert_string_equal(thread_names_in("own.dlf"), "own name\n");
}

TEST(call_to_open_starts_the_log_unless_the_variable_has)
{
    output_of(LOGGED " open && test ! -e own.dlf && " HABITS " open");
    assert_string_equal(counts_in("run.dlf"), "even,3 open,1 step,4\n");
    assert_string_equal(counts_in("own.dlf"), "even,1 step,1\n");
}

TEST(privileged_program_ignores_the_variable)
{
    /* The copy of `id` shows whether this folder lets a program change its group. */
    if (geteuid() || run("cp \"$(command -v id)\" " HABITS " . && chgrp 1 * && chmod g+s * && "
                         "test $(./id -g) = 1")
                         .status)
        skip();
    output_of("DIAGCONV_MARKERS=run.dlf ./scope_habits && test ! -e run.dlf");
}

RUN_TESTS(CASE(libraries_threads_and_exceptions_of_a_cpp_program_give_every_span),
          CASE(program_that_marks_only_in_a_library_that_it_unloads_has_one_run),
          CASE(static_archive_logs_a_program_that_has_only_scopes_with_their_places),
          CASE(name_of_255_bytes_is_whole_and_a_longer_one_does_not_compile),
          CASE(allocator_that_the_library_calls_may_be_marked),
          CASE(lambdas_and_local_classes_are_named_after_the_function_around_them),
          CASE(without_the_variable_nothing_is_written),
          CASE(variable_replaces_its_file_unless_it_starts_with_a_plus),
          CASE(file_that_cannot_be_written_is_reported_and_the_program_runs),
          CASE(child_never_empties_its_parents_log),
          CASE(daemon_keeps_the_spans_of_all_threads_and_logs_on),
          CASE(process_that_ends_with_markers_in_a_buffer_leaves_damage),
          CASE(window_of_a_closed_log_is_not_unclosed),
          CASE(threads_have_the_kernels_names_unless_the_program_logs_others),
          CASE(call_to_open_starts_the_log_unless_the_variable_has),
          CASE(privileged_program_ignores_the_variable))
