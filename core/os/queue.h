/* Serial queues: how the stages of a conversion come to run side by side.
 *
 * A queue belongs to one stage. Its messages are run one at a time and in their order, but on
 * whichever thread is free. So the stage needs no lock, and what it writes is the same on any
 * number of cores. With one core, or while a log is still small, a message is simply run as it is
 * posted.
 *
 * A queue holds only a few messages, which bounds memory. A thread that must wait for room does not
 * idle: it runs the messages of queues further down the pipeline. That is why two threads keep two
 * cores busy however the work is split. It never runs a queue further up, as that one might wait
 * for the stage that this thread is in the middle of.
 *
 * For example, the main thread reads a log and posts records to the decoders' queue. A second
 * thread decodes them, and posts rows to the queues of two exporters. When the decoders' queue is
 * full, the main thread writes rows until it is half empty, and then reads on. */
#ifndef DC_QUEUE_H
#define DC_QUEUE_H

#include <stdbool.h>
#include <stddef.h>

enum { DC_QUEUE_CAPACITY = 8 };

/* Messages only ever go to a greater depth. */
enum dc_depth {
    DC_DECODING_DEPTH = 1,
    DC_LOG_ANALYSES_DEPTH, /* of one log in a merged run */
    DC_ANALYSES_DEPTH,
    DC_EXPORTING_DEPTH,
    DC_SORTING_DEPTH,
    DC_UNPACKING_DEPTH,
    DC_DEPTHS,
};

/* Only one thread at a time may post to a queue, or wait for it. */
struct dc_queue {
    /* Returns false once the stage has failed. It is still given the messages that follow. */
    bool (*run)(struct dc_queue *, void *message);
    enum dc_depth depth;
    /* May be NULL. A free thread calls it for a message that waits behind others, with its place in
     * `messages`. The message that is being run is at `first`. */
    void (*work_ahead)(struct dc_queue *, void *message, size_t place);

    /* The rest starts zeroed. */
    void *messages[DC_QUEUE_CAPACITY];
    size_t first, count; /* the message that is being run is among them */
    size_t begun_count;  /* of the first messages, which have been run or worked ahead on */
    bool is_worked_ahead_on[DC_QUEUE_CAPACITY]; /* at this moment */
    bool is_running, has_failed;
    bool is_awaited;
    size_t awaited_count;
    struct dc_queue *next; /* of those that have messages */
};

/* These return false if the stage is known to have failed. Nothing of it is then running any more,
 * so its error can be read. What a stage posts to its own queue is run at once. */
bool dc_queue_post(struct dc_queue *queue, void *message);
/* For a message that is less work than waking a thread: it is run at once if no others wait. */
bool dc_queue_post_cheap(struct dc_queue *queue, void *message);
/* Waits until only the latest `count` messages are left to be run. */
bool dc_queue_wait(struct dc_queue *queue, size_t count);

static inline bool dc_queue_drain(struct dc_queue *queue)
{
    return dc_queue_wait(queue, 0);
}

bool dc_queue_is_empty(struct dc_queue *queue);
/* Has free threads start on what is posted, even if it is not much. */
void dc_queues_hurry(void);

#endif
