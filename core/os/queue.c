#include "queue.h"

#include "heartbeat.h"
#include "threading.h"

#include <pthread.h>
#include <time.h>

/* ThreadSanitizer can only judge what runs side by side, so there even a test's small log does. */
#ifdef __SANITIZE_THREAD__
enum { MESSAGES_BEFORE_THREADS = 1, MESSAGES_WORTH_WAKING = 1 };
#else
enum {
    MESSAGES_BEFORE_THREADS = 32, /* a small log is done before a thread would have started */
    MESSAGES_WORTH_WAKING = DC_QUEUE_CAPACITY / 2 - 1,
};
#endif

enum {
    MOST_THREADS = 15,
    STACK_BYTES = 8 << 20, /* what a plugin has on the main thread */
    SPARE_THREAD_SLEEP_NS = 50000000,
};

/* The threads are started as they are needed, and last as long as the process. */
static struct {
    pthread_mutex_t lock;
    pthread_cond_t changed;  /* for threads that wait in the middle of a stage */
    pthread_cond_t called;   /* for idle threads, of which one is woken at a time */
    struct dc_queue *queues; /* that have messages */
    unsigned thread_count, numbered_count, idle_count;
    unsigned posts;
    bool is_in_use; /* until then there is only the main thread, which needs no lock */
} shared = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, PTHREAD_COND_INITIALIZER};

/* The queues whose messages this thread is in the middle of, from the innermost on. */
static _Thread_local const struct frame {
    const struct dc_queue *queue;
    const struct frame *outer;
} * innermost;

static bool is_inside(const struct dc_queue *queue)
{
    const struct frame *frame = innermost;
    while (frame && frame->queue != queue)
        frame = frame->outer;
    return frame != NULL;
}

static bool run_message(struct dc_queue *queue, void *message)
{
    const struct frame frame = {queue, innermost};
    innermost = &frame;
    bool is_well = queue->run(queue, message);
    innermost = frame.outer;
    return is_well;
}

/* ---- With the lock held ---- */

static bool can_run(const struct dc_queue *queue)
{
    return !queue->is_running && !queue->is_worked_ahead_on[queue->first];
}

static bool has_work(const struct dc_queue *queue)
{
    return can_run(queue) || (queue->work_ahead && queue->begun_count < queue->count);
}

/* A queue that can be run comes before working ahead, and then the fullest and the deepest. */
static size_t urgency_of(const struct dc_queue *queue)
{
    return ((size_t)can_run(queue) * DC_QUEUE_CAPACITY + queue->count) * DC_DEPTHS + queue->depth;
}

/* The most urgent of those that this thread may work for, or NULL. */
static struct dc_queue *ready_queue(void)
{
    struct dc_queue *best = NULL;
    for (struct dc_queue *queue = shared.queues; queue; queue = queue->next) {
        if (has_work(queue) && (!innermost || queue->depth > innermost->queue->depth) &&
            (!best || urgency_of(queue) > urgency_of(best)))
            best = queue;
    }
    return best;
}

static void work_ahead(struct dc_queue *queue)
{
    size_t place = (queue->first + queue->begun_count++) % DC_QUEUE_CAPACITY;
    queue->is_worked_ahead_on[place] = true;
    pthread_mutex_unlock(&shared.lock);
    queue->work_ahead(queue, queue->messages[place], place);
    pthread_mutex_lock(&shared.lock);
    queue->is_worked_ahead_on[place] = false;
    if (place == queue->first)
        pthread_cond_broadcast(&shared.changed);
}

static void run_next(struct dc_queue *queue)
{
    if (!can_run(queue)) {
        work_ahead(queue);
        return;
    }
    queue->begun_count += !queue->begun_count;
    queue->is_running = true;
    pthread_mutex_unlock(&shared.lock);
    bool is_well = run_message(queue, queue->messages[queue->first]);
    pthread_mutex_lock(&shared.lock);
    queue->is_running = false;
    queue->has_failed |= !is_well;
    queue->first = (queue->first + 1) % DC_QUEUE_CAPACITY;
    queue->begun_count--;
    if (!--queue->count) {
        queue->first = 0; /* what is kept for that place is the likeliest to be in the cache */
        struct dc_queue **link = &shared.queues;
        while (*link != queue)
            link = &(*link)->next;
        *link = queue->next;
    }
    if (queue->is_awaited && queue->count <= queue->awaited_count)
        pthread_cond_broadcast(&shared.changed);
}

