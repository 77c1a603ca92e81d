#include "census.h"

#include "cache_entry.h"
#include "copies.h"

#include <inttypes.h>
#include <stdlib.h>

#define CENSUS_NAME "census.json"

struct entry {
    struct dc_listed_output listed;
    struct dc_hash_text archive;              /* the same for all members of one */
    struct dc_hash_text stamp, recipe, times; /* the last is of its first and last UTC, or "" */
    int64_t written_ns;
    uint64_t bytes;
    bool has_output, is_failed, is_run, is_link, is_archive, is_excerpt, has_findings;
    bool is_of_use; /* it has a file that no later entry has taken over */
};

struct log {
    struct entry *entry;
    const char *name; /* within its run, or "" */
    struct file *files;
    uint64_t bytes;
    bool is_guessed;        /* an earlier release kept no digest of a file of it */
    bool is_converted_anew; /* an earlier release kept no findings of it, but this one has */
};

struct file {
    struct log *log;
    struct file *next; /* of its log */
    struct content *content;
    struct dc_hash_text place; /* its file on disk, and which member of that it is; "" for a pipe */
    struct dc_hash_text likeness;
    enum dc_whereabouts whereabouts;
    bool is_member;
    uint64_t from, to;         /* its bytes within the longest content that holds them */
    struct file *next_counted; /* within that content */
};

struct content {
    struct dc_content known;
    int64_t arrived_ns[2]; /* when it was converted at a new place: alone, and in a run */
    bool has_findings;
    struct file *counted; /* the files within it that count */
};

struct taking {
    struct dc_error *error;
    const struct dc_state *state;
    struct dc_map *texts;
    json_t *earlier, *seen; /* the state's census, and the files for the next */
    struct dc_map entries, logs, files, contents;
    /* These lead from a digest to a file. */
    struct dc_map newest_of_archive, newest_at_place, alike, shown, by_times;
};

/* NOLINTNEXTLINE(bugprone-macro-parentheses): it declares its second argument */
#define FOR_EACH(type, each, map) for (struct type *each = NULL; (each = dc_map_next(map, each));)

/* The value for this key, which is zeroed if it is new. NULL if memory runs out. */
static void *value_of(const struct taking *self, struct dc_map *map, const char *key, size_t size)
{
    return dc_allocated(self->error, dc_map_get(map, key, strlen(key), size));
}

static const struct file *find(const struct dc_map *map, struct dc_hash_text digest)
{
    const struct file **found = dc_map_find(map, digest.digits, strlen(digest.digits));
    return found ? *found : NULL;
}

/* Keeps the file of the newest entry. An empty digest is like no other, so it is not kept. */
static void put(const struct taking *self, struct dc_map *map, struct dc_hash_text digest,
                const struct file *file)
{
    const struct file **kept =
        digest.digits[0] ? value_of(self, map, digest.digits, sizeof(void *)) : NULL;
    if (kept && (!*kept || (*kept)->log->entry->written_ns < file->log->entry->written_ns))
        *kept = file;
}

static bool differ(struct dc_hash_text a, struct dc_hash_text b)
{
    return strcmp(a.digits, b.digits) != 0;
}

/* ---- Reading the entries ---- */

/* The size of a file and its first time of day, if it has one from a network. */
static struct dc_hash_text likeness_of(const json_t *stored, const char *first_utc)
{
    const char *date = strcmp(first_utc, "2000") > 0 ? first_utc : "";
    return dc_name_digest(dc_path("%" PRIu64 " %s", dc_count_in(stored, "bytes"), date).text);
}

