#include "peak_table.h"

#include "findings.h"

#include <inttypes.h>
#include <stdarg.h>

enum { MOST_PEAKS_AS_FINDINGS = 3 };

static const struct dc_column columns[] = {
    {"start_s", DC_SECONDS, DC_START, DC_TIME, .unit = "s",
     .description = "The start of its first sample.", .is_headline = true},
    {"duration_s", DC_SECONDS, DC_LENGTH, DC_TIME, .unit = "s",
     .description = "The time from there to the end of its last sample.",
     .worse = DC_HIGHER_IS_WORSE, .is_headline = true},
    FIGURE_COLUMNS(false),
    {"cause", DC_TEXT, DC_LABEL,
     .description = "data stalls, instruction stalls, HVX, plain work, or unknown.",
     .is_headline = true},
    {"thread", DC_TEXT, .description = "The thread with the most cycles in it, by TLP.",
     .is_headline = true},
    {"thread_percent", DC_REAL, .decimals = 1, .unit = "%",
     .description = "That thread's share of the cycles of all threads."},
    {"event", DC_TEXT, .description = "The marker event with the most self time in it.",
     .is_headline = true},
    {"event_self_s", DC_SECONDS, .unit = "s",
     .description = "That event's time in it, without the spans nested in the event."},
    {"event_thread", DC_TEXT, .description = "The thread on which the event had most of that."},
    {"sampled_percent", DC_REAL, .decimals = 1, .unit = "%",
     .description = "How much of it trusted samples cover. The figures are of that part."},
    {"capture", DC_TEXT, .description = "In a merged run, the sysMon capture that shows it."},
};
static const struct dc_schema schema = DC_SCHEMA_WITH(
    "peaks", DC_SPANS, columns, .yields_name = true,
    .description = "A stretch in which the core was near its clock's limit. The longest is first.");

/* The cells of a row, in the order of the columns. */
union peak_row {
    struct {
        struct dc_cell start, duration, figures[FIGURES], cause;
        struct culprits culprits;
        struct dc_cell sampled_percent, capture;
    };
    struct dc_cell cells[DC_COUNT(columns)];
};
_Static_assert(offsetof(union peak_row, capture) ==
                   (DC_COUNT(columns) - 1) * sizeof(struct dc_cell),
               "each column has a cell");

void peak_table_declare(struct peak_table *peaks, struct dc_host *host)
{
    peaks->host = host;
    peaks->table = host->declare(host, &schema);
}

void peak_table_add(struct peak_table *peaks, const struct peak *peak, struct culprits culprits)
{
    struct dc_interval time = peak->time_ns;
    union peak_row row = {{
        .start = dc_time(time.first),
        .duration = dc_uint((uint64_t)time.last - (uint64_t)time.first),
        .culprits = culprits,
        .sampled_percent =
            dc_real_if(true, 100 * peak->totals.sampled_ns / ns_between(time.first, time.last)),
        .capture = peak->capture->name,
    }};
    put_figures(row.figures, &peak->totals);
    row.cause = dc_text(cause_of(row.figures));
    if (!peaks->rows)
        peaks->rows = peaks->host->spool_open(peaks->host);
    const struct dc_key longest_first = {{~row.duration.as.u, key_of_time(time.first)}};
    peaks->host->spool_append(peaks->rows, &longest_first, &row, sizeof row);
}

struct sentence {
    char text[300];
};

__attribute__((format(printf, 2, 3))) static void say(struct sentence *sentence, const char *format,
                                                      ...)
{
    size_t used = strlen(sentence->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(sentence->text + used, sizeof sentence->text - used, format, arguments);
    va_end(arguments);
}

/* Names are cut short, so that the evidence has room for all of them. */
#define NAME(cell) (int)dc_text_within(cell, 40).length, (cell).as.text

static void emit_finding(struct dc_host *host, const union peak_row *row, bool names_capture)
{
    const struct culprits *culprits = &row->culprits;
    struct sentence finding = {""};
    struct sentence evidence = {""};
    say(&finding, "The load peaks for %.3f s at %.3f s", (double)row->duration.as.u / 1e9,
        (double)row->start.as.i / 1e9);
    if (names_capture)
        say(&finding, " in %.*s", (int)row->capture.length, row->capture.as.text);
    say(&evidence, "The core used %.0f%% of its clock of %.0f MHz", row->figures[USAGE].as.real,
        row->figures[CLOCK].as.real);
    if (row->figures[PCPP].present)
        say(&evidence, ", at %.2f cycles a packet", row->figures[PCPP].as.real);
    say(&evidence, ". Cause: %s.", row->cause.as.text);
    if (culprits->thread.present)
        say(&evidence, " Thread %.*s had %.0f%% of the cycles.", NAME(culprits->thread),
            culprits->thread_percent.as.real);
    if (culprits->event.present)
        say(&evidence, " Event %.*s had the most self time, %.3f s.", NAME(culprits->event),
            (double)culprits->event_self_ns.as.i / 1e9);
    dc_emit_finding(
        host, (struct dc_finding){finding.text, DC_FINDING_WARNING, 1, row->start, row->duration},
        "%s", evidence.text);
}

void peak_table_emit(struct peak_table *peaks, bool names_captures)
{
    struct dc_host *host = peaks->host;
    uint64_t count = 0;
    double total_s = 0;
    host->spool_replay(peaks->rows);
    for (struct dc_item item; host->spool_next(peaks->rows, &item);) {
        const union peak_row *row = item.data;
        if (!host->emit(host, peaks->table, row->cells))
            continue;
        total_s += (double)row->duration.as.u / 1e9;
        if (count++ < MOST_PEAKS_AS_FINDINGS)
            emit_finding(host, row, names_captures);
    }
    if (count > MOST_PEAKS_AS_FINDINGS)
        dc_emit_finding(host,
                        (struct dc_finding){"The load has further peaks", DC_FINDING_WARNING,
                                            count - MOST_PEAKS_AS_FINDINGS},
                        "There are %" PRIu64 " in all, of %.3f s together. The table %s has each.",
                        count, total_s, peaks->table->name);
}
