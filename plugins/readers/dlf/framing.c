#include "framing.h"

#include <string.h>

enum {
    POINTS_NEEDED = 2, /* later headers must give this many points to confirm a length */
    MAX_LINKS = 4,     /* the most headers that are followed to collect those points */
    LONG_CHAIN = 5,    /* so many headers of one time in a row are seldom chance */
    MAX_NESTING = 3,   /* how deep to look for a record inside a record inside a record */
};

/* Where a header's length leads, from the weakest evidence to the strongest. */
enum link {
    BROKEN,  /* to nothing that looks like a header */
    LOOSE,   /* to zeros, to a cut record, or close to a likely header or to the end */
    CHAINED, /* through doubtful headers to a likely one */
    DIRECT,  /* to a likely header, or to the end */
};

static bool has_header(const struct framer *framer, size_t at)
{
    return at + DC_LOG_HEADER_BYTES <= framer->length;
}

static struct dc_log_header header_at(const struct framer *framer, size_t at)
{
    return dc_log_header_at(framer->bytes + at);
}

static bool is_padding(const struct framer *framer, size_t at)
{
    static const uint8_t zeros[DC_LOG_HEADER_BYTES];
    return memcmp(framer->bytes + at, zeros, sizeof zeros) == 0;
}

static bool is_well_formed(struct dc_log_header header)
{
    uint64_t first_word = (uint64_t)header.code << 16 | header.length;
    bool is_fill = header.stamp == (first_word << 32 | first_word);
    return header.length >= DC_LOG_HEADER_BYTES && header.code && !is_fill;
}

static bool is_whole_record(const struct framer *framer, size_t at, struct dc_log_header header)
{
    return is_well_formed(header) && at + header.length <= framer->length;
}

/* The points that `later` gives to the header `own`, whose length led to it. They are negative if
 * `later` cannot be a header. */
static int points_for(const struct history *history, struct dc_log_header own,
                      struct dc_log_header later)
{
    bool is_near = are_near(later.stamp, own.stamp) || has_time_of_log(history, later);
    bool is_known = later.code == own.code || knows_code(history, later);
    if (!is_well_formed(later))
        return -1;
    if (is_near && is_network_time(later.stamp))
        return POINTS_NEEDED;
    if (!is_known && !is_usual_code(later.code) && !(is_near && is_possible_code(later.code)))
        return -1;
    return is_near + is_known + knows_shape(history, later);
}

/* True if zeros start at `end`, or if a likely header or the end of the input is a few bytes on. */
static bool is_loosely_linked(const struct framer *framer, size_t end, struct dc_log_header own)
{
    for (size_t at = end; at < end + DC_LOG_HEADER_BYTES; at++) {
        if (!has_header(framer, at))
            return framer->at_end && !has_header(framer, end);
        if (points_for(framer->history, own, header_at(framer, at)) >= POINTS_NEEDED)
            return true;
    }
    return is_padding(framer, end);
}

static enum link link_of(const struct framer *framer, size_t start, struct dc_log_header own)
{
    size_t at = start + own.length;
    int points = 0;
    for (int links = 0; links < MAX_LINKS; links++) {
        if ((framer->at_end || framer->is_paused) && at == framer->length)
            return links ? CHAINED : DIRECT;
        if (!has_header(framer, at))
            break;
        struct dc_log_header later = header_at(framer, at);
        int gained = points_for(framer->history, own, later);
        if (gained < 0)
            break;
        points += gained;
        if (points >= POINTS_NEEDED)
            return links ? CHAINED : DIRECT;
        at += later.length;
    }
    bool ends_in_cut_record = points && framer->at_end && !has_header(framer, at);
    return ends_in_cut_record || is_loosely_linked(framer, start + own.length, own) ? LOOSE
                                                                                    : BROKEN;
}

static bool next_is_near(const struct framer *framer, size_t at, struct dc_log_header own)
{
    size_t next = at + own.length;
    return has_header(framer, next) && are_near(header_at(framer, next).stamp, own.stamp);
}

/* The headers of about the same time that follow one, up to LONG_CHAIN of them. */
struct chain {
    int links;
    size_t end;
};

static struct chain chain_from(const struct framer *framer, size_t start, struct dc_log_header own)
{
    struct chain chain = {0, start + own.length};
    for (; chain.links < LONG_CHAIN && has_header(framer, chain.end); chain.links++) {
        struct dc_log_header later = header_at(framer, chain.end);
        if (!is_well_formed(later) || !is_usual_code(later.code) ||
            !are_near(later.stamp, own.stamp))
            break;
        chain.end += later.length;
    }
    return chain;
}

