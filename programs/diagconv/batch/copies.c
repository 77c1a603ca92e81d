#include "copies.h"

#include "imprints.h"
#include "layer.h"
#include "temporary.h"
#include "walk.h"

#include <stdlib.h>

/* In a stretch of filler, an anchor turns up at each byte, and the same page is read each time. */
enum { PAGE_BYTES = 4096, KEPT_PAGES = 16 };

struct page {
    const struct dc_content *holder;
    uint64_t start;
    uint8_t bytes[PAGE_BYTES + DC_ANCHOR_BYTES];
};

struct search {
    struct dc_anchors anchors;
    struct dc_error *error;
    const char *temporary_folder;
    const struct dc_map *by_digest;
    struct dc_map opened;         /* the files that have been read, by their paths */
    struct dc_content **contents; /* from the longest */
    size_t count;
    uint64_t longest;          /* of those to be searched in the file that is open */
    struct dc_content *holder; /* that is being searched, and lies in `descriptor` */
    int descriptor;
    struct page pages[KEPT_PAGES];
    size_t pages_read;
};

/* ---- Where a copy is likely ---- */

static bool starts_like(const struct dc_content *copy, const struct dc_content *longer)
{
    if (!copy->imprint.head)
        return copy->first_time[0] && strcmp(copy->first_time, longer->first_time) == 0;
    return copy->imprint.bytes < DC_HEAD_BYTES
               ? copy->imprint.first_anchor == longer->imprint.first_anchor
               : copy->imprint.head == longer->imprint.head;
}

static bool may_stand_in(const struct dc_content *copy, const struct dc_content *longer)
{
    if (copy->holder || !(copy->is_new || longer->is_new) ||
        copy->imprint.bytes >= longer->imprint.bytes || (copy->run && copy->run == longer->run))
        return false;
    /* A file of a run may lie anywhere within the times of that run. */
    const char *latest_start = copy->run ? copy->last_time : copy->first_time;
    const char *earliest_end = copy->run ? copy->first_time : copy->last_time;
    return starts_like(copy, longer) || (strcmp(latest_start, longer->first_time) >= 0 &&
                                         strcmp(earliest_end, longer->last_time) <= 0);
}

static void choose_what_to_search(struct search *self)
{
    for (size_t index = 0; index < self->count; index++) {
        struct dc_content *content = self->contents[index];
        for (size_t other = index + 1; other < self->count && !content->is_to_be_searched; other++)
            content->is_to_be_searched = may_stand_in(self->contents[other], content);
        if (content->imprint.head && !content->holder)
            dc_anchors_add(&self->anchors, self->error, content->imprint.first_anchor,
                           &content->sought);
    }
}

/* ---- Searching ---- */

static bool settle_if_at(const struct search *self, struct dc_content *copy, uint64_t offset)
{
    uint8_t bytes[1 << 16];
    dc_digest *digest = dc_digest_start(self->error);
    for (uint64_t done = 0; done < copy->imprint.bytes;) {
        const uint64_t left = copy->imprint.bytes - done;
        const ptrdiff_t got = dc_read_at(self->descriptor, offset + done, bytes,
                                         left < sizeof bytes ? (size_t)left : sizeof bytes);
        if (got <= 0)
            break;
        dc_digest_add(digest, bytes, (size_t)got);
        done += (uint64_t)got;
    }
    if (strcmp(dc_digest_end(digest).digits, copy->imprint.digest.digits) != 0)
        return false;
    copy->holder = self->holder;
    copy->offset = offset;
    return copy->sought.is_settled = true;
}

static uint64_t read_anchor(struct search *self, uint64_t offset)
{
    const uint64_t start = offset - offset % PAGE_BYTES;
    struct page *page = self->pages;
    while (page < self->pages + KEPT_PAGES &&
           (page->holder != self->holder || page->start != start))
        page++;
    if (page == self->pages + KEPT_PAGES) {
        page = &self->pages[self->pages_read++ % KEPT_PAGES];
        *page = (struct page){self->holder, start};
        dc_read_at(self->descriptor, start, page->bytes, sizeof page->bytes);
    }
    return dc_anchor_at(page->bytes + (offset - start));
}

static bool check(void *context, struct dc_sought *sought, uint64_t offset, struct dc_bytes ahead)
{
    struct search *self = context;
    struct dc_content *copy = (struct dc_content *)sought;
    const uint64_t bytes = copy->imprint.bytes;
    const uint64_t room = self->holder->imprint.bytes;
    if (bytes < DC_ANCHOR_BYTES || bytes >= room || offset > room - bytes)
        return true;
    const uint64_t end = bytes - DC_ANCHOR_BYTES;
    const uint64_t last_anchor =
        bytes <= ahead.length ? dc_anchor_at(ahead.data + end) : read_anchor(self, offset + end);
    return last_anchor != copy->imprint.last_anchor || settle_if_at(self, copy, offset);
}

