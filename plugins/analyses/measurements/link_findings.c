/* Each second of a SIM is judged by the rules below, and seconds in a row with one cause make a
 * stretch. A rule holds only if the second has the values that it needs: what the log lacks is
 * never taken for good, or for bad. The limits are rules of thumb. */
#include "link_findings.h"

#include "findings.h"

#include <inttypes.h>
#include <math.h>

enum {
    WEAK_RSRP_DBM = -110,
    STRONG_RSRP_DBM = -100,
    POOR_SNR_DB = 3,
    GOOD_SNR_DB = 10,
    POOR_CQI = 5,
    GOOD_CQI = 10,
    LEAST_BLOCKS = 5,           /* in a second, to judge their power or padding */
    LEAST_BLOCKS_FOR_RATE = 20, /* to judge how many were repeated */
    TRANSFER_BYTES = 125000,    /* in a second: 1 Mbit/s */
    LEAST_SECONDS = 3,
};

/* NaN if the second has too few values, so that every comparison with it is false. */
static double mean_of(const struct second *second, enum level level, double least_count)
{
    struct mean mean = second->levels[level];
    return mean.count >= least_count ? mean.sum / mean.count : NAN;
}

/* All of these are logged only while the phone has a connection. */
static bool is_in_use(const struct second *second)
{
    double count = second->levels[CQI].count + second->levels[T310_RUNS].count;
    for (enum level level = NEW_BYTES; level < IS_REPEAT; level++)
        count += second->levels[level].count;
    return count > 0;
}

/* ---- The rules. The CQI stands in for the SNR where that is not logged. ---- */

/* At so low a level, noise limits the rate. */
static bool has_weak_signal(const struct second *second)
{
    double snr = mean_of(second, SNR_DB, 1);
    bool is_good = isnan(snr) ? mean_of(second, CQI, 1) >= GOOD_CQI : snr >= GOOD_SNR_DB;
    return is_in_use(second) && mean_of(second, RSRP_DBM, 1) < WEAK_RSRP_DBM && !is_good;
}

/* With so strong a signal, noise alone would leave an SNR of about 20 dB. */
static bool has_interference(const struct second *second)
{
    double snr = mean_of(second, SNR_DB, 1);
    bool is_poor = isnan(snr) ? mean_of(second, CQI, 1) < POOR_CQI : snr < POOR_SNR_DB;
    return is_in_use(second) && mean_of(second, RSRP_DBM, 1) >= STRONG_RSRP_DBM && is_poor;
}

static bool is_at_full_power(const struct second *second)
{
    return mean_of(second, AT_FULL_POWER, LEAST_BLOCKS) > 0.5;
}

/* Networks aim for a tenth of all blocks to fail, and for RLC to have nearly nothing to repair. */
static bool repeats_often(const struct second *second, enum direction direction)
{
    return mean_of(second, REPEATS_OF(direction, PHY), LEAST_BLOCKS_FOR_RATE) > 0.2 ||
           mean_of(second, REPEATS_OF(direction, RLC), LEAST_BLOCKS_FOR_RATE) > 0.05;
}

static bool repeats_downlink(const struct second *second)
{
    return repeats_often(second, DOWNLINK);
}

static bool repeats_uplink(const struct second *second)
{
    return repeats_often(second, UPLINK);
}

static bool has_broken(const struct second *second)
{
    return second->levels[T310_EXPIRES].sum > 0;
}

static bool is_out_of_sync(const struct second *second)
{
    return second->levels[T310_RUNS].sum > 0 || has_broken(second);
}

/* A phone pads a block only when it has nothing more to send. During a transfer that is no news,
 * and 5G may carry one unseen. */
static bool has_little_to_send(const struct second *second)
{
    bool has_other_cause = has_weak_signal(second) || has_interference(second) ||
                           is_at_full_power(second) || repeats_downlink(second) ||
                           repeats_uplink(second) || is_out_of_sync(second);
    double downlink_bytes = NAN; /* of the layer that has most */
    for (enum layer layer = 0; layer < LAYERS; layer++) {
        struct mean bytes = second->levels[BYTES_OF(DOWNLINK, layer)];
        if (bytes.count > 0 && (isnan(downlink_bytes) || bytes.sum > downlink_bytes))
            downlink_bytes = bytes.sum;
    }
    return !has_other_cause && !second->may_use_nr &&
           downlink_bytes + second->levels[UPLINK_DATA].sum < TRANSFER_BYTES &&
           mean_of(second, IS_PADDED, LEAST_BLOCKS) >= 0.8;
}

/* A level's mean as evidence. One with no words before it is a share, and is told in percent. */
struct figure {
    enum level level;
    const char *after, *before;
};

static const struct figure signal_figures[] = {
    {RSRP_DBM, " dBm", "mean RSRP "}, {SNR_DB, " dB", "mean SNR "}, {CQI, "", "mean CQI "}};

