/* Decodes TLP samples: turns each thread's running totals into gains. */
#include "judgement.h"
#include "tables.h"

#include <stdio.h>
#include <stdlib.h>

enum { SHORTEST_ENTRY_BYTES = 20, MOST_ENTRIES = DC_MAX_PAYLOAD / SHORTEST_ENTRY_BYTES };
_Static_assert(DC_TLP_MOST_THREADS <= UINT16_MAX + 1, "a thread's number fits an entry");
_Static_assert(sizeof(struct held_sample) + sizeof(struct held_entry[2]) * MOST_ENTRIES <=
                   DC_MAX_ITEM,
               "a sample fits an item");

static const struct dc_problem total_fell = {
    "thread_total_fell", "a thread's cycles or packets fell; it counts anew from there"};
static const struct dc_problem above_sample = {
    "thread_above_sample", "a thread gained more cycles than the whole core did"};
static const struct dc_problem garbled_entries = {
    "damaged_thread_entries", "from here to the end of a sample, the entries are garbled"};

struct threads {
    struct dc_map by_id;
    uint32_t count;
    struct dc_spool *held;
    struct sample sample;       /* the one at hand */
    struct held_sample *part;   /* of it, with room for all entries of a record */
    size_t entry_count;         /* in `part` */
    struct sighting *sightings; /* of that record */
    struct moment previous;     /* of the latest sample before it that has a time */
    uint64_t end_offset;        /* of the latest record that was taken */

    /* Each record waits for the next, whose time helps to judge it. */
    struct dc_record waiting;
    uint8_t *waiting_payload;
};

static void start(struct dc_host *host)
{
    host->claim(host, 0, UINT32_MAX);
    struct threads *threads = host->state;
    threads->held = host->spool_open(host);
    threads->part = dc_checked(host, calloc(1, DC_MAX_ITEM));
    threads->sightings = dc_checked(host, malloc(MOST_ENTRIES * sizeof *threads->sightings));
    threads->waiting_payload = dc_checked(host, malloc(DC_MAX_PAYLOAD));
    threads->previous.ns = DC_NO_TIME;
}

/* A new thread counts from zero at the sample before, unless its entry there may be lost. */
static struct thread *add_thread(struct dc_host *host, uint32_t id)
{
    struct threads *threads = host->state;
    if (threads->count++ >= DC_TLP_MOST_THREADS) {
        host->fail(host, "it has more than the limit of 65536 threads");
        return NULL;
    }
    struct thread *thread =
        dc_checked(host, dc_map_add(&threads->by_id, &id, sizeof id, sizeof *thread));
    if (thread) {
        const struct sample *sample = &threads->sample;
        bool counts_from_zero =
            sample->status == DC_SAMPLE_OK && sample->after_loss_number != sample->number;
        *thread =
            (struct thread){id, .number = (uint16_t)(threads->count - 1),
                            .seen_in = counts_from_zero ? sample->number - 1 : 0,
                            .seen_ticks = threads->previous.ticks, .seen_at = threads->previous};
        thread->name_length = (size_t)snprintf(thread->name, sizeof thread->name, "%u", id);
    }
    return thread;
}

static void take_identity(struct thread *thread, uint32_t opcode, const struct dc_tlp_entry *entry)
{
    if (opcode == DC_TLP_UNNAMED)
        return;
    thread->is_named = true;
    thread->priority = entry->priority;
    if (entry->name.length) {
        thread->name_length = entry->name.length;
        *(char *)mempcpy(thread->name, entry->name.bytes, entry->name.length) = '\0';
    }
    if (opcode == DC_TLP_WITH_PROCESSES) {
        thread->has_process = true;
        thread->process = entry->process;
    }
}

static struct held_entry *hold_gain(struct threads *threads, const struct thread *thread,
                                    uint64_t cycles, uint64_t packets)
{
    struct held_entry *entries = threads->part->entries;
    if ((cycles | packets) >> 32)
        entries[threads->entry_count++] = (struct held_entry){
            (uint32_t)(cycles >> 32), (uint32_t)(packets >> 32), .has_upper_halves = true};
    entries[threads->entry_count] =
        (struct held_entry){(uint32_t)cycles, (uint32_t)packets, thread->number};
    return &entries[threads->entry_count++];
}

