#include "census.h"

#include "cache_entry.h"
#include "departed.h"
#include "file_status.h"
#include "manifest.h"
#include "map.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

/* One log of an entry. A merged run has one for each of its files. */
struct log {
    struct entry *entry;
    struct dc_hash_text content; /* "" if it is not known */
    struct dc_hash_text place;   /* its file, and which member of that it is; "" for a pipe */
    struct dc_hash_text likeness;
    bool is_member, has_arrived;
    bool is_gone;     /* nothing is at its place any more */
    bool has_left;    /* or something else is */
    bool is_outdated; /* what has become of it was converted since */
};

struct entry {
    struct dc_listed_output listed;
    struct dc_hash_text file; /* the same for all members of one archive */
    struct dc_hash_text stamp, recipe;
    int64_t written_ns;
    uint64_t bytes;
    struct dc_hash_text start; /* of a single log's first time of day; "" if it has none */
    bool has_output, is_failed, is_run, is_link, is_plain_file, is_excerpt;
    bool has_own_log; /* that no other entry has, but for the same run under another name */
    bool has_outdated_log, is_guessed, has_findings;
    struct log *logs;
    size_t log_count;
};

/* Each map leads from a digest to a log. */
struct taking {
    struct dc_error *error;
    const struct dc_state *state;
    struct entry *entries;
    size_t count;
    struct dc_map newest_of_file, newest_at_place;
    struct dc_map grown_from; /* by the content that it had before */
    struct dc_map alike;      /* by likeness */
    struct dc_map moved;      /* by move_key */
    struct dc_map longest;    /* by start */
    struct dc_map holders;    /* by content; NULL if several entries have it */
    struct dc_map counted, shown;
};

/* NOLINTBEGIN(bugprone-macro-parentheses): they declare their first argument */
#define FOR_EACH_ENTRY(entry, self)                                                                \
    for (struct entry *entry = (self)->entries; (entry) < (self)->entries + (self)->count;         \
         (entry)++)
#define FOR_EACH_LOG(log, entry)                                                                   \
    for (struct log *log = (entry)->logs; (log) < (entry)->logs + (entry)->log_count; (log)++)
/* NOLINTEND(bugprone-macro-parentheses) */

static const struct log *find(const struct dc_map *map, const char *digest)
{
    const struct log **found = dc_map_find(map, digest, strlen(digest));
    return found ? *found : NULL;
}

/* An empty digest is like no other, so it is not kept. */
static void put(const struct taking *self, struct dc_map *map, const char *digest,
                const struct log *log)
{
    const struct log **found = dc_map_find(map, digest, strlen(digest));
    if (!found && digest[0])
        found = dc_allocated(self->error, dc_map_add(map, digest, strlen(digest), sizeof(void *)));
    if (found)
        *found = log;
}

static bool differ(struct dc_hash_text a, struct dc_hash_text b)
{
    return strcmp(a.digits, b.digits) != 0;
}

/* ---- Reading the entries ---- */

/* The size of a log and its first time of day, if it has one from a network. */
static struct dc_hash_text likeness_of(const json_t *stored, const char *first_utc)
{
    const char *date = strcmp(first_utc, "2000") > 0 ? first_utc : "";
    return dc_name_digest(dc_path("%" PRIu64 " %s", dc_count_in(stored, "bytes"), date).text);
}

static void add_log(struct taking *self, struct entry *entry, const json_t *stored,
                    const char *first_utc)
{
    struct log *log = &entry->logs[entry->log_count++];
    const char *source = dc_text_in(stored, "source");
    const char *member = dc_text_in(stored, "member");
    const enum dc_whereabouts whereabouts = dc_whereabouts_of(stored, entry->written_ns);
    *log = (struct log){entry,
                        dc_digest_in(stored, "content"),
                        .likeness = likeness_of(stored, first_utc),
                        .is_member = member[0] != '\0',
                        .has_arrived = dc_flag_in(stored, "has_arrived"),
                        .is_gone = whereabouts == DC_GONE,
                        .has_left = whereabouts != DC_IN_PLACE};
    if (source[0])
        log->place = dc_name_digest(dc_path("%s %s", dc_name_digest(source).digits, member).text);
    entry->bytes += dc_count_in(stored, "bytes");
    entry->is_plain_file &= !log->is_member;
    const json_t *earlier = json_object_get(stored, "grew_from");
    for (size_t index = 0; index < json_array_size(earlier); index++)
        put(self, &self->grown_from, dc_text_at(earlier, index), log);
    if (log->content.digits[0]) {
        put(self, &self->alike, log->likeness.digits, log);
        put(self, &self->alike, likeness_of(stored, "").digits, log);
    }
}

