/* The spool is an external merge sort. Its calls come in this order: open, append for each item,
 * replay, next for each item, close. Replay and next may be repeated.
 *
 * Items gather in a batch in memory (spool_batch.c). If all fit, a replay sorts the batch and no
 * file is made. A full batch is sorted and written to a temporary file (spool_file.c). There, a
 * sorted run lasts for as long as the keys do not fall, so items that came in order make one run,
 * however many batches they filled. A replay merges the runs through a heap (spool_merge.c), with a
 * small buffer for each. If there are too many runs for that, groups of them are first merged into
 * a new file. Each step is stable, so items of equal keys stay in the order of appending.
 *
 * While the runs are few, a batch counts as full at a quarter of its room. Most items come nearly
 * in order, and gain nothing from more.
 *
 * Where a core is free, a full batch is sorted and written there, while a second batch fills.
 *
 * For example, with room for three items, and the keys 2 1 3, 5 4 8, 6 9 7:
 *
 *     batch    sorted   runs in the file
 *     2 1 3    1 2 3    [1 2 3]
 *     5 4 8    4 5 8    [1 2 3 4 5 8]             4 is not below 3, so the run goes on
 *     6 9 7    6 7 9    [1 2 3 4 5 8] [6 7 9]     6 is below 8, so it starts a new run
 *
 * The replay then takes the lesser of the two runs' first items, again and again: 1 to 5 from the
 * first run, 6 and 7 from the second, then 8, then 9. */
#include "spool.h"

#include "queue.h"
#include "spool_batch.h"

#include <stdlib.h>

/* Each run that is being merged holds a buffer, so this bounds the memory of a replay. */
enum { MAX_MERGED_RUNS = 128 };
enum { FEW_RUNS = 8 };

struct dc_spool {
    struct dc_spool_calls calls;
    struct dc_queue queue;       /* on which a full batch is spilled */
    struct dc_spool_batch full;  /* that one */
    struct dc_error spill_error; /* the file's, until the spool is sealed */

    struct dc_error *error;
    size_t memory;
    bool has_many_runs, sealed;
    volatile uint64_t *steps; /* may be NULL */
    struct dc_spool_batch batch;
    size_t next_in_batch;
    struct dc_spool_file *file; /* NULL while all fits in the batch */
    struct dc_merge *merge;
};

static bool write_sorted(struct dc_queue *queue, void *message)
{
    struct dc_spool *spool = (void *)((char *)queue - offsetof(struct dc_spool, queue));
    struct dc_spool_batch *batch = message;
    dc_spool_batch_sort(batch);
    for (size_t index = 0; index < batch->count; index++)
        dc_spool_file_write(spool->file, dc_spool_batch_entry(batch, index));
    dc_spool_file_flush(spool->file);
    dc_spool_batch_empty(batch);
    return !spool->spill_error.failed;
}

struct dc_spool *dc_spool_count_steps(struct dc_spool *spool, volatile uint64_t *steps)
{
    if (spool)
        spool->steps = steps;
    return spool;
}

static const struct dc_entry *counted(const struct dc_spool *spool, const struct dc_entry *entry)
{
    if (entry && spool->steps)
        ++*spool->steps;
    return entry;
}

static bool usable(const struct dc_spool *spool)
{
    return !spool->error->failed;
}

static void await_spill(struct dc_spool *spool)
{
    dc_queue_drain(&spool->queue);
    dc_pass_on(spool->error, &spool->spill_error);
}

static void swap_batches(struct dc_spool *spool)
{
    const struct dc_spool_batch other = spool->full;
    spool->full = spool->batch;
    spool->batch = other;
}

static void spill(struct dc_spool *spool)
{
    if (!spool->file)
        spool->file = dc_spool_file_open(&spool->spill_error);
    await_spill(spool);
    if (!usable(spool))
        return;
    spool->has_many_runs = spool->file->run_count > FEW_RUNS;
    swap_batches(spool);
    dc_queue_post(&spool->queue, &spool->full);
    if (dc_queue_is_empty(&spool->queue)) /* it was done at once, so one batch is enough */
        swap_batches(spool);
    dc_queues_hurry();
}

static void append(struct dc_spool *spool, const struct dc_key *key, const void *data,
                   size_t length)
{
    if (!usable(spool))
        return;
    if (spool->sealed || length > DC_MAX_ITEM) {
        dc_fail(spool->error, "a spool takes items of up to %u bytes, and none after a replay",
                DC_MAX_ITEM);
        return;
    }
    const size_t room = spool->has_many_runs ? spool->memory : spool->memory / 4;
    if (spool->batch.used + dc_entry_size(length) > room)
        spill(spool);
    dc_spool_batch_add(&spool->batch, spool->error, key, data, length);
}

static void merge_into_fewer_runs(struct dc_spool *spool)
{
    struct dc_spool_file *source = spool->file;
    spool->file = dc_spool_file_open(spool->error);
    for (size_t first = 0; first < source->run_count && usable(spool); first += MAX_MERGED_RUNS) {
        size_t left = source->run_count - first;
        struct dc_merge *merge =
            dc_merge_open(source, first, left < MAX_MERGED_RUNS ? left : MAX_MERGED_RUNS);
        for (const struct dc_entry *entry; usable(spool) && (entry = dc_merge_next(merge));)
            dc_spool_file_write(spool->file, counted(spool, entry));
        dc_spool_file_flush(spool->file);
        dc_merge_close(merge);
    }
    dc_spool_file_close(source);
}

static void seal(struct dc_spool *spool)
{
    spool->sealed = true;
    if (!spool->file) {
        dc_spool_batch_sort(&spool->batch);
        return;
    }
    spill(spool);
    await_spill(spool);
    spool->file->error = spool->error;
    dc_spool_batch_free(&spool->batch);
    dc_spool_batch_free(&spool->full);
    while (usable(spool) && spool->file->run_count > MAX_MERGED_RUNS)
        merge_into_fewer_runs(spool);
}

static void replay(struct dc_spool *spool)
{
    if (usable(spool) && !spool->sealed)
        seal(spool);
    if (!usable(spool))
        return;
    spool->next_in_batch = 0;
    dc_merge_close(spool->merge);
    spool->merge = spool->file ? dc_merge_open(spool->file, 0, spool->file->run_count) : NULL;
}

static bool next(struct dc_spool *spool, struct dc_item *item)
{
    if (!usable(spool) || !spool->sealed)
        return false;
    const struct dc_entry *entry = NULL;
    if (spool->merge)
        entry = dc_merge_next(spool->merge);
    else if (spool->next_in_batch < spool->batch.count)
        entry = dc_spool_batch_entry(&spool->batch, spool->next_in_batch++);
    if (counted(spool, entry))
        *item = (struct dc_item){entry->key, entry->data, entry->length};
    return entry != NULL;
}

static void close_spool(struct dc_spool *spool)
{
    dc_queue_drain(&spool->queue);
    dc_merge_close(spool->merge);
    dc_spool_file_close(spool->file);
    dc_spool_batch_free(&spool->full);
    dc_spool_batch_free(&spool->batch);
    free(spool);
}

struct dc_spool *dc_spool_open(struct dc_error *error, size_t memory)
{
    struct dc_spool *spool = dc_allocate(error, sizeof *spool);
    if (spool)
        *spool = (struct dc_spool){{append, replay, next, close_spool},
                                   {write_sorted, DC_SORTING_DEPTH},
                                   .error = error,
                                   .memory = memory};
    return spool;
}
