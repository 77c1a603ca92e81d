#include "peak_table.h"

#include "findings.h"

#include <inttypes.h>
#include <math.h>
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
    {"thread", DC_TEXT, .description = "The thread whose cycles rose most in it.",
     .is_headline = true},
    {"thread_percent", DC_REAL, .decimals = 1, .unit = "%",
     .description = "That thread's share of the cycles of all threads."},
    {"event", DC_TEXT,
     .description = "The marker event whose cycles, or else time, rose most in it.",
     .is_headline = true},
    {"event_self_s", DC_SECONDS, .title = "event's self time", .unit = "s",
     .description = "That event's time in it, without the spans nested in the event."},
    {"event_thread", DC_TEXT, .description = "The thread on which the event had that time."},
    {"sampled_percent", DC_REAL, .decimals = 1, .unit = "%",
     .description = "How much of it trusted samples cover. The figures are of that part."},
    {"capture", DC_TEXT, .description = "In a merged run, the sysMon capture that shows it."},
    {"count", DC_UINT, .description = "If it recurs, how many peaks it stands for.",
     .is_headline = true},
    {"period_ms", DC_REAL, .decimals = 1, .unit = "ms",
     .description =
         "If it recurs at a period that the samples show, the time from one peak to the next.",
     .is_headline = true},
};
static const struct dc_schema schema = DC_SCHEMA_WITH(
    "peaks", DC_SPANS, columns, .yields_name = true,
    .description = "A stretch in which the core was near its clock's limit. The longest is first.");

/* The cells of a row, in the order of the columns, and its peak. */
union peak_row {
    struct {
        struct dc_cell start, duration, figures[FIGURES], cause;
        struct dc_cell thread, thread_percent, event, event_self, event_thread;
        struct dc_cell sampled_percent, capture, count, period;
        struct peak peak; /* for its finding */
    };
    struct dc_cell cells[DC_COUNT(columns)];
};
_Static_assert(offsetof(union peak_row, period) == (DC_COUNT(columns) - 1) * sizeof(struct dc_cell),
               "each column has a cell");

void peak_table_declare(struct peak_table *peaks, struct dc_host *host)
{
    peaks->host = host;
    peaks->table = host->declare(host, &schema);
}

void peak_table_add(struct peak_table *peaks, const struct peak *peak)
{
    static const char *const causes[CAUSES] = {[UNKNOWN_CAUSE] = "unknown",
                                               [PLAIN_WORK] = "plain work",
                                               [WAITING_FOR_DATA] = "data stalls",
                                               [WAITING_FOR_CODE] = "instruction stalls",
                                               [VECTOR_WORK] = "HVX"};
    const struct culprits *culprits = &peak->culprits;
    const struct dc_cell none = {{0}};
    struct dc_interval time = peak->time_ns;
    double busy_ns = peak->count ? peak->busy_ns : ns_between(time.first, time.last);
    union peak_row row = {{
        .start = dc_time(time.first),
        .duration = dc_uint((uint64_t)time.last - (uint64_t)time.first),
        .cause = dc_text(causes[peak->cause]),
        .thread = culprits->thread ? culprits->thread->name : none,
        .thread_percent = dc_real_if(culprits->thread_percent > 0, culprits->thread_percent),
        .event = culprits->event ? culprits->event->name : none,
        .event_self = culprits->event ? dc_time(llround(culprits->event_self_ns)) : none,
        .event_thread =
            culprits->event && culprits->event_thread ? culprits->event_thread->name : none,
        .sampled_percent = dc_real_if(true, 100 * peak->totals.sampled_ns / busy_ns),
        .capture = peak->capture->name,
        .count = dc_uint_if(peak->count > 0, peak->count),
        .period = dc_real_if(peak->period_ns > 0, peak->period_ns / 1e6),
        .peak = *peak,
    }};
    put_figures(row.figures, &peak->totals);
    if (!peaks->rows)
        peaks->rows = peaks->host->spool_open(peaks->host);
    const struct dc_key longest_first = {{~row.duration.as.u, key_of_time(time.first)}};
    peaks->host->spool_append(peaks->rows, &longest_first, &row, sizeof row);
}

struct sentence {
    char text[400];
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

static struct dc_finding finding_of(const union peak_row *row, const char *text)
{
    const struct peak *peak = &row->peak;
    return (struct dc_finding){text, DC_FINDING_WARNING, peak->count ? peak->count : 1, row->start,
                               peak->count ? dc_time(llround(peak->first_ns)) : row->duration};
}

static void emit_finding(struct dc_host *host, const union peak_row *row, bool names_capture)
{
    const struct peak *peak = &row->peak;
    struct sentence finding = {""};
    struct sentence evidence = {""};
    if (peak->count) {
        if (row->period.present)
            say(&finding, "The load peaks every %.3g ms", row->period.as.real);
        else
            say(&finding, "The load peaks again and again, at no period that the samples show");
        say(&evidence, "It did so %" PRIu64 " times from %.3f s on, for a mean of %.1f ms. ",
            peak->count, (double)row->start.as.i / 1e9, peak->busy_ns / (double)peak->count / 1e6);
    } else {
        say(&finding, "The load peaks for %.3f s at %.3f s", (double)row->duration.as.u / 1e9,
            (double)row->start.as.i / 1e9);
    }
    if (names_capture)
        say(&finding, " in %.*s", (int)row->capture.length, row->capture.as.text);
    say(&evidence, "The core used %.0f%% of its clock of %.0f MHz", row->figures[USAGE].as.real,
        row->figures[CLOCK].as.real);
    if (row->figures[PCPP].present)
        say(&evidence, ", at %.2f cycles a packet", row->figures[PCPP].as.real);
    say(&evidence, ". Cause: %s.", row->cause.as.text);
    if (peak->culprits.earlier_clock_mhz > 0)
        say(&evidence, " The clock had fallen from %.0f MHz.", peak->culprits.earlier_clock_mhz);
    if (row->thread.present)
        say(&evidence, " Thread %.*s rose most", NAME(row->thread));
    if (row->thread.present)
        say(&evidence, row->thread_percent.present ? ", to %.0f%% of the cycles." : ".",
            row->thread_percent.as.real);
    if (row->event.present)
        say(&evidence, " Event %.*s ran for %.3f s of it.", NAME(row->event),
            (double)row->event_self.as.i / 1e9);
    dc_emit_finding(host, finding_of(row, finding.text), "%s", evidence.text);
}

void peak_table_emit(struct peak_table *peaks, bool names_captures)
{
    struct dc_host *host = peaks->host;
    uint64_t rows = 0;
    uint64_t count = 0;
    double total_ns = 0;
    struct dc_finding rest = {"The load has further peaks", DC_FINDING_WARNING};
    host->spool_replay(peaks->rows);
    for (struct dc_item item; host->spool_next(peaks->rows, &item);) {
        const union peak_row *row = item.data;
        if (!host->emit(host, peaks->table, row->cells))
            continue;
        struct dc_finding finding = finding_of(row, NULL);
        count += finding.count;
        total_ns += row->peak.count ? row->peak.busy_ns : (double)row->duration.as.u;
        if (rows++ < MOST_PEAKS_AS_FINDINGS) {
            emit_finding(host, row, names_captures);
            continue;
        }
        if (!rest.count || finding.start.as.i < rest.start.as.i) {
            rest.start = finding.start;
            rest.duration = finding.duration;
        }
        rest.count += finding.count;
    }
    if (rest.count)
        dc_emit_finding(host, rest,
                        "There are %" PRIu64 " in all, of %.3f s together. The table %s has them.",
                        count, total_ns / 1e9, peaks->table->name);
}
