/* Several layers log the same data. So for each SIM, technology and direction, the best layer is
 * used from its first block to its last, and the others only before and after that. A second in
 * which the chosen layer logged no block has no row: the log cannot tell an idle link from a pause
 * in the logging. */
#include "throughput.h"

/* A packet holds the blocks of some tens of milliseconds before its stamp, which would make the
 * rate of a shorter time than this far too high. */
enum { LEAST_NS_FOR_RATE = NANOSECONDS / 2 };

/* Two layers may log one block this many seconds apart, and it must not count twice. */
enum { MOST_LAG_S = 2 };

/* The best first. Only the physical layer knows which downlink blocks failed. */
static const enum layer choices[DIRECTIONS][LAYERS] = {
    [DOWNLINK] = {PHY, MAC, RLC}, [UPLINK] = {MAC, PHY, RLC}};

static const char *const technologies[TECHNOLOGIES] = {"lte", "nr"};
static const char *const directions[DIRECTIONS] = {"downlink", "uplink"};
static const char *const layers[LAYERS] = {"phy", "mac", "rlc"};

#define TECHNOLOGY_COLUMN                                                                          \
    "technology", DC_TEXT, .text_form = DC_KEYWORDS,                                               \
                           .description = "The radio technology: lte or nr."
#define LAYER_COLUMN                                                                               \
    "layer", DC_TEXT, .text_form = DC_KEYWORDS,                                                    \
                      .description = "The layer that the figures are from: phy, mac or rlc."
#define ERROR_COLUMN                                                                               \
    "block_error_percent", DC_REAL,                                                                \
        .decimals = 2, .unit = "%", .worse = DC_HIGHER_IS_WORSE,                                   \
        .description = "The share of blocks that failed their CRC, where the log tells."

static const struct dc_column columns[] = {
    {"time_utc", DC_UTC, .description = "The time of day at which the second starts."},
    {"time_s", DC_SECONDS, DC_START, DC_TIME, 6, "s", "The start of the second in the log."},
    {"duration_s", DC_SECONDS, DC_LENGTH, DC_TIME, 6, "s", "How much of it the log covers."},
    {"direction", DC_TEXT, DC_LANE, .description = "downlink or uplink."},
    {"bytes", DC_UINT, .unit = "bytes",
     .description =
         "The size of the blocks of the modem's own data, but for failed and repeated ones."},
    {"mbps", DC_REAL, DC_COUNTER, .decimals = 6, .unit = "Mbit/s",
     .description = "Those bytes as a rate; empty if the log covers less than half of the second.",
     .worse = DC_LOWER_IS_WORSE, .plot_group = "Throughput", .is_headline = true,
     .title = "throughput"},
    {ERROR_COLUMN, .role = DC_COUNTER, .plot_group = "Block errors"},
    {"blocks", DC_UINT,
     .description = "How many blocks or PDUs there were, failed and repeated ones included."},
    {"failed_blocks", DC_UINT, .description = "How many failed their CRC, where the log tells.",
     .worse = DC_HIGHER_IS_WORSE},
    {"subscription", DC_UINT, .description = "The SIM that the data is of, where the log tells."},
    {TECHNOLOGY_COLUMN, .role = DC_GROUP},
    {LAYER_COLUMN},
};

static const struct dc_column summary_columns[] = {
    {"direction", DC_TEXT, DC_LABEL, .description = "downlink or uplink.", .is_key = true,
     .is_headline = true},
    {"bytes", DC_UINT, .unit = "bytes", .description = "The bytes of all rows of throughput.",
     .roll_up = DC_ROLL_SUM, .is_headline = true},
    {"active_s", DC_REAL, .unit = "s", .description = "The length of the rows that have a rate.",
     .roll_up = DC_ROLL_SUM, .is_headline = true},
    {"mean_mbps", DC_REAL, .decimals = 3, .unit = "Mbit/s",
     .description = "The mean rate over those.", .roll_up = DC_ROLL_MEAN, .weight = "active_s",
     .worse = DC_LOWER_IS_WORSE, .is_headline = true},
    {"max_mbps", DC_REAL, .decimals = 3, .unit = "Mbit/s",
     .description = "The rate of the best second.", .roll_up = DC_ROLL_GREATEST,
     .worse = DC_LOWER_IS_WORSE, .is_headline = true},
    {ERROR_COLUMN, .roll_up = DC_ROLL_MEAN, .weight = "checked_blocks", .is_headline = true},
    {"checked_blocks", DC_UINT, .description = "The blocks whose CRC result the log tells.",
     .roll_up = DC_ROLL_SUM},
    {TECHNOLOGY_COLUMN, .is_key = true, .is_headline = true},
    {LAYER_COLUMN, .is_key = true, .is_headline = true},
};

static const struct dc_schema schema =
    DC_SCHEMA_WITH("throughput", DC_SAMPLES, columns,
                   .description = "The data that went one way in one second.", .yields_name = true);
static const struct dc_schema summary_schema = DC_SCHEMA_WITH(
    "throughput_summary", DC_SUMMARY, summary_columns,
    .description = "The data that went one way in the whole log.", .yields_name = true);

bool declare_throughput(struct throughput *throughput, struct dc_host *host)
{
    if (!throughput->table) {
        throughput->host = host;
        throughput->table = host->declare(host, &schema);
        throughput->summary = host->declare(host, &summary_schema);
    }
    return host->wanted(host, throughput->table) || host->wanted(host, throughput->summary);
}

