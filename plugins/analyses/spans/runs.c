#include "runs.h"

#include "digits.h"

#include <stdlib.h>

enum { MAX_THREADS = 1 << 16, MAX_NAME_MIB = 24, MAX_NAME_BYTES = 255 };

static const struct dc_problem shared_id = {
    "event_id_with_several_names",
    "several events have one id, and their markers cannot be told apart: give each its own id"};

/* The owner of a name is the index of a run, or one of these. */
#define ANY_RUN(source) (UINT32_MAX - (source))
#define ONE_THREAD(thread) (MAX_THREADS + (thread)->index)

struct name_key {
    uint32_t owner, what;
    uint64_t id;
};

struct text {
    uint32_t number; /* above those of the sources, which stand for no name */
    uint32_t length;
    char bytes[];
};

struct name {
    const struct text *text;
    const struct dc_run *run; /* under ANY_RUN: the first that named the id */
    const struct dc_thread *latest_giver;
    bool is_shared; /* the owner gave the id several names */
    bool is_reported;
};

struct naming {
    const struct dc_thread *thread;
    uint64_t event;
    const struct text *text;
};

struct place {
    const struct text *file;
    uint32_t line;
};

/* Looking up an event's name anew would be a tenth of the work on a row. */
enum { RECENT_LABEL_BITS = 10 };
struct dc_recent_label {
    const void *owner; /* the run, or the thread if the names of that run depend on it */
    uint64_t event, name_changes;
    struct dc_label label;
    struct dc_cell name_or_id;
    struct dc_id_text id_text;
};

bool dc_runs_begin(struct dc_runs *runs)
{
    runs->recent_labels =
        dc_checked(runs->host, calloc(1 << RECENT_LABEL_BITS, sizeof *runs->recent_labels));
    return runs->recent_labels != NULL;
}

static struct dc_run *run_of(struct dc_runs *runs, struct dc_thread_key thread)
{
    const uint32_t key[] = {thread.source, thread.run};
    struct dc_run *run = dc_map_value(runs->host, &runs->by_id, key, sizeof key, sizeof *run);
    if (run && dc_map_count(&runs->by_id) > runs->run_count)
        *run = (struct dc_run){thread.source, thread.run, runs->run_count++,
                               .first_ticks = UINT64_MAX, .start_ns = DC_NO_TIME};
    return run;
}

struct dc_thread *dc_runs_thread(struct dc_runs *runs, struct dc_thread_key key)
{
    struct dc_thread *thread = dc_map_find(&runs->threads, &key, sizeof key);
    if (thread)
        return thread;
    if (runs->thread_count == MAX_THREADS) {
        runs->host->fail(runs->host, "its runs have more than the limit of 65536 threads");
        return NULL;
    }
    struct dc_run *run = run_of(runs, key);
    thread =
        run ? dc_checked(runs->host, dc_map_add(&runs->threads, &key, sizeof key, sizeof *thread))
            : NULL;
    if (thread)
        *thread = (struct dc_thread){run, key.thread, runs->thread_count++};
    return thread;
}

static struct dc_cell cell_of(const struct text *text)
{
    return text ? dc_data(text->bytes, text->length) : dc_text(NULL);
}

static struct text *intern(struct dc_runs *runs, const struct dc_marker_name *given,
                           struct dc_cell cell)
{
    struct {
        uint32_t source, what;
        uint64_t id;
        char bytes[MAX_NAME_BYTES];
    } key = {given->key.source, given->what, given->id};
    uint32_t length = cell.length < MAX_NAME_BYTES ? cell.length : MAX_NAME_BYTES;
    memcpy(key.bytes, cell.as.text, length);
    size_t key_length = sizeof key.source + sizeof key.what + sizeof key.id + length;

    struct text *text =
        dc_map_value(runs->host, &runs->texts, &key, key_length, sizeof *text + length);
    if (text && !text->number) {
        *text = (struct text){DC_MARKER_SOURCES + runs->text_count++, length};
        memcpy(text->bytes, key.bytes, length);
    }
    return text;
}

static struct name *find_name(const struct dc_runs *runs, struct name_key key)
{
    return dc_map_find(&runs->names, &key, sizeof key);
}

static struct name *name_for(struct dc_runs *runs, struct name_key key)
{
    return dc_map_value(runs->host, &runs->names, &key, sizeof key, sizeof(struct name));
}

static bool has_room_for_names(const struct dc_runs *runs)
{
    return runs->names.bytes + runs->texts.bytes + runs->places.bytes <= (size_t)MAX_NAME_MIB << 20;
}

