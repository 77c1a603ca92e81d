#include "work.h"

#include "digits.h"

#include <math.h>

enum { MOST_NAME_BYTES = 255 };

/* The key of a thread or an event. The map's copy of it keeps the name. */
struct identity {
    uint64_t numbers[3];
    char name[MOST_NAME_BYTES];
};

/* Returns the value of this identity, with `*name` pointing into the map. NULL past the limit. */
static void *find_or_add(struct work *work, struct dc_map *map, size_t limit, size_t value_size,
                         struct identity *identity, struct dc_cell *name)
{
    *name = dc_text_within(*name, MOST_NAME_BYTES);
    memcpy(identity->name, name->as.text, name->length);
    size_t length = offsetof(struct identity, name) + name->length;
    char *value = dc_map_find(map, identity, length);
    if (!value && dc_map_count(map) == limit)
        work->is_past_limit = true;
    else if (!value)
        value = dc_checked(work->host, dc_map_add(map, identity, length, value_size));
    if (value)
        name->as.text = value + value_size + offsetof(struct identity, name);
    return value;
}

static uint64_t number_of_role(struct dc_row row, enum dc_role role)
{
    struct dc_cell cell = dc_role_cell(row.table, row.cells, role, DC_TIME);
    return cell.present ? cell.as.u : 0;
}

static const struct thread *thread_of(struct work *work, struct dc_row row, uint64_t log,
                                      bool is_marked)
{
    uint64_t id = number_of_role(row, DC_LANE);
    struct dc_cell name = dc_role_cell(row.table, row.cells, DC_LANE_NAME, DC_TIME);
    char digits[DC_NUMBER_BYTES];
    if (!name.present || !name.length)
        name = dc_data(digits, (size_t)(dc_put_uint(digits, id) - digits));
    size_t count = dc_map_count(&work->threads);
    struct identity identity = {{log, number_of_role(row, DC_GROUP), id}};
    struct thread *thread =
        find_or_add(work, &work->threads, MOST_THREADS, sizeof *thread, &identity, &name);
    if (thread && !thread->name.present)
        *thread = (struct thread){id, name, count, 1 + count + (uint64_t)is_marked * MOST_THREADS};
    return thread;
}

static const struct event *event_of(struct work *work, struct dc_row row, uint64_t id)
{
    struct dc_cell name = dc_role_cell(row.table, row.cells, DC_LABEL, DC_TIME);
    size_t count = dc_map_count(&work->events);
    struct identity identity = {{id}};
    struct event *event =
        find_or_add(work, &work->events, MOST_EVENTS, sizeof *event, &identity, &name);
    if (event && !event->name.present)
        *event = (struct event){id, name, count};
    return event;
}

static void add_stint(struct work *work, struct dc_row row, struct stint stint)
{
    struct dc_host *host = work->host;
    const struct source *log =
        source_of(&work->logs, host, dc_role_cell(row.table, row.cells, DC_INPUT, DC_TIME),
                  (struct dc_interval){stint.start_ns, stint.end_ns});
    stint.thread = log ? thread_of(work, row, log->number, stint.event) : NULL;
    if (!stint.thread)
        return;
    dc_interval_cover(&work->time_ns, stint.start_ns);
    dc_interval_cover(&work->time_ns, stint.end_ns);
    work->has_cycles |= stint.cycles > 0;
    work->has_packets |= stint.packets > 0;
    if (!stint.event && stint.cycles <= 0)
        return;
    if (!work->stints)
        work->stints = host->spool_open(host);
    host->spool_append(work->stints, &(struct dc_key){{key_of_time(stint.start_ns)}}, &stint,
                       sizeof stint);
}

