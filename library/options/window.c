#include "window.h"

#include <math.h>
#include <stdlib.h>

/* Just short of where nanoseconds overflow; further out, an end is as good as open. */
#define MOST_SECONDS 9e9L

/* Reads the number that `stop` follows. With nothing before `stop`, the end stays open. */
static bool parse_end(int64_t *nanoseconds, const char *text, char stop)
{
    if (*text == stop)
        return true;
    char *rest = NULL;
    long double seconds = strtold(text, &rest); /* a double would lose nanoseconds in a long log */
    if (rest == text || *rest != stop || isnan(seconds))
        return false;
    *nanoseconds = llroundl(fminl(fmaxl(seconds, -MOST_SECONDS), MOST_SECONDS) * 1e9L);
    return true;
}

bool dc_parse_window(struct dc_interval *nanoseconds, struct dc_error *error, const char *text)
{
    const char *colon = strchr(text, ':');
    *nanoseconds = DC_ALL_TIME;
    if (!colon || !parse_end(&nanoseconds->first, text, ':') ||
        !parse_end(&nanoseconds->last, colon + 1, '\0'))
        return dc_fail(error, "--window takes START:END in seconds, such as 1.5:2, not \"%s\"",
                       text);
    if (nanoseconds->first > nanoseconds->last)
        return dc_fail(error, "--window %s ends before it starts", text);
    return true;
}

bool dc_parse_offset(struct dc_offset *offset, struct dc_error *error, const char *text)
{
    const int64_t most_ns = 1000000000 * 1000000000LL;
    const char *equals = strrchr(text, '=');
    if (!equals || equals == text || !equals[1] ||
        !parse_end(&offset->start_ns, equals + 1, '\0') || llabs(offset->start_ns) > most_ns)
        return dc_fail(error, "--offset takes INPUT=SECONDS, such as modem.qmdl=2.5, not \"%s\"",
                       text);
    offset->input = dc_format(error, "%.*s", (int)(equals - text), text);
    return offset->input != NULL;
}