static void add_content(struct taking *self, struct file *file, const json_t *stored,
                        const json_t *times)
{
    const struct entry *entry = file->log->entry;
    const struct dc_imprint imprint = dc_imprint_in(stored);
    file->content = value_of(self, &self->contents, imprint.digest.digits, sizeof *file->content);
    if (!file->content)
        return;
    struct dc_content *known = &file->content->known;
    if (!known->imprint.head || (known->run && !entry->is_run)) {
        known->imprint = imprint.head || !known->imprint.head ? imprint : known->imprint;
        known->first_time = dc_keep_text(self->error, self->texts, dc_text_in(times, "first_utc"));
        known->last_time = dc_keep_text(self->error, self->texts, dc_text_in(times, "last_utc"));
        known->run = entry->is_run ? entry : NULL;
    }
    const bool is_in_place = file->place.digits[0] && file->whereabouts == DC_IN_PLACE;
    if (is_in_place || (!known->source && file->whereabouts == DC_CHANGED))
        known->source = dc_keep_text(self->error, self->texts, dc_path_in(stored, "source").text);
    const struct dc_hash_text sighting = dc_name_digest(
        dc_path("%s %s %d", file->place.digits, imprint.digest.digits, entry->is_run).text);
    const bool is_new = !json_object_get(json_object_get(self->earlier, "files"), sighting.digits);
    json_object_set_new(self->seen, sighting.digits, json_true());
    known->is_new |= is_new;
    int64_t *arrived_ns = &file->content->arrived_ns[entry->is_run];
    if (is_new && is_in_place && !entry->is_link && entry->written_ns > *arrived_ns)
        *arrived_ns = entry->written_ns;
    file->content->has_findings |= entry->has_findings;
    put(self, &self->alike, file->likeness, file);
    put(self, &self->alike, likeness_of(stored, ""), file);
}

static void add_file(struct taking *self, struct entry *entry, const json_t *stored,
                     const json_t *times)
{
    const char *name = dc_text_in(stored, "log");
    const char *source = dc_text_in(stored, "source");
    const char *member = dc_text_in(stored, "member");
    const struct dc_path log_key = dc_path("%s %s", entry->listed.key, name);
    struct log *log = value_of(self, &self->logs, log_key.text, sizeof *log);
    struct file *file = dc_append_to(self->error, &self->files, sizeof *file);
    if (!log || !file)
        return;
    *file = (struct file){
        log, log->files,
        .likeness = likeness_of(stored, entry->is_run ? "" : dc_text_in(times, "first_utc")),
        .whereabouts = dc_whereabouts_of(stored, entry->written_ns),
        .is_member = member[0] != '\0'};
    const uint64_t log_bytes = dc_count_in(stored, "log_bytes");
    *log = (struct log){entry, dc_keep_text(self->error, self->texts, name), file,
                        log_bytes ? log_bytes : log->bytes + dc_count_in(stored, "bytes")};
    if (source[0])
        file->place = dc_name_digest(dc_path("%s %s", dc_name_digest(source).digits, member).text);
    if (dc_text_in(stored, "content")[0])
        add_content(self, file, stored, times);
    if (source[0] && !entry->is_failed) {
        put(self, &self->newest_of_archive, entry->archive, file);
        put(self, &self->newest_at_place, file->place, file);
    }
}

