#include "utc_text.h"

#include <string.h>

/* Its failure sticks. */
struct cursor {
    const char *next, *end;
    bool has_failed;
};

static bool skip(struct cursor *cursor, const char *one_of)
{
    bool is_there = cursor->next < cursor->end && *cursor->next && strchr(one_of, *cursor->next);
    cursor->next += is_there;
    return is_there;
}

static bool skip_digit(struct cursor *cursor)
{
    return skip(cursor, "0123456789");
}

/* One of two digits will do, as in 9:30. */
static int64_t read_digits(struct cursor *cursor, int count, int least, int most)
{
    int64_t number = 0;
    int may_lack = count == 2;
    for (; count && skip_digit(cursor); count--)
        number = number * 10 + (cursor->next[-1] - '0');
    cursor->has_failed |= count > may_lack || number < least || number > most;
    return number;
}

static int64_t read_days_since_1970(struct cursor *cursor)
{
    enum { DAYS_FROM_YEAR_0_TO_1970 = 719468 };
    int64_t year = read_digits(cursor, 4, 1, 9999);
    cursor->has_failed |= !skip(cursor, "-/");
    int64_t month = read_digits(cursor, 2, 1, 12);
    cursor->has_failed |= !skip(cursor, "-/");
    int64_t day = read_digits(cursor, 2, 1, 31);
    /* Years are counted from March, so that a leap day is the last. Five months have 153 days. */
    year -= month < 3;
    int64_t day_of_year = (153 * ((month + 9) % 12) + 2) / 5 + day - 1;
    return 365 * year + year / 4 - year / 100 + year / 400 + day_of_year - DAYS_FROM_YEAR_0_TO_1970;
}

bool dc_read_utc(const char *text, size_t length, int64_t *microseconds)
{
    struct cursor cursor = {text, text + length};
    int64_t seconds = 86400 * read_days_since_1970(&cursor);
    int64_t fraction = 0;
    if (skip(&cursor, "Tt "))
        seconds += 3600 * read_digits(&cursor, 2, 0, 24);
    if (skip(&cursor, ":"))
        seconds += 60 * read_digits(&cursor, 2, 0, 59);
    if (skip(&cursor, ":"))
        seconds += read_digits(&cursor, 2, 0, 59);
    bool has_fraction = skip(&cursor, ".,");
    for (int64_t place = 100000; has_fraction && skip_digit(&cursor); place /= 10)
        fraction += place * (cursor.next[-1] - '0');
    skip(&cursor, " ");
    if (skip(&cursor, "Uu")) {
        cursor.has_failed |= !skip(&cursor, "Tt") || !skip(&cursor, "Cc");
    } else if (!skip(&cursor, "Zz") && skip(&cursor, "+-")) {
        int64_t sign = cursor.next[-1] == '+' ? 1 : -1;
        seconds -= sign * 3600 * read_digits(&cursor, 2, 0, 14);
        if (skip(&cursor, ":") || cursor.next < cursor.end)
            seconds -= sign * 60 * read_digits(&cursor, 2, 0, 59);
    }
    *microseconds = seconds * 1000000 + fraction;
    return !cursor.has_failed && cursor.next == cursor.end;
}

bool dc_is_our_utc(const char *text, size_t length)
{
    return length == strlen("2025-03-04T12:00:00.000000Z") && text[10] == 'T' && text[19] == '.' &&
           text[26] == 'Z';
}

/* Unless both are times, they compare as plain text. */
static int compare(void *saw_no_time, int first_length, const void *first, int second_length,
                   const void *second)
{
    size_t lengths[] = {(size_t)first_length, (size_t)second_length};
    int64_t times[2];
    int our_count = dc_is_our_utc(first, lengths[0]) + dc_is_our_utc(second, lengths[1]);
    if (our_count < 2 && dc_read_utc(first, lengths[0], &times[0]) &&
        dc_read_utc(second, lengths[1], &times[1]))
        return (times[0] > times[1]) - (times[0] < times[1]);
    *(bool *)saw_no_time |= our_count == 1 && first_length && second_length;
    int order = memcmp(first, second, lengths[first_length > second_length]);
    return order ? order : first_length - second_length;
}

int dc_add_utc_collation(sqlite3 *handle, bool *saw_no_time)
{
    return sqlite3_create_collation(handle, DC_UTC_COLLATION, SQLITE_UTF8, saw_no_time, compare);
}
