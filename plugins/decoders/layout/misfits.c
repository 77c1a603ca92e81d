#include "misfits.h"

#include "diag_log.h"

#include <diagconv/rows.h>
#include <inttypes.h>
#include <stdio.h>

/* Noise can hold any number of versions, so past this many they are counted without a name. */
enum { MAX_NAMED_CAUSES = 24, MAX_NAME_BYTES = 128 };

static const struct dc_problem damage[] = {
    [TOO_SHORT] = {"short_layout_packet", "a packet is too short for its layout"},
    [NO_CASE] = {"unknown_layout_version",
                 "a packet has a version, or other value, that its layout "
                 "has no case for"},
};

/* At the end of the input, the meaning of a harmless kind is followed by a list of its causes. */
static const struct dc_problem notes[OUTCOMES] = {
    [NO_CASE] = {"version_without_layout", "no layout describes ", true},
    [PARTLY_READ] = {"partly_read_layout_packet", "only the first rows could be read of ", true},
    [IMPOSSIBLE_VALUE] = {"impossible_layout_value",
                          "cells are empty for values that cannot be: ", true},
};

struct cause {
    const struct layout *layout;
    uint64_t is_unnamed; /* as wide as a pointer, so that the key has no padding */
    char what[MAX_COMPOSED_BYTES + 1];
};

struct tally {
    struct cause cause;
    uint64_t count, bytes;
    uint64_t offsets[DC_KEPT_OFFSETS];
    size_t reported; /* of those offsets */
};

static uint64_t bytes_of(const struct dc_record *record)
{
    return record->length + (record->code < DC_DIAG_EVENT ? DC_LOG_HEADER_BYTES : 0);
}

void report_misfit(const struct walk *walk, enum outcome outcome)
{
    struct dc_host *host = walk->state->host;
    host->report(host, &damage[outcome], walk->record->offset, 1, bytes_of(walk->record));
}

void count_misfit(const struct walk *walk, enum outcome outcome, const char *what)
{
    struct dc_map *tallies = &walk->state->misfits[outcome];
    struct cause cause = {walk->layout};
    memcpy(cause.what, what, strlen(what));
    if (dc_map_count(tallies) >= MAX_NAMED_CAUSES && !dc_map_find(tallies, &cause, sizeof cause))
        cause = (struct cause){walk->layout, .is_unnamed = true};
    struct tally *tally =
        dc_map_value(walk->state->host, tallies, &cause, sizeof cause, sizeof *tally);
    if (!tally)
        return;
    if (tally->count < DC_KEPT_OFFSETS)
        tally->offsets[tally->count] = walk->record->offset;
    tally->cause = cause;
    tally->count++;
    tally->bytes += outcome == IMPOSSIBLE_VALUE ? 0 : bytes_of(walk->record);
}

#define EACH_TALLY(tallies) for (struct tally *tally = NULL; (tally = dc_map_next(tallies, tally));)

/* As in "0xB193 version 77 (12 packets), event 1606 state 9 (1 packet)". */
static void list_causes(const struct dc_map *tallies, const char *unit, char *out)
{
    const char *separator = "";
    bool has_more = false;
    EACH_TALLY(tallies)
    {
        const struct cause *cause = &tally->cause;
        uint32_t code = cause->layout->code;
        has_more |= tally->count && cause->is_unnamed;
        if (!tally->count || cause->is_unnamed)
            continue;
        out += snprintf(out, MAX_NAME_BYTES,
                        code < DC_DIAG_EVENT ? "%s0x%04X%s%s (%" PRIu64 " %s%s)"
                                             : "%sevent %u%s%s (%" PRIu64 " %s%s)",
                        separator, code % DC_DIAG_EVENT, cause->what[0] ? " " : "", cause->what,
                        tally->count, unit, tally->count == 1 ? "" : "s");
        separator = ", ";
    }
    if (has_more)
        stpcpy(stpcpy(out, separator), "others");
}

/* The host keeps the offsets of the first reports, so those are made one by one, in order. */
static void report_all(const struct dc_map *tallies, struct dc_host *host,
                       const struct dc_problem *problem)
{
    uint64_t count = 0;
    uint64_t bytes = 0;
    EACH_TALLY(tallies)
    {
        count += tally->count;
        bytes += tally->bytes;
    }
    for (int reports = 1; count; reports++) {
        struct tally *first = NULL;
        EACH_TALLY(tallies)
        {
            if (tally->reported < tally->count &&
                (!first || tally->offsets[tally->reported] < first->offsets[first->reported]))
                first = tally;
        }
        if (!first)
            return;
        uint64_t share = reports < DC_KEPT_OFFSETS ? 1 : count;
        host->report(host, problem, first->offsets[first->reported++], share, bytes);
        count -= share;
        bytes = 0;
    }
}

void report_misfits(struct walk_state *state,
                    bool (*is_counted)(const struct walk_state *, const struct layout *))
{
    for (enum outcome outcome = TOO_SHORT; outcome < OUTCOMES; outcome++) {
        const struct dc_map *tallies = &state->misfits[outcome];
        char meaning[(MAX_NAMED_CAUSES + 1) * MAX_NAME_BYTES];
        EACH_TALLY(tallies)
        {
            if (!is_counted(state, tally->cause.layout))
                tally->count = tally->bytes = 0;
        }
        struct dc_problem problem = outcome == TOO_SHORT ? damage[outcome] : notes[outcome];
        if (problem.harmless) {
            list_causes(tallies, outcome == IMPOSSIBLE_VALUE ? "value" : "packet",
                        stpcpy(meaning, problem.meaning));
            problem.meaning = meaning;
        }
        report_all(tallies, state->host, &problem);
    }
}