/* Returns "A or B", or just `known` if that lists `further` already. */
static const struct text *either(struct dc_runs *runs, const struct dc_marker_name *given,
                                 const struct text *known, const struct text *further)
{
    char list[2 * MAX_NAME_BYTES + 16];
    char item[MAX_NAME_BYTES + 16];
    snprintf(item, sizeof item, " or %.*s or ", (int)further->length, further->bytes);
    snprintf(list, sizeof list, " or %.*s or ", (int)known->length, known->bytes);
    if (strstr(list, item))
        return known;
    snprintf(list, sizeof list, "%.*s or %.*s", (int)known->length, known->bytes,
             (int)further->length, further->bytes);
    return intern(runs, given, dc_text(list));
}

static bool comes_before(struct place a, struct place b)
{
    uint32_t shorter = a.file->length < b.file->length ? a.file->length : b.file->length;
    int order = memcmp(a.file->bytes, b.file->bytes, shorter);
    if (order || a.file == b.file)
        return order ? order < 0 : a.line < b.line;
    return a.file->length < b.file->length;
}

static void note_place(struct dc_runs *runs, const struct dc_marker_name *given)
{
    const struct place place = {intern(runs, given, given->file), given->line};
    struct place *known =
        dc_map_value(runs->host, &runs->places, &given->id, sizeof given->id, sizeof *known);
    if (known && place.file && (!known->file || comes_before(place, *known)))
        *known = place;
}

/* Every thread may repeat every name, so they wait in a spool until it is known which matter. */
static void note_naming(struct dc_runs *runs, struct naming naming)
{
    if (!runs->namings)
        runs->namings = runs->host->spool_open(runs->host);
    runs->host->spool_append(runs->namings, &(struct dc_key){{0}}, &naming, sizeof naming);
}

void dc_runs_name(struct dc_runs *runs, const struct dc_thread *thread,
                  const struct dc_marker_name *given)
{
    if (!has_room_for_names(runs)) {
        runs->host->fail(runs->host, "its names take more than the limit of 24 MiB");
        return;
    }
    struct dc_run *run = thread->run;
    const struct text *text = given->text.length ? intern(runs, given, given->text) : NULL;
    struct name *name =
        text ? name_for(runs, (struct name_key){run->index, given->what, given->id}) : NULL;
    if (!name)
        return;
    if (given->file.length)
        note_place(runs, given);
    if (name->text == text && name->latest_giver == thread)
        return; /* a layout repeats the name with each marker */
    name->latest_giver = thread;
    runs->name_changes++;
    if (given->what == DC_EVENT_NAME && given->id <= UINT32_MAX)
        note_naming(runs, (struct naming){thread, given->id, text});
    if (given->what == DC_EVENT_NAME && name->text && name->text != text) {
        run->has_shared_ids = name->is_shared = true;
        text = either(runs, given, name->text, text);
    }
    name->text = text;
    struct name *first =
        name_for(runs, (struct name_key){ANY_RUN(run->source), given->what, given->id});
    if (first && (!first->text || first->run == run))
        *first = (struct name){text, run};
}

/* Finds out which name each thread gave to the ids that have several. */
static void sort_out_shared_ids(struct dc_runs *runs)
{
    runs->host->spool_replay(runs->namings);
    for (struct dc_item item; runs->host->spool_next(runs->namings, &item);) {
        const struct naming *naming = item.data;
        struct name_key key = {naming->thread->run->index, DC_EVENT_NAME, naming->event};
        if (!find_name(runs, key)->is_shared)
            continue;
        key.owner = ONE_THREAD(naming->thread);
        struct name *own = has_room_for_names(runs) ? name_for(runs, key) : find_name(runs, key);
        if (own) {
            own->is_shared |= own->text && own->text != naming->text;
            own->text = naming->text;
        }
    }
}

void dc_update_thread_name(const struct dc_runs *runs, struct dc_thread *thread)
{
    const struct name *name =
        find_name(runs, (struct name_key){thread->run->index, DC_THREAD_NAME, thread->id});
    thread->name = cell_of(name ? name->text : NULL);
}

/* This also shows the clock how far it reaches. */
static void start_clock(struct dc_host *host, struct dc_run *run)
{
    host->start_clock(run->clock, run->first_ticks);
    int64_t start_ns = dc_run_time_ns(host, run, run->first_ticks);
    if (dc_run_time_ns(host, run, run->last_ticks) != DC_NO_TIME && !host->is_following)
        run->start_ns = start_ns;
}