/* Small numbers in a payload can pass for a few such headers, but not for LONG_CHAIN. */
static bool starts_long_chain(const struct framer *framer, size_t start, struct dc_log_header own)
{
    struct chain chain = chain_from(framer, start, own);
    if (chain.links == LONG_CHAIN)
        return own.stamp != 0;
    return !has_header(framer, chain.end) && (!framer->at_end || chain.end == framer->length);
}

static bool is_familiar(const struct history *history, struct dc_log_header header)
{
    return knows_shape(history, header) && has_time_of_log(history, header);
}

/* True if a record starts at `at`, although no record is known to end there. `weakest` is the
 * weakest link that will do: LOOSE if the bytes would else be skipped, and CHAINED if this record
 * would replace one that it overlaps. */
static bool is_record_start(const struct framer *framer, size_t at, enum link weakest)
{
    const struct history *history = framer->history;
    struct dc_log_header header = header_at(framer, at);
    bool is_known = knows_code(history, header);
    if (!is_whole_record(framer, at, header) ||
        !(is_known || (is_possible_stamp(header.stamp) && is_usual_code(header.code))))
        return false;

    if (is_familiar(history, header))
        return true;
    bool is_dated = is_network_time(header.stamp);
    if (has_time_of_log(history, header) && (is_known || is_dated))
        return link_of(framer, at, header) >= weakest;
    /* The stamp does not fit the log: it is garbage, or time has jumped, or the log starts here. */
    bool is_first = is_dated && !history->has_stamp;
    /* A payload of equal-sized entries can look like a long chain of headers. So a chain of new
     * codes may end a search, but may not replace another record. */
    bool is_searching = weakest == LOOSE;
    bool is_likely = knows_shape(history, header) ||
                     (is_known && is_possible_stamp(header.stamp)) ||
                     (next_is_near(framer, at, header) &&
                      (is_first || (is_searching && starts_long_chain(framer, at, header))));
    return is_likely && link_of(framer, at, header) >= CHAINED;
}

/* The first place in from..to where a record starts, or `to`. */
static size_t first_start(const struct framer *framer, size_t from, size_t to, enum link weakest)
{
    for (size_t at = from; at < to && has_header(framer, at); at++) {
        if (is_padding(framer, at))
            at += DC_LOG_HEADER_BYTES - 2; /* a header cannot start with two zeros */
        else if (is_record_start(framer, at, weakest))
            return at;
    }
    return to;
}

/* Where another record starts inside the one at `at`, or 0. */
static size_t start_inside(const struct framer *framer, size_t at)
{
    size_t end = at + header_at(framer, at).length;
    size_t inner = first_start(framer, at + 1, end, CHAINED);
    return inner < end ? inner : 0;
}

/* True if a better record starts inside the one at `at`, which has therefore lost bytes. */
static bool is_overlapped(const struct framer *framer, size_t at)
{
    size_t end = at + header_at(framer, at).length;
    size_t inner = start_inside(framer, at);
    /* An inner record that has a further one inside it may be a chance hit, and proves nothing. */
    for (int depth = 0; inner && inner < end; depth++) {
        size_t innermost = depth < MAX_NESTING ? start_inside(framer, inner) : 0;
        if (!innermost || is_familiar(framer->history, header_at(framer, inner)))
            return true;
        inner = innermost;
    }
    return false;
}

/* Follows records of known codes from `*at`. True if the last one ends exactly at `end`, and was
 * stamped later than `own`. */
static bool later_records_fill(const struct framer *framer, size_t *at, size_t end,
                               struct dc_log_header own)
{
    uint64_t last_stamp = 0;
    while (*at + DC_LOG_HEADER_BYTES <= end) {
        struct dc_log_header inner = header_at(framer, *at);
        if (!is_well_formed(inner) || !knows_code(framer->history, inner) ||
            !are_near(inner.stamp, own.stamp) || *at + inner.length > end)
            return false;
        last_stamp = inner.stamp;
        *at += inner.length;
    }
    return *at == end && last_stamp > own.stamp;
}

/* True if whole records lie inside the one at `start`. After a loss of bytes, a length can land on
 * a later header by chance, and the records in between then look like payload. They differ from
 * records that a payload only quotes in being stamped later than the outer one.
 *
 * Every record is tested, so this must be quick: it looks only where the payload holds the sixth
 * byte of the stamp, which stays the same for six hours. */