static void add_entry(void *taking, const char *key, json_t *cached)
{
    struct taking *self = taking;
    const json_t *manifest = json_object_get(cached, "manifest");
    const json_t *problems = json_object_get(manifest, "problems");
    const json_t *times = json_object_get(manifest, "time_range");
    const json_t *files = json_object_get(cached, "logs");
    const char *folder = dc_text_in(cached, "folder");
    const bool has_report = dc_manifest_lists(json_object_get(manifest, "files"), "report.html");
    const bool is_run = dc_flag_in(cached, "is_run");
    struct entry *entry = dc_cache_entry_has_its_files(self->state->output, cached)
                              ? value_of(self, &self->entries, key, sizeof *entry)
                              : NULL;
    if (!entry)
        return;
    *entry = (struct entry){
        {dc_keep_text(self->error, self->texts, key),
         dc_keep_text(self->error, self->texts, dc_text_in(cached, "input")),
         dc_keep_text(self->error, self->texts, folder),
         has_report ? dc_keep_text(self->error, self->texts, dc_path("%s/report.html", folder).text)
                    : NULL,
         dc_has_kind(problems, "counter_fell") ||
             dc_has_kind(problems, "counter_may_have_wrapped")},
        .archive = dc_name_digest(dc_path("%s %d", dc_text_in(cached, "source_key"), is_run).text),
        .stamp = dc_digest_in(cached, "stamp"),
        .recipe = dc_digest_in(cached, "recipe"),
        .written_ns = dc_cache_entry_time(self->state, key),
        .bytes = dc_count_in(manifest, "bytes"),
        .has_output = manifest != NULL,
        .is_failed = dc_status_in(cached) == DC_FAILED,
        .is_run = is_run,
        .is_link = dc_flag_in(cached, "is_link"),
        .is_archive = dc_flag_in(cached, "is_archive"),
        .is_excerpt = dc_is_excerpt(manifest),
        .has_findings = json_object_get(cached, "findings") != NULL,
        .is_of_use = !json_array_size(files),
    };
    if (dc_text_in(times, "first_utc")[0])
        entry->times = dc_name_digest(
            dc_path("%s %s", dc_text_in(times, "first_utc"), dc_text_in(times, "last_utc")).text);
    for (size_t index = 0; index < json_array_size(files); index++)
        add_file(self, entry, json_array_get(files, index), times);
}

/* ---- What has moved or changed ---- */

/* A file of an earlier release may have no digest. It is taken for the one that is at its place
 * now or, if it has left that, for one that is just like it. */
static void guess_content(struct taking *self, struct file *file)
{
    const struct file *at_place = find(&self->newest_at_place, file->place);
    const struct file *alike = find(&self->alike, file->likeness);
    if (alike && (file->whereabouts != DC_IN_PLACE || !at_place)) {
        file->content = alike->content;
        file->log->is_guessed = true;
    } else if (at_place && file->whereabouts == DC_IN_PLACE) {
        file->content = at_place->content ? at_place->content
                                          : value_of(self, &self->contents, file->place.digits,
                                                     sizeof *file->content);
    }
}

/* True if a later entry of its kind, single or merged, has what has become of the file. */
static bool is_taken_over(const struct taking *self, struct file *file)
{
    const struct entry *entry = file->log->entry;
    const struct file *of_archive =
        file->is_member ? find(&self->newest_of_archive, entry->archive) : NULL;
    const struct file *at_place = find(&self->newest_at_place, file->place);
    const struct entry *latest = of_archive ? of_archive->log->entry : entry;
    if (of_archive &&
        (differ(latest->stamp, entry->stamp) || differ(latest->recipe, entry->recipe))) {
        file->whereabouts = DC_GONE; /* the latest pass over its archive did not meet it */
        if (!latest->is_run && !latest->is_archive && !of_archive->is_member)
            return true; /* that is no archive any more */
    }
    latest = at_place ? at_place->log->entry : entry;
    if (at_place && differ(latest->stamp, entry->stamp) && file->content != at_place->content &&
        !entry->is_run && !latest->is_run)
        return true;
    /* It has turned up at another place, where it may have grown. */
    const struct content *content = file->content;
    if (content && file->whereabouts == DC_GONE &&
        content->arrived_ns[entry->is_run] >= entry->written_ns)
        return true;
    while (content && file->whereabouts != DC_IN_PLACE && !content->known.offset &&
           !content->known.is_guessed) {
        content = (struct content *)content->known.holder;
        if (content && content->arrived_ns[entry->is_run] >= entry->written_ns)
            return true;
    }
    return false;
}

