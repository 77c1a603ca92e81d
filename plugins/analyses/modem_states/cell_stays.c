#include "cell_stays.h"

#include "findings.h"
#include "phrases.h"
#include "plugin_support.h"

#include <inttypes.h>

static const struct dc_column columns[] = {
    {"cell", DC_TEXT, DC_LABEL, .text_form = DC_KEYWORDS,
     .description = "The cell, as modem_states names it.", .is_key = true},
    {"technology", DC_TEXT, .text_form = DC_KEYWORDS,
     .description = "One of gsm, umts, cdma, lte and nr."},
    {"pci", DC_UINT, .description = "The physical cell id."},
    {"arfcn", DC_UINT, .description = "The number of its downlink frequency."},
    {"stays", DC_UINT, .description = "How often the phone was on this cell.",
     .roll_up = DC_ROLL_SUM, .is_headline = true},
    {"total_time_s", DC_SECONDS, .decimals = 3, .unit = "s",
     .description = "The time of all those stays, of every SIM, within any --window.",
     .roll_up = DC_ROLL_SUM, .is_headline = true},
};

static const struct dc_schema schema = DC_SCHEMA_WITH(
    "cell_stays", DC_SUMMARY, columns,
    .description = "A row is a cell that the phone was on, from the longest time to the shortest.",
    .yields_name = true);

bool declare_cell_stays(struct cell_stays *stays, struct dc_host *host)
{
    stays->host = host;
    stays->summary = host->declare(host, &schema);
    return host->wanted(host, stays->summary);
}

/* A number that differs for different cells. No physical cell id needs more than 16 bits. */
static uint64_t key_of(struct cell cell)
{
    return (uint64_t)cell.technology << 56 | (uint64_t)cell.is_identified << 48 |
           (uint64_t)cell.arfcn << 16 | (uint16_t)cell.pci;
}

static void append(struct cell_stays *stays, struct dc_spool **spool, struct dc_key key,
                   const void *data, size_t length)
{
    if (!*spool)
        *spool = stays->host->spool_open(stays->host);
    stays->host->spool_append(*spool, &key, data, length);
}

/* ---- Back and forth ---- */

/* The phone left `home` for `other`, and soon came back. */
struct quick_return {
    struct cell home, other;
    struct moment at;
};

static uint64_t quick_return_s(struct dc_host *host)
{
    return host->option(host, "quick_return_s").as.u;
}

static bool follows_at_once(const struct state *stay, const struct state *next)
{
    return stay->cell.is_identified && stay->end.time_ns == next->start.time_ns;
}

static void look_for_return(struct cell_stays *stays, const struct state *home,
                            const struct state *other, const struct state *next)
{
    /* Damage may hide that the phone left earlier. It can only make the return seem later. */
    struct moment left =
        home->latest.damage_count == home->end.damage_count ? home->end : home->latest;
    if (!is_same_cell(home->cell, next->cell) || !other->is_confirmed || !home->is_confirmed ||
        !follows_at_once(home, other) || !follows_at_once(other, next) || !is_timed(left) ||
        !is_timed(other->end) ||
        least_elapsed_ns(left, other->end) >= quick_return_s(stays->host) * SECONDS(1))
        return;
    uint64_t a = key_of(home->cell);
    uint64_t b = key_of(other->cell);
    const struct quick_return found = {home->cell, other->cell, other->start};
    if (!stays->returns_by_pair)
        stays->first_return_ns = other->start.time_ns;
    append(stays, &stays->returns_by_pair, (struct dc_key){{a < b ? a : b, a < b ? b : a}}, &found,
           sizeof found);
}

static void tell_returns(struct cell_stays *stays)
{
    struct dc_host *host = stays->host;
    struct pair {
        struct dc_key key;
        struct quick_return first;
        uint64_t count;
    } pair = {0}, worst = {0};
    uint64_t total = 0;
    host->spool_replay(stays->returns_by_pair);
    for (struct dc_item item; host->spool_next(stays->returns_by_pair, &item); total++) {
        if (memcmp(&item.key, &pair.key, sizeof item.key) != 0)
            pair = (struct pair){item.key, *(const struct quick_return *)item.data};
        if (++pair.count > worst.count)
            worst = pair;
    }
    const struct cell sim_alone = {.subscription = worst.first.home.subscription};
    if (total)
        dc_emit_finding(
            host,
            (struct dc_finding){"The phone changed quickly back and forth between two cells",
                                DC_FINDING_WARNING, total, dc_time(stays->first_return_ns)},
            "Returns to a cell within %" PRIu64 " s of leaving it: %" PRIu64 ". The most were "
            "between %s and %s: %" PRIu64 ", the first %s.",
            quick_return_s(host), total, cell_phrase(worst.first.home).text,
            cell_phrase(worst.first.other).text, worst.count,
            place_phrase(worst.first.at, sim_alone).text);
}

