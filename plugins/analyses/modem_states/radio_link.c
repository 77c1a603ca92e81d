#include "radio_link.h"

#include <math.h>

/* An older measurement says little about a phone that moves. */
static const uint64_t recent_ns = SECONDS(10);

void note_serving_level(struct radio_link *self, struct cell cell, float rsrp_dbm,
                        struct moment now)
{
    struct measured_cell *measured = self->measured[cell.technology];
    if (!is_same_cell(measured[0].cell, cell))
        measured[1] = measured[0];
    measured[0] = (struct measured_cell){now, cell, rsrp_dbm};
}

/* Measurements have a clock of their own, so only the times themselves can be compared. */
float level_of(const struct radio_link *self, struct cell cell, struct moment now)
{
    for (size_t index = 0; index < 2 && cell.is_identified && cell.technology <= NR; index++) {
        const struct measured_cell *measured = &self->measured[cell.technology][index];
        if (is_same_cell(measured->cell, cell) && is_timed(now) &&
            fabs((double)now.time_ns - (double)measured->at.time_ns) <= (double)recent_ns)
            return measured->rsrp_dbm;
    }
    return NAN;
}

static struct cell cell_of_level(const struct message *message, const struct dc_level *level)
{
    return cell_at(message->cell, level->is_nr ? NR : LTE, level->cell);
}

static void take_report(struct radio_link *self, const struct message *message)
{
    const struct dc_message_contents *contents = message->contents;
    const struct dc_level *serving = NULL;
    self->report_count++;
    for (const struct dc_level *level = contents->levels;
         level < contents->levels + contents->level_count; level++) {
        if (level->is_serving && !level->carrier) {
            serving = level;
            self->reported[level->is_nr ? NR : LTE] =
                (struct measured_cell){message->at, cell_of_level(message, level), level->rsrp_dbm};
        }
        if (level->is_serving || !serving || level->is_nr != serving->is_nr)
            continue;
        struct sighting *sighting = &self->sightings[self->sighting_count++ % KEPT_SIGHTINGS];
        *sighting =
            (struct sighting){message->at, self->report_count, cell_of_level(message, serving),
                              level->cell, serving->rsrp_dbm,  level->rsrp_dbm};
        memcpy(sighting->event, contents->event, sizeof sighting->event);
    }
}

/* The sightings from the latest backwards, as long as they are recent. NULL after those. */
static const struct sighting *sighting_of_age(const struct radio_link *self, uint64_t age,
                                              struct moment now)
{
    if (age >= self->sighting_count || age >= KEPT_SIGHTINGS)
        return NULL;
    const struct sighting *sighting =
        &self->sightings[(self->sighting_count - 1 - age) % KEPT_SIGHTINGS];
    return is_within(sighting->at, now, recent_ns) ? sighting : NULL;
}

static void take_handover(struct radio_link *self, const struct message *message,
                          struct cell source)
{
    struct handover *handover = &self->handover;
    *handover = (struct handover){
        source, cell_at(message->cell, message->cell.technology, message->contents->target),
        .source_rsrp_dbm = NAN, .target_rsrp_dbm = NAN};
    const struct sighting *sighting;
    for (uint64_t age = 0; (sighting = sighting_of_age(self, age, message->at)); age++) {
        struct cell neighbour =
            cell_at(message->cell, message->cell.technology, sighting->neighbour);
        if (sighting->report > self->reports_before_handover && neighbour.is_identified &&
            is_same_cell(neighbour, handover->target) &&
            is_same_cell(sighting->serving, handover->source)) {
            memcpy(handover->event, sighting->event, sizeof handover->event);
            handover->source_rsrp_dbm = sighting->serving_rsrp_dbm;
            handover->target_rsrp_dbm = sighting->rsrp_dbm;
            break;
        }
    }
    self->reports_before_handover = self->report_count;
}

/* Both levels are then from one report, so that their difference means something. A report that
 * is clearly older than the latest would hide how far the cell's level has fallen since. */