void dc_runs_close(struct dc_runs *runs)
{
    sort_out_shared_ids(runs);
    runs->name_changes++;
    for (struct dc_thread *thread = NULL; (thread = dc_map_next(&runs->threads, thread));)
        dc_update_thread_name(runs, thread);
    for (struct dc_run *run = NULL; (run = dc_map_next(&runs->by_id, run));) {
        if (run->ticks_per_second)
            start_clock(runs->host, run);
    }
}

void dc_runs_free(struct dc_runs *runs)
{
    dc_map_clear(&runs->by_id);
    dc_map_clear(&runs->threads);
    dc_map_clear(&runs->names);
    dc_map_clear(&runs->texts);
    dc_map_clear(&runs->places);
    runs->host->spool_close(runs->namings);
    free(runs->recent_labels);
}

/* Returns the name that the log gives the event on this thread, or NULL. */
static const struct text *logged_name(const struct dc_runs *runs, const struct dc_thread *thread,
                                      uint64_t event, bool is_overruled)
{
    struct name *name =
        find_name(runs, (struct name_key){thread->run->index, DC_EVENT_NAME, event});
    if (!name || !name->is_shared)
        return name ? name->text : NULL;
    const struct name *own =
        find_name(runs, (struct name_key){ONE_THREAD(thread), DC_EVENT_NAME, event});
    /* A name from --names joins the events again, since it goes by their id. */
    if (own && !own->is_shared && !is_overruled)
        return own->text;
    runs->host->report(runs->host, &shared_id, thread->offset, !name->is_reported, 0);
    name->is_reported = true;
    return name->text;
}

static struct dc_label find_label(const struct dc_runs *runs, const struct dc_thread *thread,
                                  uint64_t event, bool may_borrow)
{
    uint32_t source = thread->run->source;
    struct dc_cell users =
        event <= UINT32_MAX ? runs->host->user_name(runs->host, (uint32_t)event) : dc_text(NULL);
    const struct text *text = logged_name(runs, thread, event, users.present);
    if (users.present)
        return (struct dc_label){users, source};
    /* An event that is marked by name is the same in every run. */
    if (!text && (may_borrow || event > UINT32_MAX)) {
        const struct name *first =
            find_name(runs, (struct name_key){ANY_RUN(source), DC_EVENT_NAME, event});
        text = first ? first->text : NULL;
    }
    return (struct dc_label){cell_of(text), text ? text->number : source};
}

__attribute__((noinline)) static void look_up(struct dc_recent_label *recent,
                                              const struct dc_runs *runs,
                                              const struct dc_thread *thread, bool may_borrow)
{
    recent->label = find_label(runs, thread, recent->event, may_borrow);
    recent->name_or_id = dc_name_or_id(recent->label.name, recent->event, &recent->id_text);
}

static inline const struct dc_recent_label *recent_label(const struct dc_runs *runs,
                                                         const struct dc_thread *thread,
                                                         uint64_t event, bool may_borrow)
{
    const void *owner = thread->run->has_shared_ids ? (const void *)thread : thread->run;
    struct dc_recent_label *recent =
        &runs->recent_labels[2 * dc_slot_of(event, RECENT_LABEL_BITS - 1) + may_borrow];
    if (recent->owner != owner || recent->event != event ||
        recent->name_changes != runs->name_changes) {
        recent->name_changes = runs->name_changes;
        recent->owner = owner;
        recent->event = event;
        look_up(recent, runs, thread, may_borrow);
    }
    return recent;
}

struct dc_label dc_event_label(const struct dc_runs *runs, const struct dc_thread *thread,
                               uint64_t event, bool may_borrow)
{
    return recent_label(runs, thread, event, may_borrow)->label;
}

struct dc_cell dc_gather_event(struct dc_gatherer *rows, const struct dc_runs *runs,
                               const struct dc_thread *thread, uint64_t event)
{
    return dc_gather_text(rows, recent_label(runs, thread, event, false)->name_or_id, event);
}

struct dc_place dc_event_place(const struct dc_runs *runs, uint64_t event)
{
    const struct place *place = dc_map_find(&runs->places, &event, sizeof event);
    return (struct dc_place){cell_of(place ? place->file : NULL),
                             dc_uint_if(place != NULL, place ? place->line : 0)};
}

struct dc_cell dc_name_or_id(struct dc_cell name, uint64_t id, struct dc_id_text *buffer)
{
    return name.present ? name
                        : dc_data(buffer->digits,
                                  (size_t)(dc_put_uint(buffer->digits, id) - buffer->digits));
}