/* ---- The summary ---- */

struct cell_total {
    struct cell cell;
    uint64_t stays;
    int64_t time_ns; /* DC_NO_TIME if no stay has both its times */
};

/* A total would suffer more from leaving a stay out than from a step of the clock within it.
 * Only the part inside --window counts. */
static int64_t stamped_length_ns(const struct dc_host *host, const struct state *stay)
{
    if (!dc_has_window(host))
        return stay->elapsed_ns;
    struct moment start = stay->start;
    struct moment end = stay->end;
    end.stepped_back_ns = start.stepped_back_ns;
    if (is_timed(start) && start.time_ns < host->window_start_ns)
        start.time_ns = host->window_start_ns;
    if (end.time_ns > host->window_end_ns)
        end.time_ns = host->window_end_ns;
    return duration_ns(start, end);
}

void add_stay(struct cell_stays *stays, const struct state *stay)
{
    const struct cell_total one = {stay->cell, 1, stamped_length_ns(stays->host, stay)};
    append(stays, &stays->by_cell, (struct dc_key){{key_of(stay->cell)}}, &one, sizeof one);

    size_t sim = sim_of(stay->subscription);
    look_for_return(stays, &stays->of_sim[sim].before, &stays->of_sim[sim].latest, stay);
    stays->of_sim[sim].before = stays->of_sim[sim].latest;
    stays->of_sim[sim].latest = *stay;
}

static void add_time(int64_t *total_ns, int64_t more_ns)
{
    if (*total_ns == DC_NO_TIME)
        *total_ns = more_ns;
    else if (more_ns != DC_NO_TIME)
        *total_ns = more_ns > INT64_MAX - *total_ns ? INT64_MAX : *total_ns + more_ns;
}

static void rank(struct cell_stays *stays, const struct cell_total *total)
{
    uint64_t time_ns = total->time_ns == DC_NO_TIME ? 0 : (uint64_t)total->time_ns;
    if (total->stays)
        append(stays, &stays->by_time, (struct dc_key){{~time_ns}}, total, sizeof *total);
}

static void total_each_cell(struct cell_stays *stays)
{
    struct dc_host *host = stays->host;
    struct cell_total total = {0};
    host->spool_replay(stays->by_cell);
    for (struct dc_item item; host->spool_next(stays->by_cell, &item);) {
        const struct cell_total *one = item.data;
        if (is_same_cell(total.cell, one->cell)) {
            total.stays++;
            add_time(&total.time_ns, one->time_ns);
        } else {
            rank(stays, &total);
            total = *one;
        }
    }
    rank(stays, &total);
}

void emit_cell_stays(struct cell_stays *stays)
{
    struct dc_host *host = stays->host;
    total_each_cell(stays);
    host->spool_replay(stays->by_time);
    for (struct dc_item item; host->spool_next(stays->by_time, &item);) {
        const struct cell_total *total = item.data;
        const struct phrase name = cell_name(total->cell);
        const struct dc_cell row[DC_COUNT(columns)] = {
            dc_text(name.text),
            dc_text(technology_name(total->cell.technology)),
            dc_uint_if(total->cell.is_identified, total->cell.pci),
            dc_uint_if(total->cell.is_identified, total->cell.arfcn),
            dc_uint(total->stays),
            dc_time(total->time_ns),
        };
        host->emit(host, stays->summary, row);
    }
    tell_returns(stays);
}

void free_cell_stays(struct cell_stays *stays)
{
    if (!stays->host)
        return;
    stays->host->spool_close(stays->by_cell);
    stays->host->spool_close(stays->returns_by_pair);
    stays->host->spool_close(stays->by_time);
}