static void retire_what_is_taken_over(struct taking *self)
{
    FOR_EACH(file, file, &self->files)
    {
        const bool is_taken = is_taken_over(self, file);
        file->log->entry->is_of_use |= !is_taken;
        if (!file->content && file->log->entry->has_output && !is_taken)
            guess_content(self, file);
    }
    FOR_EACH(entry, entry, &self->entries)
    {
        if (!entry->is_of_use) {
            dc_cache_entry_retire(self->state, entry->listed.key);
            entry->listed.standing = DC_HAS_NO_ROW;
        }
    }
}

/* ---- What counts ---- */

static int64_t depth_of(const char *folder)
{
    int64_t depth = 0;
    for (; *folder; folder++)
        depth += *folder == '/';
    return depth;
}

/* Of two logs with bytes in common, the one that comes first here counts. */
static int compare_claims(const void *first, const void *second)
{
    const struct log *a = *(struct log *const *)first;
    const struct log *b = *(struct log *const *)second;
    const struct dc_listed_output *x = &a->entry->listed;
    const struct dc_listed_output *y = &b->entry->listed;
    const int64_t differences[] = {
        b->entry->has_output - a->entry->has_output,
        a->entry->is_excerpt - b->entry->is_excerpt,
        a->is_converted_anew - b->is_converted_anew,
        (int64_t)(b->bytes - a->bytes),
        a->is_guessed - b->is_guessed,
        (int64_t)(b->entry->bytes - a->entry->bytes), /* so that a run counts whole, if it can */
        a->entry->is_run - b->entry->is_run,
        a->entry->is_link - b->entry->is_link,
        depth_of(y->folder) - depth_of(x->folder), /* it stands among its neighbours */
        strcmp(x->folder, y->folder),
    };
    for (size_t index = 0; index < DC_COUNT(differences); index++) {
        if (differences[index])
            return differences[index] < 0 ? -1 : 1;
    }
    return strcmp(a->name, b->name);
}

/* Returns the longest content that holds the file, and notes where. */
static struct content *locate(struct file *file)
{
    struct dc_content *content = &file->content->known;
    file->from = 0;
    for (; content->holder; content = content->holder) {
        file->from += content->offset;
        file->log->is_guessed |= content->is_guessed;
    }
    const uint64_t bytes = file->content->known.imprint.bytes;
    file->to = file->from + (bytes ? bytes : 1);
    return (struct content *)content;
}

/* Returns the log's standing, and sets `counted_as` unless that is DC_COUNTED. */
static enum dc_standing compare_with_counted(const struct log *log, const char **counted_as)
{
    bool shares = false;
    bool has_more = false;
    for (struct file *file = log->files; file; file = file->next) {
        uint64_t shared = 0;
        for (const struct file *other = file->content ? locate(file)->counted : NULL; other;
             other = other->next_counted) {
            const uint64_t from = file->from > other->from ? file->from : other->from;
            const uint64_t to = file->to < other->to ? file->to : other->to;
            if (from < to) {
                shared += to - from;
                *counted_as = other->log->entry->listed.input;
            }
        }
        shares |= shared != 0;
        has_more |= !shared || shared < file->to - file->from;
    }
    if (!shares)
        return DC_COUNTED;
    if (has_more)
        return DC_SHARES_A_PART;
    return log->is_guessed ? DC_MAY_BE_A_COPY : DC_COUNTED_ELSEWHERE;
}

static void count_unless_counted(struct taking *self, const struct log *log)
{
    struct dc_listed_output *listed = &log->entry->listed;
    const char *counted_as = NULL;
    const enum dc_standing standing = compare_with_counted(log, &counted_as);
    if (standing > listed->standing) {
        listed->standing = standing;
        listed->counted_as = counted_as;
    }
    if (standing != DC_COUNTED)
        return;
    /* Other bytes can hold the same packets, but equal stamps are too little to drop a log. */
    const struct file *twin = find(&self->by_times, log->entry->times);
    if (!twin)
        put(self, &self->by_times, log->entry->times, log->files);
    else if (twin->log->entry != log->entry)
        listed->same_times_as = twin->log->entry->listed.input;
    listed->counted_logs = listed->counted_logs ? listed->counted_logs : json_object();
    json_object_set_new(listed->counted_logs, log->name, json_true());
    for (struct file *file = log->files; file; file = file->next) {
        struct content *holder = file->content ? locate(file) : NULL;
        if (holder) {
            file->next_counted = holder->counted;
            holder->counted = file;
        }
    }
}

