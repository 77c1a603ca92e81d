/* What every test includes: cmocka, and memory and files that last until the test ends. */
#ifndef TESTING_H
#define TESTING_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <diagconv/plugin.h>

/* Each test runs in an empty working folder of its own. */
#define TEST(name) static void name(__attribute__((unused)) void **state)
#define CASE(name) cmocka_unit_test_setup_teardown(name, enter_scratch_folder, leave_scratch_folder)
#define RUN_TESTS(...)                                                                             \
    int main(void)                                                                                 \
    {                                                                                              \
        struct CMUnitTest tests[] = {__VA_ARGS__};                                                 \
        leave_out_cases(tests, DC_COUNT(tests));                                                   \
        return cmocka_run_group_tests(tests, NULL, NULL) != 0;                                     \
    }

#ifdef DC_SANITIZED
#define IS_SANITIZED true
#else
#define IS_SANITIZED false
#endif

#define FIXTURE(name) SOURCE_FOLDER "/fixtures/" name

/* Has those skipped that DIAGCONV_LEFT_OUT names, with spaces between. See tests/windows. */
void leave_out_cases(struct CMUnitTest *tests, size_t count);
int enter_scratch_folder(void **state);
int leave_scratch_folder(void **state);

/* Fails the test, in a way that analysers know does not return. */
__attribute__((noreturn, format(printf, 1, 2))) void give_up(const char *format, ...);

/* Zeroed, and freed when the test ends. */
void *scratch(size_t size);
__attribute__((format(printf, 1, 2))) char *text_of(const char *format, ...);

void assert_contains(const char *text, const char *part);
void assert_lacks(const char *text, const char *part);
size_t count_of(const char *text, const char *part);

/* A seeded sequence: the same on every machine. */
uint32_t random_below(uint64_t *seed, size_t bound);

/* The path of a reference capture. Skips the test where they are not at hand. */
const char *capture(const char *name);

#endif
