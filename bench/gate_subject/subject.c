/* A host program for the gate to judge: subject LOG EVENT even|partial. Its ten events do real work
 * on memory. The given one, if it is not 0, does a fifth more of it in every span, or three times
 * as much in every fifth span. */
#include <diagconv/marker_posix.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EVENTS = 10, FRAMES = 150, STEPS = 2500, WORDS = 1 << 14 };

static uint32_t table[WORDS];

static uint32_t churn(uint32_t state, uint32_t steps)
{
    for (; steps; steps--) {
        state = state * 1664525 + 1013904223 + table[state >> 18];
        table[steps % WORDS] = state;
    }
    return state;
}

int main(int count, char **arguments)
{
    if (count != 4 || !dcm_posix_open_file(arguments[1], NULL))
        return 1;
    unsigned long slowed = strtoul(arguments[2], NULL, 10);
    bool is_even = strcmp(arguments[3], "even") == 0;
    struct dcm_thread *thread = dcm_posix_thread();
    uint32_t state = 1;
    for (int frame = 0; frame < FRAMES; frame++) {
        uint32_t partial_fifths = frame % 5 ? 5 : 15;
        uint32_t slowed_fifths = is_even ? 6 : partial_fifths;
        for (uint32_t event = 1; event <= EVENTS; event++) {
            dcm_start(thread, event);
            state = churn(state, STEPS * (event + 2) * (event == slowed ? slowed_fifths : 5) / 10);
            dcm_end(thread, event);
        }
    }
    printf("%u\n", state); /* so that the work cannot be left out */
    return !dcm_posix_close();
}