static const struct cause {
    const char *finding; /* what follows "The LTE" or "The 5G" */
    enum dc_severity severity;
    int least_seconds;
    bool (*holds)(const struct second *);
    struct figure figures[2]; /* that are told before those of the signal */
} causes[CAUSES] = {
    {"link fell out of sync", DC_FINDING_WARNING, 1, is_out_of_sync},
    {"link was limited by a weak signal", DC_FINDING_WARNING, LEAST_SECONDS, has_weak_signal},
    {"link was limited by interference", DC_FINDING_WARNING, LEAST_SECONDS, has_interference},
    {"uplink ran at the phone's full power",
     DC_FINDING_WARNING,
     LEAST_SECONDS,
     is_at_full_power,
     {{AT_FULL_POWER, "% of the transmissions called for 23 dBm or more"},
      {TX_POWER_DBM, " dBm", "mean power called for "}}},
    {"downlink needed many retransmissions",
     DC_FINDING_WARNING,
     LEAST_SECONDS,
     repeats_downlink,
     {{REPEATS_OF(DOWNLINK, PHY), "% of the blocks failed their CRC"},
      {REPEATS_OF(DOWNLINK, RLC), "% of the RLC PDUs were repeats"}}},
    {"uplink needed many retransmissions",
     DC_FINDING_WARNING,
     LEAST_SECONDS,
     repeats_uplink,
     {{REPEATS_OF(UPLINK, PHY), "% of the blocks were repeats"},
      {REPEATS_OF(UPLINK, RLC), "% of the RLC PDUs were repeats"}}},
    {"uplink had little or no data to send",
     DC_FINDING_NOTE,
     LEAST_SECONDS,
     has_little_to_send,
     {{IS_PADDED, "% of the uplink blocks had room to spare"}}},
};

/* ---- The evidence, as phrases that each start with a comma ---- */

enum { EVIDENCE_BYTES = 400 };

static void tell_figures(char *text, const struct second *total, const struct figure *figures,
                         size_t count)
{
    for (const struct figure *each = figures; each < figures + count && each->after; each++) {
        double value = mean_of(total, each->level, 1) * (each->before ? 1 : 100);
        size_t length = strlen(text);
        if (!isnan(value))
            snprintf(text + length, EVIDENCE_BYTES - length, ", %s%.1f%s",
                     each->before ? each->before : "", value, each->after);
    }
}

static void tell_sync(char *text, const struct second *total)
{
    const char *why = has_interference(total) ? ", under interference" : "";
    snprintf(text, EVIDENCE_BYTES, ", T310 ran %s%s",
             has_broken(total) ? "out and the link broke" : "but is not seen to run out",
             has_weak_signal(total) ? ", with a weak signal" : why);
}

/* ---- Stretches ---- */

/* A stretch in which the link broke is the one to tell of, however short it is. */
static bool is_worse(const struct stretch *stretch, const struct stretch *other)
{
    bool broke = has_broken(&stretch->total);
    return broke != has_broken(&other->total) ? broke : stretch->seconds > other->seconds;
}

static void end_stretch(struct cause_tally *tally, const struct cause *cause,
                        struct stretch *stretch)
{
    if (stretch->seconds >= cause->least_seconds) {
        if (!tally->count || start_ns_of(&stretch->total) < start_ns_of(&tally->first.total))
            tally->first = *stretch;
        if (is_worse(stretch, &tally->worst))
            tally->worst = *stretch;
        tally->count++;
        tally->sims |= 1U << sim_of(&stretch->total);
        tally->seconds += stretch->seconds;
    }
    stretch->seconds = 0;
}

void judge_second(struct link_findings *findings, const struct second *second)
{
    for (size_t index = 0; index < CAUSES && sim_of(second) < JUDGED_SIMS; index++) {
        if (!causes[index].holds(second))
            continue;
        struct cause_tally *tally = &findings->causes[technology_of(second)][index];
        struct stretch *stretch = &tally->open[sim_of(second)];
        if (second->key.word[0] != stretch->total.key.word[0] + (uint64_t)stretch->seconds)
            end_stretch(tally, &causes[index], stretch);
        if (stretch->seconds++)
            merge_seconds(&stretch->total, second);
        else
            stretch->total = *second;
    }
}

static void emit_finding(struct dc_host *host, const struct cause *cause, const char *technology,
                         const struct cause_tally *tally)
{
    const struct second *worst = &tally->worst.total;
    char figures[EVIDENCE_BYTES] = "";
    if (cause->holds == is_out_of_sync)
        tell_sync(figures, worst);
    tell_figures(figures, worst, cause->figures, DC_COUNT(cause->figures));
    tell_figures(figures, worst, signal_figures, DC_COUNT(signal_figures));
    figures[0] = figures[0] ? ':' : 0;
    char finding[80];
    char sim[32] = "";
    snprintf(finding, sizeof finding, "The %s %s", technology, cause->finding);
    if (sim_of(worst))
        snprintf(sim, sizeof sim, " on SIM %" PRIu64, worst->subscription);
    int64_t start_s = start_ns_of(worst) / NANOSECONDS;
    dc_emit_finding(host,
                    (struct dc_finding){finding, cause->severity, (uint64_t)tally->count,
                                        dc_time(start_ns_of(&tally->first.total)),
                                        dc_time(tally->first.seconds * NANOSECONDS)},
                    "In %" PRId64 " of the log's seconds%s. The clearest case is between %" PRId64
                    " s and %" PRId64 " s%s%s.",
                    tally->seconds, tally->sims & (tally->sims - 1) ? ", counted for each SIM" : "",
                    start_s, start_s + tally->worst.seconds, sim, figures);
}

void emit_link_findings(struct link_findings *findings, struct dc_host *host)
{
    for (enum technology technology = 0; technology < TECHNOLOGIES; technology++) {
        for (size_t index = 0; index < CAUSES; index++) {
            struct cause_tally *tally = &findings->causes[technology][index];
            for (size_t sim = 0; sim < JUDGED_SIMS; sim++)
                end_stretch(tally, &causes[index], &tally->open[sim]);
            if (tally->count)
                emit_finding(host, &causes[index], technology == NR ? "5G" : "LTE", tally);
        }
    }
}