void work_add_span(struct work *work, struct dc_row row, struct work_columns columns)
{
    struct dc_interval time = time_of_row(row);
    const struct event *event =
        time.first < time.last ? event_of(work, row, row.cells[columns.event_id].as.u) : NULL;
    double self_ns = fmax(1, 1e9 * dc_number_at(row, columns.self_time));
    if (event)
        add_stint(work, row,
                  (struct stint){NULL, event, time.first, time.last,
                                 (float)(dc_number_at(row, columns.cycles) / self_ns),
                                 (float)(dc_number_at(row, columns.packets) / self_ns),
                                 is_trusted(row)});
}

void work_add_thread_sample(struct work *work, struct dc_row row, struct work_columns columns)
{
    struct dc_interval time = time_of_row(row);
    if (time.first >= time.last || !is_trusted(row))
        return;
    double ns = ns_between(time.first, time.last);
    work->stint_count++;
    work->log_lengths += log(ns);
    add_stint(work, row,
              (struct stint){NULL, NULL, time.first, time.last,
                             (float)(dc_number_at(row, columns.cycles) / ns), .is_trusted = true});
}

/* TLP keeps 15 or 16 bytes of a name. */
enum { MATCHED_NAME_BYTES = 15 };

struct match_key {
    uint64_t id;
    char name[MATCHED_NAME_BYTES + 1];
};

static struct match_key match_key_of(const struct thread *thread, bool by_id, bool by_name)
{
    struct match_key key = {by_id ? thread->id : 0};
    if (by_name)
        memcpy(key.name, thread->name.as.text,
               thread->name.length < MATCHED_NAME_BYTES ? thread->name.length : MATCHED_NAME_BYTES);
    return key;
}

static void match_by(struct work *tlp, struct work *markers, bool by_id, bool by_name)
{
    struct dc_map unmatched = {0};
    for (struct thread *thread = NULL; (thread = dc_map_next(&tlp->threads, thread));) {
        struct match_key key = match_key_of(thread, by_id, by_name);
        struct thread **place =
            thread->twin ? NULL
                         : dc_map_value(tlp->host, &unmatched, &key, sizeof key, sizeof(void *));
        if (place)
            *place = thread;
    }
    for (struct thread *marked = NULL; (marked = dc_map_next(&markers->threads, marked));) {
        struct match_key key = match_key_of(marked, by_id, by_name);
        struct thread **place = marked->twin ? NULL : dc_map_find(&unmatched, &key, sizeof key);
        if (place) {
            marked->twin = *place;
            (*place)->twin = marked;
        }
    }
    dc_map_clear(&unmatched);
}

void match_threads(struct work *tlp, struct work *markers)
{
    match_by(tlp, markers, true, true);
    match_by(tlp, markers, false, true);
    match_by(tlp, markers, true, false);
}

bool may_be_same_thread(const struct thread *thread, const struct thread *marked)
{
    /* Threads of one name and with other ids cannot be told apart. */
    struct match_key name = match_key_of(thread, false, true);
    bool is_namesake = strcmp(name.name, match_key_of(marked, false, true).name) == 0;
    return marked == thread || marked->twin == thread ||
           (is_namesake && marked->twin && marked->twin->id != marked->id);
}

double usual_stint_ns(const struct work *tlp)
{
    return tlp->stint_count > 0 ? exp(tlp->log_lengths / tlp->stint_count) : NAN;
}

double share_covered(const struct work *work, struct dc_interval time_ns)
{
    double from = fmax((double)work->time_ns.first, (double)time_ns.first);
    double to = fmin((double)work->time_ns.last, (double)time_ns.last);
    return work->stints && from < to ? (to - from) / ns_between(time_ns.first, time_ns.last) : 0;
}

void work_replay(struct work *work)
{
    work->host->spool_replay(work->stints);
}

bool work_next(struct work *work, struct stint *stint)
{
    struct dc_item item;
    if (!work->host->spool_next(work->stints, &item))
        return false;
    *stint = *(const struct stint *)item.data;
    return true;
}

void work_free(struct work *work)
{
    work->host->spool_close(work->stints);
    dc_map_clear(&work->logs.by_name);
    dc_map_clear(&work->threads);
    dc_map_clear(&work->events);
}