/* A sample that is not trusted leaves the thread's totals alone, so that its next gain is exact. */
static void take_gain(struct dc_host *host, struct thread *thread, const struct dc_tlp_entry *entry,
                      uint64_t offset)
{
    struct threads *threads = host->state;
    const struct sample *sample = &threads->sample;
    const uint64_t cycles = entry->cycles - thread->cycles;
    const uint64_t packets = entry->packets - thread->packets;
    struct held_entry *held = hold_gain(threads, thread, cycles, packets);
    held->has_gain = has_baseline(sample, thread) && !fell(thread, entry);
    held->spans_lost_samples = thread->seen_in < sample->after_loss_number;
    if (sample->status != DC_SAMPLE_OK)
        return;
    if (has_baseline(sample, thread) && !held->has_gain)
        host->report(host, &total_fell, offset, 1, 0);
    else if (held->has_gain && is_above_sample(sample, thread, entry))
        host->report(host, &above_sample, offset, 1, 0);
    held->is_impossible =
        held->has_gain && is_impossible(cycles > packets ? cycles : packets,
                                        sample->head.timestamp - thread->seen_ticks);
    if (held->is_impossible)
        dc_report_sample(host, DC_SAMPLE_IMPOSSIBLE, offset);
    thread->seen_in = sample->number;
    thread->seen_ticks = sample->head.timestamp;
    thread->cycles = entry->cycles;
    thread->packets = entry->packets;
}

static struct thread *find_thread(const struct threads *threads, const struct thread *before,
                                  uint32_t id)
{
    if (before && before->successor && before->successor->id == id)
        return before->successor;
    return dc_map_find(&threads->by_id, &id, sizeof id);
}

static void start_sample(struct threads *threads, const struct dc_record *record,
                         struct dc_cursor *in)
{
    struct sample *sample = &threads->sample;
    bool follows_loss =
        sample->number && (sample->status != DC_SAMPLE_OK || record->offset != threads->end_offset);
    if (sample->number && threads->part->at.ns != DC_NO_TIME)
        threads->previous = threads->part->at;
    if (sample->step_ticks && sample->after_loss_number != sample->number)
        sample->earlier_step_ticks = sample->step_ticks;
    sample->number++;
    sample->opcode = record->code;
    sample->is_garbled = false;
    dc_read_tlp_head(in, &sample->head);

    bool is_timed = record->time_ns != DC_NO_TIME;
    bool has_step = is_timed && threads->previous.ns != DC_NO_TIME;
    bool has_restarted = has_step && sample->head.timestamp < threads->previous.ticks;
    sample->status = is_timed ? DC_SAMPLE_OK : DC_SAMPLE_UNTIMED;
    if (sample->number == 1 || has_restarted)
        sample->baseline_number = sample->number;
    if (follows_loss)
        sample->after_loss_number = sample->number;
    sample->step_ticks = has_step && !has_restarted && !follows_loss
                             ? sample->head.timestamp - threads->previous.ticks
                             : 0;
    *threads->part = (struct held_sample){{sample->head.timestamp, record->time_ns},
                                          sample->head.pcycles,
                                          sample->head.clock_khz,
                                          .is_baseline = sample->baseline_number == sample->number};
}

/* After a loss, the core's cycles are of one period, but nothing says when that began. */
static enum dc_sample_status core_status_of(const struct sample *sample)
{
    if (sample->status != DC_SAMPLE_OK || sample->baseline_number == sample->number)
        return sample->status;
    if (sample->after_loss_number == sample->number)
        return DC_SAMPLE_DOUBTFUL;
    return is_impossible(sample->head.pcycles, sample->step_ticks) ? DC_SAMPLE_IMPOSSIBLE
                                                                   : DC_SAMPLE_OK;
}

static size_t read_sightings(struct threads *threads, struct dc_cursor in)
{
    struct thread *before = NULL;
    size_t count = 0;
    for (struct dc_tlp_entry entry; dc_read_tlp_entry(&in, threads->sample.opcode, &entry);) {
        struct thread *thread = find_thread(threads, before, entry.thread);
        threads->sightings[count++] = (struct sighting){thread, entry};
        if (before)
            before->successor = thread;
        before = thread;
    }
    return count;
}

