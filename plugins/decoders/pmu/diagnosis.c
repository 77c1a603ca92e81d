#include "diagnosis.h"

#include "findings.h"

#include <math.h>

/* Rules of thumb. */
enum { NEAR_LIMIT_PERCENT = 85, HIGH_PCPP = 3, EXPLAINING_PERCENT = 30, ALONE_PERCENT = 85 };

/* NaN, which passes no test, if it is unknown. */
static double average_of(const struct summary *summary, const char *name)
{
    size_t metric = dc_meter_find(summary->meter, name);
    const struct tally *run = summary->tallies[RUN_SCOPE];
    return run && metric < summary->meter->count ? tally_average(run, summary->meter, metric).value
                                                 : NAN;
}

static double data_stalls(const struct summary *summary)
{
    static const char *const causes[] = {"du_miss_stall_mcps", "du_busy_stall_mcps",
                                         "du_uncached_stall_mcps"};
    double sum = 0;
    for (size_t index = 0; index < DC_COUNT(causes); index++) {
        double stalls = average_of(summary, causes[index]);
        sum += isnan(stalls) ? 0 : stalls;
    }
    return sum;
}

void emit_findings(const struct summary *summary)
{
    dc_declare_findings(summary->host);
    double usage = average_of(summary, "dsp_usage_percent");
    if (usage >= NEAR_LIMIT_PERCENT && summary->tallies[RUN_SCOPE]->time.sleep_us > 0)
        dc_emit_finding(summary->host,
                        (struct dc_finding){"The core is near its clock's limit while awake",
                                            DC_FINDING_NOTE, 1},
                        "Its DSP usage was %.0f%% of the cycles that its clock gave while awake, "
                        "which is %.3g%% of the whole run.",
                        usage, summary_usage_with_sleep(summary));
    else if (usage >= NEAR_LIMIT_PERCENT)
        dc_emit_finding(
            summary->host,
            (struct dc_finding){"The core is near its clock's limit", DC_FINDING_WARNING, 1},
            "Its DSP usage was %.0f%% of the cycles that its clock gave.", usage);

    double pcpp = average_of(summary, "pcpp");
    double active = average_of(summary, "effective_clock_mhz");
    double stalls = data_stalls(summary);
    if (pcpp >= HIGH_PCPP && 100 * stalls >= EXPLAINING_PERCENT * active)
        dc_emit_finding(
            summary->host,
            (struct dc_finding){"pCPP is high, and data stalls explain it", DC_FINDING_WARNING, 1},
            "A packet took %.2f cycles. Waiting for data took %.1f million cycles a "
            "second, of %.1f million active ones.",
            pcpp, stalls, active);

    double alone = average_of(summary, "threads_1_active_percent");
    if (alone >= ALONE_PERCENT)
        dc_emit_finding(summary->host,
                        (struct dc_finding){"Only one hardware thread is busy", DC_FINDING_NOTE, 1},
                        "One thread ran alone in %.0f%% of the active cycles.", alone);
}
