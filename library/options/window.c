#include "window.h"

#include "habits.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <time.h>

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

/* Reads `count` digits, after an optional one of `separators`. A failure leaves `*text` NULL. */
static int read_field(const char **text, const char *separators, int count)
{
    int number = 0;
    if (*text && **text && strchr(separators, **text))
        ++*text;
    for (; *text && count; count--) {
        number = number * 10 + (**text - '0');
        *text = isdigit((unsigned char)**text) ? *text + 1 : NULL;
    }
    return number;
}

/* Reads Z, or an offset such as +01:00, and returns how many minutes that is ahead of UTC. */
static int read_zone(const char **text)
{
    const char sign = **text;
    *text = sign && strchr("Zz+-", sign) ? *text + 1 : NULL;
    if (sign != '+' && sign != '-')
        return 0;
    int hours = read_field(text, "", 2);
    int minutes = *text && **text && **text != '/' ? read_field(text, ":", 2) : 0;
    if (hours > 23 || minutes > 59)
        *text = NULL;
    return (hours * 60 + minutes) * (sign == '-' ? -1 : 1);
}

/* The same as parse_end, for a time such as 2025-03-04T12:00:00.5Z. */
static bool parse_dated_end(int64_t *nanoseconds, const char *text, char stop)
{
    if (*text == stop)
        return true;
    struct tm given = {.tm_year = read_field(&text, "", 4) - 1900};
    given.tm_mon = read_field(&text, "-", 2) - 1;
    given.tm_mday = read_field(&text, "-", 2);
    given.tm_hour = read_field(&text, "Tt ", 2);
    given.tm_min = read_field(&text, ":", 2);
    if (text && (*text == ':' || isdigit((unsigned char)*text)))
        given.tm_sec = read_field(&text, ":", 2);
    int64_t fraction_ns = 0;
    if (text && (*text == '.' || *text == ',')) {
        for (int64_t unit_ns = 100000000; isdigit((unsigned char)*++text); unit_ns /= 10)
            fraction_ns += (*text - '0') * unit_ns;
    }
    const int zone_minutes = text ? read_zone(&text) : 0;
    struct tm real = given; /* timegm makes 30 February a day in March */
    const int64_t seconds = timegm(&real) - zone_minutes * 60LL;
    if (!text || *text != stop || real.tm_mon != given.tm_mon || real.tm_mday != given.tm_mday ||
        real.tm_min != given.tm_min || seconds < 0 || seconds > (int64_t)MOST_SECONDS)
        return false;
    *nanoseconds = seconds * 1000000000 + fraction_ns;
    return true;
}

bool dc_parse_window(struct dc_interval *nanoseconds, bool *is_dated, struct dc_error *error,
                     const char *text)
{
    const char separator = strchr(text, '/') ? '/' : ':';
    const char *middle = strchr(text, separator);
    bool (*parse)(int64_t *, const char *, char) = separator == '/' ? parse_dated_end : parse_end;
    *nanoseconds = DC_ALL_TIME;
    if (!middle || !parse(&nanoseconds->first, text, separator) ||
        !parse(&nanoseconds->last, middle + 1, '\0'))
        return dc_fail(error,
                       "--window takes START:END in seconds, such as 1.5:2, or two times with date "
                       "and zone, such as 2025-03-04T12:00:00Z/2025-03-04T12:00:30Z, not \"%s\"",
                       text);
    if (nanoseconds->first > nanoseconds->last)
        return dc_fail(error, "--window %s ends before it starts", text);
    *is_dated = separator == '/' && !dc_is_all_time(*nanoseconds);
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
    offset->input =
        dc_copy_text(error, dc_typed_path(dc_path("%.*s", (int)(equals - text), text).text));
    return offset->input != NULL;
}