static void find_best_neighbour(const struct radio_link *self, struct cell failed,
                                struct link_failure *failure)
{
    /* Only if the handover itself failed do the reports before it count. */
    uint64_t outdated =
        strcmp(failure->cause, "handoverFailure") == 0 ? 0 : self->reports_before_handover;
    uint64_t report = 0;
    const struct sighting *sighting;
    for (uint64_t age = 0; (sighting = sighting_of_age(self, age, failure->at)); age++) {
        if (!is_within(sighting->at, self->reported[failed.technology].at, SECONDS(3)))
            break;
        if (!is_same_cell(sighting->serving, failed) || sighting->report <= outdated ||
            sighting->neighbour.pci == DC_NO_NUMBER || isnan(sighting->rsrp_dbm) ||
            (report &&
             (sighting->report != report || sighting->rsrp_dbm < failure->neighbour_rsrp_dbm)))
            continue;
        report = sighting->report;
        failure->rsrp_dbm = sighting->serving_rsrp_dbm;
        failure->neighbour = sighting->neighbour;
        failure->neighbour_rsrp_dbm = sighting->rsrp_dbm;
    }
}

static void describe_failure(const struct radio_link *self, const struct message *message,
                             struct cell failed, struct link_failure *failure)
{
    const struct measured_cell *reported = &self->reported[failed.technology];
    bool is_reported = failed.is_identified && is_same_cell(reported->cell, failed) &&
                       is_within(reported->at, message->at, recent_ns);
    *failure = (struct link_failure){
        .at = message->at,
        .technology = failed.technology,
        .subscription = message->cell.subscription,
        .cell = address_of(failed),
        .rsrp_dbm = is_reported ? reported->rsrp_dbm : NAN,
        .measured_rsrp_dbm = level_of(self, failed, message->at),
        .neighbour = {DC_NO_NUMBER, DC_NO_NUMBER},
        .neighbour_rsrp_dbm = NAN,
    };
    copy_text(failure->cause, sizeof failure->cause, message->cause);
    if (failed.is_identified)
        find_best_neighbour(self, failed, failure);
}

/* The request names the failed cell by its PCI alone, and after a failed handover that is the
 * source's. The request's own cell is the one that is asked for help. */
static void take_reestablishment(struct radio_link *self, const struct message *message,
                                 struct link_failure *failure)
{
    int32_t pci = message->contents->failed_pci;
    bool is_of_handover = dc_cell_is(message->cause, "handoverFailure");
    struct cell failed = is_of_handover ? self->handover.source : self->cell;
    bool names_no_cell = pci == DC_NO_NUMBER && message->is_nb_iot;
    if (failed.technology != message->cell.technology ||
        (address_of(failed).pci != pci && !names_no_cell))
        failed = (struct cell){message->cell.technology};
    describe_failure(self, message, failed, failure);
    failure->cell.pci = names_no_cell ? failure->cell.pci : pci;
    failure->asked = message->cell;
    if (is_of_handover && failed.is_identified)
        failure->target = self->handover.target;
    self->sighting_count = 0;
}

bool follow_radio_link(struct radio_link *self, const struct message *message, bool is_of_leg,
                       struct cell pscell, struct link_failure *failure)
{
    if (message->contents->level_count)
        take_report(self, message);
    if (is_of_leg || message->use == NAS || message->use == PAGED || !message->name.present)
        return false;
    if (IS_NAMED(message, "rrcConnectionReestablishmentRequest") ||
        IS_NAMED(message, "rrcReestablishmentRequest")) {
        take_reestablishment(self, message, failure);
        return true;
    }
    if (message->use == CAMPED) /* a connection is being set up */
        forget_radio_link(self);
    /* A command from another technology holds the target's own, which is logged after it. */
    if (dc_cell_is(message->cause, "handover"))
        take_handover(self, message, self->is_leaving_technology ? self->cell : message->cell);
    self->is_leaving_technology = leaves_technology(message);
    if (message->use != CAMPED || message->is_downlink)
        self->cell = message->cell;
    if (!IS_NAMED(message, "scgFailureInformationNR"))
        return false;
    describe_failure(self, message, pscell.technology ? pscell : (struct cell){NR}, failure);
    failure->is_of_leg = true;
    return true;
}

void forget_radio_link(struct radio_link *self)
{
    self->cell = self->handover.source = (struct cell){0};
    self->sighting_count = 0;
}
