#include "spool_file.h"

#include <stdlib.h>

enum { CURSOR_BYTES = 16 << 10 };

struct cursor {
    const struct dc_entry *entry;
    uint8_t *buffer;
    size_t at, filled;
    struct dc_sorted_run unread;
};

struct dc_merge {
    const struct dc_spool_file *file;
    size_t buffer_size;
    uint8_t *buffers;
    struct cursor *cursors;
    bool top_is_spent;
    size_t live;
    struct cursor *heap[];
};

static bool holds_whole_entry(const struct cursor *cursor)
{
    size_t left = cursor->filled - cursor->at;
    const struct dc_entry *entry = (const void *)(cursor->buffer + cursor->at);
    return left >= sizeof *entry && left >= dc_entry_size(entry->length);
}

static bool refill(const struct dc_merge *merge, struct cursor *cursor)
{
    size_t kept = cursor->filled - cursor->at;
    uint64_t unread = cursor->unread.end - cursor->unread.start;
    size_t room = merge->buffer_size - kept;
    size_t length = unread < room ? (size_t)unread : room;
    memmove(cursor->buffer, cursor->buffer + cursor->at, kept);
    if (!length ||
        !dc_spool_file_read(merge->file, cursor->unread.start, cursor->buffer + kept, length))
        return false;
    cursor->unread.start += length;
    cursor->at = 0;
    cursor->filled = kept + length;
    return true;
}

static bool advance(const struct dc_merge *merge, struct cursor *cursor)
{
    if (!holds_whole_entry(cursor) && !refill(merge, cursor))
        return false;
    cursor->entry = (const void *)(cursor->buffer + cursor->at);
    cursor->at += dc_entry_size(cursor->entry->length);
    return true;
}

/* Cursors lie in the order of their runs, so their addresses break ties. */
static bool comes_first(const struct cursor *a, const struct cursor *b)
{
    return a < b ? !dc_key_less(&b->entry->key, &a->entry->key)
                 : dc_key_less(&a->entry->key, &b->entry->key);
}

static void sift_down(struct dc_merge *merge, size_t parent)
{
    struct cursor **heap = merge->heap;
    struct cursor *moving = heap[parent];
    for (size_t child = 2 * parent + 1; child < merge->live; child = 2 * parent + 1) {
        if (child + 1 < merge->live && comes_first(heap[child + 1], heap[child]))
            child++;
        if (comes_first(moving, heap[child]))
            break;
        heap[parent] = heap[child];
        parent = child;
    }
    heap[parent] = moving;
}

struct dc_merge *dc_merge_open(const struct dc_spool_file *file, size_t first_run, size_t count)
{
    struct dc_error *error = file->error;
    struct dc_merge *merge = dc_allocate(error, sizeof *merge + count * sizeof(struct cursor *));
    if (!merge)
        return NULL;
    merge->file = file;
    merge->buffer_size = CURSOR_BYTES + file->largest_entry;
    merge->buffers = dc_allocate(error, count * merge->buffer_size);
    merge->cursors = dc_allocate(error, count * sizeof *merge->cursors);
    for (size_t index = 0; index < count && !error->failed; index++) {
        struct cursor *cursor = &merge->cursors[index];
        cursor->buffer = merge->buffers + index * merge->buffer_size;
        cursor->unread = file->runs[first_run + index];
        if (advance(merge, cursor))
            merge->heap[merge->live++] = cursor;
    }
    for (size_t parent = merge->live / 2; parent-- > 0;)
        sift_down(merge, parent);
    return merge;
}

const struct dc_entry *dc_merge_next(struct dc_merge *merge)
{
    if (merge->top_is_spent && merge->live) {
        if (!advance(merge, merge->heap[0]))
            merge->heap[0] = merge->heap[--merge->live];
        sift_down(merge, 0);
    }
    merge->top_is_spent = true;
    return merge->live ? merge->heap[0]->entry : NULL;
}

void dc_merge_close(struct dc_merge *merge)
{
    if (!merge)
        return;
    free(merge->buffers);
    free(merge->cursors);
    free(merge);
}
