#include "testing.h"

#include "folder.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

struct block {
    struct block *next;
    max_align_t bytes[];
};

static struct block *blocks;

void give_up(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vprint_error(format, arguments);
    va_end(arguments);
    print_error("\n");
    fail();
    abort();
}

void *scratch(size_t size)
{
    struct block *block = calloc(1, sizeof *block + size);
    if (!block)
        give_up("out of memory");
    block->next = blocks;
    blocks = block;
    return block->bytes;
}

char *text_of(const char *format, ...)
{
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0)
        give_up("out of memory");
    char *copy = memcpy(scratch((size_t)length + 1), text, (size_t)length);
    free(text);
    return copy;
}

TEST(left_out)
{
    skip();
}

void leave_out_cases(struct CMUnitTest *tests, size_t count)
{
    const char *names = getenv("DIAGCONV_LEFT_OUT");
    for (size_t index = 0; names && index < count; index++) {
        if (strstr(text_of(" %s ", names), text_of(" %s ", tests[index].name)))
            tests[index].test_func = left_out;
    }
}

int enter_scratch_folder(void **state)
{
    char *folder = text_of("%s/scratch-XXXXXX", TEST_FOLDER);
    *state = folder;
    /* The plugins of whoever runs the tests must not take part. */
    return !dc_make_private_folder(folder) || chdir(folder) || setenv("HOME", folder, 1) ||
           unsetenv("XDG_DATA_HOME") || unsetenv("DIAGCONV_PLUGIN_PATH") ||
           unsetenv("DIAGCONV_LAYOUT_PATH");
}

int leave_scratch_folder(void **state)
{
    int failed = chdir("/");
    dc_remove_tree(*state);
    /* On Windows, the empty folder stays while an idle worker of libdiagconv stands in it. */
    struct dc_listing left;
    dc_list_whole_folder(&left, *state);
    failed |= left.count != 0;
    dc_listing_free(&left);
    while (blocks) {
        struct block *next = blocks->next;
        free(blocks);
        blocks = next;
    }
    return failed;
}

void assert_contains(const char *text, const char *part)
{
    if (!strstr(text, part))
        give_up("\"%s\" is not in \"%.600s\"", part, text);
}

void assert_lacks(const char *text, const char *part)
{
    if (strstr(text, part))
        give_up("\"%s\" is in \"%.600s\"", part, text);
}

size_t count_of(const char *text, const char *part)
{
    size_t count = 0;
    for (size_t length = strlen(part); *text; text++)
        count += *text == *part && strncmp(text, part, length) == 0;
    return count;
}

uint32_t random_below(uint64_t *seed, size_t bound)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((*seed >> 32) * bound >> 32);
}

const char *capture(const char *name)
{
    bool has_captures = access(CAPTURES_FOLDER, R_OK) == 0;
    if (!has_captures && getenv("DIAGCONV_NEEDS_CAPTURES"))
        give_up("the captures are not in %s", CAPTURES_FOLDER);
    if (!has_captures)
        skip();
    return text_of("%s/%s", CAPTURES_FOLDER, name);
}
