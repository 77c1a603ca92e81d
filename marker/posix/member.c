#include "member.h"

#include "../buffer.h"
#include "shield.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { KERNEL_ID_LIMIT = 1 << 22, FIRST_SPARE_ID = 5000000 };

/* A span has the counters that both its ends have. So an end goes without them if they missed any
 * of the span's work. */
static void read_counters(void *context, uint64_t *values)
{
    struct dcm_member *member = context;
    enum dcm_coverage coverage = dcm_counters_read(&member->counters, values);
    if (coverage != DCM_COUNTED_ALL)
        dcm_open_spans_spoil(&member->open_spans);

    struct dc_marker_entry entry; /* whose other words are filled by now */
    dc_unpack_event_word((values - FIRST_COUNTER_WORD)[EVENT_WORD], &entry);
    uint64_t event = entry.event;
    uint8_t type = event == FLUSH_EVENT ? DC_ENTRY_INSTANT : entry.type;
    if (type == DC_ENTRY_START)
        dcm_open_spans_start(&member->open_spans, event);
    bool ends_spoiled = type == DC_ENTRY_END && !dcm_open_spans_end(&member->open_spans, event);
    if (ends_spoiled || coverage == DCM_COUNTED_NOTHING) {
        values[0] = DCM_NO_COUNT;
        member->packets.lacks_counts = true;
    }
}

void dcm_member_expect_markers(struct dcm_member *member)
{
    dcm_shield(true);
    dcm_log_file_expect_markers(member->packets.file, member->thread.setup.log_code);
    dcm_shield(false);
}

/* Each marker reads the time, so here the log learns that a buffer will hold one. */
static uint64_t read_ticks(void *context)
{
    struct dcm_member *member = context;
    if (member->packets.file->backlog < DCM_SOME_PENDING)
        dcm_member_expect_markers(member);
    return dcm_read_monotonic_ns(context);
}

static bool write_record(void *context, uint8_t *record, size_t length)
{
    struct dcm_member *member = context;
    dcm_follow_thread_name(&member->name, &member->thread, member->kernel_id, record);
    return dcm_packets_write(&member->packets, record, length);
}

static void sleep_briefly(void)
{
    dcm_shield(true);
    nanosleep(&(struct timespec){.tv_nsec = 10000}, NULL);
    dcm_shield(false);
}

/* The kernel gives the id of a dead thread to a new one, which must not pass for it in the log. */
static uint32_t unique_id(uint32_t kernel_id)
{
    static atomic_uint used[KERNEL_ID_LIMIT / 32];
    static atomic_uint spares_used;
    unsigned bit = 1U << kernel_id % 32;
    if (kernel_id < KERNEL_ID_LIMIT && !(atomic_fetch_or(&used[kernel_id / 32], bit) & bit))
        return kernel_id;
    return FIRST_SPARE_ID + spares_used++;
}

struct dcm_member *dcm_member_new(size_t buffer_bytes)
{
    struct dcm_member *member = calloc(1, sizeof *member + buffer_bytes);
    if (member)
        member->buffer_bytes = buffer_bytes;
    return member;
}

void dcm_member_start(struct dcm_member *member, struct dcm_log_file *file,
                      const struct dcm_posix_options *options)
{
    uint32_t dropped_since_fork = member->thread.dropped_after;
    member->kernel_id = (pid_t)syscall(SYS_gettid);
    member->is_inherited = false;
    member->open_spans = (struct dcm_open_spans){0};
    member->name = (struct dcm_thread_name){0};
    member->packets = (struct dcm_packets){file};
    if (!options->without_counters)
        dcm_counters_open(&member->counters);
    const struct dcm_port port = {
        .read_counters = read_counters,
        .read_ticks = dcm_read_monotonic_ns,
        .write_record = write_record,
        .context = member,
        .ticks_per_second = 1000000000,
        .counters = member->counters.mask,
        .counter_bits = 64,
    };
    const struct dcm_setup setup = {
        .buffer = member->buffer,
        .buffer_bytes = member->buffer_bytes,
        .thread_id = unique_id((uint32_t)member->kernel_id),
        .run_id = file->run_id,
        .log_code = options->log_code,
        .max_record_bytes = UINT16_MAX,
        .flushes_by_hand = options->flushes_by_hand,
    };
    dcm_open(&member->thread, &port, &setup);
    member->thread.port.read_ticks = read_ticks; /* only now, as opening makes trial markers */
    static const struct dcm_system system = {dcm_shield, sleep_briefly};
    member->thread.extension.in_use = (struct dcm_thread_extension){&system, file->ticket};
    member->thread.dropped_before = dropped_since_fork;
}

void dcm_member_inherit(struct dcm_member *member)
{
    struct dcm_thread *thread = &member->thread;
    member->is_inherited = true;
    dcm_counters_close(&member->counters);
    thread->state = CLOSED;
    thread->limit = member->buffer; /* so that no marker finds room */
    thread->dropped_after = 0;
}

bool dcm_member_is_dead(const struct dcm_member *member)
{
    /* An inherited member has the id of a thread of the parent. */
    return !member->is_inherited && syscall(SYS_tgkill, getpid(), member->kernel_id, 0) < 0 &&
           errno == ESRCH;
}

void dcm_member_free(struct dcm_member *member)
{
    dcm_counters_close(&member->counters);
    free(member);
}