/* A file that was reached in several ways has one row. A link is a file of its folder, though. */
static void show_once(struct taking *self, const struct log *log)
{
    if (log->entry->is_run || log->entry->is_link)
        return;
    if (find(&self->shown, log->files->place) && log->entry->listed.standing != DC_COUNTED)
        log->entry->listed.standing = DC_HAS_NO_ROW;
    put(self, &self->shown, log->files->place, log->files);
}

static void choose_what_counts(struct taking *self)
{
    struct log **claims =
        (struct log **)dc_allocate(self->error, dc_map_count(&self->logs) * sizeof(void *));
    size_t count = 0;
    if (!claims)
        return;
    FOR_EACH(log, log, &self->logs)
    {
        log->is_converted_anew = !log->entry->has_findings;
        for (const struct file *file = log->files; file; file = file->next)
            log->is_converted_anew &= file->content && file->content->has_findings;
        if (log->entry->is_of_use)
            claims[count++] = log;
    }
    qsort((void *)claims, count, sizeof(void *), compare_claims);
    for (size_t index = 0; index < count; index++) {
        struct entry *entry = claims[index]->entry;
        if (entry->is_excerpt && !claims[0]->entry->is_excerpt)
            entry->listed.standing = DC_IS_AN_EXCERPT;
        else if (entry->has_output)
            count_unless_counted(self, claims[index]);
        show_once(self, claims[index]);
    }
    free((void *)claims);
}

static int compare_folders(const void *a, const void *b)
{
    return strcmp(((const struct dc_listed_output *)a)->folder,
                  ((const struct dc_listed_output *)b)->folder);
}

void dc_census_take(struct dc_census *census, struct dc_error *error, const struct dc_state *state)
{
    *census = (struct dc_census){state};
    struct taking self = {error, state, &census->texts,
                          dc_state_load(state->output, ".", CENSUS_NAME), json_object()};
    dc_cache_visit(state, error, add_entry, &self);
    json_t *copies = error->failed ? NULL
                                   : dc_find_copies(state, error, &self.contents,
                                                    json_object_get(self.earlier, "copies"));
    if (!error->failed) {
        retire_what_is_taken_over(&self);
        choose_what_counts(&self);
    }
    census->outputs = dc_allocate(error, dc_map_count(&self.entries) * sizeof *census->outputs);
    for (struct entry *entry = NULL;
         census->outputs && (entry = dc_map_next(&self.entries, entry));)
        census->outputs[census->count++] = entry->listed;
    if (census->outputs && !error->failed)
        qsort(census->outputs, census->count, sizeof *census->outputs, compare_folders);
    dc_state_save(state, error, ".", CENSUS_NAME,
                  json_pack("{so so}", "files", self.seen, "copies", copies), DC_ANY_READER);
    json_decref(self.earlier);
    struct dc_map *maps[] = {
        &self.entries,         &self.logs,  &self.files, &self.contents, &self.newest_of_archive,
        &self.newest_at_place, &self.alike, &self.shown, &self.by_times};
    for (size_t index = 0; index < DC_COUNT(maps); index++)
        dc_map_clear(maps[index]);
}

bool dc_row_counts(const struct dc_listed_output *output, const char *input)
{
    return output->standing == DC_COUNTED || json_object_get(output->counted_logs, input);
}

void dc_census_free(struct dc_census *census)
{
    for (size_t index = 0; index < census->count; index++)
        json_decref(census->outputs[index].counted_logs);
    dc_map_clear(&census->texts);
    free(census->outputs);
}