static void *work(void *unused)
{
    struct dc_heartbeat between_stages = {0};
    dc_heartbeat = &between_stages;
    pthread_mutex_lock(&shared.lock);
    for (unsigned number = ++shared.numbered_count;;) {
        struct dc_queue *queue = ready_queue();
        if (number >= dc_vitals->cores) {
            pthread_mutex_unlock(&shared.lock);
            nanosleep(&(struct timespec){.tv_nsec = SPARE_THREAD_SLEEP_NS}, NULL);
            pthread_mutex_lock(&shared.lock);
        } else if (queue) {
            run_next(queue);
        } else {
            shared.idle_count++;
            pthread_cond_wait(&shared.called, &shared.lock);
            shared.idle_count--;
        }
    }
    return unused;
}

/* If it cannot be started, the threads that there are do the work. */
static void start_thread(void)
{
    shared.thread_count++;
    dc_start_thread(work, STACK_BYTES);
}

static void call_for_help(void)
{
    pthread_cond_broadcast(&shared.changed);
    if (shared.idle_count)
        pthread_cond_signal(&shared.called);
    else if (shared.thread_count + 1 < dc_vitals->cores && shared.thread_count < MOST_THREADS)
        start_thread();
}

static void work_until(struct dc_queue *awaited, size_t count)
{
    if (awaited->count <= count)
        return;
    const struct dc_visit visit = {dc_heartbeat, dc_heartbeat->plugin, dc_heartbeat->is_waiting,
                                   dc_heartbeat->is_waiting};
    dc_heartbeat->is_waiting = true;
    awaited->is_awaited = true;
    awaited->awaited_count = count;
    while (awaited->count > count) {
        struct dc_queue *queue = ready_queue();
        if (queue)
            run_next(queue);
        else
            pthread_cond_wait(&shared.changed, &shared.lock);
    }
    awaited->is_awaited = false;
    dc_heartbeat_leave(visit);
    /* This thread goes back to its own stage, and may leave work that it had begun on. */
    for (const struct dc_queue *queue = shared.queues; queue; queue = queue->next) {
        if (has_work(queue)) {
            call_for_help();
            break;
        }
    }
}

static bool unlock_with_verdict(struct dc_queue *queue)
{
    if (queue->has_failed)
        work_until(queue, 0);
    bool is_well = !queue->has_failed;
    pthread_mutex_unlock(&shared.lock);
    return is_well;
}

/* ---- The calls ---- */

static bool post(struct dc_queue *queue, void *message, bool is_cheap)
{
    if (is_inside(queue))
        return queue->run(queue, message);
    if (!shared.is_in_use) {
        queue->has_failed |= !run_message(queue, message);
        /* Not from within a message, whose queue would not be marked as running. */
        shared.posts += shared.posts < MESSAGES_BEFORE_THREADS;
        if (shared.posts == MESSAGES_BEFORE_THREADS && !innermost && dc_vitals->cores > 1)
            shared.is_in_use = true;
        return !queue->has_failed;
    }
    pthread_mutex_lock(&shared.lock);
    if (queue->count == DC_QUEUE_CAPACITY)
        work_until(queue, DC_QUEUE_CAPACITY / 2);
    queue->messages[(queue->first + queue->count) % DC_QUEUE_CAPACITY] = message;
    if (!queue->count++) {
        queue->next = shared.queues;
        shared.queues = queue;
    }
    if (queue->count == 1 && (is_cheap || dc_vitals->cores == 1))
        run_next(queue);
    else if (queue->count >= MESSAGES_WORTH_WAKING && has_work(queue))
        call_for_help();
    return unlock_with_verdict(queue);
}

bool dc_queue_post(struct dc_queue *queue, void *message)
{
    return post(queue, message, false);
}

bool dc_queue_post_cheap(struct dc_queue *queue, void *message)
{
    return post(queue, message, true);
}

bool dc_queue_wait(struct dc_queue *queue, size_t count)
{
    if (is_inside(queue))
        return true;
    if (!shared.is_in_use)
        return !queue->has_failed;
    pthread_mutex_lock(&shared.lock);
    work_until(queue, count);
    return unlock_with_verdict(queue);
}

bool dc_queue_is_empty(struct dc_queue *queue)
{
    if (!shared.is_in_use)
        return true;
    pthread_mutex_lock(&shared.lock);
    bool is_empty = !queue->count;
    pthread_mutex_unlock(&shared.lock);
    return is_empty;
}

void dc_queues_hurry(void)
{
    if (!shared.is_in_use)
        return;
    pthread_mutex_lock(&shared.lock);
    for (const struct dc_queue *queue = shared.queues; queue; queue = queue->next)
        call_for_help();
    pthread_mutex_unlock(&shared.lock);
}