static struct dc_cell rate_of(uint64_t bytes, int64_t duration_ns)
{
    if (duration_ns < LEAST_NS_FOR_RATE)
        return dc_text(NULL);
    return dc_real_if(true, (double)bytes * 8 / 1e6 / ((double)duration_ns / NANOSECONDS));
}

/* A log starts and ends in the middle of a second, and so does a missing part of a rotated one. */
static struct dc_interval logged_part_of(const struct dc_overview *log, int64_t start_ns)
{
    struct dc_interval part = {start_ns, start_ns + NANOSECONDS};
    if (log->time_ns.first > part.first && log->time_ns.first < part.last)
        part.first = log->time_ns.first;
    if (log->time_ns.last >= part.first && log->time_ns.last < part.last)
        part.last = log->time_ns.last;
    for (size_t index = 0; index < log->gap_count; index++) {
        const struct dc_interval *gap = &log->gaps[index];
        if (gap->first >= part.first && gap->first < part.last && gap->last >= part.last)
            part.last = gap->first;
        else if (gap->first < part.first && gap->last > part.first && gap->last <= part.last)
            part.first = gap->last;
    }
    return part;
}

static struct dc_cell percent_of(uint64_t part, uint64_t whole)
{
    return dc_real_if(whole > 0, whole ? 100.0 * (double)part / (double)whole : 0);
}

static enum layer layer_for(const struct seconds *seconds, const struct second *second,
                            enum direction direction)
{
    const struct coverage *of_layer =
        seconds->coverage[sim_of(second) % SIM_SLOTS][technology_of(second)][direction];
    uint64_t now = second->key.word[0];
    for (size_t choice = 0; choice < LAYERS - 1; choice++) {
        enum layer layer = choices[direction][choice];
        if (now + MOST_LAG_S >= of_layer[layer].first && now <= of_layer[layer].last + MOST_LAG_S)
            return layer;
    }
    return choices[direction][LAYERS - 1];
}

void emit_throughput(struct throughput *throughput, const struct seconds *seconds,
                     const struct second *second)
{
    const int64_t start_ns = start_ns_of(second);
    const struct dc_interval part = logged_part_of(throughput->host->rows->overview, start_ns);
    const int64_t duration_ns = part.last - part.first;
    for (enum direction direction = 0; direction < DIRECTIONS; direction++) {
        enum layer layer = layer_for(seconds, second, direction);
        uint64_t bytes = (uint64_t)second->levels[BYTES_OF(direction, layer)].sum;
        uint64_t blocks = (uint64_t)second->levels[BYTES_OF(direction, layer)].count;
        uint64_t checked = direction == DOWNLINK && layer == PHY ? blocks : 0;
        uint64_t failed = checked ? (uint64_t)second->levels[REPEATS_OF(direction, layer)].sum : 0;
        const struct dc_cell rate = rate_of(bytes, duration_ns);
        const struct dc_cell row[DC_COUNT(columns)] = {
            dc_uint_if(second->utc.present,
                       second->utc.as.u + (uint64_t)(part.first - start_ns) / 1000),
            dc_time(part.first),
            dc_time(duration_ns),
            dc_text(directions[direction]),
            dc_uint(bytes),
            rate,
            percent_of(failed, checked),
            dc_uint(blocks),
            dc_uint_if(checked > 0, failed),
            dc_uint_if(second->subscription != 0, second->subscription),
            dc_text(technologies[technology_of(second)]),
            dc_text(layers[layer]),
        };
        if (!blocks || !throughput->host->emit(throughput->host, throughput->table, row))
            continue;
        struct throughput_total *total =
            &throughput->totals[technology_of(second)][direction][layer];
        total->bytes += bytes;
        total->checked_blocks += checked;
        total->failed_blocks += failed;
        total->rows++;
        if (!rate.present)
            continue;
        total->rated_bytes += bytes;
        total->active_ns += duration_ns;
        total->best_mbps = rate.as.real > total->best_mbps ? rate.as.real : total->best_mbps;
    }
}

static void emit_total(const struct throughput *throughput, enum technology technology,
                       enum direction direction, enum layer layer)
{
    const struct throughput_total *total = &throughput->totals[technology][direction][layer];
    if (!total->rows)
        return;
    const struct dc_cell row[DC_COUNT(summary_columns)] = {
        dc_text(directions[direction]),
        dc_uint(total->bytes),
        dc_real_if(true, (double)total->active_ns / NANOSECONDS),
        rate_of(total->rated_bytes, total->active_ns),
        dc_real_if(total->active_ns > 0, total->best_mbps),
        percent_of(total->failed_blocks, total->checked_blocks),
        dc_uint(total->checked_blocks),
        dc_text(technologies[technology]),
        dc_text(layers[layer]),
    };
    throughput->host->emit(throughput->host, throughput->summary, row);
}

void emit_throughput_summary(const struct throughput *throughput)
{
    for (enum technology technology = 0; technology < TECHNOLOGIES; technology++) {
        for (enum direction direction = 0; direction < DIRECTIONS; direction++) {
            for (enum layer layer = 0; layer < LAYERS; layer++)
                emit_total(throughput, technology, direction, layer);
        }
    }
}