/* Returns how many it took. It stops early at a new thread that comes twice, or on failure. */
static size_t take_sightings(struct dc_host *host, size_t count, uint64_t offset)
{
    struct threads *threads = host->state;
    const struct sample *sample = &threads->sample;
    size_t entry_bytes = dc_tlp_entry_bytes(sample->opcode);
    for (size_t index = 0; index < count; index++, offset += entry_bytes) {
        const struct dc_tlp_entry *entry = &threads->sightings[index].entry;
        struct thread *known = threads->sightings[index].thread;
        if (!known && find_thread(threads, NULL, entry->thread))
            return index;
        struct thread *thread = known ? known : add_thread(host, entry->thread);
        if (!thread)
            return index;
        thread->listed_in = sample->number;
        /* Damage probably began inside the last entry that a doubtful sample has left. */
        if (sample->status == DC_SAMPLE_OK || (!known && index + 1 < count))
            take_identity(thread, sample->opcode, entry);
        take_gain(host, thread, entry, offset);
    }
    return count;
}

static void take_record(struct dc_host *host, const struct dc_record *record, struct sequel sequel)
{
    struct threads *threads = host->state;
    struct sample *sample = &threads->sample;
    struct held_sample *held = threads->part;
    struct dc_cursor in = dc_cursor_over(record->payload, record->length);
    held->continues = record->code == DC_TLP_MORE_ENTRIES && sample->number;
    if (!held->continues) {
        start_sample(threads, record, &in);
        held->offset = record->offset;
    }
    threads->end_offset =
        record->offset + record->length + (held->continues ? 0 : sizeof record->code);

    threads->entry_count = 0;
    size_t count = read_sightings(threads, in);
    size_t readable = judge_entries(sample, threads->sightings, count, sequel);
    size_t taken = take_sightings(host, readable, threads->end_offset - in.left);
    if (taken < count) {
        size_t left = in.left - taken * dc_tlp_entry_bytes(sample->opcode);
        host->report(host, &garbled_entries, threads->end_offset - left, 1, left);
        sample->is_garbled = true;
    }
    if (held->core_status == DC_SAMPLE_OK) {
        held->core_status = core_status_of(sample);
        dc_report_sample(host, held->core_status, record->offset);
    }
    held->status = sample->status;
    host->spool_append(threads->held, &(struct dc_key){{0}}, held,
                       offsetof(struct held_sample, entries) +
                           threads->entry_count * sizeof *held->entries);
}

/* 0 if it is unknown. A payload starts with its sample's timestamp. */
static uint64_t ticks_between(const struct dc_record *first, const struct dc_record *second)
{
    if (first->code == DC_TLP_MORE_ENTRIES || second->code == DC_TLP_MORE_ENTRIES ||
        first->time_ns == DC_NO_TIME || second->time_ns <= first->time_ns)
        return 0;
    return dc_u64_at(second->payload) - dc_u64_at(first->payload);
}

static void decode(struct dc_host *host, const struct dc_record *record)
{
    struct threads *threads = host->state;
    struct dc_record *waiting = &threads->waiting;
    if (waiting->payload)
        take_record(host, waiting,
                    (struct sequel){waiting->suspect, false, ticks_between(waiting, record)});
    *waiting = *record;
    waiting->payload = memcpy(threads->waiting_payload, record->payload, record->length);
}

static void finish(struct dc_host *host)
{
    struct threads *threads = host->state;
    if (threads->waiting.payload)
        take_record(host, &threads->waiting, (struct sequel){threads->waiting.suspect, true});
    emit_tables(host, &threads->by_id, threads->held);
}

static void release(struct dc_host *host)
{
    struct threads *threads = host->state;
    host->spool_close(threads->held);
    free(threads->part);
    free(threads->sightings);
    free(threads->waiting_payload);
    dc_map_clear(&threads->by_id);
}

DC_PLUGIN(.name = "threads", .version = DC_VERSION, .is_reusable = true,
          .description = "gives the load and the busy periods of each thread", .family = "tlp",
          .state_size = sizeof(struct threads), .start = start, .decode = decode, .finish = finish,
          .release = release);