static bool swallows_records(const struct framer *framer, size_t start, struct dc_log_header own)
{
    const size_t slow_byte = DC_LOG_STAMP_OFFSET + 5;
    size_t end = start + own.length;
    if (!is_network_time(own.stamp))
        return false;
    for (size_t at = start + DC_LOG_HEADER_BYTES + 1; at + DC_LOG_HEADER_BYTES <= end; at++) {
        const uint8_t *hit =
            memchr(framer->bytes + at + slow_byte, framer->bytes[start + slow_byte],
                   end - at - DC_LOG_HEADER_BYTES + 1);
        if (!hit)
            return false;
        at = (size_t)(hit - framer->bytes) - slow_byte;
        if (later_records_fill(framer, &at, end, own))
            return true;
    }
    return false;
}

/* True if the header in step is beyond doubt, given that its link is direct. */
static bool is_expected(const struct framer *framer, struct dc_log_header header)
{
    const struct history *history = framer->history;
    if (history->has_stamp)
        return has_time_of_log(history, header) &&
               (knows_code(history, header) || is_network_time(header.stamp));
    /* The first record has no history to be judged by. It is trusted if it agrees with the second,
     * as else something in its payload could replace it. */
    return is_usual_code(header.code) && is_possible_stamp(header.stamp) &&
           (framer->at + header.length == framer->length ||
            next_is_near(framer, framer->at, header));
}

/* True if the header that the previous record leads to starts a record. */
static bool is_next_record(const struct framer *framer, struct dc_log_header header, enum link link)
{
    if (link == DIRECT && is_expected(framer, header))
        return !swallows_records(framer, framer->at, header);

    const struct history *history = framer->history;
    bool is_known = knows_code(history, header);
    bool is_dated = is_network_time(header.stamp);
    bool is_on_time = has_time_of_log(history, header);
    bool is_usual = is_known || is_usual_code(header.code);
    bool is_likely = false;
    if (link >= CHAINED)
        is_likely = is_usual || (is_possible_code(header.code) &&
                                 (is_on_time || next_is_near(framer, framer->at, header)));
    else if (is_known)
        is_likely = is_on_time || is_dated || are_near(header.stamp, history->latest_stamp);
    else if (is_usual && link == LOOSE)
        is_likely = is_dated || are_near(header.stamp, history->latest_stamp) ||
                    (is_possible_stamp(header.stamp) && !history->has_stamp);
    else
        is_likely = is_usual && is_dated && is_on_time;
    return is_likely && !is_overlapped(framer, framer->at);
}

/* Moves past a record, and adds it to the history. */
static void accept(struct framer *framer, struct dc_log_header header, enum link link,
                   struct found_record *found)
{
    struct history *history = framer->history;
    *found = (struct found_record){framer->at, header, link >= CHAINED};
    if (found->is_followed) {
        set_bit(history->codes, header.code);
        set_bit(history->shapes, shape_of(header));
    }
    if (has_time_of_log(history, header) || next_is_near(framer, framer->at, header) ||
        (!history->has_stamp && is_possible_stamp(header.stamp))) {
        history->stamp = header.stamp;
        history->has_stamp = true;
    }
    history->latest_stamp = header.stamp;
    framer->at += header.length;
    framer->in_step = true;
}

/* Moves to the next record that starts before `limit`. Returns false if there is none. */
static bool search(struct framer *framer, size_t limit)
{
    framer->at = first_start(framer, framer->at, limit, LOOSE);
    while (framer->at < limit) {
        size_t inner = start_inside(framer, framer->at);
        if (!inner || !is_overlapped(framer, framer->at))
            return true;
        framer->at = inner;
    }
    return false;
}

/* Where a record starts inside one whose length leads past the end of the input, or that end. Such
 * a length may be damaged, or the input may be cut. Only a header with the log's own time or with
 * network time shows it to be damaged, since weaker ones occur in payloads too. */
static size_t start_inside_cut_record(const struct framer *framer)
{
    for (size_t at = framer->at + 1; has_header(framer, at); at++) {
        struct dc_log_header header = header_at(framer, at);
        bool is_on_time = has_time_of_log(framer->history, header);
        bool is_dated = is_network_time(header.stamp);
        if ((is_on_time || is_dated) &&
            is_record_start(framer, at, is_on_time && is_dated ? LOOSE : CHAINED))
            return at;
    }
    return framer->length;
}

/* Takes the record in step if it is beyond doubt. */
static bool take_without_look_ahead(struct framer *framer, struct found_record *found)
{
    if (!framer->in_step || !has_header(framer, framer->at))
        return false;
    struct dc_log_header header = header_at(framer, framer->at);
    bool is_taken = is_whole_record(framer, framer->at, header) &&
                    link_of(framer, framer->at, header) == DIRECT && is_expected(framer, header) &&
                    !swallows_records(framer, framer->at, header);
    if (is_taken)
        accept(framer, header, DIRECT, found);
    return is_taken;
}