static void add_entry(struct taking *self, const char *key, const json_t *cached)
{
    const json_t *manifest = json_object_get(cached, "manifest");
    const json_t *logs = json_object_get(cached, "logs");
    const char *folder = dc_text_in(cached, "folder");
    const bool has_report = dc_manifest_lists(json_object_get(manifest, "files"), "report.html");
    const bool is_run = dc_flag_in(cached, "is_run");
    struct entry *entry = &self->entries[self->count++];
    *entry = (struct entry){
        {key, dc_copy_text(self->error, dc_text_in(cached, "input")),
         dc_copy_text(self->error, folder),
         has_report ? dc_format(self->error, "%s/report.html", folder) : NULL,
         dc_has_broken_counter(manifest)},
        .file = dc_name_digest(dc_path("%s %d", dc_text_in(cached, "source_key"), is_run).text),
        .stamp = dc_digest_in(cached, "stamp"),
        .recipe = dc_digest_in(cached, "recipe"),
        .written_ns = dc_cache_entry_time(self->state, key),
        .has_output = manifest != NULL,
        .is_failed = dc_status_in(cached) == DC_FAILED,
        .is_run = is_run,
        .is_link = dc_flag_in(cached, "is_link"),
        .is_plain_file = !is_run && !dc_flag_in(cached, "is_archive"),
        .is_excerpt = dc_is_excerpt(manifest),
        .has_findings = json_object_get(cached, "findings") != NULL,
        .logs = dc_allocate(self->error, (json_array_size(logs) + 1) * sizeof *entry->logs),
    };
    const char *first_utc =
        is_run ? "" : dc_text_in(json_object_get(manifest, "time_range"), "first_utc");
    if (first_utc[0])
        entry->start = dc_name_digest(first_utc);
    for (size_t index = 0; entry->logs && index < json_array_size(logs); index++)
        add_log(self, entry, json_array_get(logs, index), first_utc);
}

/* ---- What has moved or changed ---- */

static void put_if_newest(struct taking *self, struct dc_map *map, const char *digest,
                          const struct log *log)
{
    const struct log *newest = find(map, digest);
    if (log->place.digits[0] && !log->entry->is_failed &&
        (!newest || newest->entry->written_ns < log->entry->written_ns))
        put(self, map, digest, log);
}

/* A log moves within its archive, or else to another output of its kind: single or merged. */
static struct dc_path move_key(const struct log *log, bool is_within_archive)
{
    const char *kind = log->entry->is_run ? "merged" : "single";
    return dc_path("%s %s", log->content.digits,
                   is_within_archive ? log->entry->file.digits : kind);
}

static void trace_log(struct taking *self, struct log *log)
{
    struct entry *entry = log->entry;
    const struct log *of_file =
        log->is_member ? find(&self->newest_of_file, entry->file.digits) : NULL;
    const struct log *at_place = find(&self->newest_at_place, log->place.digits);
    const struct log *grown = log->has_left ? find(&self->grown_from, log->content.digits) : NULL;
    const struct log *alike = find(&self->alike, log->likeness.digits);
    /* The latest pass over its archive did not meet it. The file may be no archive any more. */
    if (of_file && (differ(of_file->entry->stamp, entry->stamp) ||
                    differ(of_file->entry->recipe, entry->recipe))) {
        log->is_gone = true;
        log->is_outdated = of_file->entry->is_plain_file;
    }
    /* Another log has taken its place. A merged run stays all the same, and removes no other
     * output. */
    const bool is_replaced = at_place && differ(entry->stamp, at_place->entry->stamp) &&
                             differ(log->content, at_place->content);
    log->is_outdated |= grown || (is_replaced && !entry->is_run && !at_place->entry->is_run);
    entry->has_outdated_log |= log->is_outdated || is_replaced;
    if (grown) {
        log->content = grown->content;
    } else if (!log->content.digits[0] && entry->has_output && alike &&
               (log->has_left || !at_place)) {
        log->content = alike->content;
        entry->is_guessed = true;
    } else if (!log->content.digits[0] && entry->has_output && at_place && !log->is_outdated) {
        log->content = at_place->content.digits[0] ? at_place->content : log->place;
    } else if (at_place && !log->is_gone && !log->has_left && !log->is_outdated &&
               !entry->is_link) {
        if (log->has_arrived)
            put(self, &self->moved, move_key(log, false).text, log);
        if (log->is_member && entry->has_output)
            put(self, &self->moved, move_key(log, true).text, log);
    }
}