static void search_holder(struct search *self)
{
    struct dc_unpacking unpacking = {0};
    struct dc_file_layer file;
    self->holder->is_to_be_searched = false;
    dc_file_seek(self->descriptor, 0);
    dc_file_layer_open(&file, &unpacking, 1, self->descriptor);
    dc_anchors_search(&self->anchors, &file.layer.input);
    dc_input_close(&file.layer.input);
    for (size_t index = 0; index < self->count; index++) {
        struct dc_content *copy = self->contents[index];
        if (!copy->imprint.head && may_stand_in(copy, self->holder) &&
            starts_like(copy, self->holder))
            settle_if_at(self, copy, 0);
    }
}

/* A stream is known by its digest, so its name in an archive does not matter. */
static void search_stream(struct dc_walk *walk, const struct dc_find *find)
{
    struct search *self = walk->context;
    if (find->kind != DC_STREAM)
        return;
    const struct dc_layer *layer = find->input->context;
    const bool is_plain = layer->depth == 0 && layer->descriptor >= 0;
    const int copy = is_plain ? -1 : dc_open_temporary(self->error, self->temporary_folder);
    const struct dc_imprint imprint =
        dc_input_imprint(self->error, find->input, self->longest, copy);
    self->holder =
        dc_map_find(self->by_digest, imprint.digest.digits, strlen(imprint.digest.digits));
    self->descriptor = is_plain ? layer->descriptor : copy;
    if (self->holder && self->holder->is_to_be_searched && !self->error->failed)
        search_holder(self);
    if (copy >= 0)
        dc_close(copy);
    walk->is_over = self->error->failed;
}

/* For a holder that could not be read again. Without a true date, two runs can start alike. */
static void guess_copies_of(const struct search *self, struct dc_content *holder)
{
    for (size_t index = 0; index < self->count; index++) {
        struct dc_content *copy = self->contents[index];
        if (may_stand_in(copy, holder) && starts_like(copy, holder) &&
            strcmp(copy->first_time, "2000") > 0 &&
            strcmp(copy->first_time, holder->first_time) == 0) {
            copy->holder = holder;
            copy->is_guessed = true;
        }
    }
}

static void search_file_of(struct search *self, const struct dc_content *content)
{
    struct dc_place place = {.folder = "log"};
    snprintf(place.input, sizeof place.input, "%s", content->source ? content->source : "");
    self->longest = content->imprint.bytes;
    if (dc_file_status(place.input).is_file &&
        !dc_map_find(&self->opened, place.input, strlen(place.input) + 1) &&
        dc_allocated(self->error, dc_map_keep_text(&self->opened, place.input)))
        dc_walk_file(&(struct dc_walk){search_stream, self, 0, self->temporary_folder}, &place);
}

/* ---- What is known ---- */

/* A copy whose holder has left the batch is looked for anew. */
static void recall(struct dc_content *copy, const struct dc_map *contents, const json_t *known)
{
    const json_t *found = json_object_get(known, copy->imprint.digest.digits);
    const char *digest = dc_text_in(found, "holder");
    struct dc_content *holder = dc_map_find(contents, digest, strlen(digest));
    if (holder && holder->imprint.bytes > copy->imprint.bytes) {
        copy->holder = holder;
        copy->offset = dc_count_in(found, "offset");
        copy->is_guessed = dc_flag_in(found, "is_guessed");
    }
    copy->is_new |= found && !copy->holder;
}

static int compare_sizes(const void *first, const void *second)
{
    const struct dc_imprint *a = &(*(struct dc_content *const *)first)->imprint;
    const struct dc_imprint *b = &(*(struct dc_content *const *)second)->imprint;
    if (a->bytes != b->bytes)
        return a->bytes > b->bytes ? -1 : 1;
    return strcmp(a->digest.digits, b->digest.digits);
}

json_t *dc_find_copies(const struct dc_state *state, struct dc_error *error,
                       const struct dc_map *contents, const json_t *known)
{
    struct search self = {{check, &self},
                          error,
                          state->work,
                          contents,
                          .contents = (struct dc_content **)dc_allocate(
                              error, dc_map_count(contents) * sizeof(void *))};
    bool has_news = false;
    if (!self.contents)
        return NULL;
    for (struct dc_content *content = NULL; (content = dc_map_next(contents, content));) {
        recall(content, contents, known);
        has_news |= content->is_new;
        self.contents[self.count++] = content;
    }
    qsort((void *)self.contents, self.count, sizeof(void *), compare_sizes);
    if (has_news)
        choose_what_to_search(&self);
    for (size_t index = 0; index < self.count; index++) {
        if (self.contents[index]->is_to_be_searched)
            search_file_of(&self, self.contents[index]);
    }
    json_t *found = json_object();
    for (size_t index = 0; index < self.count; index++) {
        struct dc_content *copy = self.contents[index];
        if (copy->is_to_be_searched)
            guess_copies_of(&self, copy);
        if (copy->holder)
            json_object_set_new(
                found, copy->imprint.digest.digits,
                json_pack("{ss sI sb}", "holder", copy->holder->imprint.digest.digits, "offset",
                          (json_int_t)copy->offset, "is_guessed", copy->is_guessed));
    }
    dc_anchors_free(&self.anchors);
    dc_map_clear(&self.opened);
    free((void *)self.contents);
    return found;
}
