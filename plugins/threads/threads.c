/* Decodes TLP samples: turns each thread's running totals into gains. */
#include "qtimer.h"
#include "tables.h"

#include <stdio.h>
#include <stdlib.h>

enum { SHORTEST_ENTRY_BYTES = 20 };
_Static_assert(sizeof(struct held_sample) +
                       DC_MAX_PAYLOAD / SHORTEST_ENTRY_BYTES * sizeof(struct held_entry) <=
                   DC_MAX_ITEM,
               "a sample fits an item");

static const struct dc_problem total_fell = {
    "thread_total_fell", "a thread's cycles or packets fell; it counts anew from there"};
static const struct dc_problem above_sample = {
    "thread_above_sample", "a thread gained more cycles than the whole core did"};
static const struct dc_problem garbled_entries = {
    "damaged_thread_entries", "from here to the end of a sample, the entries are garbled"};

struct sample {
    uint32_t opcode;
    struct dc_tlp_head head;
    bool is_suspect, is_garbled;
};

struct threads {
    struct dc_map by_id;
    uint32_t count;
    struct dc_spool *held;
    struct sample sample;     /* the one at hand */
    struct held_sample *part; /* of it, with room for all entries of a record */
    uint64_t samples;
    struct moment previous;
    bool has_lost_entries; /* in the sample before */
};

static void start(struct dc_host *host)
{
    host->claim(host, 0, UINT32_MAX);
    struct threads *threads = host->state;
    threads->held = host->spool_open(host);
    threads->part = dc_checked(host, malloc(DC_MAX_ITEM));
}

/* A new thread counts from zero at the sample before, unless its entry there may be lost. */
static struct thread *add_thread(struct dc_host *host, uint32_t id)
{
    struct threads *threads = host->state;
    if (threads->count++ >= DC_TLP_MOST_THREADS) {
        host->fail(host, "it has more than the limit of 65536 threads");
        return NULL;
    }
    struct thread *thread = dc_map_add(host, &threads->by_id, &id, sizeof id, sizeof *thread);
    if (thread) {
        *thread =
            (struct thread){id, .seen_in = threads->has_lost_entries ? 0 : threads->samples - 1,
                            .seen_at = threads->previous};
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

static bool fell(const struct thread *thread, const struct dc_tlp_entry *entry)
{
    return entry->cycles < thread->cycles || entry->packets < thread->packets;
}

/* Only a gain since the very sample before can be held against the core's. */
static bool is_above_sample(const struct threads *threads, const struct sample *sample,
                            const struct thread *thread, const struct dc_tlp_entry *entry)
{
    return thread->seen_in + 1 == threads->samples &&
           entry->cycles - thread->cycles > sample->head.pcycles;
}

static struct held_entry take_entry(struct dc_host *host, const struct sample *sample,
                                    struct thread *thread, const struct dc_tlp_entry *entry,
                                    uint64_t offset)
{
    struct threads *threads = host->state;
    take_identity(thread, sample->opcode, entry);
    struct held_entry held = {thread, entry->cycles - thread->cycles,
                              entry->packets - thread->packets,
                              thread->seen_in && !fell(thread, entry)};
    if (fell(thread, entry))
        host->report(host, &total_fell, offset, 1, 0);
    else if (thread->seen_in && is_above_sample(threads, sample, thread, entry))
        host->report(host, &above_sample, offset, 1, 0);
    thread->seen_in = threads->samples;
    thread->cycles = entry->cycles;
    thread->packets = entry->packets;
    return held;
}

static struct thread *find_thread(const struct threads *threads, const struct thread *before,
                                  uint32_t id)
{
    if (before && before->successor && before->successor->id == id)
        return before->successor;
    return dc_map_find(&threads->by_id, &id, sizeof id);
}

static bool is_plain_name(struct dc_fixed_text name)
{
    for (size_t at = 0; at < DC_TLP_NAME_BYTES && name.length; at++) {
        if (at < name.length ? name.bytes[at] < ' ' || name.bytes[at] > '~' : name.bytes[at] != 0)
            return false;
    }
    return name.length > 0;
}

/* Entries have no frame, so those after damage are noise. Where the reader saw that a sample does
 * not add up, they must agree with what is known. */
static bool is_garbled(const struct threads *threads, const struct sample *sample,
                       const struct thread *thread, const struct dc_tlp_entry *entry)
{
    bool is_padding = !entry->thread && !entry->name.length && !entry->cycles && !thread;
    if (sample->is_garbled || is_padding || (thread && thread->seen_in == threads->samples))
        return true;
    if (!sample->is_suspect)
        return false;
    if (!thread)
        return !is_plain_name(entry->name) || (entry->cycles | entry->packets) >> 56;
    return fell(thread, entry) || is_above_sample(threads, sample, thread, entry) ||
           entry->packets - thread->packets > UINT32_MAX;
}

static void start_sample(struct threads *threads, const struct dc_record *record,
                         struct dc_cursor *in)
{
    struct sample *sample = &threads->sample;
    if (threads->samples++) {
        threads->has_lost_entries = sample->is_suspect || sample->is_garbled;
        threads->previous = threads->part->at;
    }
    *sample = (struct sample){record->code, .is_suspect = record->suspect};
    dc_read_tlp_head(in, &sample->head);
    *threads->part = (struct held_sample){
        {sample->head.timestamp, record->time_ns}, sample->head.pcycles, sample->head.clock_khz};
}

static void decode(struct dc_host *host, const struct dc_record *record)
{
    struct threads *threads = host->state;
    struct sample *sample = &threads->sample;
    struct held_sample *held = threads->part;
    struct dc_cursor in = dc_cursor_over(record->payload, record->length);
    held->continues = record->code == DC_TLP_MORE_ENTRIES && threads->samples;
    if (!held->continues)
        start_sample(threads, record, &in);
    uint64_t end_offset =
        record->offset + record->length + (held->continues ? 0 : sizeof record->code);
    struct held_entry *end = held->entries;
    struct thread *before = NULL;

    struct dc_tlp_entry entry;
    for (size_t left = in.left; dc_read_tlp_entry(&in, sample->opcode, &entry); left = in.left) {
        uint64_t offset = end_offset - left;
        struct thread *thread = find_thread(threads, before, entry.thread);
        if (is_garbled(threads, sample, thread, &entry)) {
            host->report(host, &garbled_entries, offset, 1, left);
            sample->is_garbled = true;
            break;
        }
        thread = thread ? thread : add_thread(host, entry.thread);
        if (!thread)
            return;
        *end++ = take_entry(host, sample, thread, &entry, offset);
        if (before)
            before->successor = thread;
        before = thread;
    }
    host->spool_append(threads->held, &(struct dc_key){{0}}, held,
                       (size_t)((char *)end - (char *)held));
}

static void finish(struct dc_host *host)
{
    struct threads *threads = host->state;
    emit_tables(host, &threads->by_id, threads->held);
}

static void release(struct dc_host *host)
{
    struct threads *threads = host->state;
    host->spool_close(threads->held);
    free(threads->part);
    dc_map_clear(&threads->by_id);
}

DC_PLUGIN(.name = "threads", .version = DC_VERSION,
          .description = "gives the load and the busy periods of each thread", .family = "tlp",
          .state_size = sizeof(struct threads), .start = start, .decode = decode, .finish = finish,
          .release = release);