/* The user waits for the rows of a growing input. So a record that is unusual, such as the first
 * with network time, is taken as soon as the headers behind it confirm it. */
static bool take_at_pause(struct framer *framer, struct found_record *found)
{
    if (!framer->is_paused || !framer->in_step || !has_header(framer, framer->at))
        return false;
    struct dc_log_header header = header_at(framer, framer->at);
    enum link link =
        is_whole_record(framer, framer->at, header) ? link_of(framer, framer->at, header) : BROKEN;
    bool is_taken = (link == DIRECT || link == CHAINED) && is_next_record(framer, header, link);
    if (is_taken)
        accept(framer, header, link, found);
    return is_taken;
}

/* Damage in a growing input can be judged once sure records have come behind it. Returns a limit
 * just past the start of the first of those, or 0. Records that a half-written payload only quotes
 * do not count, as they are stamped no later than the outer one. */
static size_t limit_at_pause(const struct framer *framer)
{
    if (!framer->is_paused || !has_header(framer, framer->at))
        return 0;
    struct dc_log_header own = header_at(framer, framer->at);
    size_t own_end = has_time_of_log(framer->history, own) ? framer->at + own.length : 0;
    for (size_t at = framer->at + 1; has_header(framer, at); at++) {
        struct dc_log_header header = header_at(framer, at);
        if (!is_network_time(header.stamp) || !is_usual_code(header.code) ||
            !is_well_formed(header) || (at < own_end && header.stamp <= own.stamp))
            continue;
        struct chain chain = chain_from(framer, at, header);
        if (chain.links == LONG_CHAIN ? chain.end <= framer->length
                                      : chain.links && chain.end == framer->length)
            return at + 1;
    }
    return 0;
}

bool find_record(struct framer *framer, size_t limit, struct found_record *found)
{
    if (framer->at >= limit) {
        if (take_without_look_ahead(framer, found) || take_at_pause(framer, found))
            return true;
        limit = limit_at_pause(framer);
        if (!limit)
            return false;
    }
    if (framer->in_step && has_header(framer, framer->at)) {
        struct dc_log_header header = header_at(framer, framer->at);
        if (is_whole_record(framer, framer->at, header)) {
            enum link link = link_of(framer, framer->at, header);
            if (is_next_record(framer, header, link)) {
                accept(framer, header, link, found);
                return true;
            }
        }
        bool is_cut = is_cut_record(framer, framer->at) && has_time_of_log(framer->history, header);
        framer->at = is_cut ? start_inside_cut_record(framer) : framer->at + 1;
    }
    framer->in_step = false;
    if (!search(framer, limit))
        return false;
    struct dc_log_header header = header_at(framer, framer->at);
    accept(framer, header, link_of(framer, framer->at, header), found);
    return true;
}

static bool opens_with_chain(const struct framer *framer)
{
    struct dc_log_header first = header_at(framer, 0);
    struct chain chain = chain_from(framer, 0, first);
    return is_well_formed(first) && is_usual_code(first.code) &&
           (chain.links || (chain.end <= framer->length && !has_header(framer, chain.end)));
}

void learn_from_longest_chain(const struct framer *framer)
{
    if (!has_header(framer, 0) || opens_with_chain(framer))
        return;
    struct framer best = *framer;
    int most_links = 0;
    for (size_t at = 0; at <= UINT16_MAX && has_header(framer, at) && most_links < LONG_CHAIN;
         at++) {
        struct dc_log_header header = header_at(framer, at);
        if (!is_network_time(header.stamp) || !is_usual_code(header.code) ||
            !is_well_formed(header))
            continue;
        struct chain chain = chain_from(framer, at, header);
        bool is_unbroken = chain.links == LONG_CHAIN || !has_header(framer, chain.end);
        if (is_unbroken && chain.links > most_links) {
            most_links = chain.links;
            best.at = at;
        }
    }
    if (most_links)
        accept(&best, header_at(framer, best.at), DIRECT, &(struct found_record){0});
}

bool is_cut_record(const struct framer *framer, size_t at)
{
    if (!framer->at_end)
        return false;
    if (!has_header(framer, at))
        return true;
    struct dc_log_header header = header_at(framer, at);
    bool is_likely = knows_code(framer->history, header) ||
                     (is_usual_code(header.code) && is_possible_stamp(header.stamp));
    return is_likely && at + header.length > framer->length;
}