/* An output goes if each of its logs was converted again, as it is now or where it is now. */
static void retire_if_replaced(const struct taking *self, struct entry *entry)
{
    FOR_EACH_LOG(log, entry)
    {
        bool has_moved = log->is_gone && !entry->is_guessed &&
                         (find(&self->moved, move_key(log, false).text) ||
                          find(&self->moved, move_key(log, true).text));
        if (!log->is_outdated && !has_moved)
            return;
    }
    if (entry->log_count) {
        dc_cache_entry_retire(self->state, entry->listed.key);
        entry->listed.standing = DC_HAS_NO_ROW;
    }
}

static void retire_what_is_replaced(struct taking *self)
{
    FOR_EACH_ENTRY(entry, self)
    FOR_EACH_LOG(log, entry)
    {
        put_if_newest(self, &self->newest_of_file, entry->file.digits, log);
        put_if_newest(self, &self->newest_at_place, log->place.digits, log);
    }
    FOR_EACH_ENTRY(entry, self)
    FOR_EACH_LOG(log, entry)
    {
        trace_log(self, log);
    }
    FOR_EACH_ENTRY(entry, self)
    {
        retire_if_replaced(self, entry);
    }
}

/* ---- What counts ---- */

static bool may_count(const struct entry *entry)
{
    return entry->has_output && entry->listed.standing == DC_NO_OUTPUT;
}

static void set_excerpts_aside(const struct taking *self)
{
    bool has_whole_log = false;
    FOR_EACH_ENTRY(entry, self)
    {
        has_whole_log |= may_count(entry) && !entry->is_excerpt;
    }
    FOR_EACH_ENTRY(entry, self)
    {
        if (has_whole_log && may_count(entry) && entry->is_excerpt)
            entry->listed.standing = DC_IS_AN_EXCERPT;
    }
}

static bool starts_with(const struct taking *self, const struct log *log, const struct log *start)
{
    json_t *cached = dc_cache_entry_load(self->state, self->error, log->entry->listed.key);
    const struct dc_path path =
        dc_path_in(json_array_get(json_object_get(cached, "logs"), 0), "source");
    json_decref(cached);
    return dc_log_starts_with(self->error, path.text, start->entry->bytes, start->content.digits);
}

/* A copy that was taken while a log grew is that log. Only logs that start at one moment are read.
 */
static void find_earlier_copies(struct taking *self)
{
    FOR_EACH_ENTRY(entry, self)
    FOR_EACH_LOG(log, entry)
    {
        const struct log *longest = find(&self->longest, entry->start.digits);
        if (may_count(entry) && entry->is_plain_file && !log->has_left && log->content.digits[0] &&
            (!longest || longest->entry->bytes < entry->bytes))
            put(self, &self->longest, entry->start.digits, log);
    }
    FOR_EACH_ENTRY(entry, self)
    FOR_EACH_LOG(log, entry)
    {
        const struct log *longest = find(&self->longest, entry->start.digits);
        if (longest && log->content.digits[0] && entry->bytes < longest->entry->bytes &&
            starts_with(self, longest, log)) {
            log->content = longest->content;
            entry->has_outdated_log = true;
        }
    }
}

static bool are_as_large(const struct entry *a, const struct entry *b)
{
    return a->log_count == b->log_count && a->bytes == b->bytes;
}

static void find_own_logs(struct taking *self)
{
    FOR_EACH_ENTRY(entry, self)
    FOR_EACH_LOG(log, entry)
    {
        const char *content = log->content.digits;
        const struct log **holder = dc_map_find(&self->holders, content, strlen(content));
        if (may_count(entry) && !log->is_outdated)
            put(self, &self->holders, content,
                !holder || (*holder && entry->is_run && are_as_large((*holder)->entry, entry))
                    ? log
                    : NULL);
    }
    FOR_EACH_ENTRY(entry, self)
    FOR_EACH_LOG(log, entry)
    {
        bool is_alone = !log->content.digits[0] || find(&self->holders, log->content.digits);
        entry->has_own_log |= may_count(entry) && is_alone && !log->is_outdated;
    }
}

static int64_t depth_of(const char *folder)
{
    int64_t depth = 0;
    for (; *folder; folder++)
        depth += *folder == '/';
    return depth;
}

/* Of two entries with a log in common, the one that comes first here counts. */
static int compare_claims(const void *first, const void *second)
{
    const struct entry *a = *(struct entry *const *)first;
    const struct entry *b = *(struct entry *const *)second;
    const int64_t differences[] = {
        may_count(b) - may_count(a),
        b->has_own_log - a->has_own_log,
        a->has_outdated_log - b->has_outdated_log,
        a->is_guessed - b->is_guessed,
        b->has_findings - a->has_findings, /* releases 0.1 and 0.2 kept none */
        (int64_t)(b->bytes - a->bytes),
        a->is_run - b->is_run,
        a->is_link - b->is_link,
        depth_of(b->listed.folder) -
            depth_of(a->listed.folder), /* it stands among its neighbours */
    };
    for (size_t index = 0; index < DC_COUNT(differences); index++) {
        if (differences[index])
            return differences[index] < 0 ? -1 : 1;
    }
    return strcmp(a->listed.folder, b->listed.folder);
}

static void count_unless_counted(struct taking *self, struct entry *entry)
{
    size_t shared = 0;
    FOR_EACH_LOG(log, entry)
    {
        const struct log *counted = find(&self->counted, log->content.digits);
        if (counted && !shared++)
            entry->listed.counted_as = counted->entry->listed.input;
    }
    entry->listed.standing = !shared                      ? DC_COUNTED
                             : entry->is_guessed          ? DC_MAY_BE_A_COPY
                             : shared == entry->log_count ? DC_COUNTED_ELSEWHERE
                                                          : DC_SHARES_A_LOG;
    FOR_EACH_LOG(log, entry)
    {
        if (!shared)
            put(self, &self->counted, log->content.digits, log);
    }
}

/* A file that was reached in several ways has one row. A link is a file of its folder, though. */
static void show_once(struct taking *self, struct entry *entry)
{
    if (entry->is_run || entry->is_link || !entry->log_count ||
        entry->listed.standing == DC_HAS_NO_ROW)
        return;
    if (find(&self->shown, entry->logs->place.digits) && entry->listed.standing != DC_COUNTED)
        entry->listed.standing = DC_HAS_NO_ROW;
    put(self, &self->shown, entry->logs->place.digits, entry->logs);
}

static void choose_what_counts(struct taking *self)
{
    struct entry **claims =
        (struct entry **)dc_allocate(self->error, (self->count + 1) * sizeof(void *));
    if (!claims)
        return;
    set_excerpts_aside(self);
    find_earlier_copies(self);
    find_own_logs(self);
    for (size_t index = 0; index < self->count; index++)
        claims[index] = &self->entries[index];
    qsort((void *)claims, self->count, sizeof(void *), compare_claims);
    for (size_t index = 0; index < self->count; index++) {
        if (may_count(claims[index]))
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
    if (!dc_list_folder(&census->keys, dc_state_path(state->output, "inputs", "").text))
        dc_fail(error, "cannot read its " DC_STATE_NAME ": %s", strerror(errno));
    const size_t room = census->keys.count + 1;
    struct taking self = {error, state, dc_allocate(error, room * sizeof *self.entries)};
    census->outputs = dc_allocate(error, room * sizeof *census->outputs);
    for (size_t index = 0; index < census->keys.count && !error->failed; index++) {
        const char *key = census->keys.names[index];
        json_t *cached = dc_cache_entry_load(state, error, key);
        if (cached && dc_cache_entry_has_its_files(state->output, cached))
            add_entry(&self, key, cached);
        json_decref(cached);
    }
    if (!error->failed) {
        retire_what_is_replaced(&self);
        choose_what_counts(&self);
    }
    for (; census->count < self.count; census->count++) {
        census->outputs[census->count] = self.entries[census->count].listed;
        free(self.entries[census->count].logs);
    }
    if (!error->failed)
        qsort(census->outputs, census->count, sizeof *census->outputs, compare_folders);
    struct dc_map *maps[] = {&self.newest_of_file, &self.newest_at_place, &self.grown_from,
                             &self.alike,          &self.moved,           &self.holders,
                             &self.counted,        &self.shown,           &self.longest};
    for (size_t index = 0; index < DC_COUNT(maps); index++)
        dc_map_clear(maps[index]);
    free(self.entries);
}

void dc_census_free(struct dc_census *census)
{
    for (size_t index = 0; index < census->count; index++) {
        free(census->outputs[index].input);
        free(census->outputs[index].folder);
        free(census->outputs[index].report);
    }
    free(census->outputs);
    dc_listing_free(&census->keys);
}
